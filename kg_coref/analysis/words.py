"""Raw text to the arrays that the network reads. The same code serves training and inference."""

import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from kg_coref.analysis.casing import recased

Array = NDArray[Any]

WORD = re.compile(r"\w+(?:\u00ad\w+)*|[^\s\u00ad\u200b]")
MAX_WORD_PIECES = 12
MAX_WINDOW_PIECES = 510
CHAR_BUCKETS = 1280  # Latin, Greek and Cyrillic letters keep a row of their own
PAD, END, UNKNOWN = 1, 2, 3
PLAIN = str.maketrans("„“”«»‘’–—", '"""""\'\'--', "\u00ad")  # one spelling for quotation marks and dashes
_TOKENIZED_CHARS = 200  # more than MAX_WORD_PIECES pieces can cover


@dataclass(frozen=True)
class Words:
    """One row a word. A treebank token such as "S." or "3,5" is several words."""

    spans: Array  # [word, 2] character offsets
    pieces: Array  # [piece] subword ids of the whole text
    piece_starts: Array  # [word + 1] index of each word's first piece
    chars: Array  # [word, 5] the first character and the last four
    keys: Array  # [word, 2] hashes of the lower-case word and of its first four letters
    may_cut: Array  # [word] a sentence probably starts here

    def __len__(self) -> int:
        return len(self.spans)


@lru_cache(200_000)
def _pieces(tokenizer: Tokenizer, form: str) -> list[int]:
    return tokenizer.encode(form, add_special_tokens=False).ids[:MAX_WORD_PIECES] or [UNKNOWN]


def split_words(text: str, tokenizer: Tokenizer, cuts: Iterable[int] = ()) -> Words:
    """No word runs over an offset in `cuts`."""
    pieces = pairwise(sorted({0, *cuts, len(text)}))
    spans = [match.span() for start, end in pieces for match in WORD.finditer(text, start, end)]
    forms = recased([text[start:end].translate(PLAIN) for start, end in spans], tokenizer)
    spaced = [start == 0 or text[start - 1].isspace() for start, _ in spans]
    marked = ["▁" * gap + form[:_TOKENIZED_CHARS] for form, gap in zip(forms, spaced, strict=True)]
    known = {form: _pieces(tokenizer, form) for form in set(marked)}
    lowered = [form.lower() for form in forms]
    outer = (form[0] + lower[-4:].rjust(4) for form, lower in zip(forms, lowered, strict=True))
    may_cut = [
        i > 1 and spaced[i] and forms[i - 1] in ".!?" and len(forms[i - 2]) > 2 and not forms[i][0].islower()
        for i in range(len(forms))
    ]
    keys = [(zlib.crc32(lower.encode()), zlib.crc32(lower[:4].encode())) for lower in lowered]
    return Words(
        spans=np.array(spans, np.int64).reshape(-1, 2),
        pieces=np.array([piece for form in marked for piece in known[form]], np.int64),
        piece_starts=np.cumsum([0, *(len(known[form]) for form in marked)]),
        chars=np.array([ord(char) % CHAR_BUCKETS for char in "".join(outer)], np.int64).reshape(-1, 5),
        keys=np.array(keys, np.int64).reshape(-1, 2),
        may_cut=np.array(may_cut, bool),
    )


def windows(words: Words, first: int, stop: int, limit: int = MAX_WINDOW_PIECES) -> list[tuple[int, int]]:
    """Word ranges of at most `limit` pieces, cut between sentences where one ends near the limit."""
    ranges = []
    while first < stop:
        last = int(np.searchsorted(words.piece_starts, words.piece_starts[first] + limit, "right")) - 1
        if last < stop:
            earliest = first + (last - first) * 2 // 3
            cuts = np.flatnonzero(words.may_cut[earliest : last + 1])
            last = earliest + int(cuts[-1]) if len(cuts) else last
        ranges.append((first, min(last, stop)))
        first = last
    return ranges


def window_input(words: Words, first: int, stop: int, style: int) -> tuple[Array, Array]:
    """A window's piece ids, and the positions in them of each word's first and last piece."""
    starts = words.piece_starts[first : stop + 1]
    ids = np.concatenate([[style], words.pieces[starts[0] : starts[-1]], [END]])
    positions = starts - starts[0] + 1
    return ids, np.stack([positions[:-1], positions[1:] - 1], 1)
