"""Profiles to individuals."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from kg_coref.knowledge.roles import walks_differ
from kg_coref.languages import load_language
from kg_coref.languages.wording import plain
from kg_coref.linking.likeness import Likeness, Naming, likeness, names_conflict, naming
from kg_coref.linking.profiles import NOWHERE, Profile, digest

_CLEARLY_NEARER = 0.25


class Assignment(NamedTuple):
    individual: str  # "" if each chain with the profile is an individual of its own
    basis: str


def readable_id(profile: Profile, *identity: object) -> str:
    words = re.findall("[a-z0-9]+", load_language(profile.language).romanised(plain(profile.name)))
    return "-".join([*words[:5], digest(*identity)[:10]])[-80:]


@dataclass
class _Cluster:
    identity: str = ""  # a known person or place, or a correction's individual
    members: dict[Profile, str] = field(default_factory=dict)  # with the basis of each
    names: set[Naming] = field(default_factory=set)
    genders: set[str] = field(default_factory=set)
    walks: set[str] = field(default_factory=set)
    is_undecided: bool = False  # its chains fit several namesakes

    def add(self, profile: Profile, basis: str) -> None:
        self.members[profile] = basis
        self.names.add(naming(profile))
        self.genders |= {profile.gender} - {""}
        self.walks.update(profile.walks)

    def conflicts(self, other: "_Cluster") -> bool:
        if (self.identity and other.identity) or walks_differ(self.walks, other.walks):
            return True
        if self.genders and other.genders and self.genders.isdisjoint(other.genders):
            return True
        # A known individual's names are vouched for, however unlike each other they are.
        return not (self.identity or other.identity) and any(
            names_conflict(a, b) for a in self.names for b in other.names
        )

    def nearest(self, name: Naming) -> Likeness | None:
        names = [other for other in self.names if name.is_short or not other.is_short]
        return min((found for other in names if (found := likeness(name, other))), default=None)


def _order(profile: Profile) -> tuple[object, ...]:
    """The most telling profiles found the clusters, and vaguer ones choose among them."""
    name = naming(profile)
    return name.is_short, -len(name.form.parts), -len(profile.walks), not profile.gender, profile


def _place(profile: Profile, clusters: list[_Cluster]) -> bool:
    """Put a profile into its cluster. False if it is too vague for any."""
    name, alone = naming(profile), _Cluster()
    alone.add(profile, "same name")
    options = [(found, c) for c in clusters if (found := c.nearest(name)) and not c.conflicts(alone)]
    decided = sorted((option for option in options if not option[1].is_undecided), key=lambda option: option[0])
    fitting = [cluster for _, cluster in decided]
    is_clear = len(decided) == 1 or (
        len(decided) > 1 and decided[1][0].distance - decided[0][0].distance >= _CLEARLY_NEARER
    )
    if name.is_short:
        if len(decided) > 1:
            return False
    elif len(decided) > 1 and not any(a.conflicts(b) for at, a in enumerate(fitting) for b in fitting[:at]):
        # Spellings that did not match each other, such as a Russian and a Lithuanian one, both match this one.
        for found, other in decided[1:]:
            fitting[0].identity = fitting[0].identity or other.identity
            for member, basis in other.members.items():
                fitting[0].add(member, found.basis if basis == "same name" else basis)
            clusters.remove(other)
        is_clear = True
    if is_clear:
        fitting[0].add(profile, decided[0][0].basis)
    elif decided and (undecided := next((c for _, c in options if c.is_undecided), None)):
        undecided.add(profile, "undecided among namesakes")
    else:
        alone.is_undecided = bool(decided)
        alone.members[profile] = "undecided among namesakes" if decided else "same name"
        clusters.append(alone)
    return True


def assign(profiles: Iterable[Profile], pins: Mapping[Profile, str]) -> dict[Profile, Assignment]:
    """`profiles` must hold all that resemble any of them. `pins` are the individuals that corrections gave."""
    fixed: dict[str, _Cluster] = defaultdict(_Cluster)
    loose, found = [], {}
    for profile in sorted(profiles, key=_order):
        if identity := pins.get(profile) or profile.known_as:
            fixed[identity].identity = identity
            fixed[identity].add(profile, "correction" if profile in pins else "known identity")
        else:
            loose.append(profile)
    clusters = list(fixed.values())
    for profile in loose:
        if profile.scope == NOWHERE or not _place(profile, clusters):
            found[profile] = Assignment("", "too vague to merge")

    def anchor(cluster: _Cluster) -> Profile:
        return min(cluster.members, key=lambda p: (naming(p).is_short, p.language != "en", p.language, p.name, p))

    def by_name(cluster: _Cluster) -> str:
        profile = anchor(cluster)
        return cluster.identity or readable_id(profile, *profile[:3], profile.scope)

    uses = Counter(map(by_name, clusters))
    for cluster in clusters:
        individual = by_name(cluster)
        if uses[individual] > 1 and not cluster.identity:
            individual = readable_id(anchor(cluster), anchor(cluster).id)
        found |= {profile: Assignment(individual, basis) for profile, basis in cluster.members.items()}
    return found
