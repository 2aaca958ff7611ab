"""Where the layout of a text ends a sentence. The network does not see line breaks."""

import re
from itertools import pairwise

_LINE = re.compile(r"\S(?:[^\n\r\f\x85\u2028\u2029]*\S)?")
_BLANK_LINE = re.compile(r"\n\s*\n|\r\s*\r|[\f\u2029]")
_ENDS_IN_SMALL_WORD = re.compile(r" [a-zа-яį]{1,2}$")  # a preposition, as a rule
_WIDEST_WRAP = 132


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
