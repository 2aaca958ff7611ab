"""Dates as people write them."""

import datetime
import re

from kg_coref.languages import LANGUAGES

_YEAR_FIRST = re.compile(r"(\d{4})[-./ ] ?(\d\d?)[-./ ] ?(\d\d?)\.?(?:[T ,]+\d\d?:\d\d.*)?")
_YEAR_LAST = re.compile(r"(\d\d?)([-./]) ?(\d\d?)\2 ?(\d{4})\.?(?:[T ,]+\d\d?:\d\d.*)?")


def parse_date(text: str) -> datetime.date:
    """Raises ValueError, with the cause, for a date that is impossible, incomplete or ambiguous."""
    text = text.strip()
    if match := _YEAR_FIRST.fullmatch(text) or re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text):
        year, month, day = map(int, match.groups())
    elif match := _YEAR_LAST.fullmatch(text):
        day, month, year = map(int, match.group(1, 3, 4))
        if match[2] != "." and day != month and max(day, month) <= 12:
            raise ValueError(f"the date {text!r} may have its day or its month first; write it as YYYY-MM-DD")
        if month > 12 and match[2] != ".":
            day, month = month, day
    else:
        return _spelled_out(text)
    try:
        return datetime.date(year, month, day)
    except ValueError as error:
        raise ValueError(f"the date {text!r} does not exist") from error


def _spelled_out(text: str) -> datetime.date:
    if len(text) < 80 and re.search(r"\d{4}", text) and re.search(r"[^\W\d]{3}", text):
        import dateparser

        numbers = re.sub(r"(?<=\d) ?(m|d|г|r)\.", "", text)
        if found := dateparser.parse(numbers, languages=list(LANGUAGES), settings={"STRICT_PARSING": True}):
            return found.date()
    raise ValueError(f"{text!r} is not a whole date; write it as YYYY-MM-DD")
