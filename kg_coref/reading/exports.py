"""Many articles in one file: JSON Lines, JSON, CSV and Excel."""

import datetime
import io
import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count
from typing import Any

from kg_coref.document import Document
from kg_coref.errors import InputError
from kg_coref.reading.fields import Hints, attempt, find_columns, from_json
from kg_coref.reading.fragments import body_text
from kg_coref.reading.office import package
from kg_coref.reading.sources import Source
from kg_coref.reading.tables import Rows, Table, csv_table, find_table
from kg_coref.reading.texts import MAX_TEXT_BYTES, text_of

MAX_EXPORT_BYTES = 2**30
Found = Iterator[Document | InputError]
_NOT_UTF8 = re.compile("[\udc80-\udcff]")
_EXCEL_CELL = 32_767  # characters; Excel cuts a longer text without a word


def parse_json(text: str, where: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " * (error.lineno > 1)
        raise InputError(where, f"is not JSON: {error.msg} at {line}column {error.colno}") from error
    except (RecursionError, ValueError) as error:
        raise InputError(where, "is nested too deeply, or has too long a number") from error


def _record(value: Callable[[], object], hints: Hints, where: str) -> Document | InputError:
    try:
        return from_json(value(), hints, where)
    except InputError as error:
        return error


def _line(line: str, where: str) -> Any:
    if _NOT_UTF8.search(line):
        raise InputError(where, "is not UTF-8, as JSON must be")
    return parse_json(line, where)


def read_json_lines(source: Source, hints: Hints) -> Found:
    encoding = "utf-16" if source.stream.peek(2)[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    lines = io.TextIOWrapper(source.stream, encoding, errors="surrogateescape" if encoding != "utf-16" else "strict")
    for number in count(1):
        if not (line := lines.readline(MAX_TEXT_BYTES)):
            return
        where = f"{source.name}, line {number}"
        if len(line) == MAX_TEXT_BYTES:
            raise InputError(where, f"is longer than the limit of {MAX_TEXT_BYTES // 2**20} MiB; the rest was not read")
        if line := line.lstrip("\ufeff").strip():
            yield _record(partial(_line, line, where), hints, where)


def _articles(value: Any, hints: Hints, depth: int = 0) -> list[Any]:
    """An array, one article, or the arrays of articles inside an object such as an API's answer."""
    if isinstance(value, list):
        has_article = any(isinstance(item, dict) and find_columns(item, hints) for item in value)
        return value if has_article or not depth else []
    if not isinstance(value, dict) or depth > 3:
        return []
    columns = find_columns(value, hints)
    if columns and isinstance(list(value.values())[columns["text"]], str):
        return [value]
    return [item for inner in value.values() for item in _articles(inner, hints, depth + 1)]


def read_json(source: Source, hints: Hints) -> Found:
    text = text_of(source, hints, MAX_EXPORT_BYTES).strip()
    if text.startswith("{") and text.partition("\n")[0].rstrip().endswith("}") and "\n" in text:
        yield from read_json_lines(source._replace(stream=io.BufferedReader(io.BytesIO(text.encode()))), hints)
        return
    if not (items := _articles(parse_json(text, source.name), hints)):
        raise InputError(source.name, 'has no object with a "text"; name the key with --column text=KEY')
    for number, item in enumerate(items, 1):
        yield _record(lambda item=item: item, hints, f"{source.name}, item {number}")  # type: ignore[misc]


def _documents(table: Table, name: str, hints: Hints, longest: int | None = None) -> Found:
    if missing := hints.columns.keys() - table.columns.keys():
        raise InputError(name, f"has no column {hints.columns[min(missing)]!r}")
    for number, row in table.rows:
        where, cells = f"{name}, row {number}", {key: row[at] for key, at in table.columns.items() if at < len(row)}
        if row == table.headings or not any(map(str.strip, row)):
            continue
        if any(map(str.strip, row[len(table.headings) :])):
            yield InputError(
                where, "has more cells than the header; a text with a separator in it needs quotation marks"
            )
        elif len(cells.get("text", "")) == longest:
            yield InputError(where, f"its text was cut at Excel's limit of {longest:,} characters")
        else:
            yield attempt(cells | {"text": body_text(cells.get("text", ""))}, hints, where)


def _no_text_column(source: Source, hints: Hints) -> InputError:
    cause = f"has no column {hints.columns['text']!r}" if "text" in hints.columns else "has no column of texts"
    return InputError(source.name, f"{cause} in its first rows; name it with --column text=HEADING")


def read_csv(source: Source, hints: Hints) -> Found:
    table = csv_table(text_of(source, hints, MAX_EXPORT_BYTES), partial(find_columns, hints=hints))
    if table is None:
        raise _no_text_column(source, hints)
    yield from _documents(table, source.name, hints)


def _cell(value: object) -> str:
    from openpyxl.utils.escape import unescape

    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()  # Excel has no date without a time
    return "" if value is None else str(unescape(str(value)))


def _sheet_rows(sheet: Any) -> Rows:
    sheet.reset_dimensions()  # some programs record them wrongly
    rows: Iterator[Sequence[object]] = sheet.iter_rows(values_only=True)
    return ((number, [_cell(value) for value in row]) for number, row in enumerate(rows, 1))


def read_excel(source: Source, hints: Hints) -> Found:
    from openpyxl import load_workbook

    book = load_workbook(package(source), read_only=True, data_only=True)
    recognise = partial(find_columns, hints=hints)
    tables = {sheet.title: find_table([partial(_sheet_rows, sheet)], recognise) for sheet in book.worksheets}
    if not any(tables.values()):
        raise _no_text_column(source, hints)
    for title, table in tables.items():
        if table:
            yield from _documents(table, f"{source.name}, sheet {title}", hints, _EXCEL_CELL)
