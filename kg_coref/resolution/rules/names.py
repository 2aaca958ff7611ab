"""A3: repeated, partial and abbreviated names."""

import unicodedata
from collections import defaultdict
from difflib import SequenceMatcher
from itertools import pairwise

from kg_coref.knowledge.name_forms import (
    NameForm,
    Part,
    contains_words,
    initials,
    same_part,
    same_words,
    shortens_person,
)
from kg_coref.knowledge.places import places
from kg_coref.languages import Language
from kg_coref.languages.wording import unaccented
from kg_coref.resolution.entities import Entities
from kg_coref.resolution.quoted import MARKS

RULE = "A3"
_REPEATED, _SHORTENED, _GUESSED = 0.99, 0.97, 0.8
_LEAST_SHARE, _LONGEST_GAP, _ALIKE = 0.5, 4, 0.5  # the network's probability, tokens, and the share of letters


def _occurrences(entities: Entities, people: bool) -> dict[NameForm, list[int]]:
    """Each distinct name, fullest first, with its mentions in text order."""
    discourse, found = entities.discourse, defaultdict(list)
    for mention, name in discourse.names.items():
        if (name.type == "PER") == people and mention not in entities.metonyms:
            found[name].append(mention)
    return dict(sorted(found.items(), key=lambda item: (-item[0].full_parts, -len(item[0].parts))))


class _Index:
    """Names by their words, so that a long text does not compare every name with every other."""

    def __init__(self) -> None:
        self._by_word: dict[str, dict[NameForm, None]] = defaultdict(dict)

    def add(self, name: NameForm) -> None:
        for word in (*self._words(name), name.item, *initials(name)):
            self._by_word[word][name] = None

    def like(self, name: NameForm) -> list[NameForm]:
        words = [*self._words(name), name.item, unaccented(name.acronym)]
        if not name.full_parts:
            words += initials(name)
        return list({other: None for word in words if word for other in self._by_word.get(word, ())})

    @staticmethod
    def _words(name: NameForm) -> list[str]:
        return [word for part in name.parts if not part.is_initial for word in (part.key, *sorted(part.forms))]


def _are_spouses(first: NameForm, second: NameForm) -> bool:
    """Соколова may be a case of Соколов, but here each was read as a name of its own."""
    differs = first.parts[-1].base != second.parts[-1].base and same_part(first.parts[-1], second.parts[-1])
    return differs and {first.gender, second.gender} == {"Masc", "Fem"} and first.parts[-1].key != second.parts[-1].key


def link_persons(entities: Entities, guess: bool = False) -> None:
    """A name that fits two people is left to the network, or with `guess` goes to the one mentioned last."""
    language, index = entities.discourse.language, _Index()
    names = _occurrences(entities, people=True)
    settled: dict[NameForm, list[int]] = {}
    for name, mentions in names.items():
        fuller = [
            other
            for other in index.like(name)
            if name.number == other.number and shortens_person(name.parts, other.parts, language)
        ]
        fuller = [other for other in fuller if not _are_spouses(name, other)]
        known = [mention for other in fuller for mention in settled[other]]
        own: list[int] = []
        for mention in mentions:
            options = {id(entities[m]): m for m in [*own, *known] if entities.may_join(mention, m)}
            if len(options) == 1:
                antecedent = options.popitem()[1]
                is_same = same_words(name.parts, entities.discourse.names[antecedent].parts)
                entities.join(mention, antecedent, RULE, _REPEATED if is_same else _SHORTENED)
            elif not options:
                own.append(mention)
            elif guess:
                entities.join(mention, _mentioned_last(entities, mention, list(options.values())), RULE, _GUESSED)
        if own:
            settled[name] = own
            index.add(name)


def _mentioned_last(entities: Entities, mention: int, options: list[int]) -> int:
    # Names are numbered in text order.
    return max(options, key=lambda option: max((m for m in entities[option].mentions if m < mention), default=-1))


def _is_same_body(name: NameForm, other: NameForm) -> bool:
    if name.item or other.item:
        return name.item == other.item
    return same_words(name.parts, other.parts)


def _shortens_body(entities: Entities, name: NameForm, other: NameForm) -> bool:
    """As in "Saugumo Taryba" for "JT Saugumo Taryba": the head stays, and what says whose it is goes."""
    if name.item or name.type != other.type or name.type != "ORG" or len(name.parts) >= len(other.parts):
        return False
    size = len(name.parts)
    kept = other.parts[-size:] if entities.discourse.language.head_is_last else other.parts[:size]
    return size > 1 and contains_words(name.parts, kept)


