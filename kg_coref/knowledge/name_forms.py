"""A name cut into comparable parts, and the ways in which two names can be one."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from kg_coref.languages import Language
from kg_coref.languages.sounds import spelling
from kg_coref.languages.wording import WORD, plain, unaccented

_NEARLY = 0.8
_LONGEST_ACRONYM = 8


class Part(NamedTuple):
    base: str  # in `plain` form
    key: str  # its `spelling`
    forms: frozenset[str]  # every nominative that the written word may have
    is_initial: bool = False


class NameForm(NamedTuple):
    type: str
    text: str  # the dictionary form
    parts: tuple[Part, ...]  # without particles, articles and legal forms
    gender: str = ""
    gender_is_sure: bool = False
    number: str = ""
    item: str = ""  # of a known place or body

    @property
    def full_parts(self) -> int:
        return sum(not part.is_initial for part in self.parts)

    @property
    def acronym(self) -> str:
        """Its letters, if the name is one word in capitals."""
        letters = self.text.replace(".", "").replace("&", "").replace(" ", "")
        short = self.type != "PER" and 1 < len(letters) <= _LONGEST_ACRONYM and letters.isalpha()
        is_one_word = " " not in self.text or "." in self.text
        return plain(letters) if short and is_one_word and sum(map(str.islower, letters)) * 2 < len(letters) else ""

    @property
    def is_abbreviated(self) -> bool:
        return bool(self.acronym) or self.full_parts < min(2, len(self.parts))


@lru_cache(100_000)
def name_parts(base: str, name_type: str, language: Language, written: str = "") -> tuple[Part, ...]:
    """`written` is the name as the text has it, if `base` was restored from that."""
    matches = list(WORD.finditer(base))
    as_written = WORD.findall(plain(written))
    ignored = (language.name_particles,) if name_type == "PER" else (language.small_words, language.legal_forms)
    parts: list[Part] = []
    dropped: list[Part] = []
    for index, match in enumerate(matches):
        word = plain(match[0])
        forms = frozenset([word])
        if len(as_written) == len(matches):
            forms |= language.declension.bases(as_written[index], "P" if name_type == "PER" else "")
        dotted = base.startswith(".", match.end())
        is_initial = name_type == "PER" and match[0][0].isupper() and len(word) <= 1 + dotted
        part = Part(word, spelling(word, language), forms, is_initial)
        is_ignored = not is_initial and any(word in words for words in ignored)
        # "Le Pen" and "Al Gore" open with a word that counts.
        (dropped if is_ignored and not (name_type == "PER" and match[0][0].isupper()) else parts).append(part)
    return tuple(parts or dropped)


def same_part(first: Part, second: Part) -> bool:
    if first.is_initial or second.is_initial:
        return False
    return first.key == second.key or first.base in second.forms or second.base in first.forms


def _stands_for(short: Part, full: Part, language: Language) -> bool:
    if short.is_initial:
        return full.base.startswith(short.base)
    return same_part(short, full) or language.are_nicknames(short.base, full.base)


def _is_nearly(first: Part, second: Part) -> bool:
    if first.is_initial or second.is_initial:
        return first.base[0] == second.base[0]
    return SequenceMatcher(None, first.key, second.key).ratio() >= _NEARLY


def same_words(first: Sequence[Part], second: Sequence[Part]) -> bool:
    return len(first) == len(second) and all(
        a.base == b.base or same_part(a, b) for a, b in zip(first, second, strict=True)
    )


def shortens_person(short: Sequence[Part], full: Sequence[Part], language: Language) -> bool:
    """Whether each part of `short` is a part of `full`, or its initial, in the same order or surname first."""
    if len(short) == 1:
        return any(same_part(short[0], part) for part in full)

    def in_order(parts: Sequence[Part]) -> bool:
        remaining = iter(full)
        return all(any(_stands_for(part, other, language) for other in remaining) for part in parts)

    if all(part.is_initial for part in short):
        return len(short) == len(full) and in_order(short)
    shares_a_word = any(same_part(part, other) for part in short for other in full)
    return shares_a_word and (in_order(short) or (not short[0].is_initial and in_order([*short[1:], short[0]])))


def may_be_one_person(first: Sequence[Part], second: Sequence[Part], language: Language) -> bool:
    """Also true of a misspelling, a clipped given name, or a middle initial that only one name has."""
    if shortens_person(first, second, language) or shortens_person(second, first, language):
        return True
    short, full = sorted((first, second), key=len)
    if len(short) == 1:
        return any(not part.is_initial and _is_nearly(short[0], part) for part in full)
    given, other = short[0], full[0]
    clipped = min(len(given.base), len(other.base)) > 2 and (
        given.base.startswith(other.base) or other.base.startswith(given.base)
    )
    if same_part(given, other) or _stands_for(given, other, language) or _stands_for(other, given, language):
        return any(same_part(short[-1], part) or _is_nearly(short[-1], part) for part in full[1:])
    return clipped and abs(len(given.base) - len(other.base)) > 2 and same_part(short[-1], full[-1])


def contains_words(short: Sequence[Part], full: Sequence[Part]) -> bool:
    remaining = iter(full)
    return all(any(same_part(part, other) for other in remaining) for part in short)


def initials(name: NameForm) -> set[str]:
    """The acronyms that a name of several words may have, with and without its small words."""
    every = [plain(word) for word in WORD.findall(name.text)]
    spelled = ("".join(word[0] for word in words) for words in (every, [part.base for part in name.parts]))
    return {unaccented(letters) for letters in spelled if len(letters) > 1}


def abbreviates(acronym: str, name: NameForm) -> bool:
    """Loosely: the letters begin the name and occur in it in order, as in "Stasi" or "SoDra"."""
    remaining = iter(unaccented(plain(name.text)))
    letters = unaccented(acronym)
    return any(unaccented(p.base[0]) == letters[0] for p in name.parts) and all(c in remaining for c in letters)
