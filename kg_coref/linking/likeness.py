"""Which two profiles may be one individual, and which cannot."""

from functools import lru_cache
from typing import NamedTuple

from kg_coref.knowledge.name_forms import NameForm
from kg_coref.knowledge.person_names import FAR, PersonName, name_distance, person_name
from kg_coref.languages import load_language
from kg_coref.languages.sounds import distance, pronunciations, skeleton, stem
from kg_coref.languages.wording import plain, unaccented
from kg_coref.linking.profiles import NOWHERE, SHARED_NAMES, Profile

_VARIANT, _OWN_TRANSCRIPTIONS, _TRANSCRIPTIONS = 0.45, 0.9, 1.5  # how far apart two spellings of one word may lie
SAME_STORY = "same story"
_SHARED_SHARE = 0.4  # of the names in two reports of one story
_TRANSCRIBED_WORD = 0.6
_SHORTEST_TRANSCRIBED = 5


class Naming(NamedTuple):
    """The part of a profile that decides which others it resembles."""

    type: str
    language: str
    name: str
    scope: str
    acronyms: tuple[str, ...]
    context: tuple[str, ...]

    @property
    def form(self) -> NameForm:
        return Profile(*self[:3]).form

    @property
    def person(self) -> PersonName:
        return person_name(self.name, self.language)

    @property
    def is_short(self) -> bool:
        """Initials and acronyms may join one individual, and never tie two together."""
        return (
            not (self.person.is_full or self.scope[:1].isdigit()) if self.type == "Person" else bool(self.form.acronym)
        )


class Likeness(NamedTuple):
    distance: float
    basis: str


def naming(profile: Profile) -> Naming:
    return Naming(*profile[:3], NOWHERE if profile.document else profile.scope, profile.acronyms, profile.context)


@lru_cache(200_000)
def namings(profile: Profile) -> tuple[Naming, ...]:
    """The names by which a profile is linked. A bare surname that has an echo goes by that alone."""
    own = naming(profile)
    if not profile.echo:
        return (own,)
    echo = own._replace(language=profile.echo[0], name=profile.echo[1])
    return (echo,) if own.is_short else (echo, own)


def is_one_story(first: tuple[str, ...], second: tuple[str, ...]) -> bool:
    """By the names around a person in two articles of one day."""
    return len(set(first) & set(second)) >= max(SHARED_NAMES, _SHARED_SHARE * min(len(first), len(second)))


def _letters(acronym: str) -> str:
    return "".join(filter(str.isalpha, plain(acronym)))


def _sounds(name: Naming) -> list[frozenset[str]]:
    return [pronunciations(part.base, load_language(name.language)) for part in name.form.parts]


def _spelling(name: Naming) -> str:
    return "".join(unaccented(part.base) for part in name.form.parts)


@lru_cache(100_000)
def index_keys(name: Naming) -> frozenset[str]:
    """Two names are alike only if they share a key."""
    if name.scope == NOWHERE:
        return frozenset()
    if name.context:
        keys = {f"{name.scope} {key}" for key in name.person.surname_keys()}
    elif name.type == "Person":
        person = name.person
        first = unaccented(person.parts[0].base[0])
        keys = person.full_keys() | {
            f"{first}. {unaccented(form)}"
            for word in person.words[person.is_full :]
            for form in (word.base, stem(word.base, person.language))
        }
    else:
        keys = {f"={_spelling(name)}", *(f"={unaccented(_letters(acronym))}" for acronym in name.acronyms)}
        sounds = [sorted({skeleton(sound) for sound in word}, key=len) for word in _sounds(name)]
        keys |= {" ".join(word[end] for word in sounds) for end in (0, -1)}
    return frozenset(f"{name.type[0]}:{key}" for key in keys)


