"""Documents from text files, JSON Lines, folders and standard input."""

import datetime
import hashlib
import io
import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import IO, Any, cast

from kg_coref.document import Document
from kg_coref.errors import InputError
from kg_coref.reading.dates import parse_date
from kg_coref.reading.files import READ_ERRORS, cause_of, file_id, kind_of, open_bytes, read_text

MAX_DOCUMENT_BYTES = 32 * 2**20
_TEXT, _LINES = ("", ".txt", ".text", ".md"), (".jsonl", ".ndjson")
_FIELDS = ("title", "url", "source", "author", "section")


def _string(record: dict[str, Any], key: str) -> str | None:
    value = record.get(key)
    if isinstance(value, list) and key != "id" and all(isinstance(item, str) for item in value):
        value = "; ".join(value)
    if isinstance(value, bool | list | dict):
        raise ValueError(f'"{key}" must be text')
    return None if value is None else str(value).strip() or None


def _text_id(text: str, *more: object) -> str:
    return "text~" + hashlib.sha256(ascii([text, *more]).encode()).hexdigest()[:16]


def from_record(record: object, language: str | None = None, date: datetime.date | None = None) -> Document:
    """A document from parsed JSON. Raises ValueError with the cause. `language` and `date` fill gaps."""
    if not isinstance(record, dict):
        raise ValueError("is not a JSON object")
    if not isinstance(text := record.get("text"), str):
        raise ValueError('has no "text"' if text is None else '"text" must be text')
    fields = {key: _string(record, key) for key in _FIELDS}
    written = _string(record, "date")
    return Document(
        id=_string(record, "id") or fields["url"] or _text_id(text, written, fields["source"], fields["title"]),
        text=text,
        language=_string(record, "language") or _string(record, "lang") or language,
        date=parse_date(written) if written else date,
        origin="",
        **fields,
    )


def _lines(
    stream: IO[bytes], source: str, language: str | None, date: datetime.date | None
) -> Iterator[Document | InputError]:
    buffered = cast(io.BufferedReader, stream)
    encoding = "utf-16" if buffered.peek(2)[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    lines = io.TextIOWrapper(buffered, encoding, errors="surrogateescape" if encoding != "utf-16" else "strict")
    for number in count(1):
        if not (line := lines.readline(MAX_DOCUMENT_BYTES)):
            return
        where = f"{source}, line {number}"
        if len(line) == MAX_DOCUMENT_BYTES:
            raise InputError(
                where, f"is longer than the limit of {MAX_DOCUMENT_BYTES // 2**20} MiB; the rest was not read"
            )
        try:
            if line.strip():
                line.encode()
                yield replace(from_record(json.loads(line), language, date), origin=where)
        except UnicodeError:
            yield InputError(where, "is not UTF-8, as JSON must be")
        except json.JSONDecodeError as error:
            yield InputError(where, f"is not JSON: {error.msg} at column {error.colno}")
        except RecursionError:
            yield InputError(where, "is nested too deeply")
        except ValueError as error:
            yield InputError(where, str(error))


def _plain_text(stream: IO[bytes], source: str, language: str | None) -> str:
    return read_text(stream, source, MAX_DOCUMENT_BYTES, language).replace("\r\n", "\n").replace("\r", "\n")


def _file(path: Path, language: str | None, date: datetime.date | None) -> Iterator[Document | InputError]:
    if str(path) == "-":
        stream = cast(io.BufferedReader, sys.stdin.buffer)
        if stream.peek().lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"{"):
            yield from _lines(stream, "standard input", language, date)
        else:
            text = _plain_text(stream, "standard input", language)
            yield Document(_text_id(text, date), text, language, date, origin="standard input")
        return
    with open_bytes(path) as file:
        if kind_of(path) in _LINES:
            yield from _lines(file, str(path), language, date)
        elif kind_of(path) in _TEXT:
            yield Document(file_id(path), _plain_text(file, str(path), language), language, date, origin=str(path))
        else:
            raise InputError(
                str(path), f"{kind_of(path)} files are not read; give plain text (.txt) or JSON Lines (.jsonl)"
            )


def files_in(path: Path) -> Iterator[Path | InputError]:
    """The path itself, or every file under it that is not hidden, in a stable order."""
    if not path.is_dir():
        yield path
        return
    errors: list[OSError] = []
    seen = set()
    for folder, folders, names in os.walk(path, onerror=errors.append, followlinks=True):
        is_new = (real := os.path.realpath(folder)) not in seen
        seen.add(real)
        folders[:] = sorted(name for name in folders if is_new and not name.startswith("."))
        yield from (Path(folder, name) for name in sorted(names) if is_new and not name.startswith("."))
    yield from (InputError(error.filename, cause_of(error)) for error in errors)


def read(
    paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    language: str | None = None,
    date: datetime.date | None = None,
) -> Iterator[Document | InputError]:
    """The documents in files and folders, with an error in place of each that cannot be read. "-" is standard input.

    `language` and `date` hold for documents that do not give their own.
    """
    for given in [paths] if isinstance(paths, str | os.PathLike) else paths:
        for path in files_in(Path(given)):
            try:
                yield from [path] if isinstance(path, InputError) else _file(path, language, date)
            except InputError as error:
                yield error
            except (*READ_ERRORS, UnicodeError) as error:
                yield InputError(str(path), cause_of(error))


def count_documents(paths: Iterable[Path]) -> int | None:
    """About how many `read` will give, if that can be told without using up the input."""
    total = 0
    for path in (path for given in paths for path in files_in(given)):
        if isinstance(path, Path) and (str(path) == "-" or path.is_fifo()):
            return None
        if isinstance(path, InputError) or kind_of(path) not in _LINES:
            total += 1
            continue
        with suppress(*READ_ERRORS), open_bytes(path) as stream:
            total += sum(block.count(b"\n") for block in iter(partial(stream.read, 2**20), b""))
    return total
