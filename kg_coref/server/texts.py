"""Routes that take text: annotating it, and, with a token, storing and deleting documents."""

import datetime
import json
import secrets
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pyoxigraph import RdfFormat, parse

from kg_coref import Annotation, Document, InputError, resolve_all, to_record
from kg_coref.reading.fields import Hints, from_json
from kg_coref.server import nif
from kg_coref.server.negotiation import GRAPH_TYPES
from kg_coref.server.settings import MAX_ANNOTATED_CHARACTERS
from kg_coref.server.site import CurrentSite, Site, body_text, content_type, rdf_response, wanted_type

_JSON, _TURTLES = "application/json", ("application/x-turtle", "text/turtle")
_FIELDS = ("id", "text", "language", "date", "title", "url", "source", "author", "section")
_DOCUMENT = {"type": "object", "required": ["text"], "properties": {field: {"type": "string"} for field in _FIELDS}}
_BODY = {
    "requestBody": {
        "required": True,
        "content": {_JSON: {"schema": _DOCUMENT}, "text/plain": {"schema": {"type": "string"}}},
    }
}


def _authorise(
    site: CurrentSite, given: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]
) -> None:
    if not (
        given
        and site.settings.token
        and secrets.compare_digest(given.credentials.encode(), site.settings.token.encode())
    ):
        raise HTTPException(
            401, "send the server's token as Authorization: Bearer TOKEN", {"WWW-Authenticate": "Bearer"}
        )


router = APIRouter()
writing_router = APIRouter(prefix="/documents", dependencies=[Depends(_authorise)])


def _document(request: Request, body: str, language: str | None, date: datetime.date | None) -> Document:
    try:
        record = json.loads(body) if content_type(request) == _JSON else {"text": body}
        return from_json(record, Hints(language, date), "the document")
    except InputError as error:
        raise HTTPException(400, f"the document cannot be read: {error.cause}") from error
    except (ValueError, RecursionError) as error:
        raise HTTPException(400, f"the document cannot be read: {error}") from error


async def _annotate(site: Site, documents: list[Document]) -> list[Annotation]:
    if sum(len(document.text) + 100 for document in documents) > MAX_ANNOTATED_CHARACTERS:
        raise HTTPException(413, f"a request may have {MAX_ANNOTATED_CHARACTERS:,} characters of text")
    async with site.network():
        results = await run_in_threadpool(
            lambda: list(resolve_all(documents, persons=site.graph.persons.directory(), jobs=1))
        )
    for result in results:
        if isinstance(result, InputError):
            raise HTTPException(400, str(result))
    return [result for result in results if isinstance(result, Annotation)]


@router.post("/annotate", summary="Resolve a text without storing it", openapi_extra=_BODY)
async def annotate(
    request: Request,
    site: CurrentSite,
    language: str | None = None,
    date: datetime.date | None = None,
    every_mention: bool = False,
) -> Response:
    """JSON or plain text gives the record that `resolve` prints. NIF gives NIF: names, or `every_mention`."""
    body, is_nif = await body_text(request), content_type(request) in _TURTLES
    media_type = (
        wanted_type(request, content_type(request), *GRAPH_TYPES)
        if is_nif
        else wanted_type(request, _JSON, *GRAPH_TYPES)
    )
    if is_nif:
        try:
            quads = list(parse(body, RdfFormat.TURTLE, base_iri=site.iris.base))
        except SyntaxError as error:
            raise HTTPException(400, f"the body is not Turtle: {error}") from error
        if not nif.contexts(quads):
            raise HTTPException(400, "the body has no nif:isString")
        documents = [
            Document(node.value, text.value, language or text.language, date) for node, text in nif.contexts(quads)
        ]
    else:
        documents = [_document(request, body, language, date)]
    annotations = await _annotate(site, documents)
    if media_type == _JSON and not is_nif:
        return JSONResponse(to_record(annotations[0]))
    quads = quads if is_nif else nif.context(site.iris.mint("text", documents[0].id), documents[0].text)
    for (node, text), annotation in zip(nif.contexts(quads), annotations, strict=True):
        quads.extend(nif.phrases(node, text.value, annotation, every_mention=every_mention))
    return rdf_response(quads, media_type)


@writing_router.post("", summary="Add a document, or replace the one with its id", openapi_extra=_BODY)
async def add_document(
    request: Request,
    response: Response,
    site: CurrentSite,
    language: str | None = None,
    date: datetime.date | None = None,
) -> dict[str, Any]:
    document = _document(request, await body_text(request), language, date)
    async with site.network():
        report = await run_in_threadpool(site.graph.ingest, [document], jobs=1)
    if report.errors:
        raise HTTPException(400, str(report.errors[0]))
    response.status_code = 201 if report.added else 200
    result = "added" if report.added else "replaced" if report.replaced else "unchanged"
    return {"id": document.id, "iri": site.iris.document(document.id).value, "result": result}


@writing_router.delete("/{id:path}", status_code=204, summary="Delete a document")
async def delete_document(site: CurrentSite, id: str) -> None:
    async with site.network():
        if errors := await run_in_threadpool(site.graph.remove, [id]):
            raise HTTPException(404, str(errors[0]))
