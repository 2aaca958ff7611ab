"""Keeping each person's echo in step with the other reports of that day."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from typing import Any

from pyoxigraph import Literal, NamedNode

from kg_coref.graph.corrections import as_profile
from kg_coref.graph.individuals import Individuals, document_of
from kg_coref.graph.nodes import Graph, Pairs, quads
from kg_coref.graph.vocabulary import KG
from kg_coref.linking.profiles import Profile
from kg_coref.linking.stories import Witness, may_borrow, may_lend, with_echo

_CROWD = 200  # a surname that more chains have on one day gives no echo, which bounds the work for a document
_REMEMBERED = 50_000  # keys and chains


def _decode(text: str) -> Witness:
    document, day, profile, context, has_relatives = json.loads(text)
    return Witness(document, day, as_profile(profile), tuple(context), has_relatives)


def witness_facts(witness: Witness) -> Pairs:
    packed = json.dumps([*witness[:2], witness.profile._asdict(), *witness[3:]], ensure_ascii=False)
    return [(KG.witness, packed), *((KG.storyKey, key) for key in witness.story_keys)]


class Stories:
    def __init__(self, individuals: Individuals) -> None:
        self._individuals, self._store = individuals, individuals.store
        # A day's reports ask about the same few chains again and again. `changing` keeps these true.
        self._with_key: dict[str, list[NamedNode] | None] = {}
        self._witnesses: dict[NamedNode, Witness] = {}

    def _chains(self, key: str) -> list[NamedNode] | None:
        """None for a crowd."""
        if key not in self._with_key:
            found = islice(self._store.quads_for_pattern(None, KG.storyKey, Literal(key)), _CROWD + 1)
            chains = [quad.subject for quad in found if isinstance(quad.subject, NamedNode)]
            self._with_key[key] = chains if len(chains) <= _CROWD else None
        return self._with_key[key]

    def _witness(self, chain: NamedNode) -> Witness:
        if chain not in self._witnesses:
            self._witnesses[chain] = _decode(Graph(self._store, None).text(chain, KG.witness))
        return self._witnesses[chain]

    def profile_of(self, witness: Witness) -> Profile:
        if not may_borrow(witness) or self._individuals.corrections.individual_of(witness.profile):
            return witness.profile
        chains = {chain for key in witness.story_keys for chain in self._chains(key) or ()}
        return with_echo(witness, map(self._witness, chains))

    def add(self, witnesses: Mapping[NamedNode, Witness]) -> None:
        self._store.extend(q for c, w in witnesses.items() for q in quads(c, witness_facts(w), document_of(c)))

    @contextmanager
    def changing(self, document: NamedNode, new: Iterable[Witness]) -> Iterator[None]:
        """Around a change to a document: afterwards, the chains that may borrow from it are looked at again."""
        if len(self._with_key) + len(self._witnesses) > _REMEMBERED:
            self._with_key, self._witnesses = {}, {}
        old = Graph(self._store, document).subjects(KG.witness)
        changed = {*map(self._witness, old), *new}
        before = {key: self._chains(key) for key in {key for witness in changed for key in witness.story_keys}}
        yield
        for key in before:
            del self._with_key[key]
        for chain in old:
            del self._witnesses[chain]
        stale: set[Any] = set()
        for key, earlier in before.items():
            chains = self._chains(key)
            if (chains is None) != (earlier is None):
                stale.update(quad.subject for quad in self._store.quads_for_pattern(None, KG.storyKey, Literal(key)))
            else:
                lenders = [witness for witness in changed if key in witness.story_keys]
                others = (chain for chain in chains or () if document_of(chain) != document)
                stale.update(c for c in others if any(may_lend(lender, self._witness(c)) for lender in lenders))
        for chain in sorted(stale, key=str):
            witness = self._witness(chain)
            if not self._individuals.corrections.applied(witness.profile, witness.document).document:
                self._individuals.reprofile(chain, self.profile_of(witness))
