"""What the readers share: a text from tokens, clusters from mentions, and links from codes."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from kg_coref.markup import Cluster, Markable, Markup, Reference, Word
from kg_coref.reading.layout import Composed

Key = TypeVar("Key", bound=Hashable)
_JOINS_LEFT = re.compile(r"[,.;:!?)\]»%…]+|['’](s|re|ve|ll|d|m)|n['’]t")
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}", "/.": ".", "/?": "?"}
MAX_OFFSET = 10**7


class CorpusFile(NamedTuple):
    name: str  # for messages
    path: Path
    text: str
    beside: Callable[[Path], str | None]  # the text of another file of the corpus

    @property
    def stem(self) -> str:
        return re.sub(r"(\.[a-z][a-z_\d]{1,8})+$", "", self.path.name) or self.path.name


class TextBuilder:
    """Joins tokens into a text."""

    def __init__(self) -> None:
        self.words: list[Word] = []
        self.sentences: list[int] = []
        self.size = 0
        self._pieces: list[str] = []

    @property
    def text(self) -> str:
        return "".join(self._pieces)

    def write(self, text: str) -> None:
        self._pieces.append(text)
        self.size += len(text)

    def add(self, form: str, opens_sentence: bool = False, **tags: Any) -> None:
        """For formats that do not record spaces, which are then set as a writer would."""
        form = re.sub(r"(?<=[^_])_(?=[^_])", " ", unicodedata.normalize("NFC", _BRACKETS.get(form, form))) or "_"
        last = self.words[-1].form if self.words else None
        if opens_sentence or last is None:
            self.sentences.append(len(self.words))
            self.write("" if last is None else " " if last[-1] in ".!?…\"”»'" else "\n")
        elif not _JOINS_LEFT.fullmatch(form) and last not in ("(", "[", "«", "¿", "¡", "„"):
            self.write(" ")
        self.words.append(Word(self.size, self.size + len(form), form, **tags))
        self.write(form)

    def markable(self, first: int, last: int) -> Markable:
        if not 0 <= first <= last < len(self.words):
            raise ValueError(f"a mention on tokens {first} to {last} lies outside the text")
        return Markable.at(self.words[first].start, self.words[last].end)

    def markup(self, clusters: tuple[Cluster, ...] | None, **more: Any) -> Markup:
        return Markup(tuple(self.words), tuple(self.sentences), clusters, **more)


class Offsets:
    """Turns a file's offsets into those of its text in NFC. The text may be absent."""

    def __init__(self, text: str | None) -> None:
        self._size = MAX_OFFSET if text is None else len(text)
        self._composed = None if text is None else Composed(text)
        self.text, self.has_text = self._composed.text if self._composed else "", text is not None

    def __call__(self, start: int, end: int) -> Markable:
        if not 0 <= start < end <= self._size:
            raise ValueError(f"a mention from {start} to {end} is empty or lies outside the text")
        return Markable.at(*map(self._composed.composed, (start, end))) if self._composed else Markable.at(start, end)


def cycles(words: Sequence[Word], first: int = 0) -> list[int]:
    """One word of each cycle of heads, among the words from `first` on."""
    found, seen = [], dict[int, int]()
    for start in range(first, len(words)):
        at: int | None = start
        while at is not None and at >= 0 and at not in seen:
            seen[at], at = start, words[at].head
        found += [at] if at is not None and seen.get(at) == start else []
    return found


def in_order(mention: Markable) -> tuple[object, ...]:
    return mention.start, not mention.gap, -mention.end, mention.spans, mention.gap, mention.words


def clusters_of(
    mentions: Iterable[tuple[Key, Markable]],
    members: Mapping[Key, Iterable[Key]] | None = None,
    types: Mapping[Key, str] | None = None,
) -> tuple[Cluster, ...]:
    """In the order of their first mentions."""
    found: dict[Key, dict[Markable, None]] = defaultdict(dict)
    for key, mention in sorted(mentions, key=lambda pair: in_order(pair[1])):
        found[key][mention] = None
    number = {key: at for at, key in enumerate(found)}
    return tuple(
        Cluster(
            tuple(own),
            tuple(
                sorted({number[member] for member in (members or {}).get(key, ()) if member in number} - {number[key]})
            ),
            (types or {}).get(key, ""),
        )
        for key, own in found.items()
    )


def with_references(markup: Markup, codes: Mapping[Markable, str]) -> Markup:
    """Each coded mention points to its cluster's first mention that has no code. A group points to its members."""
    clusters: Sequence[Cluster] = markup.clusters or ()
    dominants = [next((m for m in cluster.mentions if m not in codes), cluster.mentions[0]) for cluster in clusters]
    found = []
    for cluster, dominant in zip(clusters, dominants, strict=True):
        for mention in (mention for mention in cluster.mentions if mention in codes):
            antecedents = (dominant,) if mention != dominant else tuple(dominants[at] for at in cluster.members)
            found += [Reference(mention, antecedents, codes[mention])] * bool(antecedents)
    return replace(markup, references=tuple(sorted(found, key=lambda link: in_order(link.referent))))
