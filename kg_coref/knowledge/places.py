"""Countries, cities and international bodies, with their names in each language."""

from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from kg_coref.languages.wording import Phrases, entries, table_rows, words_of

_COLUMNS = ("lt", "en", "es", "pt", "ru", "pl")


class Place(NamedTuple):
    item: str
    kind: str  # country, city, place or body
    code: str  # a country's ISO 3166 code
    within: str
    seat_of: str  # the country or body that it stands for as a metonym
    names: dict[str, list[str]]

    @property
    def type(self) -> str:
        return "ORG" if self.kind == "body" else "LOC"

    def label(self, language: str) -> str:
        return self.names.get(language, self.names["en"])[0].lstrip("?")


class PlaceName(NamedTuple):
    place: Place
    name: str
    sure: bool


@cache
def places() -> dict[str, Place]:
    found = {}
    for item, kind, within, seat_of, *cells in table_rows(Path(__file__).with_name("data") / "places.txt"):
        names = {language: entries(cell, ";") for language, cell in zip(_COLUMNS, cells, strict=True)}
        found[item] = Place(item, *kind.partition(" ")[::2], within, seat_of, names)
    return found


@cache
def place_called(name: str) -> Place | None:
    """A place by its item, ISO code, or name in any language."""
    words = words_of(name)
    for place in places().values():
        names = (words_of(other) for listed in place.names.values() for other in listed)
        if words and (name.upper() in (place.item, place.code) or (len(name) > 2 and words in names)):
            return place
    return None


@cache
def _names(language: str) -> Phrases[PlaceName]:
    return Phrases(
        (name, PlaceName(place, name.lstrip("?"), name[0] != "?"))
        for place in places().values()
        for name in place.names.get(language, ())
    )


def find_place(words: Sequence[Collection[str]], language: str) -> PlaceName | None:
    """The one place that the words, each with its possible base forms, name."""
    found = _names(language).whole(words)
    return found[0] if len({name.place.item for name in found}) == 1 else None


def leading_place(words: Sequence[Collection[str]], language: str, first: int) -> tuple[int, PlaceName] | None:
    """The longest place name that begins at `first`, with its length in words."""
    return next(iter(_names(language).at(words, first)), None)
