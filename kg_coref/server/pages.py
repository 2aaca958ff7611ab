"""The impact chart and the query editor."""

from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response

from kg_coref.graph.saved import bind, saved_queries
from kg_coref.server.negotiation import HTML
from kg_coref.server.site import CurrentSite, wanted_type

router = APIRouter()


@router.get("/impact", response_model=dict[str, Any], summary="How far resolution shrinks the counts")
def impact(request: Request, response: Response, site: CurrentSite) -> Any:
    response.headers["Vary"] = "Accept"
    is_page = wanted_type(request, "application/json", HTML) == HTML
    return site.page("impact", impact=site.impact()) if is_page else site.impact()


@router.get("/query", include_in_schema=False)
def editor(request: Request, site: CurrentSite, saved: str = "top-entities") -> Response:
    """Other parameters of the URL are the saved query's."""
    if saved not in saved_queries():
        raise HTTPException(404, "there is no such saved query")
    query = saved_queries()[saved]
    values = {name: value for name in query.parameters if (value := request.query_params.get(name))}
    return site.page(
        "query", queries=saved_queries().values(), chosen=query, values=values, text=bind(query.text, values)
    )
