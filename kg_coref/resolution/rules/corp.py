"""CORP's twelve rules (Lima 2019, Table 4.4 and 4.3), and the rule of similar embeddings (5.3)."""

from collections.abc import Callable
from typing import NamedTuple

from kg_coref.errors import UsageError
from kg_coref.knowledge.lexicons.vectors import load_vectors
from kg_coref.knowledge.name_forms import abbreviates, contains_words, initials
from kg_coref.languages.wording import unaccented
from kg_coref.resolution.entities import Entities
from kg_coref.resolution.phrases import Phrase, lexicon_of, phrases_of
from kg_coref.resolution.rules.relatives import modified_noun

LEAST_ODDS = -4.0
_REACH = 400  # phrases
_BARE_NOUN_REACH = 12  # sentences
_LEAST_FOR_NOUNS = -2.5  # summed odds, for an exact match


class _Rules:
    """Each rule says whether a phrase refers to an earlier one."""

    def __init__(self, entities: Entities) -> None:
        self.entities, self.discourse, self.parameters = entities, entities.discourse, entities.parameters
        self.lexicon = lexicon_of(entities)
        found = phrases_of(self.discourse, LEAST_ODDS)
        self.phrases = {
            p.mention: p
            for p in found
            if not p.is_nominal or p.token.upos != "NUM" or not p.token.text.isdigit() or len(p.token.text) == 4
        }

    def exact_match(self, earlier: Phrase, later: Phrase) -> bool:
        if not (later.is_nominal and later.words and earlier.words == later.words) or earlier.overlaps(later):
            return False
        if not later.name and earlier.odds + later.odds <= _LEAST_FOR_NOUNS:
            return False
        is_specific = bool(later.name or later.modifiers)
        return not later.is_indefinite and (is_specific or later.sentence - earlier.sentence <= _BARE_NOUN_REACH)

    def _same_head(self, earlier: Phrase, later: Phrase) -> bool:
        agree = bool(earlier.name) or earlier.number == later.number
        return later.is_nominal and agree and not earlier.forms.isdisjoint(later.forms) and not earlier.overlaps(later)

    def partial_match(self, earlier: Phrase, later: Phrase) -> bool:
        return (
            self._same_head(earlier, later) and not (earlier.modifiers and later.modifiers) and not later.is_indefinite
        )

    def strict_head_match(self, earlier: Phrase, later: Phrase) -> bool:
        """Lee's conditions: the later phrase brings no word that the entity lacks, and neither is in the other."""
        if not self._same_head(earlier, later):
            return False
        chain = (self.phrases[m] for m in self.entities[earlier.mention].mentions if m in self.phrases)
        return (
            later.modifiers <= {word for phrase in chain for word in phrase.words}
            or earlier.modifiers <= later.modifiers
        )

    def appositive(self, earlier: Phrase, later: Phrase) -> bool:
        return (
            later.token.deprel == "appos"
            and later.token.head in earlier.tokens
            and later.is_nominal
            and (later.token.head == earlier.head or self.discourse.mention_at(later.token.head) == earlier.mention)
        )

    def appositive_role(self, earlier: Phrase, later: Phrase) -> bool:
        """A name beside the noun that says what it is."""
        described = self.discourse.described
        if later.mention == described.get(earlier.head) or earlier.mention == described.get(later.head):
            return True
        is_next = later.tokens.start == earlier.tokens.stop and later.token.head in earlier.tokens
        return bool(later.name) and not earlier.name and is_next and not self.discourse.children(later.head, "case")

    def acronym(self, earlier: Phrase, later: Phrase) -> bool:
        for short, full in ((earlier.name, later.name), (later.name, earlier.name)):
            if short and full and short.acronym and not full.acronym:
                is_beside = later.tokens.start - earlier.tokens.stop < 2
                same_item = bool(short.item) and short.item == full.item
                return (
                    same_item
                    or unaccented(short.acronym) in initials(full)
                    or (is_beside and abbreviates(short.acronym, full))
                )
        return False

    def predicate_nominative(self, earlier: Phrase, later: Phrase) -> bool:
        is_predicate = later.is_nominal and bool(self.discourse.children(later.head, "cop"))
        return (
            is_predicate
            and not self.discourse.children(later.head, "case")
            and self.discourse.subject_of(later.head) == earlier.head
        )

    def relative_pronoun(self, earlier: Phrase, later: Phrase) -> bool:
        form = self.discourse.pronoun_of(later.mention)
        if not form or form.kind != "relative" or earlier.sentence != later.sentence:
            return False
        return modified_noun(self.discourse, later.head) == earlier.head

    def proper_noun_match(self, earlier: Phrase, later: Phrase) -> bool:
        if not (earlier.name and later.name) or earlier.overlaps(later):
            return False
        short, full = sorted((earlier.name, later.name), key=lambda name: len(name.parts))
        return (bool(short.item) and short.item == full.item) or (
            min(len(short.parts), 2) == min(len(full.parts), 2) and contains_words(short.parts, full.parts)
        )

    def partial_proper_noun_match(self, earlier: Phrase, later: Phrase) -> bool:
        if not (earlier.name and later.name) or earlier.overlaps(later) or earlier.name.type != later.name.type:
            return False
        short, full = sorted((earlier.name, later.name), key=lambda name: len(name.parts))
        return len(short.parts) == 1 and contains_words(short.parts, full.parts)

    def _may_reword(self, earlier: Phrase, later: Phrase) -> bool:
        """The conditions that the semantic rules share."""
        is_common = earlier.is_nominal and later.is_nominal and not (earlier.name or later.name)
        is_new = later.is_indefinite and not earlier.is_indefinite
        return (
            is_common
            and not is_new
            and earlier.number == later.number
            and later.modifiers <= earlier.modifiers
            and not earlier.overlaps(later)
        )

    def hyponymy(self, earlier: Phrase, later: Phrase) -> bool:
        window = self.parameters.hypernym_window
        is_near = window is None or later.sentence - earlier.sentence <= window
        return is_near and self.lexicon.is_hypernym(later.lemma, earlier.lemma) and self._may_reword(earlier, later)

    def synonymy(self, earlier: Phrase, later: Phrase) -> bool:
        if not (self.lexicon.are_synonyms(earlier.lemma, later.lemma) and self._may_reword(earlier, later)):
            return False
        chain = (self.phrases.get(mention) for mention in self.entities[earlier.mention].mentions)
        return all(self.lexicon.are_synonyms(p.lemma, later.lemma) for p in chain if p and p.is_nominal and not p.name)

    def semantic_similarity(self, earlier: Phrase, later: Phrase) -> bool:
        path, words = self.parameters.embeddings, self.discourse.words
        if not (path and self._may_reword(earlier, later)):
            return False
        return (
            load_vectors(path).similarity(words[earlier.head], words[later.head]) > self.parameters.similarity_threshold
        )


