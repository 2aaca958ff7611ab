"""The dictionary form of a name, from declension tables, agreement, and the other forms that the text has."""

import re
from collections import defaultdict
from collections.abc import Set
from itertools import pairwise
from typing import NamedTuple

from kg_coref.document import Name, Token
from kg_coref.languages.declension import ADJECTIVE, CASES, NOUN, PERSON, Reading, listed_reading
from kg_coref.languages.inflections import inflections_of
from kg_coref.languages.sounds import stem
from kg_coref.languages.wording import WORD, plain
from kg_coref.resolution.syntax import Syntax

# Evidence is summed on the scale of the tables' weights.
_UNDECLINED, _ODDLY_UNDECLINED = -0.5, -2.0
_MISPLACED_NOMINATIVE = -2.5
_BARE_LOCATIVE = -5.0  # "Christine" looks like "in Christinas", but a person is no place
_TAGGED_CASE, _TAGGED_GENDER, _TAGGED_NUMBER, _TAGGED_LEMMA = 3.0, 1.5, 2.0, 1.2
_LISTED, _OTHER_FORM, _SEEN_NOMINATIVE = 5.0, 1.5, 3.0
_KNOWN_NAME, _KNOWN_WORD = 5.0, 3.5  # the dictionary has the word as a form of that nominative
_SHARED_LEMMA = 0.7
_TEXT_SHARE = 0.3  # the text may pick the stem, but should not turn Соколова into a case of her husband
_SURE_MARGIN = 4.0
_MARKED = 3.0  # the weight of endings that only one sex has, such as -ienė and -ская


class Word(NamedTuple):
    start: int
    text: str
    plain: str
    token: Token


class Restored(NamedTuple):
    text: str
    gender: str
    gender_is_sure: bool = False
    number: str = "Sing"


def _case_vote(token: Token, cases: Set[str]) -> float:
    """The tagger confuses the oblique cases with each other more often than with the nominative."""
    if token.case in cases:
        return _TAGGED_CASE
    return _TAGGED_CASE / 2 if token.case not in ("", "Nom") and "Nom" not in cases else 0


def _is_lemma(base: str, token: Token) -> bool:
    """The tagger leaves a word that it does not know as it is, which tells nothing against its own case tag."""
    return base == plain(token.lemma) and (token.case == "Nom" or base != plain(token.text))


