"""What other reports of the same day's story call a person.

A ticker's "Flake" is the Jeff Flake of that day's long report, and a free transcription is the name that the original
has. The fuller name becomes the profile's `echo`, and is linked like any other name.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from kg_coref.document import Resolution
from kg_coref.knowledge.person_names import FAR, PersonName, name_distance, person_name
from kg_coref.languages.sounds import distance, pronunciations
from kg_coref.linking.likeness import is_one_story, likeness, naming
from kg_coref.linking.profiles import Profile, names_beside, story_of

_MISSPELLED = 1.2  # how far apart one word of a name may lie, if the other agrees
_TRANSCRIBED, _DECLINED = 0.45, 0.1  # and a bare surname
_RELATIVES = 20


class Witness(NamedTuple):
    """A person as one dated article has them."""

    document: str
    day: str
    profile: Profile
    context: tuple[str, ...]
    has_relatives: bool  # the article names someone else with the surname

    @property
    def name(self) -> PersonName:
        return person_name(self.profile.name, self.profile.language)

    @property
    def story_keys(self) -> set[str]:
        """Two witnesses can speak of one person only if they share a key."""
        return {f"{self.day} {key}" for key in self.name.surname_keys()}


def witnesses_of(resolution: Resolution, profiles: dict[int, Profile]) -> dict[int, Witness]:
    date = resolution.document.date
    persons = {at: p for at, p in profiles.items() if p.type == "Person" and date}
    bearers: dict[str, list[PersonName]] = defaultdict(list)
    for name in (naming(profile).person for profile in persons.values()):
        for key in name.surname_keys():
            bearers[key].append(name)

    def has_relatives(name: PersonName) -> bool:
        surname = name._replace(parts=tuple(name.words[-1:]))
        others = {other for key in surname.surname_keys() for other in bearers[key][:_RELATIVES]} - {name}
        sounds = surname.sounds(surname.parts[0], True)
        return any(distance(sounds, o.sounds(word, True)) <= _MISSPELLED / 2 for o in others for word in o.words)

    story = story_of(resolution) if persons else {}
    return {
        at: Witness(resolution.document.id, str(date), profile, context, has_relatives(name))
        for at, profile in persons.items()
        if (name := naming(profile).person).words and (context := names_beside(profile.name, story))
    }


def _is_familiar_form(own: PersonName, other: PersonName) -> bool:
    """A translator may write "Уильям" where the original has "Bill"."""
    forms = (pronunciations(name, other.language) for name in other.language.nicknames_of(other.words[0].base))
    return any(distance(own.sounds(own.words[0]), form) <= _MISSPELLED / 2 for form in forms)


def _misspelling(own: PersonName, other: PersonName) -> float:
    """The distance of two full names, where one of the given name and the surname agrees."""
    ends = [(own.words[at], other.words[at]) for at in (0, -1)]
    given, surname = (distance(own.sounds(a, True), other.sounds(b, True)) for a, b in ends)
    if _is_familiar_form(own, other):
        given = min(given, _MISSPELLED)
    elif ends[0][0].base != ends[0][1].base and all(word.base in own.language.given_names for word in ends[0]):
        return FAR
    near, far = sorted((given, surname))
    return 1 + near + far if near <= _MISSPELLED / 2 and far <= _MISSPELLED else FAR


def _distance(own: Witness, other: Witness) -> float:
    name, fuller = own.name, other.name
    genders = {own.profile.gender, other.profile.gender} - {""}
    if own.document == other.document or not fuller.is_full or len(genders) > 1:
        return FAR
    if (name.is_full and fuller.language.declension) or not is_one_story(own.context, other.context):
        return FAR
    if not name.is_full:
        surnames = fuller.words[1:][-1 - fuller.language.two_surnames :]
        found = min(name_distance(name, fuller._replace(parts=(surname,))) for surname in surnames)
        return found if found <= (_TRANSCRIBED if name.language.transcribes_names else _DECLINED) else FAR
    found = name_distance(name, fuller)
    if found < FAR or own.has_relatives or other.has_relatives:
        return found
    if len(name.parts) > len(fuller.parts) and name.parts[0].base not in name.language.given_names:
        # The genitive before a name can be taken for a part of it, as in "губернатор Техаса Грег Эбботт".
        found = name_distance(name._replace(parts=name.parts[1:]), fuller) + _TRANSCRIBED
    return min(found, _misspelling(name, fuller))


def may_borrow(witness: Witness) -> bool:
    """A bare surname may, and so may a full name in a language that adapts names."""
    name = witness.name
    is_bare = len(name.parts) == 1 and not witness.has_relatives
    return not witness.profile.known_as and (is_bare or (name.is_full and bool(name.language.declension)))


def with_echo(own: Witness, others: Iterable[Witness]) -> Profile:
    """The witness's profile, with the name that fits it in the story's other reports, if no second person fits."""
    fitting = {(found, other.profile) for other in others if may_borrow(own) and (found := _distance(own, other)) < FAR}
    if not fitting:
        return own.profile
    nearest, best = min(fitting, key=lambda fit: (bool(naming(fit[1]).person.language.declension), fit))
    echoed = best._replace(language=own.profile.language, name=own.profile.name, echo=(best.language, best.name))
    if own.name.is_full:
        return echoed._replace(known_as="", gender=own.profile.gender or best.gender) if nearest else own.profile
    return echoed if all(likeness(naming(best), naming(other)) for _, other in fitting) else own.profile


def may_lend(lender: Witness, borrower: Witness) -> bool:
    return may_borrow(borrower) and _distance(borrower, lender) < FAR
