"""Putting documents through the pipeline into a store."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from pyoxigraph import NamedNode

from kg_coref.document import Document
from kg_coref.errors import InputError
from kg_coref.graph.documents import fingerprint, read_analysis
from kg_coref.graph.vocabulary import KG
from kg_coref.graph.writer import Writer
from kg_coref.reading.preparing import name_of, prepare
from kg_coref.resolution.resolvers import rules_of
from kg_coref.semantics.statements import annotate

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


def _to_analyse(
    writer: Writer,
    documents: Iterable[Document | InputError],
    resolver: str,
    report: IngestReport,
    tell: Callable[[IngestReport], object],
) -> Iterator[Document | InputError]:
    seen: dict[str, str] = {}
    for given in documents:
        try:
            if isinstance(given, InputError):
                raise given
            document = prepare(given)
            digest = fingerprint(document, resolver)
            if not document.text.strip():
                raise InputError(name_of(document), "has no text")
            if seen.get(document.id, digest) != digest:
                raise InputError(name_of(document), "an earlier document of this run has the same id, and is kept")
        except InputError as error:
            yield error
            continue
        if document.id in seen or writer.stored(document.id) == digest:
            report.unchanged += 1
            tell(report)
        else:
            yield document
        seen[document.id] = digest


def ingest(
    writer: Writer,
    documents: Iterable[Document | InputError],
    resolver: str,
    jobs: int | None,
    model: Path | None,
    tell: Callable[[IngestReport], object],
) -> IngestReport:
    from kg_coref.pipeline import analyse_all

    rules_of(resolver)
    report, committed = IngestReport(), time.monotonic()
    for analysis in analyse_all(_to_analyse(writer, documents, resolver, report, tell), jobs=jobs, model=model):
        if isinstance(analysis, InputError):
            report.errors.append(analysis)
        else:
            if writer.stored(analysis.document.id):
                report.replaced += 1
            else:
                report.added += 1
            writer.put(annotate(analysis, writer.directory, resolver), resolver)
        if time.monotonic() - committed > COMMIT_SECONDS:
            writer.commit()
            committed = time.monotonic()
        tell(report)
    return report


def relink(writer: Writer, documents: Iterable[NamedNode], tell: Callable[[], object] = lambda: None) -> None:
    """Redo every stage after the network from the stored analyses."""
    for node in documents:
        analysis = read_analysis(writer.store, node)
        resolver = writer.stored(analysis.document.id, KG.resolver)
        writer.put(annotate(analysis, writer.directory, resolver), resolver)
        tell()