class BaseForms:
    def __init__(self, syntax: Syntax) -> None:
        self._syntax, self._language = syntax, syntax.language
        self._inflections = inflections_of(self._language.code)
        self._forms: dict[str, set[str]] = defaultdict(set)  # of each possible nominative
        self._nominatives: set[str] = set()
        for name in syntax.analysis.names if self._language.declension else ():
            words = self.words(name)
            for word in words:
                for base in self._language.declension.bases(word.plain):
                    self._forms[base].add(word.plain)
            if words and self._head(words, name.type).token.case == "Nom":
                kept = words if name.type == "PER" else [self._head(words, name.type)]
                self._nominatives.update(word.plain for word in kept)

    def words(self, name: Name) -> list[Word]:
        syntax = self._syntax
        return [
            Word(match.start(), match[0], plain(match[0]), syntax.tokens[syntax.token_at(match.start())])
            for match in WORD.finditer(syntax.text, name.start, name.end)
        ]

    def restore(self, name: Name) -> Restored:
        words = self.words(name)
        if not words:
            return Restored(self._syntax.text[name.start : name.end], "")
        return self._person(name, words) if name.type == "PER" else self._phrase(name, words)

    def _head(self, words: list[Word], name_type: str) -> Word:
        if self._language.head_is_last or name_type == "PER":
            return words[-1]
        text = self._syntax.text
        heads = [w for w in words if w.token.upos != "ADJ" and not text.startswith("-", w.start + len(w.text))]
        # Not "The" of "The Timesa".
        nouns = (word for word in heads if word.token.case or word.token.upos == "NOUN")
        return next(nouns, heads[0] if heads else words[-1])

    def _misplaced_nominative(self, name: Name) -> float:
        """An object, or a name after a preposition, is in no nominative, whatever its tag says."""
        syntax = self._syntax
        head = syntax.head_of(syntax.covering(name.start, name.end))
        oblique = syntax.tokens[head].deprel in ("obj", "iobj", "obl") or bool(syntax.children(head, "case"))
        return _MISPLACED_NOMINATIVE * (oblique and bool(self._language.declension))

    def _spell(self, name: Name, changes: dict[Word, Reading]) -> str:
        text, position, pieces = self._syntax.text, name.start, []
        for word in sorted(changes):
            pieces += [text[position : word.start], changes[word].restore(word.text)]
            position = word.start + len(word.text)
        return re.sub(r"\s+", " ", "".join(pieces) + text[position : name.end]).replace("\u00ad", "")

    def _from_text(self, word: Word, base: str, declined: bool) -> float:
        """How far the other mentions in the text speak for a nominative."""
        others = len(self._forms[base] - {word.plain}) if declined else 0
        return _OTHER_FORM * min(others, 2) + _SEEN_NOMINATIVE * (base in self._nominatives)

    def _lemmas(self, word: str, *classes: str) -> set[str]:
        return {entry.lemma for entry in self._inflections.entries(word) if entry.upos in classes}

    def _known(self, word: Word, base: str, as_name: bool = False) -> float:
        """A plural or a feminine adjective is not the lemma, but shares it."""
        for classes, weight in ((("PROPN",), _KNOWN_NAME), (("NOUN", "ADJ"), _KNOWN_WORD / (1 + as_name))):
            if base in (lemmas := self._lemmas(word.plain, *classes)):
                return weight
            if not as_name and not lemmas.isdisjoint(self._lemmas(base, *classes)):
                return weight * _SHARED_LEMMA
        return 0

    def _listed(self, base: str, gender: str) -> float:
        names = self._language.given_names
        listed = names.get(base) or names.get(stem(base, self._language))
        return 0 if not listed else _LISTED if listed == gender else -_LISTED

    def _person_word(
        self, word: Word, case: str, gender: str, given: bool, is_last: bool
    ) -> tuple[float, Reading | None]:
        """The best reading of one word of a name that has this case and gender; None leaves the word as it is."""
        options: list[tuple[float, float, Reading | None]] = []
        fitting = [
            reading
            for reading in self._language.declension.readings(word.plain)
            if PERSON in reading.paradigm.uses and case in reading.cases and reading.paradigm.gender in ("", gender)
        ]
        for reading in fitting:
            score = reading.paradigm.weight + _TAGGED_LEMMA * _is_lemma(reading.base, word.token)
            score += self._known(word, reading.base, True)
            score += _KNOWN_NAME * (reading.base in self._language.surnames)
            listed = self._listed(reading.base, gender) if given else 0
            options.append((score + listed, self._from_text(word, reading.base, True), reading))
        listed = self._listed(word.plain, gender) if given else 0
        if fitting or case != "Nom":
            listed = min(listed, _LISTED / 2)
        undeclined = _UNDECLINED if self._language.undeclined.search(word.plain) else _ODDLY_UNDECLINED
        undeclined += _TAGGED_LEMMA * 0.75 * _is_lemma(word.plain, word.token)
        undeclined += _LISTED * (not (given or is_last) and word.plain in self._language.given_names)
        undeclined += self._known(word, word.plain, True) * (case == "Nom" or not fitting)
        options.append((undeclined + listed, self._from_text(word, word.plain, False), None))
        score, from_text, best = max(options, key=lambda option: option[0] + option[1])
        return score + _TEXT_SHARE * from_text, best

    def _person(self, name: Name, words: list[Word]) -> Restored:
        """All the words of a name agree, so one case and one gender are chosen for the whole."""
        full = [word for word in words if len(word.plain) > 2 and word.plain not in self._language.name_particles]
        tagged = [word.token for word in full] or [words[-1].token]
        misplaced, options = self._misplaced_nominative(name), []
        unlikely_place = _BARE_LOCATIVE * self._language.bare_locative
        for gender in ("Masc", "Fem"):
            for case in CASES if self._language.declension else CASES[:1]:
                chosen = [self._person_word(word, case, gender, word is words[0], word is words[-1]) for word in full]
                votes = sum(_case_vote(t, {case}) + _TAGGED_GENDER * (t.gender == gender) for t in tagged)
                votes += len(tagged) * (misplaced * (case == "Nom") + unlikely_place * (case == "Loc"))
                changes = {word: reading for word, (_, reading) in zip(full, chosen, strict=True) if reading}
                options.append((sum(score for score, _ in chosen) + votes / len(tagged), gender, changes))
        score, gender, changes = max(options, key=lambda option: option[0])
        margin = score - max(option[0] for option in options if option[1] != gender)
        plural = any(reading.paradigm.number == "Plur" for reading in changes.values())
        plural = plural or (len(words) == 1 and tagged[0].number == "Plur")
        # A lone word may be a surname such as Martin or Rose, and a foreign woman's name may end like a man's.
        is_listed = (
            len(words) > 1
            and self._listed(changes[words[0]].base if words[0] in changes else words[0].plain, gender) > 0
        )
        surnames = [changes[word] for word in words[len(words) > 1 :] if word in changes]  # Карин is no Пушкин
        is_marked = any(reading.paradigm.weight >= _MARKED for reading in surnames)
        is_marked = is_marked or (
            len(changes) == len(full) > 1 and all(reading.ending for reading in changes.values()) and gender == "Masc"
        )
        sure = margin >= _SURE_MARGIN and (is_listed or is_marked)
        return Restored(self._spell(name, changes), gender if margin else "", sure, "Plur" if plural else "Sing")

    def _noun_score(self, word: Word, reading: Reading) -> float:
        token, paradigm = word.token, reading.paradigm
        return (
            paradigm.weight
            + _case_vote(token, reading.cases)
            + _TAGGED_GENDER * (paradigm.gender in ("", token.gender))
            + _TAGGED_NUMBER * ((token.number == "Sing") == (paradigm.number == "Sing"))
            + _TAGGED_LEMMA * (1 + (token.upos == "NOUN")) * (reading.base == plain(token.lemma))
            + _LISTED * (reading.base in self._language.places)
            + self._known(word, reading.base)
            + self._from_text(word, reading.base, True)
        )

    def _head_readings(self, head: Word) -> list[Reading]:
        """From the tables, and any name that the dictionary has and the tables do not reach."""
        nouns, token = self._lemmas(head.plain, "NOUN", "PROPN"), head.token
        is_adjective = not nouns and (token.upos == "ADJ" or bool(self._lemmas(head.plain, "ADJ")))
        uses = {ADJECTIVE} if is_adjective else {ADJECTIVE, NOUN} if token.upos == "ADJ" else {NOUN}
        found = [r for r in self._language.declension.readings(head.plain) if not uses.isdisjoint(r.paradigm.uses)]
        unreached = self._lemmas(head.plain, "PROPN") - {reading.base for reading in found} - {head.plain}
        listed = (listed_reading(head.plain, base, token.case, token.gender) for base in sorted(unreached))
        return [*found, *listed] if self._language.declension else []

    def _phrase(self, name: Name, words: list[Word]) -> Restored:
        """The head noun takes the nominative, and so do the adjectives that agree with it. Genitives stay."""
        head = self._head(words, name.type)
        token, unchanged = head.token, self._spell(name, {})
        best = max(self._head_readings(head), key=lambda reading: self._noun_score(head, reading), default=None)
        is_acronym = head.text.isupper() and len(head.text) < 6
        listed = self._lemmas(head.plain, "PROPN" if head.text[0].isupper() else "NOUN")
        if best is None or is_acronym or not (token.case in CASES or best.base in listed):
            return Restored(unchanged, token.gender, number=token.number)
        as_it_stands = _TAGGED_CASE * (1 + (token.case == "Nom")) + self._from_text(head, head.plain, False)
        as_it_stands += self._known(head, head.plain) * (head.plain in self._lemmas(head.plain, "PROPN", "NOUN"))
        as_it_stands += self._misplaced_nominative(name) * (token.case == "Nom")
        if self._noun_score(head, best) <= as_it_stands + _TAGGED_LEMMA * (plain(token.lemma) == head.plain):
            return Restored(unchanged, token.gender, number=token.number)
        changes = {head: best}
        for word in self._modifiers(words, head, best):
            if agreeing := self._agreeing(word, best):
                changes[word] = agreeing
        return Restored(self._spell(name, changes), best.paradigm.gender, number=best.paradigm.number)

    def _modifiers(self, words: list[Word], head: Word, noun: Reading) -> list[Word]:
        """The adjectives that belong to the head and not to a genitive beside it."""
        at, tokens = words.index(head), self._syntax.tokens

        def is_adjective(word: Word) -> bool:
            if word.token.upos in ("ADJ", "VERB", "DET") or word.token.verb_form == "Part":
                return True
            if word.token.case == head.token.case and self._lemmas(word.plain, "ADJ"):
                return True
            readings = self._language.declension.readings(word.plain)
            may_be_genitive = any(NOUN in r.paradigm.uses and "Gen" in r.cases for r in readings)
            return not may_be_genitive and word.token.case == head.token.case and self._agreeing(word, noun) is not None

        def is_claimed(word: Word) -> bool:
            owner = tokens[word.token.head]
            inside = word.start < owner.start < head.token.start
            return inside and owner.upos != "ADJ" and (owner.case, owner.gender) == (word.token.case, word.token.gender)

        # The adjective after a given name, as in "Vytauto Didžiojo universitetas", is that person's.
        epithets = {
            b
            for a, b in pairwise(words[:at])
            if self._lemmas(a.plain, "PROPN") & self._language.given_names.keys() and a.token.gender == b.token.gender
        }
        found = [word for word in words[:at] if is_adjective(word) and not is_claimed(word) and word not in epithets]
        for word in words[at + 1 :]:
            if found and word.plain in self._language.conjunctions:
                continue
            if not is_adjective(word) or tokens[word.token.head].start > word.start:
                break
            found.append(word)
        return found

    def _agreeing(self, word: Word, noun: Reading) -> Reading | None:
        readings = [
            reading
            for reading in self._language.declension.readings(word.plain)
            if ADJECTIVE in reading.paradigm.uses
            and reading.cases & noun.cases
            and reading.paradigm.number == noun.paradigm.number
            and len({reading.paradigm.gender, noun.paradigm.gender} - {""}) < 2
        ]
        return max(readings, key=lambda reading: reading.paradigm.weight, default=None)
