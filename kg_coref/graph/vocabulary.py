"""Namespaces, and the IRIs of one store's data."""

from urllib.parse import quote

from pyoxigraph import NamedNode


class Namespace:
    def __init__(self, iri: str) -> None:
        self.iri = iri

    def __getattr__(self, name: str) -> NamedNode:
        if name.startswith("__"):
            raise AttributeError(name)
        node = self.__dict__[name] = NamedNode(self.iri + name)
        return node

    def __getitem__(self, name: str) -> NamedNode:
        node: NamedNode = getattr(self, name)
        return node


PREFIXES = {
    "kg": "https://w3id.org/kg-coref#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "dcterms": "http://purl.org/dc/terms/",
    "nif": "http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#",
    "itsrdf": "http://www.w3.org/2005/11/its/rdf#",
    "prov": "http://www.w3.org/ns/prov#",
    "org": "http://www.w3.org/ns/org#",
    "schema": "http://schema.org/",
    "wd": "http://www.wikidata.org/entity/",
}
KG, RDF, RDFS, OWL, XSD, SKOS, DCTERMS, NIF, ITSRDF, PROV, ORG, SCHEMA, WD = map(Namespace, PREFIXES.values())

DEFAULT_BASE = "http://localhost:8000/"
GENDERS = {"Masc": SCHEMA.Male, "Fem": SCHEMA.Female}

# Each class with all those above it, so that no query needs a reasoner. A test holds this to the ontology.
_ENTITY = (KG.Entity, OWL.NamedIndividual)
_SAYING = (KG.Saying, KG.Statement, SCHEMA.Quotation, PROV.Entity)
CLASSES = {
    "Document": (KG.Document, NIF.Context, SCHEMA.Article, PROV.Entity),
    "Mention": (KG.Mention, NIF.Phrase),
    "Person": (KG.Person, KG.Agent, SCHEMA.Person, PROV.Agent, *_ENTITY),
    "Organization": (KG.Organization, KG.Agent, SCHEMA.Organization, ORG.Organization, PROV.Agent, *_ENTITY),
    "Location": (KG.Location, SCHEMA.Place, *_ENTITY),
    "AbstractObject": (KG.AbstractObject, *_ENTITY),
    "Group": (KG.Group, *_ENTITY),
    "DirectQuotation": (KG.DirectQuotation, *_SAYING),
    "ReportedSpeech": (KG.ReportedSpeech, *_SAYING),
    "Action": (KG.Action, KG.Statement, PROV.Entity),
    "RoleStatement": (KG.RoleStatement, KG.Statement, PROV.Entity),
}

# Each property that points to an individual, by the one that points to the mention behind it.
THROUGH_MENTION = {
    KG.speakerMention: KG.speaker,
    KG.subjectMention: KG.subject,
    KG.objectMention: KG.object,
    KG.memberMention: KG.member,
}


def last_segment(node: NamedNode) -> str:
    return node.value.rpartition("/")[2]


class Iris:
    def __init__(self, base: str) -> None:
        self.base = base
        self.individuals, self.persons, self.corrections = (
            NamedNode(f"{base}graph/{name}") for name in ("individuals", "persons", "corrections")
        )

    def mint(self, kind: str, name: str) -> NamedNode:
        return NamedNode(f"{self.base}{kind}/{quote(name, safe='')}")

    def document(self, document_id: str) -> NamedNode:
        """Also the name of the document's graph."""
        return self.mint("document", document_id)

    def entity(self, individual: str) -> NamedNode:
        return self.mint("entity", individual)

    def public(self, item: str) -> NamedNode:
        """A public person, office or place: Wikidata's own IRI where it has one."""
        return NamedNode(WD.iri + item) if item.startswith("Q") else self.mint("public", item)
