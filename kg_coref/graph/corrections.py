"""The graph of corrections: which individual a person said that some chains belong to."""

import json
from typing import Any

from pyoxigraph import Store

from kg_coref.graph.nodes import Graph, Pairs, first_text
from kg_coref.graph.vocabulary import KG, RDF, Iris, last_segment
from kg_coref.linking.profiles import Profile, digest


def encode(profile: Profile) -> str:
    return json.dumps(profile._asdict(), ensure_ascii=False)


def as_profile(fields: dict[str, Any]) -> Profile:
    tuples: dict[str, Any] = {key: tuple(value) for key, value in fields.items() if isinstance(value, list)}
    return Profile(**fields | tuples)


def decode(text: str) -> Profile:
    return as_profile(json.loads(text))


def for_document(profile: Profile, document: str) -> Profile:
    """Only the name is kept, so that the correction still fits after the text is edited or relinked."""
    return Profile(*profile[:3], document=document)


class Corrections:
    def __init__(self, store: Store, iris: Iris) -> None:
        self._graph, self._iris = Graph(store, iris.corrections), iris
        about = map(self._graph.about, self._graph.subjects(RDF.type, KG.Correction))
        self.pins = {decode(first_text(a, KG.evidence)): last_segment(a[KG.assignedTo][0]) for a in about}

    def pin(self, profile: Profile, individual: str) -> None:
        self.pins[profile] = individual
        about: Pairs = [
            (RDF.type, KG.Correction),
            (KG.evidence, encode(profile)),
            (KG.assignedTo, self._iris.entity(individual)),
        ]
        self._graph.replace(self._iris.mint("correction", digest(profile)), about)

    def applied(self, profile: Profile, document: str) -> Profile:
        own = for_document(profile, document)
        if own not in self.pins:
            return profile
        return own._replace(known_as=profile.known_as * (profile.known_as == self.pins[own]))

    def individual_of(self, profile: Profile) -> str:
        return self.pins.get(for_document(profile, profile.document) if profile.document else profile, "")
