"""Dates as people write them."""

import datetime
import re
from contextlib import suppress
from typing import Literal

from kg_coref.languages import LANGUAGES

DateOrder = Literal["dmy", "mdy"]
_YEAR_FIRST = re.compile(r"(\d{4})[-./ ] ?(\d\d?)[-./ ] ?(\d\d?)\.?")
_YEAR_LAST = re.compile(r"(\d\d?)([-./]) ?(\d\d?)\2 ?(\d{4})\.?")
_TIME = re.compile(
    r"(?:^|(?<=\d)T|[\s,]{1,3}(?:(?:at|às|a las|в|godz\.) )?)"
    r"(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?(?:([ap])\.?m\b\.?)?"
    r"(?: ?(z\b|(?:gmt|utc?)?[+-]\d\d(?::?\d\d)?|gmt\b|utc?\b|(?-i:[A-Z]{3,4})$))?(?: val\.?| h\b)?",
    re.IGNORECASE,
)
_LONGEST = 100


class AmbiguousDateError(ValueError):
    """The day and the month could change places."""


def _time(match: re.Match[str]) -> datetime.time:
    """A zone that is only named, as EEST, is left out: such names are ambiguous."""
    hour, zone = int(match[1]), (match[5] or "").lower()
    if match[4] and hour <= 12:
        hour = hour % 12 + 12 * (match[4].lower() == "p")
    offset = re.sub("^(z$|gmt|utc?)", "", zone) or "+00" * bool(zone)
    return datetime.time.fromisoformat(f"{hour:02}:{match[2]}:{match[3] or '00'}{offset * (offset[:1] in '+-')}")


def parse_time(text: str) -> datetime.time:
    """Raises ValueError with the cause."""
    with suppress(ValueError):
        if match := _TIME.fullmatch(text.strip()[:_LONGEST]):
            return _time(match)
    raise ValueError(f"{text[:_LONGEST]!r} is not a time of day; write it as HH:MM")


def parse_moment(text: str, order: DateOrder | None = None) -> tuple[datetime.date, datetime.time | None]:
    """The day where it was written, and any time of day. Ten or thirteen digits are Unix time."""
    text = " ".join(text[:_LONGEST].split())
    if re.fullmatch(r"\d{10}(\d{3})?", text):
        moment = datetime.datetime.fromtimestamp(int(text[:10]), datetime.UTC)
        return moment.date(), moment.timetz()
    match = _TIME.search(text)
    if match is None:
        return _day(text, order), None
    day = _day(f"{text[: match.start()]} {text[match.end() :]}".strip(" ,"), order)
    try:
        return day, _time(match)
    except ValueError as error:
        raise ValueError(f"the time in {text!r} does not exist") from error


def parse_date(text: str) -> datetime.date:
    """Raises ValueError, with the cause, for a date that is impossible, incomplete or ambiguous."""
    return parse_moment(text)[0]


def _day(text: str, order: DateOrder | None) -> datetime.date:
    if match := _YEAR_FIRST.fullmatch(text) or re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text):
        year, month, day = map(int, match.groups())
    elif match := _YEAR_LAST.fullmatch(text):
        day, month, year = map(int, match.group(1, 3, 4))
        if not order and match[2] != "." and day != month and max(day, month) <= 12:
            raise AmbiguousDateError(f"the date {text!r} may have its day or its month first; write it as YYYY-MM-DD")
        if order == "mdy" or (not order and month > 12 and match[2] != "."):
            day, month = month, day
    else:
        return _spelled_out(text)
    try:
        return datetime.date(year, month, day)
    except ValueError as error:
        raise ValueError(f"the date {text!r} does not exist") from error


def _spelled_out(text: str) -> datetime.date:
    import email.utils

    if len(text) < 80 and re.search(r"\d{4}", text) and re.search(r"[^\W\d]{3}", text):
        with suppress(ValueError):
            return email.utils.parsedate_to_datetime(f"{text} 00:00").date()  # as feeds have it, and far quicker
        import dateparser

        numbers = re.sub(r"(?<=\d) ?(m|d|г|r)\.", "", text)
        if found := dateparser.parse(numbers, languages=list(LANGUAGES), settings={"STRICT_PARSING": True}):
            return found.date()
    raise ValueError(f"{text!r} is not a whole date; write it as YYYY-MM-DD")
