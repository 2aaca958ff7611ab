"""A document from named values: a JSON object, a table's row, or a page's metadata."""

import datetime
import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from kg_coref.document import Document
from kg_coref.errors import InputError, UsageError
from kg_coref.languages import LANGUAGES, setting
from kg_coref.reading.dates import AmbiguousDateError, DateOrder, parse_moment, parse_time
from kg_coref.reading.fragments import body_text
from kg_coref.reading.tables import heading_of

_KEPT_AS_GIVEN = ("title", "url", "source", "author", "section")
FIELDS = ("text", "id", "date", "time", "language", *_KEPT_AS_GIVEN)


@dataclass(frozen=True)
class Hints:
    """What the user says of the files. `language` and `date` hold for documents that give none."""

    language: str | None = None
    date: datetime.date | None = None
    columns: Mapping[str, str] = field(default_factory=dict)  # field -> the heading or key that holds it
    date_order: DateOrder | None = None

    def __post_init__(self) -> None:
        if unknown := self.columns.keys() - set(FIELDS):
            raise UsageError(f"a document has no field {min(unknown)!r}; it has {', '.join(FIELDS)}")


@cache
def _usual_headings() -> dict[str, tuple[int, str]]:
    """Each heading, with its rank among those for its field."""
    tables = [setting(code, "columns") for code in LANGUAGES]
    return {
        heading_of(heading).replace(" ", ""): (rank, name)
        for table in tables
        for name, headings in table.items()
        for rank, heading in enumerate(headings.split(","))
    }


def find_columns(headings: Iterable[str], hints: Hints) -> dict[str, int]:
    """Where each field is, by the user's word or else by its usual names. Empty unless there is a text."""
    plain, usual = [heading_of(heading).replace(" ", "") for heading in headings], _usual_headings()
    named = {name: heading_of(heading).replace(" ", "") for name, heading in hints.columns.items()}
    ranked = sorted((usual[h], at) for at, h in enumerate(plain) if h in usual and h not in named.values())
    found = {name: at for (_, name), at in reversed(ranked) if name not in named}
    found |= {name: plain.index(heading) for name, heading in named.items() if heading in plain}
    return found if "text" in found else {}


def _string(record: Mapping[str, Any], key: str) -> str | None:
    value = record.get(key)
    if isinstance(value, list) and key != "id":
        names = [item.get("name") if isinstance(item, dict) else item for item in value]
        value = "; ".join(names) if all(isinstance(name, str) for name in names) else value  # type: ignore[arg-type]
    elif isinstance(value, dict) and key in ("source", "author", "section"):
        value = value.get("name", value)
    if isinstance(value, bool | list | dict):
        raise ValueError(f'"{key}" must be text')
    return None if value is None else str(value).strip() or None


def text_id(text: str, *more: object) -> str:
    return "text~" + hashlib.sha256(ascii([text, *more]).encode()).hexdigest()[:16]


def from_fields(record: Mapping[str, Any], hints: Hints, origin: str) -> Document:
    """Raises InputError with the cause."""
    try:
        if not isinstance(text := record.get("text"), str):
            raise ValueError('has no "text"' if text is None else '"text" must be text')
        kept: dict[str, Any] = {key: _string(record, key) for key in _KEPT_AS_GIVEN}
        written, clock = _string(record, "date"), _string(record, "time")
        date, time = parse_moment(written, hints.date_order) if written else (hints.date, None)
        return Document(
            id=_string(record, "id") or kept["url"] or text_id(text, str(date), kept["source"], kept["title"]),
            text=text,
            language=_string(record, "language") or _string(record, "lang") or hints.language,
            date=date,
            time=parse_time(clock) if clock and not time else time,
            origin=origin,
            **kept,
        )
    except AmbiguousDateError as error:
        raise InputError(origin, f"{error}, or give --date-order") from error
    except ValueError as error:
        raise InputError(origin, str(error)) from error


def from_json(record: object, hints: Hints, origin: str) -> Document:
    """An object that has "text" is in our own shape, and its other keys are ignored. Any other is read like a row."""
    if not isinstance(record, dict):
        raise InputError(origin, "is not a JSON object")
    if "text" in record and not hints.columns:
        return from_fields(record | {"time": None}, hints, origin)
    values = list(record.values())
    cells = {name: values[at] for name, at in find_columns(record, hints).items()}
    if isinstance(cells.get("text"), str):
        cells["text"] = body_text(cells["text"])
    return from_fields(cells, hints, origin)


def attempt(record: Mapping[str, Any], hints: Hints, origin: str) -> Document | InputError:
    try:
        return from_fields(record, hints, origin)
    except InputError as error:
        return error
