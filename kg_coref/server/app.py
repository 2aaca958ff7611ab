"""The application, and running it."""

import asyncio
import logging
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import JSONResponse, PlainTextResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from kg_coref import InputError, KgCorefError, KnowledgeGraph, StoreError
from kg_coref.search.index import catch_up
from kg_coref.server import document_page, entity_page, pages, reconcile, search, sparql, texts
from kg_coref.server.negotiation import HTML, choose_type
from kg_coref.server.settings import Settings
from kg_coref.server.site import Site

_REFRESH_SECONDS = 2.0
_log = logging.getLogger(__name__)


def _error(request: Request, error: Exception) -> Response:
    headers = {"X-Content-Type-Options": "nosniff"}
    if isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
        headers |= error.headers or {}
    elif isinstance(error, RequestValidationError):
        status, message = 400, "; ".join(f"{problem['loc'][-1]}: {problem['msg']}" for problem in error.errors())
    elif isinstance(error, StoreError):  # its message has the store's path
        _log.warning("%s", error)
        status, message = 503, "the store is busy or cannot be reached; try again shortly"
    else:
        status, message = 404 if isinstance(error, InputError) else 400, str(error)
    if status == 503:
        headers["Retry-After"] = "5"
    if request.url.path.startswith("/sparql"):
        return PlainTextResponse(message + "\n", status, headers)
    if choose_type(request.headers.get("accept"), ["application/json", HTML]) == HTML:
        site: Site = request.app.state.site
        return site.page("error", status, message=message)
    return JSONResponse({"detail": message}, status, headers)


async def _keep_fresh(site: Site) -> None:
    while True:
        await asyncio.sleep(_REFRESH_SECONDS)
        try:
            await run_in_threadpool(site.refresh)
        except (OSError, StoreError) as error:
            _log.warning("the excerpts could not be refreshed: %s", error)


def create_app(graph: KnowledgeGraph, settings: Settings) -> FastAPI:
    site = Site(graph, settings)
    catch_up(graph.storage)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        refreshing = asyncio.create_task(_keep_fresh(site))
        yield
        refreshing.cancel()
        await site.queries.close()

    # FastAPI's own documentation pages load scripts from a CDN.
    app = FastAPI(title="kg-coref", version=version("kg-coref"), docs_url=None, redoc_url=None, lifespan=lifespan)
    app.state.site = site
    for module in (sparql, search, reconcile, texts, entity_page, document_page, pages):
        app.include_router(module.router)
    if settings.token:
        app.include_router(texts.writing_router)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    app.add_middleware(
        CORSMiddleware,
        allow_origins=settings.cors_origins,
        allow_methods=["GET", "POST", "DELETE"],
        allow_headers=["*"],
    )
    for kind in (HTTPException, RequestValidationError, KgCorefError):
        app.add_exception_handler(kind, _error)
    return app


def run(graph: KnowledgeGraph, settings: Settings, host: str, port: int, on_ready: Callable[[str], object]) -> None:
    app = create_app(graph, settings)
    family, kind, protocol, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
    with socket.socket(family, kind, protocol) as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            listener.bind(address)
        except OSError as error:
            raise InputError(f"{host}:{port}", f"cannot be listened on: {error.strerror}") from error
        listener.listen()
        on_ready(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/")
        config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=3, timeout_keep_alive=30)
        uvicorn.Server(config).run([listener])
