"""Writing a store, or some documents of it, as RDF."""

from collections.abc import Iterable, Iterator
from typing import IO

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, Store, serialize

from kg_coref.errors import UsageError
from kg_coref.graph.sparql import XmlSafe
from kg_coref.graph.vocabulary import KG, NIF, PREFIXES, XSD, Iris

FORMATS = {
    "nquads": RdfFormat.N_QUADS,
    "trig": RdfFormat.TRIG,
    "turtle": RdfFormat.TURTLE,
    "ntriples": RdfFormat.N_TRIPLES,
    "jsonld": RdfFormat.JSON_LD,
    "rdfxml": RdfFormat.RDF_XML,
}
_OFFSETS = {NIF.beginIndex, NIF.endIndex}


def format_named(name: str) -> RdfFormat:
    """By our name for it, in any spelling such as "JSON-LD", or by a file extension."""
    letters = "".join(filter(str.isalnum, name.lower()))
    if found := FORMATS.get(letters) or RdfFormat.from_extension(letters):
        return found
    raise UsageError(f"there is no RDF format {name!r}; choose from {', '.join(FORMATS)}")


def with_individuals(store: Store, iris: Iris, documents: Iterable[NamedNode]) -> Iterator[Quad]:
    """The documents' graphs, and what is known of the individuals in them."""
    individuals: dict[NamedNode, None] = {}
    for document in documents:
        for quad in store.quads_for_pattern(None, None, None, document):
            if quad.predicate == KG.refersTo and isinstance(quad.object, NamedNode):
                individuals[quad.object] = None
            yield quad
    for individual in individuals:
        yield from store.quads_for_pattern(individual, None, None, iris.individuals)


def as_nif_has_it(quad: Quad) -> Quad:
    """Oxigraph reads every integer back as xsd:integer."""
    if quad.predicate in _OFFSETS and isinstance(quad.object, Literal):
        offset = Literal(quad.object.value, datatype=XSD.nonNegativeInteger)
        return Quad(quad.subject, quad.predicate, offset, quad.graph_name)
    return quad


def write_rdf(quads: Iterable[Quad], output: IO[bytes], form: RdfFormat) -> None:
    restored = map(as_nif_has_it, quads)
    statements = restored if form.supports_datasets else (quad.triple for quad in restored)
    target = XmlSafe(output) if form == RdfFormat.RDF_XML else output
    serialize(statements, target, form, prefixes=None if form == RdfFormat.JSON_LD else PREFIXES)  # type: ignore[arg-type]
