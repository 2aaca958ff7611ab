"""The Reconciliation Service API 0.2, as OpenRefine uses it."""

import json
from difflib import SequenceMatcher
from typing import Annotated, Any
from urllib.parse import parse_qsl

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from kg_coref import Filters
from kg_coref.api.entities import find_individual
from kg_coref.document import NAME_CLASSES
from kg_coref.graph.summaries import describe_individual
from kg_coref.graph.vocabulary import KG
from kg_coref.search.finder import find_entities
from kg_coref.search.terms import text_terms
from kg_coref.server.site import CurrentSite, Site, body_text

router = APIRouter(prefix="/reconcile")
MAX_BATCH = 200


class _Query(BaseModel):
    query: str = Field("", max_length=300)
    type: str | list[str] | None = None
    limit: int = Field(default=5, ge=0)


_BATCH = TypeAdapter(dict[str, _Query])


def _candidates(site: Site, query: _Query, limit: int) -> list[dict[str, Any]]:
    given = [query.type] if isinstance(query.type, str) else query.type or []
    types: list[str | None] = [name.removeprefix(KG.iri) for name in given if name]
    with site.index() as database:
        # One more than asked for shows whether an exact name has a namesake.
        found = [
            e
            for kind in types or [None]
            for e in find_entities(database, query.query, Filters(kind), limit + 20)
            if query.query.strip()
        ]
    is_unique = sum(entity["exact"] for entity in found) == 1

    def score(entity: dict[str, Any]) -> float:
        return (
            100.0
            if entity["exact"]
            else round(50 + 45 * SequenceMatcher(None, text_terms(query.query), text_terms(entity["name"])).ratio(), 1)
        )

    return [
        {
            "id": entity["iri"].rpartition("/")[2],
            "name": entity["name"],
            "description": f"{entity['type']} in {entity['documents']} document{'s' * (entity['documents'] != 1)}",
            "type": [{"id": entity["type"], "name": entity["type"]}],
            "score": score(entity),
            # A lone surname is never matched without a look.
            "match": entity["exact"] and is_unique and (entity["type"] != "Person" or " " in text_terms(query.query)),
        }
        for entity in sorted(found, key=score, reverse=True)[:limit]
    ]


def _reconcile(site: Site, text: str) -> dict[str, Any]:
    try:
        batch = _BATCH.validate_python(json.loads(text))
    except (ValueError, ValidationError, RecursionError) as error:
        raise HTTPException(400, 'queries must be a JSON object such as {"q0": {"query": "Vilnius"}}') from error
    if len(batch) > MAX_BATCH:
        raise HTTPException(413, f"a batch may have {MAX_BATCH} queries")
    return {key: {"result": _candidates(site, query, min(query.limit, 100))} for key, query in batch.items()}


@router.get("", summary="The service manifest, or with `queries` a batch of reconciliation queries")
def manifest(request: Request, site: CurrentSite, queries: str | None = None) -> dict[str, Any]:
    if queries is not None:
        return _reconcile(site, queries)
    root = str(request.base_url)
    return {
        "versions": ["0.2"],
        "name": "kg-coref",
        "identifierSpace": f"{site.iris.base}entity/",
        "schemaSpace": KG.iri,
        "defaultTypes": [{"id": name, "name": name} for name in NAME_CLASSES.values()],
        "view": {"url": root + "entity/{{id}}"},
        "preview": {"url": root + "reconcile/preview?id={{id}}", "width": 400, "height": 140},
        "suggest": {"entity": {"service_url": root + "reconcile", "service_path": "/suggest"}},
    }


@router.post("", summary="A batch of reconciliation queries, in the form field `queries`")
async def reconcile(request: Request, site: CurrentSite) -> dict[str, Any]:
    return await run_in_threadpool(_reconcile, site, dict(parse_qsl(await body_text(request))).get("queries", ""))


@router.get("/suggest", summary="Entities whose names begin so")
def suggest(
    site: CurrentSite,
    prefix: Annotated[str, Query(max_length=300)] = "",
    cursor: Annotated[int, Query(ge=0, le=200)] = 0,
) -> dict[str, Any]:
    found = _candidates(site, _Query(query=prefix), cursor + 10)[cursor:]
    return {
        "result": [
            {key: entity[key] for key in ("id", "name", "description")} | {"notable": entity["type"]}
            for entity in found
        ]
    }


@router.get("/preview", include_in_schema=False)
def preview(site: CurrentSite, id: str) -> Response:
    snapshot = site.snapshot()
    return site.page(
        "preview", entity=describe_individual(snapshot.store, site.iris, find_individual(snapshot.store, site.iris, id))
    )
