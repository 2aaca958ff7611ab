"""Where the layout of a text ends a sentence, and undoing what is only layout."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, pairwise

_LINE = re.compile(r"\S(?:[^\n\r\f\x85\u2028\u2029]*\S)?")
_BLANK_LINE = re.compile(r"\n\s*\n|\r\s*\r|[\f\u2029]")
_ENDS_IN_SMALL_WORD = re.compile(r" [a-zа-яį]{1,2}$")  # a preposition, as a rule
_WIDEST_WRAP = 132
_INVISIBLE = re.compile(r"\u00ad[ \t]*\n[ \t]*|[\u00ad\u200b\u2060\ufeff]")
_BLANKS = re.compile(r"[^\S\n\f\u2029]+")


def paragraph_starts(text: str) -> list[int]:
    """Offsets at which a new paragraph, or the text after a headline, begins. Hard-wrapped lines do not count."""
    lines = list(_LINE.finditer(text))
    width = max((len(line[0]) for line in lines), default=0)

    def continues(line: str, following: str) -> bool:
        return line[-1] == "," or (following[0].islower() and line[-1] not in ".!?:;")

    def is_full(line: str, following: str) -> bool:
        return len(line) + 1 + len(following.split(maxsplit=1)[0]) > 0.9 * width

    adjacent = [(a, b, not _BLANK_LINE.search(text, a.end(), b.start())) for a, b in pairwise(lines)]
    wrapped = width <= _WIDEST_WRAP and any(
        touching and (continues(a[0], b[0]) or _ENDS_IN_SMALL_WORD.search(a[0])) and is_full(a[0], b[0])
        for a, b, touching in adjacent
    )
    return [
        b.start()
        for a, b, touching in adjacent
        if not (touching and (continues(a[0], b[0]) or (wrapped and is_full(a[0], b[0]))))
    ]


def tidy(text: str, hyphenated: bool = False) -> str:
    """One paragraph a line, in NFC, without soft hyphens or spare blanks.

    `hyphenated` is for typeset text, where a hyphen at a line's end breaks a word unless the text has it elsewhere.
    """
    text = re.sub(r"\r\n?|[\x85\u2028]", "\n", text)
    text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    starts, compounds = set(paragraph_starts(text)), set(re.findall(r"\b\w+-\w+", text.lower()) if hyphenated else ())
    pieces: list[str] = []
    end = 0
    for line in _LINE.finditer(text):
        broken = pieces and re.search(r"(?<!\w)(\w+)-$", pieces[-1][-80:])
        rest = re.match(r"\w+", line[0])
        if line.start() in starts:
            pieces.append("\n\n" if _BLANK_LINE.search(text, end, line.start()) else "\n")
        elif not (broken and rest):
            pieces.append(" " * bool(pieces))
        elif hyphenated and rest[0].islower() and f"{broken[1]}-{rest[0]}".lower() not in compounds:
            pieces[-1] = pieces[-1][:-1]
        pieces.append(_BLANKS.sub(" ", line[0]))
        end = line.end()
    return "".join(pieces)


class Composed:
    """A text in NFC, and the way between its offsets and those of the text as it came."""

    def __init__(self, given: str) -> None:
        self.text = unicodedata.normalize("NFC", given)
        self._given: Sequence[int] = range(len(given) + 1)
        self._own: Sequence[int] = range(len(given) + 1)
        if self.text != given:
            self._given = [at for at, char in enumerate(given) if not at or not unicodedata.combining(char)] + [
                len(given)
            ]
            sizes = (len(unicodedata.normalize("NFC", given[a:b])) for a, b in pairwise(self._given))
            self._own = [0, *accumulate(sizes)]

    def original(self, offset: int) -> int:
        return self._given[min(bisect_left(self._own, offset), len(self._own) - 1)]

    def composed(self, offset: int) -> int:
        return self._own[min(bisect_left(self._given, offset), len(self._own) - 1)]