class Sieve(NamedTuple):
    holds: Callable[[_Rules, Phrase, Phrase], bool]
    confidence: float  # about its precision on Corref-PT's training set
    least_odds: float  # summed, that the two phrases are mentions. It stands for CORP's weights of rules
    reach: int | None = None  # sentences


RULES = {
    sieve.holds.__name__: sieve
    for sieve in (
        Sieve(_Rules.exact_match, 0.75, -8),
        Sieve(_Rules.proper_noun_match, 0.5, -0.5),
        Sieve(_Rules.partial_proper_noun_match, 0.55, -2),
        Sieve(_Rules.acronym, 0.6, -4),
        Sieve(_Rules.appositive_role, 0.55, -0.5, 0),
        Sieve(_Rules.appositive, 0.5, -2, 0),
        Sieve(_Rules.predicate_nominative, 0.55, -0.5, 0),
        Sieve(_Rules.relative_pronoun, 0.5, -3.5, 0),
        Sieve(_Rules.partial_match, 0.35, -2),
        Sieve(_Rules.strict_head_match, 0.5, -2),
        Sieve(_Rules.synonymy, 0.3, 0),
        Sieve(_Rules.hyponymy, 0.3, 0),
        Sieve(_Rules.semantic_similarity, 0.3, 0),
    )
}


def link_by_sieves(entities: Entities) -> None:
    """Rule by rule, each phrase goes to the nearest earlier one that fits."""
    chosen = entities.parameters.rules or tuple(RULES)
    if unknown := set(chosen) - RULES.keys():
        raise UsageError(f"corp has no rule {min(unknown)!r}; it has {', '.join(RULES)}")
    rules = _Rules(entities)
    phrases = list(rules.phrases.values())
    for name in chosen:
        holds, confidence, least_odds, reach = RULES[name]
        for at, later in enumerate(phrases):
            for earlier in reversed(phrases[max(0, at - _REACH) : at]):
                if reach is not None and later.sentence - earlier.sentence > reach:
                    break
                fits = earlier.odds + later.odds > least_odds and holds(rules, earlier, later)
                if fits and entities.join(later.mention, earlier.mention, name, confidence, trusted=reach == 0):
                    break
