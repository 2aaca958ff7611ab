"""Declension tables, read backwards: from an inflected word to the nominatives that it may have."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from kg_coref.languages.wording import plain, shared_length

CASES = ("Nom", "Gen", "Dat", "Acc", "Ins", "Loc")
PERSON, NOUN, ADJECTIVE = "PNA"
_LONGEST_ENDING = 8


class Paradigm(NamedTuple):
    uses: str
    gender: str
    number: str
    weight: float
    stem: re.Pattern[str]
    nominative: str


class Reading(NamedTuple):
    base: str
    ending: str  # as the word has it
    cases: frozenset[str]
    paradigm: Paradigm

    def restore(self, word: str) -> str:
        """The nominative, in the word's own letter case and with its own apostrophe."""
        kept = len(word) - len(self.ending)
        ending = self.paradigm.nominative
        if ending[:1] == "'":
            ending = word[kept] + ending[1:]
        return word[:kept] + (ending.upper() if word.isupper() else ending)


def listed_reading(word: str, base: str, case: str, gender: str) -> Reading:
    """For a singular noun whose nominative a dictionary gives."""
    kept = shared_length(word, base)
    return Reading(base, word[kept:], frozenset([case]), Paradigm(NOUN, gender, "Sing", 0, re.compile(""), base[kept:]))


class Declension:
    def __init__(self, rows: Iterable[list[str]]) -> None:
        self._by_ending: dict[str, list[tuple[frozenset[str], Paradigm]]] = defaultdict(list)
        for uses, gender, number, weight, stem, *cells in rows:
            endings = [[plain(ending).strip("0") for ending in cell.split("/")] for cell in cells]
            pattern = re.compile(f"(?:{stem.replace('ё', 'е')})$")
            paradigm = Paradigm(uses, gender.strip("-"), number, float(weight), pattern, endings[0][0])
            for ending in dict.fromkeys(ending for cell in endings for ending in cell):
                cases = frozenset(case for case, cell in zip(CASES, endings, strict=True) if ending in cell)
                self._by_ending[ending].append((cases, paradigm))
        self.readings = lru_cache(50_000)(self._readings)
        self.bases = lru_cache(50_000)(self._bases)

    def __bool__(self) -> bool:
        return bool(self._by_ending)

    def _readings(self, word: str) -> tuple[Reading, ...]:
        """`word` is in `plain` form."""
        return tuple(
            Reading(word[:cut] + paradigm.nominative, word[cut:], cases, paradigm)
            for cut in range(max(1, len(word) - _LONGEST_ENDING), len(word) + 1)
            for cases, paradigm in self._by_ending.get(word[cut:], ())
            if paradigm.stem.search(word[max(0, cut - 12) : cut]) and (cut > 1 or len(word) > 3)
        )

    def _bases(self, word: str, use: str = "") -> frozenset[str]:
        """The word and every nominative that it may have."""
        return frozenset([word, *(r.base for r in self.readings(word) if use in r.paradigm.uses)])
