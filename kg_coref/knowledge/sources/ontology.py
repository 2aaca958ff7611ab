"""Terms in office from RDF in W3C ORG, as a store's own export has them."""

import datetime

from kg_coref.knowledge.persons import Facts, Names, Office, PublicPerson, Term, item_of, local_id
from kg_coref.knowledge.sources.endpoint import Ask, value
from kg_coref.languages import LANGUAGES

_PREFIXES = """PREFIX org: <http://www.w3.org/ns/org#> PREFIX schema: <http://schema.org/> PREFIX kg: <https://w3id.org/kg-coref#>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#> PREFIX skos: <http://www.w3.org/2004/02/skos/core#>
PREFIX time: <http://www.w3.org/2006/time#> PREFIX foaf: <http://xmlns.com/foaf/0.1/>"""
_TERMS = """SELECT * { ?term org:member ?person ; org:role ?office .
OPTIONAL { ?term schema:startDate|org:memberDuring/time:hasBeginning/(time:inXSDDate|time:inXSDDateTime) ?start }
OPTIONAL { ?term schema:endDate|org:memberDuring/time:hasEnd/(time:inXSDDate|time:inXSDDateTime) ?end }
OPTIONAL { ?term kg:endUnknown ?unknown } OPTIONAL { ?person schema:gender ?gender }
OPTIONAL { ?office kg:jurisdiction ?place } }"""
_NAMES = """SELECT ?node ?name {
VALUES (?property ?rank) { (skos:prefLabel 0) (rdfs:label 1) (foaf:name 1) (schema:name 1) (skos:altLabel 2) }
?node ?property ?name FILTER EXISTS { [] org:member|org:role ?node } } ORDER BY ?rank ?name"""


def fetch(ask: Ask, today: datetime.date, source: str) -> Facts:
    names: dict[str, Names] = {}
    for row in ask(f"{_PREFIXES} {_NAMES}"):
        if (language := row["name"].get("xml:lang", "")[:2]) in ("", *LANGUAGES):
            names[value(row, "node")] = (*names.get(value(row, "node"), ()), (language, value(row, "name")))
    facts = Facts()
    for row in ask(f"{_PREFIXES} {_TERMS}"):
        holder, post = value(row, "person"), value(row, "office")
        if holder not in names or post not in names:
            facts.problems.append(f"{value(row, 'term')}: its member or its role has no label; skipped")
            continue
        gender = {"male": "Masc", "female": "Fem"}.get(value(row, "gender").rpartition("/")[2].lower(), "")
        person = PublicPerson(item_of(holder) or local_id(names[holder][0][1]), names[holder], gender)
        office = Office.named(item_of(post), names[post], item_of(value(row, "place")))
        facts.add_person(person)
        facts.offices[office.id] = office
        end = "?" if "unknown" in row else value(row, "end")[:10]
        facts.add_term(Term(person.id, office.id, value(row, "start")[:10], end, today, source), value(row, "term"))
    return facts
