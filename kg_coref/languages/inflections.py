"""A language's inflected forms and their dictionary forms, in a trie that is mapped into memory and never loaded.

Forms that begin alike share a stem, and stems that inflect alike share a numbered paradigm. The trie's keys are
`stem, paradigm` and `paradigm, ending, part of speech, letters to drop, letters to add, attested`.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from marisa_trie import Trie

from kg_coref.languages.wording import shared_length

_LEAST_STEM = 3  # letters; a shorter stem would have hundreds of paradigms
_LONGEST_FORM = 60  # letters; looking up is quadratic


class Entry(NamedTuple):
    lemma: str
    upos: str
    is_attested: bool = False  # a treebank mostly reads the form so


class Inflections:
    def __init__(self, path: Path) -> None:
        self._trie = Trie().mmap(str(path))
        self.entries = lru_cache(100_000)(self._entries)

    def _after(self, *fields: str) -> list[str]:
        prefix = "\t".join(fields) + "\t"
        return [key[len(prefix) :] for key in self._trie.keys(prefix)]

    def _entries(self, form: str) -> tuple[Entry, ...]:
        """Of a `plain` form."""
        if not 0 < len(form) <= _LONGEST_FORM:
            return ()
        found = set()
        for cut in range(min(_LEAST_STEM, len(form)), len(form) + 1):
            for paradigm in self._after(form[:cut]):
                for rule in self._after("", paradigm, form[cut:]):
                    upos, dropped, added, attested = rule.split("\t")
                    found.add(Entry(form[: cut - int(dropped)] + added, upos, bool(attested)))
        return tuple(sorted(found))

    def is_lemma(self, word: str) -> bool:
        return any(entry.lemma == word for entry in self.entries(word))


def inflections_path(language: str) -> Path:
    return Path(__file__).with_name(language) / "inflections.trie"


@cache
def inflections_of(language: str) -> Inflections:
    return Inflections(inflections_path(language))


def _keys(lexemes: Iterable[tuple[Entry, Collection[str]]]) -> Iterator[str]:
    numbers: dict[tuple[str, frozenset[str]], int] = {}
    for (lemma, upos, is_attested), forms in lexemes:
        alike = defaultdict(list)
        for form in forms:
            alike[form[:_LEAST_STEM]].append(form)
        for group in alike.values():
            stem = group[0][: shared_length(*group)]
            kept = shared_length(stem, lemma)
            rule = f"{upos}\t{len(stem) - kept}\t{lemma[kept:]}\t{'+' * is_attested}"
            endings = frozenset(form[len(stem) :] for form in group)
            yield f"{stem}\t{numbers.setdefault((rule, endings), len(numbers))}"
    yield from (f"\t{number}\t{ending}\t{rule}" for (rule, endings), number in numbers.items() for ending in endings)


def write_inflections(lexemes: Iterable[tuple[Entry, Collection[str]]], path: Path) -> None:
    """Each entry comes with its `plain` forms."""
    Trie(_keys(lexemes)).save(str(path))
