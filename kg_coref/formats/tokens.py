"""A document's words, cut so that every mention is a run of them. Formats that count tokens write from this."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

from kg_coref.document import Document
from kg_coref.markup import Markable, Markup, Span, Word

_TOKEN = re.compile(r"\w+|\S")
_SENTENCE_END = re.compile(r"\w{3}[.!?…]+[\"”“»)]?\s+$|\n")
Numbered = list[tuple[int, Word]]  # each word, with the index that heads know it by; -1 if it is new


def _tokenised(text: str) -> tuple[list[Word], list[int]]:
    words = [Word(*match.span(), match[0]) for match in _TOKEN.finditer(text)]
    opening = (
        at
        for at, (last, word) in enumerate(pairwise(words), 1)
        if not word.form[0].islower() and _SENTENCE_END.search(text[max(0, last.end - 6) : word.start])
        if word.start > last.end
    )
    return words, [0, *opening]


def _renumbered(words: Numbered, aliases: dict[int, int]) -> list[Word]:
    """`aliases` gives the word that stands for each that is gone."""
    new = {old: at for at, (old, _) in reversed(list(enumerate(words)))} | {-1: -1}
    return [
        word._replace(head=None if word.head is None else new.get(aliases.get(word.head, word.head)), deps="")
        for _, word in words
    ]


def surface_words(markup: Markup, text: str) -> tuple[list[Word], list[int]]:
    """The tokens as they are written, and each sentence's first. A multiword token has its highest part's tags."""
    tokens: list[list[int]] = []
    for at, word in enumerate(markup.words):
        if word.continues_token:
            tokens[-1].append(at)
        elif not word.is_empty:
            tokens.append([at])
    merged, aliases = [], dict[int, int]()
    for parts in tokens:
        top = min(parts, key=lambda at: (_depth(markup.words, at), at)) if len(parts) > 1 else parts[0]
        start, end = markup.words[parts[0]].start, markup.words[parts[-1]].end
        merged.append(
            (top, markup.words[top]._replace(start=start, end=end, form=text[start:end], continues_token=False))
        )
        aliases |= dict.fromkeys(parts, top)
    firsts = [parts[0] for parts in tokens]
    return _renumbered(merged, aliases), sorted({bisect_left(firsts, at) for at in markup.sentences} - {len(tokens)})


def _depth(words: Sequence[Word], at: int) -> int:
    depth = 0
    while (head := words[at].head) is not None and head >= 0:
        at, depth = head, depth + 1
    return depth


def _cut(words: Sequence[Word], edges: list[int], text: str) -> Numbered:
    found: Numbered = []
    for at, word in enumerate(words):
        is_part = word.continues_token or (at + 1 < len(words) and words[at + 1].continues_token)
        inner = [] if is_part else edges[bisect_right(edges, word.start) : bisect_left(edges, word.end)]
        pieces = [(a, b) for a, b in pairwise([word.start, *inner, word.end]) if text[a:b].strip()]
        if len(pieces) < 2:
            found.append((at, word))
            continue
        found.append((at, word._replace(end=pieces[0][1], form=text[slice(*pieces[0])].strip())))
        tree = (None, "") if word.head is None else (at, "dep")
        found += [(-1, Word(a, b, text[a:b].strip(), "", "X" * bool(word.upos), "", *tree)) for a, b in pieces[1:]]
    return found


class Tokens:
    """`surface` joins multiword tokens and leaves out empty nodes. Otherwise each gap gets an empty node."""

    def __init__(self, document: Document, surface: bool = True) -> None:
        markup, text = document.markup or Markup(), document.text
        if not markup.has_text:
            raise ValueError("its text was not found, and this format needs it")
        mentions = [mention for cluster in markup.clusters or () for mention in cluster.mentions]
        words, firsts = list(markup.words), list(markup.sentences)
        if not words:
            words, firsts = _tokenised(text)
        elif surface:
            words, firsts = surface_words(markup, text)
        self._is_as_given = not surface and all(mention.words for mention in mentions)
        opening = set(firsts)
        if not self._is_as_given:
            spans = [
                *(span for mention in mentions for span in mention.spans),
                *(name[:2] for name in markup.names or ()),
            ]
            numbered = _cut(words, sorted({edge for span in spans for edge in span}), text)
            numbered = numbered if surface else _with_gaps(numbered, mentions)
            opening = {at for at, (old, _) in enumerate(numbered) if old in opening}
            opening = {at - _new_empties_before(numbered, at) for at in opening}
            words = words if len(numbered) == len(words) else _renumbered(numbered, {})
        self.words = words
        self._written = [at for at, word in enumerate(words) if not word.is_empty]
        self._starts, self._ends = [words[at].start for at in self._written], [words[at].end for at in self._written]
        self._gaps = {(word.head, word.deprel): at for at, word in enumerate(words) if word.is_empty}
        self.sentences = self._sentences(opening, mentions)

    def _sentences(self, opening: set[int], mentions: Iterable[Markable]) -> list[range]:
        """Two that a mention runs across become one."""
        for words in map(self.of, mentions):
            opening.difference_update(range(words[0] + 1, words[-1] + 1))
        sentences = [range(a, b) for a, b in pairwise(sorted({0, *opening, len(self.words)}))]
        for sentence in sentences:
            roots = [at for at in sentence if self.words[at].head == -1 and not self.words[at].is_empty]
            for at in roots[1:]:
                self.words[at] = self.words[at]._replace(head=roots[0], deprel="parataxis", deps="")
        return sentences

    def covering(self, span: Span) -> list[int]:
        if not (found := self._written[bisect_right(self._ends, span[0]) : bisect_left(self._starts, span[1])]):
            raise ValueError(f"a mention from {span[0]} to {span[1]} covers no word")
        return found

    def of(self, mention: Markable) -> Sequence[int]:
        if self._is_as_given and mention.words:
            return mention.words
        words = sorted({at for span in mention.spans for at in self.covering(span)})
        empty = self._gaps.get((words[0], mention.gap))
        return words if empty is None or not mention.gap else [empty]

    def bounds(self, mention: Markable) -> tuple[int, int]:
        """Its first word and its last."""
        words = self.of(mention)
        return words[0], words[-1]

    def head(self, mention: Markable) -> int | None:
        """As marked, or else the word nearest the root. None if neither is known."""
        words = self.of(mention)
        if len(words) == 1:
            return words[0]
        marked = [at for at in self.covering(mention.head) if at in words] if mention.head else []
        options = [at for at in marked or words if not self.words[at].is_empty] or list(words)
        if not marked and self.words[options[0]].head is None:
            return None
        return min(options, key=lambda at: (self.words[at].upos == "PUNCT", _depth(self.words, at), at))


def _with_gaps(words: Numbered, mentions: Iterable[Markable]) -> Numbered:
    known = {(word.head, word.deprel) for _, word in words if word.is_empty}
    gaps = defaultdict[int, set[str]](set)
    for mention in mentions:
        gaps[mention.start] |= {mention.gap} - {""}
    found: Numbered = []
    for old, word in words:
        for gap in sorted(gaps.pop(word.start, ())) if old >= 0 and not (word.is_empty or word.continues_token) else ():
            found += [(-1, Word(word.start, word.start, "_", "", "PRON", "", old, gap))] * ((old, gap) not in known)
        found.append((old, word))
    return found


def _new_empties_before(words: Numbered, at: int) -> int:
    count = 0
    while at > count and words[at - count - 1][0] < 0 and words[at - count - 1][1].is_empty:
        count += 1
    return count


def runs(words: Sequence[int], is_skipped: Sequence[bool]) -> list[tuple[int, int]]:
    """The first and last word of each unbroken part of a mention. Skipped words do not break one."""
    parts, number = [], 0
    for last, word in pairwise([words[0], *words]):
        number += not all(is_skipped[last + 1 : word])
        parts.append((number, word))
    groups = ([word for _, word in group] for _, group in groupby(parts, key=lambda part: part[0]))
    return [(group[0], group[-1]) for group in groups]


def brackets(spans: Iterable[tuple[int, int, str, str]]) -> dict[int, list[str]]:
    """For each word, the brackets of the (first, last, opening label, closing label) that begin or end on it."""
    opening, single, closing = (defaultdict[int, list[str]](list) for _ in range(3))
    for first, last, label, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if first == last:
            single[first].append(f"({label})")
        else:
            opening[first].append(f"({label}")
            closing[last].insert(0, f"{end})")
    return {
        at: closing[at] + opening[at] + single[at] if opening[at] else single[at] + closing[at]
        for at in {*opening, *single, *closing}
    }
