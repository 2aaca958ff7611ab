"""The stages composed: what is done to one document, wherever it is done."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from kg_coref.analysis.analyser import analyse
from kg_coref.analysis.runtime import SHIPPED_MODEL, OnnxModel
from kg_coref.document import Analysis, Annotation, Document
from kg_coref.errors import InputError, KgCorefError
from kg_coref.graph.persons import GraphRegister
from kg_coref.graph.staging import Staged, stage
from kg_coref.graph.storage import Snapshot
from kg_coref.graph.vocabulary import Iris
from kg_coref.knowledge.directory import Directory
from kg_coref.knowledge.persons import MemoryRegister
from kg_coref.languages import LANGUAGES
from kg_coref.parameters import Resolver
from kg_coref.reading.preparing import checked, name_of, with_language
from kg_coref.semantics.statements import annotate
from kg_coref.workers import run_all

T = TypeVar("T")
_model = lru_cache(4)(OnnxModel)


def _guarded(document: Document, work: Callable[[Document], T]) -> T | InputError:
    """A fault on one document must not cost the others."""
    try:
        ready = with_language(document)
    except InputError as error:
        return error
    try:
        return work(ready)
    except (KgCorefError, OSError):
        raise
    except Exception as error:
        return InputError(name_of(document), f"could not be analysed: {error!r}")


@dataclass(frozen=True)
class Network:
    """A task that analyses checked documents."""

    model: Path | None = None
    convention: str = "news"
    device: str = "cpu"

    def analyse(self, document: Document, threads: int) -> Analysis:
        model = _model(self.model or SHIPPED_MODEL, threads, self.device)
        return analyse(model, document, document.language or LANGUAGES[0], self.convention)

    def __call__(self, document: Document, threads: int) -> Analysis | InputError:
        return _guarded(document, lambda ready: self.analyse(ready, threads))


@lru_cache(2)
def _directory(persons: Path | bytes, base: str) -> tuple[Directory, Snapshot | None]:
    """With the snapshot, which must outlive it."""
    if isinstance(persons, bytes):
        return Directory(MemoryRegister(pickle.loads(persons))), None
    snapshot = Snapshot(persons)
    return Directory(GraphRegister(snapshot.store, Iris(base))), snapshot


@dataclass(frozen=True)
class Staging:
    """A task that does all that a checked document needs before the writer takes it."""

    network: Network
    resolver: Resolver
    base: str
    persons: Path | bytes = field(repr=False)  # a snapshot, or for another machine its pickled facts

    def __call__(self, document: Document, threads: int) -> Staged | InputError:
        directory, _ = _directory(self.persons, self.base)

        def work(ready: Document) -> Staged:
            return stage(annotate(self.network.analyse(ready, threads), directory, self.resolver), Iris(self.base))

        return _guarded(document, work)

    @staticmethod
    def finish() -> None:
        """Let go of the snapshot, so that it can be deleted."""
        _directory.cache_clear()


def check(document: Document | InputError, resolver: Resolver | None = None) -> Document | InputError:
    if isinstance(document, InputError):
        return document
    if resolver and resolver.name == "given" and (document.markup is None or document.markup.clusters is None):
        return InputError(name_of(document), "has no chains to keep; the resolver 'given' takes CorefUD files")
    try:
        return checked(document)
    except InputError as error:
        return error


def analyse_all(
    documents: Iterable[Document | InputError],
    network: Network,
    jobs: int | None = None,
    resolver: Resolver | None = None,
) -> Iterator[Analysis | InputError]:
    """The network's analysis of each document, or the reason that there is none, in input order."""
    return run_all(network, (check(document, resolver) for document in documents), jobs)


def annotated(analysis: Analysis, directory: Directory, resolver: Resolver) -> Annotation | InputError:
    return _guarded(analysis.document, lambda _: annotate(analysis, directory, resolver))
