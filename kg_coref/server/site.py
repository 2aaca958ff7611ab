"""What all routes share: the store as the public may see it, the query workers, and the templates."""

import asyncio
import fcntl
import shutil
import sqlite3
import threading
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager, closing, contextmanager
from io import BytesIO
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from pyoxigraph import Quad

from kg_coref import KnowledgeGraph
from kg_coref.graph.excerpts import redact
from kg_coref.graph.export import format_named, write_rdf
from kg_coref.graph.storage import Snapshot, Snapshots, clone
from kg_coref.search.index import connect
from kg_coref.server.negotiation import GRAPH_TYPES, HTML, choose_type
from kg_coref.server.queries import QueryPool
from kg_coref.server.settings import MAX_BODY_BYTES, MAX_WAITING_TEXTS, Settings

_PAGE_HEADERS = {"Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'", "Vary": "Accept"}


class Site:
    def __init__(self, graph: KnowledgeGraph, settings: Settings) -> None:
        self.graph, self.settings, self.iris = graph, settings, graph.storage.iris()
        self._snapshots = (
            Snapshots(graph.storage.folder / "excerpts") if settings.excerpts_only else graph.storage.snapshots
        )
        self.refresh()
        self.queries = QueryPool(self._snapshots.folder, settings)
        self.templates = Environment(
            loader=FileSystemLoader(Path(__file__).with_name("templates")),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self.templates.filters["local"] = self.path_of
        self._impact: tuple[Path, dict[str, Any]] | None = None
        self._impact_lock, self._network, self._texts = threading.Lock(), asyncio.Lock(), 0

    def snapshot(self) -> Snapshot:
        return self._snapshots.newest()

    def refresh(self) -> None:
        """Behind a paywall, queries run on a copy that has no texts to leak. Bring it up to the newest commit."""
        source, folder = self.graph.storage.newest(), self._snapshots.folder
        if not self.settings.excerpts_only or int(source.path.name) in self._snapshots.numbers():
            return
        folder.mkdir(exist_ok=True)
        with (folder / "lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # against another server on this store
            if int(source.path.name) > max(self._snapshots.numbers(), default=0):
                store = clone(source.path, folder / "work")
                redact(store)
                self._snapshots.publish(store, int(source.path.name), {})
                del store
                shutil.rmtree(folder / "work")

    @contextmanager
    def index(self) -> Iterator[sqlite3.Connection]:
        with closing(connect(self.graph.storage)) as database:
            yield database

    def impact(self) -> dict[str, Any]:
        with self._impact_lock:
            path = self.graph.storage.newest().path
            if self._impact is None or self._impact[0] != path:
                self._impact = path, self.graph.impact()
            return self._impact[1]

    @asynccontextmanager
    async def network(self) -> AsyncIterator[None]:
        """Posted texts go through the network one at a time."""
        if self._texts > MAX_WAITING_TEXTS:
            raise HTTPException(503, "too many texts are waiting; try again shortly")
        self._texts += 1
        try:
            async with self._network:
                yield
        finally:
            self._texts -= 1

    def path_of(self, iri: str) -> str:
        """Where this server shows one of the store's IRIs."""
        return "/" + iri.removeprefix(self.iris.base)

    def page(self, template: str, status: int = 200, **values: Any) -> HTMLResponse:
        return HTMLResponse(self.templates.get_template(f"{template}.html").render(values), status, _PAGE_HEADERS)


async def _site(request: Request) -> Site:
    """FastAPI would run a plain function in a thread, which costs more than many a query."""
    site: Site = request.app.state.site
    return site


CurrentSite = Annotated[Site, Depends(_site)]


def wanted_type(request: Request, *offered: str) -> str:
    if media_type := choose_type(request.headers.get("accept"), offered):
        return media_type
    raise HTTPException(406, f"this comes as {', '.join(offered)}")


def page_or_rdf(request: Request) -> str:
    return wanted_type(request, HTML, *GRAPH_TYPES)


def rdf_response(quads: Iterable[Quad], media_type: str) -> Response:
    write_rdf(quads, output := BytesIO(), format_named(GRAPH_TYPES[media_type]))
    return Response(output.getvalue(), media_type=media_type, headers={"Vary": "Accept"})


def content_type(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()


async def body_text(request: Request) -> str:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise HTTPException(413, f"the request is larger than {MAX_BODY_BYTES // 2**20} MiB")
    try:
        return body.decode("utf-8-sig")
    except UnicodeError as error:
        raise HTTPException(400, "the request's body is not UTF-8") from error
