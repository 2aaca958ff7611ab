"""Asking a public SPARQL service, whose answers may be throttled, time out, or be cut short under status 200."""

import email.utils
import http.client
import json
import time
import urllib.error
from collections.abc import Callable, Iterator
from importlib.metadata import version
from typing import Any

from pyoxigraph import Literal, QueryResultsFormat, Store
from SPARQLWrapper import JSON, POST, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import EndPointInternalError, SPARQLWrapperException

from kg_coref.errors import InputError

Row = dict[str, dict[str, str]]  # as in the W3C JSON results
Ask = Callable[[str], list[Row]]

PAGE_ROWS, _FEWEST_ROWS = 5000, 75
_ATTEMPTS, _DEFAULT_WAIT, _LONGEST_WAIT, _TIMEOUT = 6, 60, 900, 150


class IncompleteAnswerError(InputError):
    """The service ran out of time. A smaller question may get through."""


def _retry_after(header: str | None) -> float:
    if header and header.strip().isdigit():
        return int(header)
    parsed = email.utils.parsedate_tz(header or "")
    return max(0.0, email.utils.mktime_tz(parsed) - time.time()) if parsed else _DEFAULT_WAIT


class Endpoint:
    def __init__(self, url: str, contact: str | None = None) -> None:
        if not url.startswith(("http://", "https://")):
            raise InputError(url, "an endpoint must be an http or https URL")
        self.url = url
        contact = contact or "https://w3id.org/kg-coref"
        self._agent = f"kg-coref-bot/{version('kg-coref')} ({contact}) SPARQLWrapper/{version('SPARQLWrapper')}"

    def _once(self, query: str) -> list[Row]:
        client = SPARQLWrapper(self.url, returnFormat=JSON, agent=self._agent)
        client.setMethod(POST)
        client.setOnlyConneg(True)
        client.setTimeout(_TIMEOUT)
        client.setQuery(query)
        response: Any = client.query().response
        with response:
            if response.status == 206 or response.headers.get("X-SQL-State"):
                raise IncompleteAnswerError(self.url, "it ran out of time and sent part of an answer")
            rows: list[Row] = json.loads(response.read())["results"]["bindings"]
        return rows

    def __call__(self, query: str) -> list[Row]:
        for _ in range(_ATTEMPTS):
            try:
                return self._once(query)
            except urllib.error.HTTPError as error:
                if error.code == 504 or (error.code == 429 and b"timed out" in error.read(10_000).lower()):
                    raise IncompleteAnswerError(self.url, "the query timed out") from error
                wait = _retry_after(error.headers.get("Retry-After"))
                if error.code not in (429, 502, 503) or wait > _LONGEST_WAIT:  # asking again after a 403 prolongs a ban
                    raise InputError(self.url, f"it answered {error.code} {error.reason}") from error
                time.sleep(wait)
            except (
                EndPointInternalError,
                ValueError,
                KeyError,
                TypeError,
                http.client.HTTPException,
                TimeoutError,
            ) as error:
                raise IncompleteAnswerError(self.url, "its answer broke off or is not SPARQL JSON") from error
            except (OSError, SPARQLWrapperException) as error:
                raise InputError(self.url, " ".join(str(error).split())[:300]) from error
        raise InputError(self.url, f"it was still busy after {_ATTEMPTS} attempts")


def local_endpoint(store: Store) -> Ask:
    """The same questions, put to a file's triples."""

    def ask(query: str) -> list[Row]:
        answer: Any = store.query(query, use_default_graph_as_union=True)
        rows: list[Row] = json.loads(answer.serialize(format=QueryResultsFormat.JSON))["results"]["bindings"]
        return rows

    return ask


def paged(ask: Ask, prefixes: str, variables: str, pattern: str) -> Iterator[Row]:
    """All rows of a pattern, in pages by its first variable.

    Each page starts again at the last key of the one before, and only an empty page ends the series. So a service
    that silently caps its rows loses none.
    """
    key, bound, size = variables.split()[0], '>= ""', PAGE_ROWS
    select = f"{prefixes}\nSELECT DISTINCT {variables}"
    while True:
        try:
            rows = ask(f"{select} WHERE {{ {pattern} FILTER(STR({key}) {bound}) }} ORDER BY STR({key}) LIMIT {size}")
        except IncompleteAnswerError:
            if (size := size // 4) < _FEWEST_ROWS:
                raise
            continue
        if not rows:
            return
        last = value(rows[-1], key[1:])
        whole = [row for row in rows if value(row, key[1:]) != last]
        bound = f"{'>=' if whole else '>'} {Literal(last)}"
        yield from whole or rows


def value(row: Row, name: str) -> str:
    return row.get(name, {}).get("value", "")
