"""Profiles to individuals: the likest are joined first, unless evidence or a namesake stands in the way."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import combinations_with_replacement
from typing import NamedTuple

from kg_coref.knowledge.roles import walks_differ
from kg_coref.languages import load_language
from kg_coref.languages.wording import plain, unaccented
from kg_coref.linking.likeness import SAME_STORY, Likeness, index_keys, likeness, names_conflict, naming, namings
from kg_coref.linking.profiles import NOWHERE, Profile, digest

_CLEARLY_NEARER = 0.19
_ALONE = "same name"


class Assignment(NamedTuple):
    individual: str  # "" if each chain with the profile is an individual of its own
    basis: str


def readable_id(profile: Profile, *identity: object) -> str:
    name = plain(profile.name)
    letters = unaccented(name) if unaccented(name).isascii() else load_language(profile.language).romanised(name)
    words = re.findall("[a-z0-9]+", letters)
    return "-".join([*words[:5], digest(*identity)[:10]])[-80:]


class _Cluster:
    def __init__(self, profile: Profile, identity: str, basis: str) -> None:
        self.identity = identity  # a known person or place, or a correction's individual
        self.members = {profile: SAME_STORY if profile.echo and basis == _ALONE else basis}
        self.names = {namings(profile)[0]._replace(context=(), acronyms=())}
        self.genders, self.walks = {profile.gender} - {""}, set(profile.walks)
        self.neighbours: dict[_Cluster, Likeness] = {}

    def conflicts(self, other: "_Cluster") -> bool:
        if (self.identity and other.identity) or walks_differ(self.walks, other.walks):
            return True
        if self.genders and other.genders and self.genders.isdisjoint(other.genders):
            return True
        # A known individual's names are vouched for, however unlike each other they are.
        is_known = self.identity or other.identity
        return not is_known and any(names_conflict(a, b) for a in self.names for b in other.names)

    def has_rival_to(self, other: "_Cluster", distance: float) -> bool:
        """Whether this could as well be someone who is not the other."""
        reach = distance + _CLEARLY_NEARER * (distance > 0)  # only a namesake rivals the very same name
        near = (third for third, found in self.neighbours.items() if found.distance <= reach)
        return any(third is not other and third.conflicts(other) and not third.conflicts(self) for third in near)

    def absorb(self, other: "_Cluster", basis: str) -> None:
        self.identity = self.identity or other.identity
        self.members |= {profile: basis if own == _ALONE else own for profile, own in other.members.items()}
        self.names |= other.names
        self.genders |= other.genders
        self.walks |= other.walks
        for third, found in other.neighbours.items():
            del third.neighbours[other]
            if third is not self:
                self.neighbours[third] = third.neighbours[self] = min(found, self.neighbours.get(third, found))


def _edges(profiles: Iterable[Profile]) -> list[tuple[Likeness, Profile, Profile]]:
    """Each two profiles that have like names. Only names that share a key are compared."""
    bearers = defaultdict(list)
    for profile in profiles:
        for name in namings(profile):
            bearers[name].append(profile)
    with_key = defaultdict(list)
    for name in bearers:
        for key in index_keys(name):
            with_key[key].append(name)
    pairs = {pair for names in with_key.values() for pair in combinations_with_replacement(names, 2)}
    alike = ((found, x, y) for x, y in pairs if (found := likeness(x, y)))
    return list(
        {(found, min(a, b), max(a, b)) for found, x, y in alike for a in bearers[x] for b in bearers[y] if a != b}
    )


def _join_full_names(cluster_of: dict[Profile, _Cluster]) -> None:
    edges = _edges(cluster_of)
    # Among equally like names, those with evidence go first, and so show which namesakes there are.
    edges.sort(key=lambda edge: (edge[0].distance, -len(edge[1].walks + edge[2].walks), edge))
    for found, a, b in edges:
        first, second = cluster_of[a], cluster_of[b]
        if first is not second:
            first.neighbours[second] = second.neighbours[first] = first.neighbours.get(second, found)
    for found, a, b in edges:
        kept, other = sorted((cluster_of[a], cluster_of[b]), key=lambda c: (not c.identity, -len(c.members)))
        if kept is other or kept.conflicts(other):
            continue
        if not (kept.has_rival_to(other, found.distance) or other.has_rival_to(kept, found.distance)):
            kept.absorb(other, found.basis)
            cluster_of |= dict.fromkeys(other.members, kept)


def _join_short_name(profile: Profile, near: set[_Cluster]) -> _Cluster | None:
    """Initials or an acronym join the one individual that they fit, or make a new one. None if they fit several."""
    name, alone = naming(profile), _Cluster(profile, "", _ALONE)
    options = []
    for cluster in near:
        full = [member for member in cluster.members if not naming(member).is_short or member.known_as]
        alike = [found for member in full or cluster.members if (found := likeness(name, naming(member)))]
        if alike and not cluster.conflicts(alone):
            options.append((cluster, min(alike).basis))
    if len(options) == 1:
        options[0][0].absorb(alone, options[0][1])
        return options[0][0]
    return None if options else alone


def _anchor(cluster: _Cluster) -> Profile:
    return min(
        cluster.members, key=lambda p: (naming(p).is_short, bool(p.echo), p.language != "en", p.language, p.name, p)
    )


def _id_by_name(cluster: _Cluster) -> str:
    profile = _anchor(cluster)
    return cluster.identity or readable_id(profile, *profile[:3], profile.scope, profile.context)


def assign(profiles: Iterable[Profile], pins: Mapping[Profile, str]) -> dict[Profile, Assignment]:
    """`profiles` must hold all that resemble any of them. `pins` are the individuals that corrections gave."""
    known: dict[str, list[Profile]] = defaultdict(list)
    cluster_of, short, found = {}, [], {}
    for profile in sorted(profiles):
        if identity := pins.get(profile) or profile.known_as:
            known[identity].append(profile)
        elif profile.scope == NOWHERE:
            found[profile] = Assignment("", "too vague to merge")
        elif namings(profile)[0].is_short:
            short.append(profile)
        else:
            cluster_of[profile] = _Cluster(profile, "", _ALONE)
    clusters = []
    for identity, members in known.items():
        first, *others = (_Cluster(p, identity, "correction" if p in pins else "known identity") for p in members)
        for other in others:
            first.absorb(other, "")
        clusters.append(first)
        cluster_of |= {profile: first for profile in members if not namings(profile)[0].is_short}
    _join_full_names(cluster_of)
    clusters = list(dict.fromkeys([*clusters, *cluster_of.values()]))
    with_key: dict[str, set[_Cluster]] = defaultdict(set)
    for cluster in clusters:
        for key in {key for member in cluster.members for key in index_keys(naming(member))}:
            with_key[key].add(cluster)
    for profile in sorted(short, key=lambda profile: (-len(profile.form.parts), -len(profile.walks), profile)):
        keys = index_keys(naming(profile))
        if joined := _join_short_name(profile, {cluster for key in keys for cluster in with_key[key]}):
            clusters.append(joined)
            for key in keys:
                with_key[key].add(joined)
        else:
            found[profile] = Assignment("", "fits several namesakes")
    clusters = list(dict.fromkeys(clusters))

    uses = Counter(map(_id_by_name, clusters))
    for cluster in clusters:
        individual = _id_by_name(cluster)
        if uses[individual] > 1 and not cluster.identity:
            individual = readable_id(_anchor(cluster), _anchor(cluster).id)
        found |= {profile: Assignment(individual, basis) for profile, basis in cluster.members.items()}
    return found
