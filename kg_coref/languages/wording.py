"""Matching words and phrases of a text against the lists in the data files."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Generic, TypeVar

T = TypeVar("T")

WORD = re.compile(r"[^\W_]+(?:['’‘ʼ`´\u00ad][^\W_]+)*")
_ONE_SPELLING = str.maketrans("’‘ʼ`´ё", "'''''е", "\u00ad\u200b")
_RESPELLED = re.compile(f"[{''.join(map(chr, _ONE_SPELLING))}]")
_STROKES = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ı": "i", "ß": "ss", "æ": "ae"})
_ACCENT = re.compile("[\u0300-\u036f]")


def plain(text: str) -> str:
    """Lower case, with one spelling for apostrophes and for Russian ё."""
    lowered = text.lower()
    return lowered.translate(_ONE_SPELLING) if _RESPELLED.search(lowered) else lowered  # translating is slow


def unaccented(text: str) -> str:
    return text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", text.translate(_STROKES)))


def words_of(text: str) -> tuple[str, ...]:
    return tuple(WORD.findall(plain(text)))


def shared_length(*texts: str) -> int:
    """How many characters they all begin with."""
    return next(
        (at for at, letters in enumerate(zip(*texts, strict=False)) if len(set(letters)) > 1), min(map(len, texts))
    )


def entries(text: str, separator: str = ",") -> list[str]:
    return [entry for part in text.split(separator) if (entry := part.strip())]


def table_rows(path: Path, separator: str | None = "|") -> Iterator[list[str]]:
    """The cells of each line that is neither blank nor a comment."""
    for line in path.read_text("utf-8").splitlines():
        if line.strip() and not line.startswith("#"):
            yield [cell.strip() for cell in line.split(separator)]


class WordList:
    """Comma-separated words. A final * matches any ending; an entry of several words is a phrase."""

    def __init__(self, text: str) -> None:
        listed = [plain(entry) for entry in entries(text)]
        self._whole = frozenset(listed)
        self._prefixes = tuple(entry[:-1] for entry in listed if entry.endswith("*"))
        self.phrases: Phrases[str] = Phrases((entry, entry) for entry in listed)

    def __contains__(self, word: str) -> bool:
        word = plain(word)
        return word in self._whole or word.startswith(self._prefixes)


class Phrases(Generic[T]):
    """Phrases with a value each, found in words that may each have several readings."""

    def __init__(self, items: Iterable[tuple[str, T]]) -> None:
        self._by_first: dict[str, list[tuple[tuple[str, ...], T]]] = defaultdict(list)
        for phrase, value in items:
            if words := words_of(phrase):
                self._by_first[words[0]].append((words, value))

    def may_begin(self, readings: Collection[str]) -> bool:
        return not self._by_first.keys().isdisjoint(readings)

    def at(self, words: Sequence[Collection[str]], first: int = 0) -> list[tuple[int, T]]:
        """(length, value) of the phrases that begin at `first`, longest first."""
        found = [
            (len(phrase), value)
            for reading in sorted(self._by_first.keys() & words[first])
            for phrase, value in self._by_first[reading]
            if first + len(phrase) <= len(words) and all(w in words[first + i] for i, w in enumerate(phrase))
        ]
        return sorted(found, key=lambda match: -match[0])

    def whole(self, words: Sequence[Collection[str]]) -> list[T]:
        return [value for length, value in self.at(words) if length == len(words)] if words else []
