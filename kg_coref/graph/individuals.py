"""The graph of individuals, kept in step with the documents' chains.

It has a node for each distinct profile, with the number of chains that have it and the individual that it belongs to.
Only a profile that appears or disappears can change who is who, and then only among the profiles that resemble it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from pyoxigraph import Literal, NamedNode, Store

from kg_coref.graph.corrections import Corrections, decode, encode
from kg_coref.graph.documents import typed
from kg_coref.graph.nodes import Graph, Value
from kg_coref.graph.vocabulary import (
    DCTERMS,
    GENDERS,
    ITSRDF,
    KG,
    OWL,
    RDF,
    RDFS,
    SCHEMA,
    SKOS,
    THROUGH_MENTION,
    Iris,
    last_segment,
)
from kg_coref.linking.clusters import assign, readable_id
from kg_coref.linking.labels import portray
from kg_coref.linking.likeness import Naming, index_keys, likeness, namings
from kg_coref.linking.profiles import Profile


def document_of(part: NamedNode) -> NamedNode:
    return NamedNode(part.value.partition("#")[0])


class Individuals:
    def __init__(self, store: Store, iris: Iris) -> None:
        self.store, self.iris = store, iris
        self.graph, self._everywhere = Graph(store, iris.individuals), Graph(store, None)
        self.corrections = Corrections(store, iris)
        self.changed_documents: set[NamedNode] = set()
        self.changed_individuals: set[NamedNode] = set()
        self._stale: set[NamedNode] = set()
        self._unsettled: set[Profile] = set()
        self._successors: dict[NamedNode, list[NamedNode]] = {}
        self._profiles: dict[NamedNode, Profile] = {}
        self._node = lru_cache(100_000)(lambda profile: iris.mint("profile", profile.id))

    def node_of(self, profile: Profile) -> NamedNode:
        node: NamedNode = self._node(profile)
        return node

    def profile(self, node: NamedNode) -> Profile:
        if node not in self._profiles:
            if len(self._profiles) > 200_000:
                self._profiles.clear()
            self._profiles[node] = decode(self.graph.text(node, KG.evidence))
        return self._profiles[node]

    def chains_in(self, document: NamedNode) -> dict[NamedNode, tuple[NamedNode, Profile]]:
        """Each named chain's individual and profile."""
        graph = Graph(self.store, document)
        chains = graph.subjects(KG.profile)
        return {c: (graph.object(c, KG.refersTo), self.profile(graph.object(c, KG.profile))) for c in chains}

    def individual_of(self, chain: NamedNode, profile: Profile) -> NamedNode:
        shared: NamedNode | None = self.graph.object(self.node_of(profile), KG.individual)
        return shared or self.iris.entity(readable_id(profile, chain.value.removeprefix(self.iris.base)))

    def exchange(
        self, old: Mapping[NamedNode, tuple[NamedNode, Profile]], new: Mapping[NamedNode, Profile]
    ) -> dict[NamedNode, NamedNode]:
        """Account for chains that have left the store and new ones. Returns the new ones' individuals.

        Those of a profile that is new hold only until `settle`.
        """
        change = Counter(new.values())
        change.subtract(profile for _, profile in old.values())
        for profile, difference in change.items():
            node = self.node_of(profile)
            before = int(self.graph.text(node, KG.chainCount) or 0)
            if not before:
                keys = [(KG.indexKey, key) for key in self._keys(profile)]
                self.graph.replace(node, [(RDF.type, KG.Profile), (KG.evidence, encode(profile)), *keys])
            self.graph.replace(node, [(KG.chainCount, before + difference)], KG.chainCount)
            if before + difference == 0:
                self.graph.replace(node, [])
            if 0 in (before, before + difference):
                self._unsettled.add(profile)
        individuals = {chain: self.individual_of(chain, profile) for chain, profile in new.items()}
        by_name = {(document_of(chain), new[chain].name): individual for chain, individual in individuals.items()}
        for chain, (individual, profile) in old.items():
            successor = individuals.get(chain) or by_name.get((document_of(chain), profile.name))
            self._retire(individual, successor)
        self._stale.update(individuals.values())
        return individuals

    def settle(self) -> None:
        """Decide who the profiles that have appeared are. Waiting for many lets a large family be decided once."""
        unsettled, self._unsettled = sorted(self._unsettled), set()
        stored = {profile for profile in unsettled if self.graph.object(self.node_of(profile), KG.chainCount)}
        self.reassign(sorted(stored), around=(profile for profile in unsettled if profile not in stored))

    def reprofile(self, chain: NamedNode, profile: Profile) -> None:
        """Give a stored chain another profile."""
        graph = Graph(self.store, document_of(chain))
        old = graph.object(chain, KG.refersTo), self.profile(graph.object(chain, KG.profile))
        if old[1] != profile:
            graph.replace(chain, [(KG.profile, self.node_of(profile))], KG.profile)
            self._move(chain, self.exchange({chain: old}, {chain: profile})[chain])

    def _keys(self, profile: Profile) -> set[str]:
        keys = {key for name in namings(profile) for key in index_keys(name)}
        return keys | {f"is:{item}" for item in [profile.known_as] if item}

    def _with_key(self, key: str) -> list[Profile]:
        return [self.profile(node) for node in self.graph.subjects(KG.indexKey, Literal(key))]

    def _kin(self, seed: Profile) -> set[Profile]:
        """The stored profiles that a chain of likenesses, or one identity, ties to the seed."""
        found: set[Profile] = set()
        seen: set[Naming | str] = set()
        queue, with_key = [seed], lru_cache(None)(self._with_key)
        for profile in queue:
            names, identity = set(namings(profile)) - seen, self.corrections.individual_of(profile) or profile.known_as
            near = [
                other
                for name in names
                for other in {other for key in index_keys(name) for other in with_key(key)} - found
                if any(likeness(name, theirs) for theirs in namings(other))
            ]
            if identity and identity not in seen:
                near += with_key(f"is:{identity}")
                near += map(self.profile, self.graph.subjects(KG.individual, self.iris.entity(identity)))
            seen |= {*names, identity}
            queue += set(near) - found
            found.update(near)
        return found

    def reassign(self, stored: Iterable[Profile], around: Iterable[Profile] = ()) -> None:
        """Decide anew who is who among these profiles, their kin, and the kin of the departed ones `around`."""
        decided: set[Profile] = set()
        for seed, is_stored in [*((profile, False) for profile in around), *((profile, True) for profile in stored)]:
            if seed in decided:
                continue
            family = self._kin(seed) | ({seed} if is_stored else set())
            decided |= family
            pins = {profile: pin for profile in family if (pin := self.corrections.individual_of(profile))}
            for profile, (individual, basis) in assign(family, pins).items():
                node = self.node_of(profile)
                self.graph.replace(node, [(KG.mergeBasis, basis)], KG.mergeBasis)
                target = self.iris.entity(individual) if individual else None
                if self.graph.replace(node, [(KG.individual, target)], KG.individual):
                    for chain in self._everywhere.subjects(KG.profile, node):
                        self._move(chain, self.individual_of(chain, profile))

    def reconsider(self) -> None:
        """Index and assign every profile anew, since the language data behind their likeness may have changed."""
        profiles = sorted(map(self.profile, self.graph.subjects(RDF.type, KG.Profile)))
        for profile in profiles:
            self.graph.replace(self.node_of(profile), [(KG.indexKey, key) for key in self._keys(profile)], KG.indexKey)
        self.reassign(profiles)

    def _move(self, chain: NamedNode, target: NamedNode) -> None:
        graph = Graph(self.store, document_of(chain))
        self._retire(graph.object(chain, KG.refersTo), target)
        self._stale.add(target)
        self.changed_documents.add(document_of(chain))
        graph.replace(chain, [(KG.refersTo, target)], KG.refersTo)
        mentions = graph.subjects(KG.inChain, chain)
        for mention in mentions:
            graph.replace(mention, [(ITSRDF.taIdentRef, target)], ITSRDF.taIdentRef)
        for through, direct in THROUGH_MENTION.items():
            for subject in {subject for mention in mentions for subject in graph.subjects(through, mention)}:
                targets = [graph.object(mention, ITSRDF.taIdentRef) for mention in graph.objects(subject, through)]
                graph.replace(subject, [(direct, individual) for individual in targets], direct)

    def _retire(self, individual: NamedNode, successor: NamedNode | None) -> None:
        """Note where a chain of an individual went, in case it was the last."""
        self._stale.add(individual)
        if successor is not None and successor != individual:
            self._successors.setdefault(individual, []).append(successor)

    def counts(self, individual: NamedNode) -> dict[Profile, int]:
        """The number of an individual's chains that have each profile."""
        if nodes := self.graph.subjects(KG.individual, individual):
            return {self.profile(node): int(self.graph.text(node, KG.chainCount)) for node in nodes}
        chains = self._everywhere.subjects(KG.refersTo, individual)
        return {self.profile(self._everywhere.object(chain, KG.profile)): 1 for chain in chains}

    def _description(self, individual: NamedNode, counts: Mapping[Profile, int]) -> Iterator[tuple[NamedNode, Value]]:
        portrait = portray(last_segment(individual), counts)
        yield from typed(portrait.type)
        yield from ((SCHEMA.name, portrait.name), (SCHEMA.gender, GENDERS.get(portrait.gender)))
        yield from ((RDFS.label, Literal(label, language=language)) for language, label in portrait.labels.items())
        yield from ((SKOS.altLabel, Literal(name, language=language)) for language, name in portrait.other_names)
        names = {*portrait.labels.values(), *(name for _, name in portrait.other_names), individual.value}
        yield from ((KG.lookup, name) for name in names)
        if portrait.known_as:
            yield KG.knownAs, self.iris.public(portrait.known_as)
            if portrait.known_as.startswith("Q"):
                yield OWL.sameAs, self.iris.public(portrait.known_as)

    def describe(self) -> None:
        """Rewrite each individual whose chains have changed. One that has none left becomes a redirect, or goes."""
        counts = {individual: self.counts(individual) for individual in self._stale}

        def heir(individual: NamedNode, visited: frozenset[NamedNode]) -> NamedNode | None:
            for successor, _ in Counter(self._successors.get(individual, ())).most_common():
                found = (
                    successor
                    if counts[successor]
                    else None
                    if successor in visited
                    else heir(successor, visited | {successor})
                )
                if found:
                    return found
            return None

        for individual, chains in counts.items():
            if chains:
                self.graph.replace(individual, self._description(individual, chains))
        for individual, chains in counts.items():
            if not chains and self.graph.about(individual):  # otherwise it was never published
                redirect = [(DCTERMS.isReplacedBy, heir(individual, frozenset([individual])))]
                for retired in [individual, *self.graph.subjects(DCTERMS.isReplacedBy, individual)]:
                    self.graph.replace(retired, redirect)
        self.changed_individuals |= self._stale
        self._stale, self._successors = set(), {}
