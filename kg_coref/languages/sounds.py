"""Spellings of a name that survive inflection, Lithuanisation and transliteration."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path

from kg_coref.languages.declension import PERSON
from kg_coref.languages.language import Language
from kg_coref.languages.wording import unaccented


def _rewrites(*pairs: tuple[str, str]) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern), replacement) for pattern, replacement in pairs]


def _rewrite(letters: str, rewrites: list[tuple[re.Pattern[str], str]]) -> str:
    for pattern, replacement in rewrites:
        letters = pattern.sub(replacement, letters)
    return letters


_HUSHING = str.maketrans({"č": "ch", "š": "sh", "ž": "zh"})
_SPELLING = _rewrites(
    ("[^a-z0-9]", ""), ("ph", "f"), ("th", "t"), ("ck|c(?!h)|q", "k"), ("x", "ks"), ("w", "v"), ("y", "i"),
    (r"([a-z])\1+", r"\1"), ("(?<=..)[aeiou]+$", ""),
)  # fmt: skip

# One letter a sound: C for "ch", S for "sh", Z for "zh". The letter c stays where it may be s, k or ts.
_SOUNDS = _rewrites(
    ("[^a-z0-9]", ""), ("^mc", "mak"), ("ph", "f"), ("th", "t"), ("ough$|augh$|eaux?$", "o"), ("(?<=[aeiou])gh", ""),
    ("kh", "h"), ("shch|sch|sh|sz", "S"), ("t?ch|cz", "C"), ("d?zh", "Z"),
    ("ck|qu(?=[ei])|q|c(?![eiyk])", "k"), ("x", "ks"), ("t[sz]", "c"), (r"([a-zA-Z])\1+", r"\1"),
)  # fmt: skip
_SKELETON = _rewrites(("[aeiouyhjgwvfZ]", ""), ("[kszcSC]", "s"), (r"([a-z])\1+", r"\1"))

_UNLIKE = 1.5  # no caller tells larger distances apart
_VOWELS = "aeiouy"
_ALIKE = (
    "ie",
    "iy",
    "yj",
    "ij",
    "vw",
    "uw",
    "sz",
    "cs",
    "ck",
    "cz",
    "cC",
    "CS",
    "Ck",
    "Ch",
    "jZ",
    "gj",
    "gZ",
    "sS",
    "ou",
)
_CLOSE = ("gh", "jh", "tz", "ts", "vf", "uv", "ow", "Cs", "zZ", "sZ", "bv", "ej")
_SUBSTITUTION = (
    {a + b: 0.3 for a in _VOWELS for b in _VOWELS}
    | {pair: 0.5 for letters in _CLOSE for pair in (letters, letters[::-1])}
    | {pair: 0.15 for letters in _ALIKE for pair in (letters, letters[::-1])}
)
_OMISSION = dict.fromkeys("aou", 0.3) | dict.fromkeys("ei", 0.2) | dict.fromkeys("yh", 0.15) | dict.fromkeys("jw", 0.3)


@cache
def _foreign_readings() -> list[list[tuple[re.Pattern[str], str]]]:
    readings = tomllib.loads(Path(__file__).with_name("readings.toml").read_text("utf-8"))
    return [_rewrites(*rewrites) for rewrites in readings.values()]


def stem(word: str, language: Language) -> str:
    """A `plain` nominative without the ending that the language may have given it: donaldas -> donald."""
    ending = next((ending for ending in language.added_endings if word.endswith(ending)), "")
    return word.removesuffix(ending) if len(word) > len(ending) + 1 else word


@lru_cache(100_000)
def spelling(word: str, language: Language) -> str:
    """Equal for the variants that one article may mix, such as Hollande'as and Holandas."""
    if not language.added_endings:
        return unaccented(word.replace("й", "j")).replace("'", "")
    letters = unaccented(stem(word, language).translate(_HUSHING))
    return _rewrite(letters, _SPELLING) or word


@lru_cache(100_000)
def pronunciations(word: str, language: Language, undecline: bool = False) -> frozenset[str]:
    """How a `plain` word may sound: read as its language reads it, or kept in a foreign spelling.

    `undecline` allows for a foreign name whose nominative was not restored.
    """
    bases = language.declension.bases(word, PERSON) if undecline else {word}
    forms = {*bases, *(stem(base, language) for base in bases)}
    spelled = {language.romanised(form) for form in forms}
    latin = {letters for form in forms if (letters := unaccented(form)).isascii()}
    spelled |= latin | {_rewrite(letters, reading) for letters in latin for reading in _foreign_readings()}
    return frozenset(_rewrite(letters, _SOUNDS) or word for letters in spelled)


def skeleton(sound: str) -> str:
    """The consonants that every language keeps. Alike sounds share one, so it serves as an index key."""
    return _rewrite(sound, _SKELETON)


@lru_cache(200_000)
def _edit_distance(first: str, second: str) -> float:
    row = [0.0]
    for b in second:
        row.append(row[-1] + _OMISSION.get(b, 1))
    for a in first:
        previous, row = row, [row[0] + _OMISSION.get(a, 1)]
        for at, b in enumerate(second):
            substitution = 0 if a == b else _SUBSTITUTION.get(a + b, 1)
            row.append(
                min(previous[at] + substitution, previous[at + 1] + _OMISSION.get(a, 1), row[at] + _OMISSION.get(b, 1))
            )
        if min(row) > _UNLIKE:
            return _UNLIKE + 1
    return round(row[-1], 2)


def distance(first: frozenset[str], second: frozenset[str]) -> float:
    """Between two words' pronunciations. A changed vowel costs 0.3, and an unlike consonant 1."""
    return min(_edit_distance(*sorted((a, b))) for a in first for b in second)
