"""A resolved document, as the extractors of statements read it."""

from kg_coref.document import Kind, Resolution
from kg_coref.languages.wording import plain
from kg_coref.resolution.syntax import Syntax


class Scene(Syntax):
    def __init__(self, resolution: Resolution) -> None:
        super().__init__(resolution.analysis)
        self.resolution = resolution
        self.quoted = frozenset(token for quotation in resolution.quotations for token in quotation.tokens)
        self._mention_at: dict[int, int] = {}
        for index, mention in enumerate(resolution.mentions):
            if mention.kind != Kind.PHRASE:
                self._mention_at |= dict.fromkeys(self.covering(mention.start, mention.end), index)
        self._mention_at |= {description.noun: description.name for description in resolution.descriptions}

    def mention_at(self, token: int | None) -> int | None:
        """A title beside a name stands for that name."""
        return None if token is None else self._mention_at.get(token)

    def actor(self, verb: int) -> int | None:
        """The mention of a verb's subject, dropped or not."""
        if (subject := self.subject_of(verb)) is not None:
            return self.mention_at(subject)
        while self.mention_at(verb) is None and self.tokens[verb].deprel == "conj":
            verb = self.tokens[verb].head
        found = (self.mention_at(at) for at in (verb, *self.children(verb, "aux")))
        return next((m for m in found if m is not None and self.resolution.mentions[m].kind == Kind.ELLIPSIS), None)

    def is_negated(self, verb: int) -> bool:
        words = [verb, *self.children(verb, "aux", "advmod", "cc")]
        words += [
            word for argument in self.children(verb, "nsubj", "obj") for word in self.children(argument, "det", "cc")
        ]
        return any(self.tokens[at].polarity == "Neg" or self.words[at] in self.language.negations for at in words) or (
            self._has_negative_prefix(verb)
        )

    def _has_negative_prefix(self, verb: int) -> bool:
        prefix, word = self.language.negation_prefix, self.words[verb]
        return bool(prefix) and word.startswith(prefix) and word not in self.language.not_negated

    def is_supposed(self, verb: int) -> bool:
        """A wish, a condition or a possibility: "would sign", "pasirašytų", "подписал бы"."""
        words = [verb, *self.children(verb, "aux", "advmod", "mark", "discourse")]
        conditions = [
            at for clause in self.children(verb, "advcl", "parataxis") for at in self.children(clause, "mark", "advmod")
        ]
        language = self.language
        subjects = [plain(self.tokens[at].text).removeprefix(self.words[at]) for at in self.children(verb, "nsubj")]
        return any(clitic in language.supposing for clitic in subjects) or (
            any(self.words[at] in language.supposing for at in words + conditions)
            or any(language.conditional.search(self.words[at]) for at in (verb, *self.children(verb, "aux")))
            or self.words[self.sentence_of(verb)[-1]] == "?"
        )

    def trimmed(self, tokens: range) -> range:
        """Without the commas, dashes and spaces at either end."""
        while tokens and self.tokens[tokens[0]].text in ",:;-–—.":
            tokens = tokens[1:]
        while tokens and self.tokens[tokens[-1]].text in ",:;-–—":
            tokens = tokens[:-1]
        return tokens
