"""The index knows where a passage is, and the graph what it says."""

from functools import cache
from typing import Any

from pyoxigraph import NamedNode, Store

from kg_coref.graph.nodes import Graph, first_text
from kg_coref.graph.vocabulary import DCTERMS, KG, NIF, RDF, RDFS, SCHEMA


def title_of(graph: Graph, document: NamedNode) -> str:
    """Its headline, or else a first line that looks like one, or else its id."""
    line = graph.text(document, NIF.isString).strip().partition("\n")[0]
    return (
        graph.text(document, SCHEMA.headline)
        or (line if len(line) < 160 else "")
        or graph.text(document, DCTERMS.identifier)
    )


def with_text(store: Store, passages: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Passages whose text the store does not have are left out."""
    graph, found = Graph(store, None), []
    text_of = cache(lambda document: graph.text(document, NIF.isString))
    for passage in passages:
        document, speaker, direct = NamedNode(passage["document"]), None, False
        if passage["saying"]:
            about = graph.about(NamedNode(passage["saying"]))
            text, direct = first_text(about, KG.content), KG.DirectQuotation in about[RDF.type]
            for node in about[KG.speaker]:
                speaker = {"iri": node.value, "name": graph.text(node, SCHEMA.name) or graph.text(node, RDFS.label)}
        else:
            text = text_of(document)[passage["start"] : passage["end"]]
        if text.strip("…"):
            details = {"saying": passage["saying"] or None, "speaker": speaker, "direct": direct}
            found.append(passage | details | {"text": text, "title": title_of(graph, document)})
    return found
