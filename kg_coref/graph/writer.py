"""Changing a store. Nothing that a writer does is seen, or survives a crash, until it commits."""

import gc
import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict

from pyoxigraph import NamedNode, Quad, RdfFormat

from kg_coref.errors import StoreError
from kg_coref.graph.copies import Copies
from kg_coref.graph.individuals import Individuals
from kg_coref.graph.nodes import Graph
from kg_coref.graph.persons import GraphRegister, write_facts
from kg_coref.graph.staging import Staged
from kg_coref.graph.storage import CHANGES, Storage
from kg_coref.graph.stories import Stories
from kg_coref.graph.vocabulary import KG
from kg_coref.knowledge.directory import Directory
from kg_coref.knowledge.persons import Facts
from kg_coref.knowledge.starter import starter_facts
from kg_coref.linking.profiles import Profile
from kg_coref.parameters import Parameters, Resolver

_FEWEST_IN_BULK, _MOST_WAITING = 5, 500  # documents


class Writer:
    def __init__(self, storage: Storage, after_commit: Callable[[Storage], None]) -> None:
        self._after_commit = after_commit
        self._storage, self.iris = storage, storage.iris()
        self.store = storage.working_copy()
        self.individuals = Individuals(self.store, self.iris)
        self.stories = Stories(self.individuals)
        self.copies = Copies(self.store, self.iris, self.individuals.changed_documents)
        self._waiting: dict[NamedNode, Staged] = {}
        self.register = GraphRegister(self.store, self.iris)
        self.directory = Directory(self.register)
        self._number = max(storage.snapshots.numbers(), default=0)
        self._has_changes = False
        if not self._number:
            self.set_facts(starter_facts())
            self.commit()
        after_commit(storage)  # the last writer may have been killed before it got to this

    def set_facts(self, facts: Facts) -> None:
        write_facts(self.store, self.iris, facts)
        self.directory, self._has_changes = Directory(self.register), True

    def stored(self, document_id: str, predicate: NamedNode = KG.fingerprint) -> str:
        node = self.iris.document(document_id)
        return Graph(self.store, node).text(node, predicate)

    def remember(self, resolver: Resolver) -> None:
        """The graph is published, so it names a resolver's files without their folders. The settings have those."""
        settings = self._storage.settings()
        if resolver.has_parameters:
            known = settings.get("parameters", {}) | {resolver.parameters_text(): asdict(resolver.parameters)}
            self._storage.save_settings(settings | {"parameters": known})

    def resolver_of(self, document_id: str) -> Resolver:
        text = self.stored(document_id, KG.parameters)
        parameters = Parameters.of(self._storage.settings()["parameters"][text]) if text else Parameters()
        return Resolver(self.stored(document_id, KG.resolver), parameters)

    def put(self, staged: Staged) -> None:
        """Add a document, or replace the one with its id.

        What linking reads is written at once. The bulk of the document waits to be loaded with others, which takes a
        third of the time.
        """
        document, individuals = self.iris.document(staged.id), self.individuals
        profiles = {NamedNode(c): individuals.corrections.applied(p, staged.id) for c, p in staged.profiles.items()}
        witnesses = {NamedNode(chain): witness for chain, witness in staged.witnesses.items()}
        with self.stories.changing(document, witnesses.values()):
            profiles |= {c: self.stories.profile_of(w) for c, w in witnesses.items() if not profiles[c].document}
            found = individuals.exchange(self._take_out(document), profiles)
            linking = [Quad(chain, KG.refersTo, individual, document) for chain, individual in found.items()]
            linking += [Quad(chain, KG.profile, individuals.node_of(p), document) for chain, p in profiles.items()]
            self.store.extend(linking)
            self.stories.add(witnesses)
        if staged.sketch:
            self.copies.add(staged.sketch)
        self._waiting[document] = staged
        if len(self._waiting) >= _MOST_WAITING:
            self._load_waiting()

    def _load_waiting(self) -> None:
        self.individuals.settle()
        parts = []
        for document, staged in self._waiting.items():
            individual = {q.subject: q.object for q in self.store.quads_for_pattern(None, KG.refersTo, None, document)}
            slots = ((slot, individual[NamedNode(chain)]) for chain, own in staged.slots.items() for slot in own)
            parts += [staged.body, "".join(f"{slot} {node} {document} .\n" for slot, node in slots).encode()]
        load = self.store.bulk_load if len(self._waiting) >= _FEWEST_IN_BULK else self.store.load
        load(b"".join(parts), RdfFormat.N_QUADS, lenient=True)
        self._waiting.clear()

    def remove(self, document: NamedNode) -> None:
        with self.stories.changing(document, []):
            self.individuals.exchange(self._take_out(document), {})

    def _take_out(self, document: NamedNode) -> dict[NamedNode, tuple[NamedNode, Profile]]:
        self.individuals.changed_documents.add(document)
        self._waiting.pop(document, None)
        if not self.store.contains_named_graph(document):
            return {}
        chains = self.individuals.chains_in(document)
        self.store.remove_graph(document)
        self.copies.forget(document)
        return chains

    def compact(self) -> None:
        self.store.optimize()
        self._has_changes = True

    def commit(self) -> None:
        individuals = self.individuals
        self._load_waiting()
        individuals.describe()
        changes = [
            sorted(node.value for node in nodes)
            for nodes in (individuals.changed_documents, individuals.changed_individuals)
        ]
        if self._has_changes or any(changes):
            self._storage.snapshots.publish(self.store, self._number + 1, {CHANGES: json.dumps(changes)})
            self._number, self._has_changes = self._number + 1, False
            individuals.changed_documents.clear()
            individuals.changed_individuals.clear()
            self._after_commit(self._storage)

    def close(self) -> None:
        # Oxigraph closes a store when the last reference to it goes, and the caches here hold some in cycles.
        self.__dict__.clear()
        gc.collect()


@contextmanager
def writing(storage: Storage, after_commit: Callable[[Storage], None], *, create: bool = True) -> Iterator[Writer]:
    """Commits at the end, unless an exception is raised. Raises StoreError if another process is writing."""
    if not create:
        storage.iris()
    try:
        with storage.locked():
            writer = Writer(storage, after_commit)
            try:
                yield writer
                writer.commit()
            finally:
                writer.close()
                storage.discard_work()
                storage.snapshots.prune()
    except (OSError, sqlite3.Error) as error:
        raise StoreError(
            f"{storage.folder}: cannot be written, and stays as it was at the last commit: {error}"
        ) from error
