"""What speaks for and against a mention's joining an entity, as numbers for the ranker."""

import math
from bisect import bisect_left
from collections import defaultdict
from typing import NamedTuple

from kg_coref.document import Kind
from kg_coref.knowledge.name_forms import contains_words, same_words
from kg_coref.knowledge.roles import lineage
from kg_coref.languages import LANGUAGES
from kg_coref.resolution.discourse import NOBODY, Discourse
from kg_coref.resolution.entities import Entities, Entity
from kg_coref.resolution.phrases import class_of

CONVENTIONS = ("news", "ancora", "rucor", "correfpt", "summit", "ontogum", "litbank")
_KINDS = (Kind.NAME, Kind.NOUN, Kind.PRONOUN, Kind.ELLIPSIS)
_PRONOUNS = ("personal", "possessive", "own", "reflexive", "relative")
_RELATIONS = ("nsubj", "obj", "nmod", "obl", "appos", "conj", "root", "compound")
_RECENT = 6  # an entity's mentions that are looked at
_LEAST_SHARE, _LEAST_ODDS = 0.01, -3.0


class Option(NamedTuple):
    antecedent: int
    features: list[float]


def _log(share: float) -> float:
    return math.log(share + 1e-3) / 3


class _Facts:
    """Of one mention."""

    def __init__(self, discourse: Discourse, mention: int, speaker: int | None) -> None:
        own, language, words = discourse.mentions[mention], discourse.language, discourse.words
        token, self.name, self.pronoun = (
            discourse.tokens[own.head],
            discourse.names.get(mention),
            discourse.pronoun_of(mention),
        )
        self.own, self.token, self.speaker = own, token, speaker
        self.odds = max(-6.0, min(6.0, discourse.odds.get(mention, -6.0))) / 3
        self.is_nominal = own.kind in (Kind.NAME, Kind.NOUN)
        self.stem = (self.name.parts[-1].base if self.name else own.base.lower() if self.pronoun else token.lemma)[:5]
        self.forms = discourse.forms(own.head)
        modifiers = discourse.children(own.head, "amod", "nmod", "compound", "nummod", "flat")
        self.modifiers = {words[at][:4] for at in modifiers if not discourse.pronoun(at)}
        self.words = self.modifiers | ({part.base[:4] for part in self.name.parts} if self.name else {self.stem[:4]})
        titles = [own.head, *discourse.descriptions.get(mention, ())]
        self.roles = {discourse.roles[at][1].role for at in titles if at in discourse.roles}
        self.classes = {broader for role in self.roles for broader in lineage(role)} | class_of(self.name)
        self.titles = {discourse.tokens[at].lemma[:5] for at in titles[1:]}
        if self.name and token.head >= 0 and token.deprel in ("appos", "flat", "nmod", "compound"):
            self.titles.add(discourse.tokens[token.head].lemma[:5])
        below = [words[at] for at in discourse.children(own.head, "det", "amod")]
        self.lemma = self.name.parts[-1].base if self.name else token.lemma
        self.owners = {at for at in map(discourse.mention_at, modifiers) if at is not None}
        self.is_demonstrative = any(word in language.demonstratives for word in below)
        self.is_indefinite = any(word in language.indefinite for word in below)

    def describe(self, discourse: Discourse) -> list[float]:
        own, token, pronoun = self.own, self.token, self.pronoun
        above = discourse.words[token.head] if token.head >= 0 else ""
        return [
            self.odds,
            *(own.kind == kind for kind in _KINDS),
            *(pronoun is not None and pronoun.kind == kind for kind in _PRONOUNS),
            *(token.deprel == relation for relation in _RELATIONS),
            (pronoun.person if pronoun else token.person) in ("1", "2"),
            own.number == "Plur",
            token.upos in ("PROPN", "X"),
            self.is_demonstrative,
            self.is_indefinite,
            min(len(self.modifiers), 2),
            "person" in self.classes,
            bool(self.roles),
            discourse.is_predicate(own.head),
            own.head in discourse.described,
            bool(discourse.children(own.head, "acl:relcl", "acl")),
            " " in own.base and not self.name and not self.roles,
            self.speaker is not None,
            above in discourse.language.speech_verbs or above in discourse.language.source_after,
            math.log(own.end - own.start) / 2,
            token.case == "Gen",
            token.sentence == 0,
            bool(discourse.children(own.head, "case")),
            any(discourse.words[at] in discourse.language.articles for at in discourse.children(own.head, "det")),
            bool(discourse.children(own.head, "nummod")),
            bool(discourse.children(own.head, "conj")),
            any(owner in discourse.names for owner in self.owners),
            token.head >= 0 and discourse.name_at(token.head) is not None,
        ]


