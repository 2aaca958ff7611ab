"""An individual, as a page or as RDF."""

import datetime
from collections import Counter
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import RedirectResponse
from pyoxigraph import NamedNode, Store

from kg_coref import Filters
from kg_coref.graph.nodes import Graph
from kg_coref.graph.persons import GraphRegister
from kg_coref.graph.summaries import describe_individual
from kg_coref.graph.vocabulary import DCTERMS, KG, RDF, SCHEMA, Iris, last_segment
from kg_coref.knowledge.directory import Directory
from kg_coref.knowledge.persons import best_name
from kg_coref.search.finder import entity_documents, find_passages, related_entities
from kg_coref.search.passages import title_of, with_text
from kg_coref.server.negotiation import HTML
from kg_coref.server.site import CurrentSite, page_or_rdf, rdf_response

router = APIRouter(include_in_schema=False)
_SHOWN, _MOST_BARS = 15, 60


def _offices(store: Store, iris: Iris, node: NamedNode) -> list[dict[str, Any]]:
    """Each term with its place on a timeline from 0 to 100."""
    public = Graph(store, iris.individuals).object(node, KG.knownAs)
    if public is None or not Graph(store, iris.persons).object(public, RDF.type):
        return []
    directory, person = Directory(GraphRegister(store, iris)), last_segment(public)
    terms = {
        (office.title if office.title.role else office.id, tenure.possible.first.year): (office, tenure)
        for office in directory.career(person)
        for tenure in directory.tenures(office.id)
        if tenure.term.person == person
    }
    spans = [tenure.possible for _, tenure in terms.values()]
    first, last = (
        min((span.first for span in spans), default=datetime.date.min),
        max((span.last for span in spans), default=datetime.date.max),
    )
    days = max((last - first).days, 1)
    return [
        {
            "title": best_name(office.names, "en"),
            "term": tenure.term,
            "left": round(100 * (tenure.possible.first - first).days / days, 1),
            "width": max(0.8, round(100 * (tenure.possible.last - tenure.possible.first).days / days, 1)),
        }
        for office, tenure in sorted(terms.values(), key=lambda term: term[1].possible)
    ]


def _over_time(documents: list[dict[str, Any]]) -> list[tuple[str, int]]:
    """Mentions by day, month or year, whichever fits, with the empty periods."""
    dated = [(datetime.date.fromisoformat(d["date"]), d["mentions"]) for d in documents if d["date"]]
    if not dated:
        return []
    first, last = min(dated)[0], max(dated)[0]
    if (last - first).days < _MOST_BARS:
        periods = [(first + datetime.timedelta(days)).isoformat() for days in range((last - first).days + 1)]
    elif (last.year - first.year) * 12 + last.month - first.month < _MOST_BARS:
        months = range(first.year * 12 + first.month - 1, last.year * 12 + last.month)
        periods = [f"{month // 12:04}-{month % 12 + 1:02}" for month in months]
    else:
        periods = [f"{year:04}" for year in range(first.year, last.year + 1)]
    counts: Counter[str] = Counter()
    for day, mentions in dated:
        counts[day.isoformat()[: len(periods[0])]] += mentions
    return [(period, counts[period]) for period in periods]


@router.api_route("/entity/{individual}", methods=["GET", "HEAD"])
def entity(request: Request, site: CurrentSite, individual: str) -> Response:
    snapshot, node = site.snapshot(), site.iris.entity(individual)
    store, graph = snapshot.store, Graph(snapshot.store, site.iris.individuals)
    if successor := graph.object(node, DCTERMS.isReplacedBy):
        return RedirectResponse(site.path_of(successor.value), 303)  # not permanent: a merge can be undone
    if not graph.object(node, SCHEMA.name):
        raise HTTPException(404, "there is no such individual")
    if (media_type := page_or_rdf(request)) != HTML:
        return rdf_response(store.quads_for_pattern(node, None, None, site.iris.individuals), media_type)
    with site.index() as database:
        documents, related = entity_documents(database, node.value), related_entities(database, node.value, _SHOWN)
        sayings = find_passages(database, "", Filters(), _SHOWN, speaker=node.value)
    return site.page(
        "entity",
        entity=describe_individual(store, site.iris, node),
        offices=_offices(store, site.iris, node),
        periods=_over_time(documents),
        totals={"documents": len(documents), "mentions": sum(document["mentions"] for document in documents)},
        documents=[d | {"title": title_of(Graph(store, None), NamedNode(d["document"]))} for d in documents[:_SHOWN]],
        sayings=with_text(store, sayings),
        related=related,
    )
