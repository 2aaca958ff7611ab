"""Ways to walk an analysed document."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property

from kg_coref.document import Analysis
from kg_coref.languages import load_language
from kg_coref.languages.language import Pronoun
from kg_coref.languages.wording import Phrases, T, plain
from kg_coref.reading.layout import paragraph_starts

NOMINAL = ("NOUN", "PROPN")
SUBJECT = ("nsubj", "nsubj:pass")
_LONGEST_PHRASE = 7


class Syntax:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.tokens, self.text = analysis, analysis.tokens, analysis.document.text
        self.language = load_language(analysis.language)
        self.words = [self.language.clitics.sub("", plain(token.text)) for token in self.tokens]
        self._starts = [token.start for token in self.tokens]
        self._children: list[list[int]] = [[] for _ in self.tokens]
        firsts: list[int] = []
        for index, token in enumerate(self.tokens):
            if token.head >= 0:
                self._children[token.head].append(index)
            if token.sentence == len(firsts):
                firsts.append(index)
        self.sentences = [range(a, b) for a, b in zip(firsts, [*firsts[1:], len(self.tokens)], strict=False)]

    @cached_property
    def paragraph_firsts(self) -> frozenset[int]:
        return frozenset([0, *(self.token_at(offset) for offset in paragraph_starts(self.text))])

    def token_at(self, offset: int) -> int:
        return max(0, bisect_right(self._starts, offset) - 1)

    def covering(self, start: int, end: int) -> range:
        return range(self.token_at(start), bisect_left(self._starts, end))

    def span(self, tokens: range) -> tuple[int, int]:
        return self.tokens[tokens[0]].start, self.tokens[tokens[-1]].end

    def without_clitic(self, start: int, end: int) -> tuple[int, int]:
        """The words "country's" and "I'm" mention "country" and "I"."""
        found = self.language.clitics.search(plain(self.text[start:end]))
        return start, end - (len(found[0]) if found else 0)

    def sentence_of(self, token: int) -> range:
        return self.sentences[self.tokens[token].sentence]

    def children(self, token: int, *relations: str) -> list[int]:
        found = self._children[token]
        return [child for child in found if self.tokens[child].deprel in relations] if relations else found

    def ancestors(self, token: int) -> Iterator[int]:
        while (token := self.tokens[token].head) >= 0:
            yield token

    def subtree(self, token: int, *without: str) -> list[int]:
        """In text order, leaving out the token's own children that have a relation in `without`."""
        found = [child for child in self._children[token] if self.tokens[child].deprel not in without]
        for index in found:
            found.extend(self._children[index])
        return sorted([token, *found])

    def head_of(self, tokens: range) -> int:
        """The token of a span that is nearest the root, and no punctuation if that can be helped."""
        outer = [index for index in tokens if self.tokens[index].head not in tokens]
        if len(outer) == 1:
            return outer[0]
        return min(outer, key=lambda index: (self.tokens[index].upos == "PUNCT", len(list(self.ancestors(index)))))

    def is_bare_genitive(self, token: int) -> bool:
        """An oblique noun that may be a denied verb's object."""
        own = self.tokens[token]
        return (own.deprel, own.case) == ("obl", "Gen") and not self.children(token, "case", "nummod", "det")

    def subject_of(self, verb: int) -> int | None:
        """A verb's own subject, or the one that it shares with the verb that it is joined to."""
        while True:
            if subjects := self.children(verb, *SUBJECT):
                return subjects[0]
            token = self.tokens[verb]
            if token.deprel not in ("conj", "xcomp", "aux", "cop") and not (
                token.deprel == "advcl" and token.verb_form != "Fin"
            ):
                return None
            verb = token.head

    def clause_of(self, token: int) -> int:
        """The predicate of the clause in which a token stands."""
        for index in self.ancestors(token):
            above = self.tokens[index]
            if above.upos == "VERB" or above.head < 0 or self.children(index, "cop", *SUBJECT):
                return index
        return token

    def pronoun(self, token: int) -> Pronoun | None:
        found = self.language.pronouns.get(self.words[token])
        return None if found and found.needs_tag and self.tokens[token].upos != "PRON" else found

    def forms(self, token: int) -> frozenset[str]:
        """The dictionary forms that a token may have. Its lemma is only the likeliest."""
        return self.language.declension.bases(self.words[token]) | {plain(self.tokens[token].lemma)}

    def phrase_at(self, phrases: Phrases[T], token: int, inflected: bool = False) -> tuple[range, T] | None:
        return next(self.phrases_at(phrases, token, inflected), None)

    def phrases_at(self, phrases: Phrases[T], token: int, inflected: bool = False) -> Iterator[tuple[range, T]]:
        """The listed phrases that begin at a token, longest first, whichever way their hyphens were cut."""
        first = self.words[token].partition("-")[0]
        if not phrases.may_begin(self.forms(token) | {first} if inflected else {first}):
            return
        owners, words = [], []
        for index in range(token, min(token + _LONGEST_PHRASE, self.sentence_of(token).stop)):
            parts = [part for part in self.words[index].rstrip(".").split("-") if part]
            owners += [index] * len(parts)
            if not inflected:
                words += [frozenset([part]) for part in parts]
            else:
                words += [self.forms(index)] if len(parts) == 1 else map(self.language.declension.bases, parts)
        for length, value in phrases.at(words) if words else ():
            if length == len(owners) or owners[length] != owners[length - 1]:
                yield range(token, owners[length - 1] + 1), value
