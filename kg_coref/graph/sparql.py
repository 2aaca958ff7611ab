"""Running SPARQL queries on a store, and writing their answers."""

import csv
import io
import re
from collections.abc import Sequence
from itertools import accumulate
from typing import IO

from pyoxigraph import (
    Literal,
    NamedNode,
    QueryBoolean,
    QueryResultsFormat,
    QuerySolutions,
    QueryTriples,
    RdfFormat,
    Store,
)

from kg_coref.errors import QueryError
from kg_coref.graph.vocabulary import PREFIXES

Answer = QuerySolutions | QueryBoolean | QueryTriples
MAX_NESTING = 200  # Oxigraph's parser recurses, and crashes at a few thousand
_ESCAPE = re.compile(r"\\u00([4-7][0-9a-f])|\\U000000([4-7][0-9a-f])", re.IGNORECASE)
# XML cannot hold these, even escaped. A space keeps every offset right.
_NOT_IN_XML = bytes.maketrans(bytes([*range(9), 11, 12, *range(14, 32)]), b" " * 29)


def _parses(query: str, base: str | None) -> bool:
    try:
        Store().query(query, prefixes=PREFIXES, base_iri=base)
    except SyntaxError:
        return False
    return True


def _misspell(query: str, keyword: str) -> str:
    return re.sub(
        keyword, lambda match: match[0][0] + "qQ"[match[0][1].isupper()] + match[0][2:], query, flags=re.IGNORECASE
    )


def may_use(query: str, keyword: str, base: str | None) -> bool:
    """False if the word is no keyword of this query.

    Misspelled, a word still parses inside a string, a comment, an IRI or a name, and a keyword does not. Asking the
    parser leaves no spelling that it and a scanner of our own could read differently.
    """
    query = _ESCAPE.sub(lambda m: letter if (letter := chr(int(m[1] or m[2], 16))).isalpha() else m[0], query)
    return keyword in query.lower() and not _parses(_misspell(query, keyword), base)


def _refuse_service(query: str, base: str | None) -> None:
    if not may_use(query, "service", base):
        return
    try:
        Store().query(_misspell(query, "service"), prefixes=PREFIXES, base_iri=base)
    except SyntaxError as error:
        raise QueryError(f"the query uses SERVICE, which is refused, or is malformed: {str(error)[:200]}") from error
    raise QueryError("the query uses SERVICE, which is refused")


def run_query(
    store: Store,
    query: str,
    *,
    base: str | None = None,
    default_graphs: Sequence[str] = (),
    named_graphs: Sequence[str] = (),
    federate: bool = False,
) -> Answer:
    """A query that names no dataset sees every graph. The usual prefixes are declared already. Raises QueryError."""
    if (
        max(accumulate(1 if bracket in "{([" else -1 for bracket in re.findall(r"[\[\]{}()]", query)), default=0)
        > MAX_NESTING
    ):
        raise QueryError(f"the query nests more than {MAX_NESTING} brackets deep")
    if not federate:
        _refuse_service(query, base)
    try:
        if default_graphs or named_graphs:
            default, named = ([NamedNode(iri) for iri in iris] for iris in (default_graphs, named_graphs))
            return store.query(query, prefixes=PREFIXES, base_iri=base, default_graph=default, named_graphs=named)  # type: ignore[arg-type]
        return store.query(
            query, prefixes=PREFIXES, base_iri=base, use_default_graph_as_union=not may_use(query, "from", base)
        )
    except (SyntaxError, ValueError, RuntimeError) as error:
        is_update = re.search(r"^\s*(insert|delete|drop|clear|load|create)\b", query, re.IGNORECASE | re.MULTILINE)
        cause = (
            "updates are refused; the store is read-only to SPARQL" if is_update else " ".join(str(error).split())[:400]
        )
        raise QueryError(f"the query cannot be run: {cause}") from error


class XmlSafe(io.RawIOBase):
    """Passes bytes on without the control characters that XML forbids."""

    def __init__(self, target: IO[bytes]) -> None:
        self._target = target

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self._target.write(bytes(data).translate(_NOT_IN_XML))
        return len(data)


def _spreadsheet_cell(term: object) -> str:
    """A spreadsheet would run text that begins like a formula."""
    value = "" if term is None else str(getattr(term, "value", term))
    is_text = isinstance(term, Literal) and term.datatype.value.endswith(("#string", "#langString"))
    return "'" + value if is_text and value.startswith(("=", "+", "-", "@", "\t", "\r")) else value


def write_answer(answer: Answer, output: IO[bytes], form: QueryResultsFormat | RdfFormat) -> None:
    if form == QueryResultsFormat.CSV and isinstance(answer, QuerySolutions):
        for row in ([[variable.value for variable in answer.variables]], (map(_spreadsheet_cell, r) for r in answer)):
            for cells in row:
                csv.writer(line := io.StringIO()).writerow(cells)
                output.write(line.getvalue().encode())
    else:
        is_xml = form in (QueryResultsFormat.XML, RdfFormat.RDF_XML)
        answer.serialize(XmlSafe(output) if is_xml else output, form)  # type: ignore[arg-type]
