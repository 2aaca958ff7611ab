"""All that a chain tells about whom or what it means."""

import hashlib
import json
from collections import Counter
from typing import NamedTuple

from kg_coref.document import NAME_CLASSES, Chain, Kind, Resolution
from kg_coref.knowledge.name_forms import NameForm, name_parts
from kg_coref.knowledge.person_names import person_name
from kg_coref.knowledge.places import leading_place, places
from kg_coref.knowledge.roles import walks_of
from kg_coref.languages import Language, load_language
from kg_coref.languages.sounds import pronunciations, skeleton
from kg_coref.languages.wording import plain

NOWHERE = "?"  # the scope of a name that says nothing outside its own article
SHARED_NAMES = 2  # that two articles of one day must have, at least, to be one story
_STORY_NAMES = 12
_NAME_TYPES = {name: code for code, name in NAME_CLASSES.items()}


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:16]


class Profile(NamedTuple):
    """Chains with equal profiles are linked alike, so linking costs by distinct profiles, not by documents."""

    type: str
    language: str
    name: str
    known_as: str = ""
    gender: str = ""
    walks: tuple[str, ...] = ()
    scope: str = ""  # the country of a name that every country has, such as "Finance Ministry"
    acronyms: tuple[str, ...] = ()
    context: tuple[str, ...] = ()  # for a bare surname, whose scope is its day: the other names in its story
    document: str = ""  # set when a correction concerns this one document's chain
    echo: tuple[str, ...] = ()  # the language and name that another report of the same story gives the person

    @property
    def id(self) -> str:
        return digest(*self)

    @property
    def form(self) -> NameForm:
        code = _NAME_TYPES[self.type]
        return NameForm(code, self.name, name_parts(self.name, code, load_language(self.language)))


def _country_of(resolution: Resolution, language: Language) -> str:
    """The country that an article is about, if it leaves no doubt."""
    votes: Counter[str] = Counter()
    for chain in resolution.chains:
        if place := places().get(chain.known_as):
            country = place.item if place.kind == "country" else place.within
            if country and places()[country].kind == "country":
                votes[country] += len(chain.mentions)
    if language.home:
        votes[language.home] += 1
    (first, most), (_, second) = [*votes.most_common(2), (NOWHERE, 0), (NOWHERE, 0)][:2]
    return first if most > 2 * second else NOWHERE


def _owner(resolution: Resolution, chain: Chain, country_at: dict[int, str]) -> str:
    """The country in "Poland's Finance Ministry"."""
    tokens, language = resolution.analysis.tokens, load_language(resolution.analysis.language)
    found = set()
    for mention in (resolution.mentions[at] for at in chain.mentions):
        for at in range(max(0, mention.head - 6), min(len(tokens), mention.head + 7)):
            head = tokens[at].head
            if head >= 0 and mention.start <= tokens[head].start < mention.end and tokens[at].deprel != "conj":
                found.add(country_at.get(at) or language.demonym(tokens[at].text) or "")
    found.discard("")
    return found.pop() if len(found) == 1 else ""


def _is_generic(form: NameForm, language: Language) -> tuple[bool, bool]:
    """Whether a name needs its country to mean something, and whether even that is not enough."""
    words = [language.declension.bases(part.base) for part in form.parts]
    generic = [any(base in language.generic_bodies for base in word) for word in words]
    national = [any(base in language.national_bodies for base in word) for word in words]
    if all(generic):
        return True, True
    if form.type != "ORG" or not any(generic + national):
        return False, False
    placed = any(leading_place(words, language.code, at) or language.demonym(p.base) for at, p in enumerate(form.parts))
    return not placed, False


def story_of(resolution: Resolution) -> dict[str, str]:
    """The article's main names, each with a key that its translations share."""
    named = [chain for chain in resolution.chains if chain.type in _NAME_TYPES]
    language, story = load_language(resolution.analysis.language), {}
    for chain in sorted(named, key=lambda chain: -len(chain.mentions))[:_STORY_NAMES]:
        words = person_name(chain.label, language.code).words[-1:]
        keys = (skeleton(sound) for word in words for sound in pronunciations(word.base, language))
        story[chain.label] = chain.known_as or min(keys, key=lambda key: (len(key), key), default="")
    return story


def names_beside(name: str, story: dict[str, str]) -> tuple[str, ...]:
    """The keys of the story's other names, if there are enough to tell it by."""
    others = {key for other, key in story.items() if other != name and len(key) > 1}
    return tuple(sorted(others)) if len(others) >= SHARED_NAMES else ()


def _in_its_story(profile: Profile, resolution: Resolution, story: dict[str, str]) -> Profile:
    """A bare surname means something only together with its day and the names around it."""
    date, context = resolution.document.date, names_beside(profile.name, story)
    if date is None or not context or not profile.form.full_parts:
        return profile._replace(scope=NOWHERE)
    return profile._replace(scope=date.isoformat(), context=context)


def profiles_of(resolution: Resolution) -> dict[int, Profile]:
    """For each chain of a person, organisation or place."""
    language, mentions = load_language(resolution.analysis.language), resolution.mentions
    country = _country_of(resolution, language)
    country_at = {
        mentions[at].head: chain.known_as
        for chain in resolution.chains
        if chain.known_as in places() and places()[chain.known_as].kind == "country"
        for at in chain.mentions
    }
    roles: dict[int, list[str]] = {}
    for description in resolution.descriptions:
        roles.setdefault(description.name, []).append(description.role)
    found, story = {}, story_of(resolution)
    for index, chain in enumerate(resolution.chains):
        if chain.type not in _NAME_TYPES:
            continue
        profile = Profile(chain.type, language.code, chain.label, chain.known_as)
        if chain.type == "Person":
            walks = {"politics"} if chain.known_as else walks_of(r for at in chain.mentions for r in roles.get(at, ()))
            profile = profile._replace(gender=chain.gender, walks=tuple(sorted(walks)))
            if not chain.known_as and (len(profile.form.parts) < 2 or not profile.form.full_parts):
                profile = _in_its_story(profile, resolution, story)
        elif not chain.known_as:
            names = [mentions[at].base for at in chain.mentions if mentions[at].kind == Kind.NAME]
            acronyms = {name for name in names if profile._replace(name=name).form.acronym and name != chain.label}
            needs_country, is_hopeless = _is_generic(profile.form, language)
            scope = NOWHERE if is_hopeless else (_owner(resolution, chain, country_at) or country) * needs_country
            profile = profile._replace(scope=scope, acronyms=tuple(sorted(acronyms, key=plain)))
        found[index] = profile
    return found
