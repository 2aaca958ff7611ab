"""NIF as GERBIL exchanges it: contexts come in, and go out with their named entities."""

from collections.abc import Iterator

from pyoxigraph import Literal, NamedNode, Quad

from kg_coref.document import NAME_CLASSES, Annotation, Kind
from kg_coref.graph.vocabulary import ITSRDF, KG, NIF, RDF, WD
from kg_coref.linking.profiles import digest
from kg_coref.reading.layout import Composed

_NOT_IN_KNOWLEDGE_BASE = "http://aksw.org/notInWiki/"  # GERBIL's namespace for entities that it cannot look up


def contexts(quads: list[Quad]) -> list[tuple[NamedNode, Literal]]:
    return [
        (quad.subject, quad.object)
        for quad in quads
        if quad.predicate == NIF.isString and isinstance(quad.subject, NamedNode) and isinstance(quad.object, Literal)
    ]


def context(name: NamedNode, text: str) -> list[Quad]:
    node = NamedNode(f"{name.value}#char=0,{len(text)}")
    about: list[tuple[NamedNode, NamedNode | Literal]] = [(RDF.type, NIF.Context), (NIF.isString, Literal(text))]
    return [Quad(node, *pair) for pair in [*about, (NIF.beginIndex, Literal(0)), (NIF.endIndex, Literal(len(text)))]]


def phrases(context: NamedNode, text: str, annotation: Annotation, *, every_mention: bool) -> Iterator[Quad]:
    """A phrase for each name, or with `every_mention` also for the pronouns and nouns linked to one."""
    resolution, original = annotation.resolution, Composed(text).original
    for at, chain in enumerate(resolution.chains):
        entity = NamedNode(
            WD.iri + chain.wikidata if chain.wikidata else _NOT_IN_KNOWLEDGE_BASE + digest(context.value, at)
        )
        for mention in (resolution.mentions[index] for index in chain.mentions):
            if chain.type in NAME_CLASSES.values() and (every_mention or mention.kind == Kind.NAME):
                start, end = original(mention.start), original(mention.end)
                node = NamedNode(f"{context.value.partition('#')[0]}#char={start},{end}")
                about: list[tuple[NamedNode, NamedNode | Literal]] = [
                    (RDF.type, NIF[kind]) for kind in ("RFC5147String", "String", "Phrase")
                ]
                about += [
                    (NIF.anchorOf, Literal(text[start:end])),
                    (NIF.beginIndex, Literal(start)),
                    (NIF.endIndex, Literal(end)),
                ]
                about += [
                    (NIF.referenceContext, context),
                    (ITSRDF.taIdentRef, entity),
                    (ITSRDF.taClassRef, KG[chain.type]),
                ]
                yield from (Quad(node, predicate, value) for predicate, value in about)
