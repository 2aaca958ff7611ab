"""Putting documents through the pipeline into a store."""

import pickle
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from pyoxigraph import NamedNode

from kg_coref.document import Document
from kg_coref.errors import InputError, KgCorefError
from kg_coref.graph.documents import fingerprint, read_analysis
from kg_coref.graph.nodes import Graph
from kg_coref.graph.staging import stage
from kg_coref.graph.storage import Snapshots, Storage
from kg_coref.graph.vocabulary import DCTERMS, KG, SCHEMA
from kg_coref.graph.writer import Writer
from kg_coref.parameters import Resolver
from kg_coref.reading.preparing import name_of

COMMIT_SECONDS = 10.0  # the most work that a crash can lose, and how long readers wait to see it


@dataclass
class IngestReport:
    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    errors: list[InputError] = field(default_factory=list)

    @property
    def done(self) -> int:
        return self.added + self.replaced + self.unchanged + len(self.errors)


@dataclass
class Run:
    """One pass of documents into a store, and where its work is done."""

    storage: Storage
    writer: Writer
    tell: Callable[[IngestReport], object]
    jobs: int | None = None
    model: Path | None = None
    device: str = "cpu"
    scheduler: str | None = None
    report: IngestReport = field(default_factory=IngestReport)

    def _changed(
        self, documents: Iterable[Document | InputError], resolver: Resolver
    ) -> Iterator[Document | InputError]:
        from kg_coref.pipeline import check

        seen: dict[str, str] = {}
        for document in (check(given, resolver) for given in documents):
            if isinstance(document, InputError):
                yield document
            elif not document.text.strip():
                yield InputError(name_of(document), "has no text")
            elif seen.get(document.id, digest := fingerprint(document, resolver)) != digest:
                yield InputError(name_of(document), "an earlier document of this run has the same id, and is kept")
            else:
                is_stored = self.writer.stored(document.id) == digest
                if document.id in seen or (
                    is_stored and document.language in (None, self.writer.stored(document.id, SCHEMA.inLanguage))
                ):
                    self.report.unchanged += 1
                    self.tell(self.report)
                else:
                    yield document
                seen[document.id] = digest

    def _store(self, documents: Iterable[Document | InputError], resolver: Resolver) -> None:
        from kg_coref.pipeline import Network, Staging
        from kg_coref.workers import run_all

        writer, report, committed = self.writer, self.report, time.monotonic()
        snapshot = Snapshots(self.storage.snapshots.folder).newest()  # held, so that the workers find it
        persons = pickle.dumps(writer.register.facts()) if self.scheduler else snapshot.path.absolute()
        task = Staging(Network(self.model, device=self.device), resolver, writer.iris.base, persons)
        results = run_all(task, documents, self.jobs, self.scheduler)
        try:
            while True:
                try:
                    staged = next(results, None)
                except (KgCorefError, KeyboardInterrupt):
                    writer.commit()  # no document is half written here
                    raise
                if staged is None:
                    break
                if isinstance(staged, InputError):
                    report.errors.append(staged)
                else:
                    is_new = not writer.stored(staged.id)
                    report.added, report.replaced = report.added + is_new, report.replaced + (not is_new)
                    writer.put(staged)
                if time.monotonic() - committed > COMMIT_SECONDS:
                    writer.commit()
                    committed = time.monotonic()
                self.tell(report)
        finally:
            results.close()
            task.finish()

    def ingest(self, documents: Iterable[Document | InputError], resolver: Resolver) -> IngestReport:
        self.writer.remember(resolver)
        self._store(self._changed(documents, resolver), resolver)
        return self.report

    def reanalyse(self) -> IngestReport:
        from kg_coref.analysis.runtime import SHIPPED_MODEL, model_digest

        writer, digest = self.writer, model_digest(self.model or SHIPPED_MODEL)
        ids = sorted(
            Graph(writer.store, None).text(node, DCTERMS.identifier)
            for node in Graph(writer.store, None).subjects(KG.fingerprint)
        )
        stale = [name for name in ids if writer.stored(name, KG.model) != digest]
        self.report.unchanged = len(ids) - len(stale)
        resolvers = {name: writer.resolver_of(name) for name in stale}
        for resolver, names in groupby(sorted(stale, key=lambda name: repr(resolvers[name])), resolvers.__getitem__):
            self._store((read_analysis(writer.store, writer.iris.document(name)).document for name in names), resolver)
        return self.report


def relink(writer: Writer, documents: Iterable[NamedNode], tell: Callable[[], object] = lambda: None) -> None:
    """Redo every stage after the network from the stored analyses."""
    from kg_coref.semantics.statements import annotate

    for node in documents:
        analysis = read_analysis(writer.store, node)
        writer.put(stage(annotate(analysis, writer.directory, writer.resolver_of(analysis.document.id)), writer.iris))
        tell()
