"""A key and a response over one text, with their mentions paired."""

import re
from bisect import bisect_left
from collections.abc import Callable
from functools import cached_property
from typing import Literal, NamedTuple

from kg_coref.document import Document, Kind
from kg_coref.errors import InputError
from kg_coref.evaluation.metrics import best_assignment
from kg_coref.formats.tokens import Tokens
from kg_coref.languages import LANGUAGES, load_language
from kg_coref.languages.language import Pronoun
from kg_coref.languages.wording import plain, shared_length
from kg_coref.markup import Markable, Markup, Span, Word

Matching = Literal["exact", "partial", "head"]
_SOLID = re.compile(r"[^\s_]")


def solid(text: str) -> str:
    """What stays the same when a text is tokenised."""
    return "".join(_SOLID.findall(text))


def _projection(key: Document, response: Document) -> Callable[[Span], Span]:
    """From the response's offsets to the key's: by letters, or if the words differ, by tokens."""
    ours, theirs = key.markup or Markup(), response.markup or Markup()
    if key.text == response.text or not (ours.has_text and theirs.has_text):
        return lambda span: span
    if solid(key.text) == solid(response.text):
        own, other = ([match.span() for match in _SOLID.finditer(d.text)] for d in (key, response))
    elif ours.words and len(ours.words) == len(theirs.words):
        own, other = ([word[:2] for word in markup.words] for markup in (ours, theirs))
    else:
        at = shared_length(solid(key.text), solid(response.text))
        near = [repr(solid(document.text)[max(0, at - 15) : at + 15]) for document in (response, key)]
        raise InputError(response.origin or response.id, f"its text is not the key's: it has {near[0]} for {near[1]}")

    def project(span: Span) -> Span:
        first, last = bisect_left(other, (span[0],)), bisect_left(other, (span[1],)) - 1
        return own[min(first, len(own) - 1)][0], own[last][1]

    return project


class Side:
    """One annotation. Its mentions have the key's offsets, and a response's that matches one of the key is that one."""

    def __init__(
        self,
        document: Document,
        project: Callable[[Span], Span] = lambda span: span,
        matches: dict[Markable, Markable] | None = None,
    ) -> None:
        self.document, self._project, self._matches = document, project, matches or {}
        self.markup = document.markup or Markup()
        # Of two chains that have one mention, the later keeps it, and a written mention wins over a gap.
        clusters = self.markup.clusters or ()
        entries = [(at, mention) for at, cluster in enumerate(clusters) for mention in cluster.mentions]
        entries.sort(key=lambda entry: not entry[1].gap)
        self.given, self.cluster_of = {self.own(m): m for _, m in entries}, {self.own(m): at for at, m in entries}
        self.clusters = [
            cluster._replace(
                mentions=tuple(dict.fromkeys(m for m in map(self.own, cluster.mentions) if self.cluster_of[m] == at))
            )
            for at, cluster in enumerate(clusters)
        ]
        self.dominants = list(map(self.own, self.markup.dominants()))
        self.references = [
            link._replace(referent=self.own(link.referent), antecedents=tuple(map(self.own, link.antecedents)))
            for link in self.markup.references
        ]
        self.names = {(*self._project((start, end)), kind) for start, end, kind in self.markup.names or ()}

    def own(self, mention: Markable) -> Markable:
        found = Markable(tuple(map(self._project, mention.spans)), gap=mention.gap * (mention.gap != "nsubj"))
        return self._matches.get(found, found)

    def chains(self, singletons: bool = False) -> list[tuple[Markable, ...]]:
        return [cluster.mentions for cluster in self.clusters if len(cluster.mentions) > (not singletons)]

    @cached_property
    def _tokens(self) -> Tokens | None:
        return Tokens(self.document) if self.markup.has_text else None

    def _head_word(self, mention: Markable) -> Word | None:
        given = self.given[mention]
        head = self._tokens.head(given) if self._tokens else None
        return None if head is None or self._tokens is None else self._tokens.words[head]

    def head(self, mention: Markable) -> Span:
        word = self._head_word(mention)
        return self._project(word[:2]) if word else (mention.start, mention.end)

    def kind(self, mention: Markable) -> Kind:
        """By the annotation's own tags, or else by the lists of pronouns and by capital letters."""
        given, word = self.given[mention], self._head_word(mention)
        text = self.document.text[given.start : given.end]
        if given.gap:
            return Kind.ELLIPSIS
        if word and word.upos:
            return {"PRON": Kind.PRONOUN, "DET": Kind.PRONOUN, "PROPN": Kind.NAME}.get(word.upos, Kind.NOUN)
        if self.pronoun(mention):
            return Kind.PRONOUN
        if self.markup.names is not None:
            return Kind.NAME if mention.spans[-1][1] in self._name_ends else Kind.NOUN
        is_first = self.document.text[max(0, given.start - 3) : given.start].strip()[-1:] in ("", ".", "!", "?")
        return (
            Kind.NAME
            if text.split()[-1:] and text.split()[-1][0].isupper() and (" " in text or not is_first)
            else Kind.NOUN
        )

    @cached_property
    def _name_ends(self) -> set[int]:
        return {end for _, end, _ in self.names}

    def pronoun(self, mention: Markable) -> Pronoun | None:
        given, language = self.given[mention], self.document.language
        word = plain(self.document.text[given.start : given.end])
        lists = (load_language(code).pronouns for code in ([language] if language in LANGUAGES else LANGUAGES))
        return next((pronouns[word] for pronouns in lists if word in pronouns), None)


def _covers(outer: Markable, inner: Markable) -> bool:
    return all(any(a <= start and end <= b for a, b in outer.spans) for start, end in inner.spans)


def _near_matches(key: Side, response: Side, matching: Matching, singletons: bool) -> dict[Markable, Markable]:
    """As CorefUD has it: the same head, or for `partial` a part of the key's mention that has its head."""
    every = [{mention for chain in side.chains(singletons) for mention in chain} for side in (key, response)]
    ours, theirs = (sorted(own - other, key=lambda m: (m.spans, m.gap)) for own, other in (every, every[::-1]))
    heads = sorted((key.head(mention), at) for at, mention in enumerate(ours))
    weights = {}
    for column, mention in enumerate(theirs):
        own = response.head(mention)
        for head, row in heads[bisect_left(heads, ((mention.start,),)) : bisect_left(heads, ((mention.end,),))]:
            fits = (
                head[0] < own[1] and own[0] < head[1]
                if matching == "head"
                else _covers(ours[row], mention) and _covers(mention, Markable((head,)))
            )
            if fits and mention.gap == ours[row].gap:
                shared = min(mention.end, ours[row].end) - max(mention.start, ours[row].start)
                weights[row, column] = shared / (max(mention.end, ours[row].end) - min(mention.start, ours[row].start))
    return {theirs[column]: ours[row] for row, column in best_assignment(weights)}


class Aligned(NamedTuple):
    key: Side
    response: Side


def align(key: Document, response: Document, matching: Matching = "exact", singletons: bool = False) -> Aligned:
    """Raises InputError if the texts differ."""
    ours, theirs = Side(key), Side(response, _projection(key, response))
    if matching != "exact":
        theirs = Side(response, _projection(key, response), _near_matches(ours, theirs, matching, singletons))
    return Aligned(ours, theirs)
