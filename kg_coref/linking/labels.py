"""What an individual is called and what it is, from the profiles of its chains."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from kg_coref.knowledge.places import places
from kg_coref.linking.likeness import naming
from kg_coref.linking.profiles import Profile


class Portrait(NamedTuple):
    type: str
    name: str  # one label for display
    labels: dict[str, str]  # by language
    other_names: set[tuple[str, str]]  # (language, name)
    gender: str
    known_as: str


def portray(individual: str, counts: Mapping[Profile, int]) -> Portrait:
    """`counts` holds the number of chains with each profile. The commonest full form of a language is its label."""
    names: Counter[tuple[str, str]] = Counter()
    languages: Counter[str] = Counter()
    for profile, count in counts.items():
        names[profile.language, profile.name] += count
        languages[profile.language] += count
    ranked = sorted(counts, key=lambda p: (naming(p).is_short, -names[p.language, p.name], p))
    known_as = individual if any(profile.known_as == individual for profile in counts) else ""
    labels = {profile.language: profile.name for profile in reversed(ranked)}
    if place := places().get(known_as):
        labels = {language: place.label(language) for language in labels}
    others = set(names) | {(profile.language, acronym) for profile in counts for acronym in profile.acronyms}
    full = {profile.language for profile in counts if not naming(profile).is_short}
    main = min(labels, key=lambda code: (code not in full, -languages[code], code != "lt", code))
    genders = {profile.gender for profile in counts} - {""}
    gender = genders.pop() if len(genders) == 1 else ""
    return Portrait(ranked[0].type, labels[main], labels, others - set(labels.items()), gender, known_as)