def _person_likeness(first: Naming, second: Naming) -> Likeness | None:
    a, b = first.person, second.person
    found = name_distance(a, b)
    if found >= FAR:
        return None
    if first.context:
        return Likeness(found, SAME_STORY) if is_one_story(first.context, second.context) else None
    if first.is_short or second.is_short:
        return Likeness(found, "initials") if len(a.parts) > 1 and len(b.parts) > 1 else None
    if len(a.words) != len(b.words):
        # "Ana García" may be "Ana García López", but "John Howard" is not "John Howard Johnson".
        short, full = sorted((a, b), key=lambda name: len(name.words))
        keeps_surname = (
            name_distance(
                short._replace(parts=(short.parts[0], short.words[-1])),
                full._replace(parts=(full.parts[0], full.words[-1])),
            )
            < FAR
        )
        return Likeness(found + 0.1, "shorter form") if keeps_surname or full.language.two_surnames else None
    same = [part.base for part in a.words] == [part.base for part in b.words]
    return Likeness(found, "same name" if same else "spelling" if a.language is b.language else "transliteration")


def _body_likeness(first: Naming, second: Naming) -> Likeness | None:
    for short, full in ((first, second), (second, first)):
        if short.is_short and short.scope in ("", full.scope) and short.form.acronym in map(_letters, full.acronyms):
            return Likeness(0.2, "acronym")
    if first.scope != second.scope:
        return None
    languages = [load_language(name.language) for name in (first, second)]
    if first.is_short or second.is_short:
        # Three letters stand for other words in another language.
        same = _spelling(first) == _spelling(second) and (
            languages[0] is languages[1] or len(_spelling(first)) > 3 or first.name.isascii()
        )
        return Likeness(0, "same name") if same else None
    if _spelling(first) == _spelling(second):
        return Likeness(0, "same name")
    a, b = _sounds(first), _sounds(second)
    if (
        languages[0] is languages[1]
        or len(a) != len(b)
        or not any(language.transcribes_names for language in languages)
    ):
        return None
    distances = [distance(x, y) for x, y in zip(a, b, strict=True)]
    is_long = min(len(_spelling(first)), len(_spelling(second))) >= _SHORTEST_TRANSCRIBED
    return Likeness(sum(distances), "transliteration") if max(distances) <= _TRANSCRIBED_WORD * is_long else None


@lru_cache(500_000)
def _likeness(first: Naming, second: Naming) -> Likeness | None:
    if first.type != second.type or index_keys(first).isdisjoint(index_keys(second)):
        return None
    return _person_likeness(first, second) if first.type == "Person" else _body_likeness(first, second)


def likeness(first: Naming, second: Naming) -> Likeness | None:
    return _likeness(first, second) if first < second else _likeness(second, first)


@lru_cache(500_000)
def names_conflict(first: Naming, second: Naming) -> bool:
    """Two names that no third one may tie together, such as Jan Kowal and Jon Kowal through Ян Коваль."""
    if first.is_short or second.is_short or NOWHERE in (first.scope, second.scope) or likeness(first, second):
        return False
    if first.scope != second.scope:
        return True
    languages = [load_language(name.language) for name in (first, second)]
    a, b = (name.form.parts for name in (first, second))
    if len(a) != len(b):
        return False
    bases = a[0].base, b[0].base
    if (
        bases[0] != bases[1]
        and languages[0] is languages[1]
        and all(base in languages[0].given_names for base in bases)
    ):
        return True
    # Two languages' transcriptions of one name may lie twice as far apart as either does from the original.
    is_transcribed = languages[0] is not languages[1] and any(language.transcribes_names for language in languages)
    sounds = [
        [pronunciations(part.base, language, True) for part in parts]
        for parts, language in zip((a, b), languages, strict=True)
    ]
    is_lettered = any(x.is_initial and y.is_initial and x.base != y.base for x, y in zip(a, b, strict=True))
    within_language = _OWN_TRANSCRIPTIONS if languages[0].transcribes_names else _VARIANT
    limit = _TRANSCRIPTIONS if is_transcribed else within_language
    return (is_lettered and not is_transcribed) or max(map(distance, *sounds)) > limit