def link_bodies_and_places(entities: Entities) -> None:
    index, names = _Index(), _occurrences(entities, people=False)
    for name, mentions in names.items():
        for previous, mention in pairwise(mentions):
            entities.join(mention, previous, RULE, _REPEATED)
        like = index.like(name)
        letters = unaccented(name.acronym)
        tiers = (
            (_REPEATED, [other for other in like if _is_same_body(name, other)]),
            (_SHORTENED, [other for other in like if letters in initials(other)]),
            (_GUESSED, [other for other in like if _shortens_body(entities, name, other)]),
        )
        for confidence, others in tiers:
            options = {id(entities[names[other][0]]): names[other][0] for other in others}
            if len(options) == 1:
                entities.join(mentions[0], options.popitem()[1], RULE, confidence)
            if options:
                break
        index.add(name)


def link_bracketed_acronyms(entities: Entities) -> None:
    """A text such as "Valstybinė mokesčių inspekcija (VMI)" defines its acronym, whatever the letters."""
    discourse = entities.discourse
    for mention, name in discourse.names.items():
        tokens, words = discourse.name_tokens[mention], discourse.words
        is_quoted = tokens.start > 0 and words[tokens.start - 1] in MARKS
        opening, closing = tokens.start - 1 - is_quoted, tokens.stop + is_quoted
        is_bracketed = opening > 0 and words[opening] == "(" and words[closing : closing + 1] in ([")"], [","])
        if is_bracketed and name.acronym:
            full = discourse.mention_at(opening - 1 - (discourse.tokens[opening - 1].upos == "PUNCT"))
            if full in discourse.names and discourse.names[full].type == "ORG" and len(discourse.names[full].parts) > 1:
                # Before a comma, the brackets may list a person's party and state.
                is_trusted = not name.item and (words[closing] == ")" or len(discourse.names[full].parts) > 3)
                entities.join(mention, full, RULE, _SHORTENED, trusted=is_trusted)


def link_works(entities: Entities) -> None:
    for mentions in entities.discourse.works:
        for previous, mention in pairwise(mentions):
            entities.join(mention, previous, RULE, _SHORTENED)


def link_metonyms(entities: Entities) -> None:
    """A capital that acts or is acted on stands for its country, if the article names that country."""
    discourse = entities.discourse
    named = {name.item: mention for mention, name in reversed(discourse.names.items()) if name.item}
    for mention, name in discourse.names.items():
        country = named.get(places()[name.item].seat_of) if name.item else None
        if country is not None and _acts(entities, mention):
            entities.metonyms.add(mention)
            entities.join(mention, country, "metonym", _GUESSED)


def _acts(entities: Entities, mention: int) -> bool:
    discourse = entities.discourse
    head = discourse.mentions[mention].head
    token = discourse.tokens[head]
    if token.deprel == "conj":
        token = discourse.tokens[token.head]
    if token.case == "Loc" or token.head < 0 or discourse.tokens[token.head].upos != "VERB":
        return False
    return token.deprel == "nsubj" or (token.case == "Dat" and not discourse.children(head, "case"))


def link_bracketed_aliases(entities: Entities) -> None:
    """As in "Джоуи Честнат (англ. Joey Chestnut)" and "Instituto do Coração (Incor)", if the network agrees."""
    discourse = entities.discourse
    for mention, name in discourse.names.items():
        choices, tokens = discourse.choices.get(mention, {}), discourse.name_tokens[mention]
        for full in (other for other, share in choices.items() if share > _LEAST_SHARE and other in discourse.names):
            other, first = discourse.names[full], discourse.name_tokens[full].stop
            between = discourse.words[first : tokens.start] if tokens.start - first <= _LONGEST_GAP else []
            if "(" not in between[:2] or ")" in between or name.type != other.type:
                continue
            is_short = name.type == "ORG" and len(name.parts) < len(other.parts)
            if is_short or _is_respelled(name, other, discourse.language):
                entities.join(mention, full, RULE, _GUESSED, trusted=not name.item)


def _is_respelled(name: NameForm, other: NameForm, language: Language) -> bool:
    """In another script, or by ear, as in "Mike'as Pompeo (Maikas Pompėjas)". Tomas is no spelling of Jonas."""

    def is_alike(first: Part, second: Part) -> bool:
        are_listed = first.base in language.given_names and second.base in language.given_names
        ratio = SequenceMatcher(None, first.key, second.key).ratio()
        return same_part(first, second) or (ratio >= _ALIKE and not are_listed)

    scripts = {unicodedata.name(form.parts[0].base[0], "").partition(" ")[0] for form in (name, other)}
    return len(scripts) > 1 or (len(name.parts) == len(other.parts) and all(map(is_alike, name.parts, other.parts)))
