"""Sending a store's graphs to another store, by the SPARQL Graph Store Protocol."""

import base64
import hashlib
import sqlite3
import tempfile
import urllib.error
import urllib.request
from collections.abc import Callable
from contextlib import closing
from http.client import HTTPException
from typing import IO, NamedTuple
from urllib.parse import unquote, urlencode, urlsplit

from pyoxigraph import NamedNode, RdfFormat

from kg_coref.errors import StoreError, UsageError
from kg_coref.graph.export import write_rdf
from kg_coref.graph.storage import Storage
from kg_coref.search.index import catch_up, connect

_SECONDS = 600


class PushReport(NamedTuple):
    sent: int
    deleted: int
    unchanged: int


class _Remote:
    def __init__(self, url: str, token: str | None) -> None:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise UsageError("the address of a graph store begins with http:// or https://")
        self.url = parts._replace(netloc=parts.netloc.rpartition("@")[2], fragment="").geturl()
        login = base64.b64encode(unquote(f"{parts.username}:{parts.password or ''}").encode()).decode()
        self._login = f"Bearer {token}" if token else f"Basic {login}" if parts.username else None

    def request(self, method: str, graph: str, body: IO[bytes] | None = None, size: int = 0) -> None:
        url = self.url + ("&" if "?" in self.url else "?") + urlencode({"graph": graph})
        headers = {"Content-Type": "application/n-triples", "Content-Length": str(size)} if body else {}
        request = urllib.request.Request(url, body, headers, method=method)
        if self._login:
            request.add_unredirected_header("Authorization", self._login)
        try:
            urllib.request.urlopen(request, timeout=_SECONDS).close()
        except (OSError, HTTPException) as error:
            if not (method == "DELETE" and isinstance(error, urllib.error.HTTPError) and error.code == 404):
                raise StoreError(f"{self.url}: {method} failed: {error}. The next push goes on from here") from error


def push(storage: Storage, url: str, token: str | None, everything: bool, tell: Callable[[], object]) -> PushReport:
    """Each graph's version is noted once it has arrived, so an interrupted push loses nothing."""
    remote, snapshot = _Remote(url, token), storage.newest()
    catch_up(storage)
    with closing(connect(storage)) as index:
        revisions = dict(index.execute("SELECT iri, revision FROM documents"))
    with closing(sqlite3.connect(storage.folder / "pushes.sqlite", timeout=60, isolation_level=None)) as notes:
        notes.execute("PRAGMA synchronous = OFF")
        notes.execute("CREATE TABLE IF NOT EXISTS sent (url, graph, version, PRIMARY KEY (url, graph)) WITHOUT ROWID")
        known = dict(notes.execute("SELECT graph, version FROM sent WHERE url = ?", [remote.url]))

        def note(graph: str, version: int | str | None) -> None:
            notes.execute("REPLACE INTO sent VALUES (?, ?, ?)", (remote.url, graph, version))

        graphs, sent = [graph for graph in snapshot.store.named_graphs() if isinstance(graph, NamedNode)], 0
        for graph in graphs:
            # The index may be ahead of this snapshot. A graph that it does not date is told by its content.
            revision, had = revisions.get(graph.value), None if everything else known.get(graph.value)
            revision = revision if revision and revision <= int(snapshot.path.name) else None
            if revision is None or revision != had:
                with tempfile.SpooledTemporaryFile(2**24) as body:
                    write_rdf(snapshot.store.quads_for_pattern(None, None, None, graph), body, RdfFormat.N_TRIPLES)
                    size = body.tell()
                    body.seek(0)
                    if (version := revision or hashlib.file_digest(body, "sha256").hexdigest()) != had:
                        body.seek(0)
                        note(graph.value, None)
                        remote.request("PUT", graph.value, body, size)
                        note(graph.value, version)
                        sent += 1
            tell()
        gone = known.keys() - {graph.value for graph in graphs}
        for name in gone:
            note(name, None)
            remote.request("DELETE", name)
            notes.execute("DELETE FROM sent WHERE url = ? AND graph = ?", (remote.url, name))
    return PushReport(sent, len(gone), len(graphs) - sent)
