"""What the graph says of a named individual, as plain values."""

from typing import Any

from pyoxigraph import NamedNode, Store

from kg_coref.document import NAME_CLASSES
from kg_coref.graph.nodes import Graph, first_text
from kg_coref.graph.vocabulary import KG, OWL, RDF, RDFS, SCHEMA, SKOS, Iris

About = dict[NamedNode, list[Any]]


def type_of(about: About) -> str | None:
    """None if the individual has left the store."""
    return next((name for name in NAME_CLASSES.values() if KG[name] in about[RDF.type]), None)


def wikidata_of(about: About) -> str | None:
    return first_text(about, OWL.sameAs).rpartition("/")[2] or None


def describe_individual(store: Store, iris: Iris, node: NamedNode) -> dict[str, Any]:
    about = Graph(store, iris.individuals).about(node)
    return {
        "iri": node.value,
        "name": first_text(about, SCHEMA.name),
        "type": type_of(about),
        "wikidata": wikidata_of(about),
        "labels": dict(sorted((label.language, label.value) for label in about[RDFS.label])),
        "other_names": sorted({label.value for label in about[SKOS.altLabel]}),
    }
