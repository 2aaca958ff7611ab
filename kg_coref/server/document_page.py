"""A document with its chains in colour, as a page or as RDF."""

from collections import Counter
from itertools import pairwise
from typing import Any, NamedTuple

from fastapi import APIRouter, HTTPException, Request, Response
from pyoxigraph import NamedNode

from kg_coref.graph.documents import read_document
from kg_coref.graph.export import with_individuals
from kg_coref.graph.nodes import Graph, first_text
from kg_coref.graph.vocabulary import ITSRDF, KG, NIF, RDF, RDFS, SCHEMA
from kg_coref.search.passages import title_of, with_text
from kg_coref.server.negotiation import HTML
from kg_coref.server.site import CurrentSite, page_or_rdf, rdf_response

router = APIRouter(include_in_schema=False)
_RULES = {
    "A1": "relative pronoun",
    "A2": "nearest person who agrees",
    "A3": "repeated or shortened name",
    "A4": "synonym or hypernym",
    "A5": "holder of the title",
    "model": "the network",
    "speaker": "speaker of the quotation",
    "group": "coordination",
    "binding": "subject of the clause",
    "metonym": "seat of government",
    "ellipsis": "dropped subject",
    "adverb": "place adverb",
}


class _Shown(NamedTuple):
    start: int
    end: int
    entity: NamedNode
    link: str


def _mentions(graph: Graph) -> list[_Shown]:
    found = []
    for node in graph.subjects(RDF.type, KG.Mention):
        about = graph.about(node)
        by, code, confidence = (first_text(about, predicate) for predicate in (KG.linkedBy, KG.linkCode, KG.confidence))
        link = f"{by}: {_RULES.get(by, 'rule')} · {code} · confidence {confidence}" if by else "dominant mention"
        start, end = (int(first_text(about, predicate)) for predicate in (NIF.beginIndex, NIF.endIndex))
        found.append(_Shown(start, end, about[ITSRDF.taIdentRef][0], link))
    return sorted(found, key=lambda mention: mention[:2])


def _segments(
    text: str, mentions: list[_Shown], chains: dict[NamedNode, dict[str, Any]], marked: range
) -> list[dict[str, Any]]:
    at_start = {mention.start: mention for mention in mentions if mention.entity in chains}
    cuts = {0, len(text), marked.start, marked.stop, *(edge for mention in at_start.values() for edge in mention[:2])}
    segments, current = [], None
    for start, end in pairwise(sorted(cut for cut in cuts if 0 <= cut <= len(text))):
        current = at_start.get(start) or (current if current and start < current.end else None)
        about = {"chain": current and chains[current.entity], "link": current and current.link}
        segments.append(
            about
            | {"text": text[start:end], "marked": start in marked, "first": bool(marked) and start == marked.start}
        )
    return segments


@router.api_route("/document/{id:path}", methods=["GET", "HEAD"])
def document(request: Request, site: CurrentSite, id: str, start: int = 0, end: int = 0) -> Response:
    """`start` and `end` mark a passage."""
    snapshot, node = site.snapshot(), site.iris.document(id)
    store, graph, everywhere = snapshot.store, Graph(snapshot.store, node), Graph(snapshot.store, None)
    if not store.contains_named_graph(node):
        raise HTTPException(404, "there is no such document")
    if (media_type := page_or_rdf(request)) != HTML:
        return rdf_response(with_individuals(store, site.iris, [node]), media_type)
    record, mentions = read_document(store, node), _mentions(graph)
    chains: dict[NamedNode, dict[str, Any]] = {}
    for entity, count in Counter(mention.entity for mention in mentions).most_common():
        name = everywhere.text(entity, SCHEMA.name)
        if name or count > 1:
            chains[entity] = {
                "number": len(chains),
                "name": name or graph.text(entity, RDFS.label),
                "iri": name and entity.value,
                "mentions": count,
            }
    offsets = ((int(graph.text(s, KG.start)), int(graph.text(s, KG.end)), s.value) for s in graph.subjects(KG.speaker))
    sayings = [{"document": node.value, "start": a, "end": b, "saying": iri} for a, b, iri in sorted(offsets)]
    return site.page(
        "document",
        document=record,
        iri=node.value,
        title=title_of(graph, node),
        segments=_segments(record.text, mentions, chains, range(start, end)),
        chains=list(chains.values()),
        sayings=with_text(store, sayings),
        start=start,
    )
