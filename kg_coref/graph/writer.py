"""Changing a store. Nothing that a writer does is seen, or survives a crash, until it commits."""

import gc
import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from pyoxigraph import NamedNode

from kg_coref.document import Annotation
from kg_coref.errors import StoreError
from kg_coref.graph.documents import DocumentNodes, document_quads
from kg_coref.graph.individuals import Individuals
from kg_coref.graph.nodes import Graph
from kg_coref.graph.persons import GraphRegister, write_facts
from kg_coref.graph.storage import CHANGES, Storage
from kg_coref.graph.stories import Stories
from kg_coref.graph.vocabulary import KG
from kg_coref.knowledge.directory import Directory
from kg_coref.knowledge.persons import Facts
from kg_coref.knowledge.starter import starter_facts
from kg_coref.linking.metonyms import with_literal_chains
from kg_coref.linking.profiles import Profile, profiles_of
from kg_coref.linking.stories import witnesses_of


class Writer:
    def __init__(self, storage: Storage, after_commit: Callable[[Storage], None]) -> None:
        self._after_commit = after_commit
        self._storage, self.iris = storage, storage.iris()
        self.store = storage.working_copy()
        self.individuals = Individuals(self.store, self.iris)
        self.stories = Stories(self.individuals)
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

    def put(self, annotation: Annotation, resolver: str) -> None:
        """Add a document, or replace the one with its id."""
        resolution, individuals = with_literal_chains(annotation.resolution), self.individuals
        annotation = replace(annotation, resolution=resolution)
        nodes = DocumentNodes(self.iris.document(resolution.document.id), resolution)
        profiles = {
            at: individuals.corrections.applied(profile, resolution.document.id)
            for at, profile in profiles_of(resolution).items()
        }
        witnesses = witnesses_of(resolution, profiles)
        with self.stories.changing(nodes.document, witnesses.values()):
            profiles |= {at: self.stories.profile_of(witness) for at, witness in witnesses.items()}
            self._store(annotation, nodes, profiles, resolver)
            self.stories.add({nodes.chains[at]: witness for at, witness in witnesses.items()})

    def _store(self, annotation: Annotation, nodes: DocumentNodes, profiles: dict[int, Profile], resolver: str) -> None:
        individuals, old = self.individuals, self._take_out(nodes.document)
        found = individuals.exchange(old, {nodes.chains[at]: profile for at, profile in profiles.items()})
        named = {at: (found[nodes.chains[at]], individuals.node_of(profile)) for at, profile in profiles.items()}
        self.store.extend(document_quads(annotation, nodes, named, resolver))

    def remove(self, document: NamedNode) -> None:
        with self.stories.changing(document, []):
            self.individuals.exchange(self._take_out(document), {})

    def _take_out(self, document: NamedNode) -> dict[NamedNode, tuple[NamedNode, Profile]]:
        self.individuals.changed_documents.add(document)
        if not self.store.contains_named_graph(document):
            return {}
        chains = self.individuals.chains_in(document)
        self.store.remove_graph(document)
        return chains

    def commit(self) -> None:
        individuals = self.individuals
        individuals.describe()
        changes = [
            sorted(node.value for node in nodes)
            for nodes in (individuals.changed_documents, individuals.changed_individuals)
        ]
        if self._has_changes or any(changes):
            self._storage.snapshots.publish(self.store, self._number + 1, {CHANGES: json.dumps(changes)})
            self._number, self._has_changes = self._number + 1, False
            individuals.changed_documents, individuals.changed_individuals = set(), set()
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
    except (OSError, sqlite3.Error) as error:
        raise StoreError(
            f"{storage.folder}: cannot be written, and stays as it was at the last commit: {error}"
        ) from error