class Evidence:
    def __init__(self, entities: Entities) -> None:
        discourse = self._discourse = entities.discourse
        self._entities = entities
        speakers = {at: q.speaker or NOBODY for q in discourse.quotations for at in q.tokens}
        self._speaker_at, self._known = speakers.get, dict[int, _Facts]()
        self._setting = [
            *map(discourse.language.code.__eq__, LANGUAGES),
            *map(discourse.analysis.convention.__eq__, CONVENTIONS),
        ]
        self._chosen_by: dict[int, dict[int, float]] = defaultdict(dict)
        self._best_at_head: dict[int, float] = {}
        for mention, choices in discourse.choices.items():
            head = discourse.mentions[mention].head
            self._best_at_head[head] = max(self._best_at_head.get(head, -9.0), self._facts(mention).odds)
            for antecedent, share in choices.items():
                if share > _LEAST_SHARE:
                    self._chosen_by[antecedent][mention] = share
        self._last_with_stem: dict[str, int] = {}
        self._names = [m for m in discourse.in_order(Kind.NAME) if m in discourse.names]
        self._name_starts = [discourse.mentions[m].start for m in self._names]
        self._last_suggested: dict[int, int] = {}
        self._with_lemma: dict[str, list[int]] = defaultdict(list)  # tokens, in text order
        for at, token in enumerate(discourse.tokens):
            self._with_lemma[token.lemma].append(at)

    def _facts(self, mention: int) -> _Facts:
        if mention not in self._known:
            self._known[mention] = _Facts(
                self._discourse, mention, self._speaker_at(self._discourse.mentions[mention].head)
            )
        return self._known[mention]

    def _repeats(self, facts: _Facts) -> list[float]:
        """How often a noun occurs before and after, and how likely its other uses are to be mentions."""
        uses = self._with_lemma[facts.token.lemma] if facts.is_nominal else [facts.own.head]
        at = bisect_left(uses, facts.own.head)
        near = uses[max(0, at - _RECENT) : at + _RECENT]
        odds = [max(-6.0, self._discourse.odds_at(token)) for token in near]
        return [math.log1p(min(at, 20)), math.log(min(len(uses) - at, 20)), sum(odds) / len(odds) / 3, max(odds) / 3]

    def passed(self, mention: int) -> None:
        """Mentions are passed in text order, and then become antecedents."""
        if mention in self._discourse.choices or mention in self._discourse.names:
            if (facts := self._facts(mention)).is_nominal:
                self._last_with_stem[facts.stem] = mention
            if mention in self._entities.suggested:
                self._last_suggested[self._entities.suggested[mention]] = mention

    def _further_antecedents(self, mention: int, facts: _Facts) -> list[int]:
        """That the network may have missed: the same word, what the rules say, and the last name of a noun's class."""
        found = [self._last_suggested.get(self._entities.suggested.get(mention, NOBODY))]
        if facts.odds * 3 > _LEAST_ODDS:
            found.append(self._last_with_stem.get(facts.stem) if facts.is_nominal else None)
            at, wanted = (
                bisect_left(self._name_starts, facts.own.start),
                facts.classes & {"person", "country", "city", "body"},
            )
            near = (name for name in reversed(self._names[max(0, at - 8) : at]) if wanted & self._facts(name).classes)
            found.append(next(near, None) if wanted and not facts.name else None)
        return [other for other in found if other is not None]

    def options(self, mention: int) -> list[Option]:
        """One for each entity that the mention may join."""
        entities, choices, facts = self._entities, self._discourse.choices[mention], self._facts(mention)
        own, shares, best = entities[mention], defaultdict[int, float](float), dict[int, int]()
        for antecedent in sorted(choices, key=lambda other: -choices[other]) + self._further_antecedents(
            mention, facts
        ):
            if antecedent != NOBODY:
                best.setdefault(id(entities[antecedent]), antecedent)
        for antecedent, share in choices.items():
            shares[id(entities[antecedent]) if antecedent != NOBODY else NOBODY] += share
        known, nobody = shares.pop(id(own), 0), shares.pop(NOBODY)
        is_doubtful = facts.odds * 3 < _LEAST_ODDS or not facts.is_nominal
        allowed = {
            entity: antecedent
            for entity, antecedent in best.items()
            if entity != id(own) and not (is_doubtful and 0 < shares[entity] < _LEAST_SHARE)
            if entities.may_join(mention, antecedent)
        }
        if not allowed:
            return []
        open_shares = sorted((shares[entity] for entity in allowed), reverse=True)
        common = [
            *facts.describe(self._discourse),
            *self._setting,
            *self._repeats(facts),
            _log(nobody),
            known,
            1 - nobody - known - sum(open_shares),
            len(own.mentions) > 1,
            facts.odds - self._best_at_head[facts.own.head],
            min(1.5, sum(self._chosen_by[mention].values())),
        ]
        options = []
        for entity, antecedent in allowed.items():
            share = shares[entity]
            rival = (open_shares[1:] or [0])[0] if share == open_shares[0] else open_shares[0]
            network = [_log(share) - _log(nobody), share, _log(share), rival, choices.get(antecedent, 0)]
            options.append(Option(antecedent, network + common + self._pair(mention, antecedent, entities[antecedent])))
        return options

    def _pair(self, mention: int, antecedent: int, entity: Entity) -> list[float]:
        entities, own, other = self._entities, self._facts(mention), self._facts(antecedent)
        recent = [other, *map(self._facts, entity.mentions[-_RECENT:])]
        nearest = min(recent, key=lambda facts: abs(facts.own.start - own.own.start))
        nominal = [facts for facts in recent if facts.is_nominal]
        words, classes = ({x for facts in nominal for x in getattr(facts, key)} for key in ("words", "classes"))
        types, suggested = {name.type for name in entity.names}, entities.suggested
        choices = self._discourse.choices
        # A later mention that hesitates between the two takes them for one.
        bridges = sum(
            min(share, sum(p for m, p in choices[later].items() if m != NOBODY and entities[m] is entity))
            for later, share in self._chosen_by[mention].items()
        )
        names = [facts.name for facts in nominal if facts.name and own.name]
        speaker = self._discourse.mention_at(own.speaker) if own.speaker not in (None, NOBODY) else None
        owners = {id(entities[owner]) for facts in nominal for owner in facts.owners}
        own_owners = {id(entities[owner]) for owner in own.owners}
        uses = self._with_lemma[own.token.lemma] if own.is_nominal else []
        between = bisect_left(uses, own.own.head) - bisect_left(uses, nearest.own.head + 1)
        first, stop = (bisect_left(self._name_starts, facts.own.start) for facts in (nearest, own))
        rivals = [name for name in self._names[max(first, stop - _RECENT) : stop] if entities[name] is not entity]
        return [
            other.odds,
            other.odds - self._best_at_head.get(other.own.head, other.odds),
            max(facts.odds for facts in recent),
            math.log(len(entity.mentions)),
            *(other.own.kind == kind for kind in _KINDS),
            *(kind in types for kind in ("PER", "ORG", "LOC")),
            not nominal,
            math.log1p(abs(own.token.sentence - nearest.token.sentence)),
            math.log1p(abs(own.own.head - nearest.own.head)) / 2,
            own.token.sentence == other.token.sentence,
            nearest.token.deprel == "nsubj",
            other.token.sentence == 0,
            other.own.end > own.own.start,
            own.token.head == nearest.token.head,
            own.token.head == other.own.head or other.token.head == own.own.head,
            any(not facts.forms.isdisjoint(own.forms) for facts in recent),
            any(facts.stem == own.stem for facts in recent),
            any(own.stem in facts.titles for facts in recent),
            not own.modifiers.isdisjoint(words),
            bool(own.modifiers - words),
            bool(other.modifiers),
            other.is_indefinite,
            " " in other.own.base and not other.name and not other.roles,
            self._discourse.is_predicate(other.own.head) or other.own.head in self._discourse.described,
            not own.roles.isdisjoint(classes),
            bool(own.roles) and not own.classes.isdisjoint(classes),
            bool(own.roles and classes) and own.classes.isdisjoint(classes),
            "person" in classes,
            *(
                (a == b) - (a != b) if a and b else 0
                for a, b in ((own.own.gender, other.own.gender), (own.own.number, other.own.number))
            ),
            bool(own.pronoun and nearest.pronoun and own.pronoun.person != nearest.pronoun.person),
            own.speaker == nearest.speaker,
            speaker is not None and entities[speaker] is entity,
            min(1.0, bridges * 2),
            any(own.name and same_words(own.name.parts, name.parts) for name in names),
            any(own.name and contains_words(*sorted((own.name.parts, name.parts), key=len)) for name in names),
            mention in suggested and any(suggested.get(m) == suggested[mention] for m in entity.mentions[-_RECENT:]),
            any(facts.lemma == own.lemma for facts in recent),
            any(facts.lemma == own.lemma and facts.modifiers == own.modifiers for facts in nominal),
            bool(own_owners & owners),
            bool(own_owners and owners and not own_owners & owners),
            math.log1p(min(max(between, 0), 20)),
            sum(self._discourse.names[name].type in types for name in rivals) / 3,
            sum(facts.token.deprel == "nsubj" for facts in recent) / len(recent),
            sum(facts.odds for facts in recent) / len(recent),
            nearest.token.case == "Gen",
            nearest.token.deprel == own.token.deprel,
            nearest.token.head >= 0
            and self._discourse.words[nearest.token.head] in self._discourse.language.speech_verbs,
            bool(entity.genders and entity.genders == entities[mention].genders),
            len(entities[mention].mentions) > 1 and not entity.names,
        ]
