"""A store, as a program uses it."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from pyoxigraph import Literal, NamedNode, Quad, QuerySolutions

from kg_coref.api import ingesting
from kg_coref.api.entities import Individuals, find_individual
from kg_coref.api.ingesting import IngestReport, Run
from kg_coref.api.persons import Persons
from kg_coref.document import Document
from kg_coref.errors import InputError, UsageError
from kg_coref.graph import backups
from kg_coref.graph.export import as_nif_has_it, format_named, with_individuals, write_rdf
from kg_coref.graph.impact import measure_impact
from kg_coref.graph.nodes import Graph
from kg_coref.graph.saved import bind, saved_queries
from kg_coref.graph.sparql import Answer, run_query
from kg_coref.graph.storage import Storage
from kg_coref.graph.vocabulary import KG, RDF, XSD
from kg_coref.graph.writer import writing
from kg_coref.parameters import Resolver
from kg_coref.reading.files import file_id
from kg_coref.search.finder import Filters, find_entities, find_passages
from kg_coref.search.index import catch_up, connect, discard
from kg_coref.search.passages import with_text

if TYPE_CHECKING:
    import rdflib

    from kg_coref.api.pushing import PushReport
    from kg_coref.graph.check import CheckReport

_PYTHON_TYPES: dict[NamedNode, Callable[[str], Any]] = {
    XSD.integer: int,
    XSD.decimal: float,
    XSD.double: float,
    XSD.boolean: "true".__eq__,
}


def _python_value(term: Any) -> Any:
    convert = _PYTHON_TYPES.get(term.datatype, str) if isinstance(term, Literal) else str
    return None if term is None else convert(getattr(term, "value", term))


class KnowledgeGraph:
    """The store in a folder. The first write creates it.

    Each read sees the latest commit, and may run beside a writer in any process. A write raises StoreError if another
    is under way. It stores a document whole or not at all.
    """

    def __init__(self, folder: str | os.PathLike[str], base: str | None = None) -> None:
        """`base` begins every IRI of a new store."""
        self.storage = Storage(Path(folder), base)
        self.persons, self.entities = Persons(self.storage), Individuals(self.storage)

    def ingest(
        self,
        documents: Iterable[Document | InputError],
        *,
        resolver: str | Resolver = "hybrid",
        jobs: int | None = None,
        model: Path | None = None,
        device: str = "cpu",
        scheduler: str | None = None,
        on_progress: Callable[[IngestReport], object] = lambda _: None,
    ) -> IngestReport:
        """Add or replace documents, and skip unchanged ones. A bad document is reported, and the others are stored.

        `scheduler` is the address of a Dask cluster.
        """
        from kg_coref.resolution.resolvers import as_resolver

        chosen = as_resolver(resolver)
        with writing(self.storage, catch_up) as writer:
            return Run(self.storage, writer, on_progress, jobs, model, device, scheduler).ingest(documents, chosen)

    def reanalyse(
        self,
        *,
        jobs: int | None = None,
        model: Path | None = None,
        device: str = "cpu",
        scheduler: str | None = None,
        on_progress: Callable[[IngestReport], object] = lambda _: None,
    ) -> IngestReport:
        """Run the network again on each stored document that another model analysed. Corrections stay."""
        with writing(self.storage, catch_up, create=False) as writer:
            return Run(self.storage, writer, on_progress, jobs, model, device, scheduler).reanalyse()

    def _document(self, reference: str) -> NamedNode:
        """By id, or by the path of the file that it came from."""
        store, iris = self.storage.newest().store, self.storage.iris()
        for node in (iris.document(reference), iris.document(file_id(Path(reference.replace("\0", ""))))):
            if store.contains_named_graph(node):
                return node
        raise InputError(reference, "is not in the store")

    def remove(self, references: Iterable[str]) -> list[InputError]:
        """Delete documents, by id or path, with all that only they supported. Returns the absent ones' errors."""
        errors = []
        with writing(self.storage, catch_up, create=False) as writer:
            for reference in [references] if isinstance(references, str) else references:
                try:
                    writer.remove(self._document(reference))
                except InputError as error:
                    errors.append(error)
        return errors

    def relink(self, on_progress: Callable[[], object] = lambda: None) -> int:
        """Resolve and link every document anew, in one transaction and without the network. Returns their number."""
        with writing(self.storage, catch_up, create=False) as writer:
            documents = Graph(writer.store, None).subjects(RDF.type, KG.Document)
            writer.set_facts(writer.register.facts())  # the keys of their names depend on the language data
            writer.individuals.reconsider()
            ingesting.relink(writer, documents, on_progress)
        return len(documents)

    def query(self, query: str, parameters: Mapping[str, str] | None = None, *, document: str | None = None) -> Answer:
        """Run SPARQL, or a saved query by its name, on everything or on one document. Raises QueryError."""
        text = bind(saved_queries()[query].text if query in saved_queries() else query, parameters or {})
        graphs = [self._document(document).value] if document else []
        store, base = self.storage.newest().store, self.storage.iris().base
        return run_query(store, text, base=base, default_graphs=graphs, named_graphs=graphs, federate=True)

    def rows(
        self, query: str, parameters: Mapping[str, str] | None = None, *, document: str | None = None
    ) -> list[dict[str, Any]]:
        """A SELECT query's answer, with numbers and booleans as such and all else as text."""
        answer = self.query(query, parameters, document=document)
        if not isinstance(answer, QuerySolutions):
            raise UsageError("only a SELECT query has rows")
        names = [variable.value for variable in answer.variables]
        return [dict(zip(names, map(_python_value, row), strict=True)) for row in answer]

    def impact(self, document: str | None = None) -> dict[str, Any]:
        """How far resolution shrinks the counts of entities and abstract objects."""
        return measure_impact(lambda name: self.rows(name, document=document))

    def search(self, words: str, filters: Filters | None = None, limit: int = 20) -> list[dict[str, Any]]:
        """Individuals by the beginnings of their names' words."""
        self.storage.iris()
        catch_up(self.storage)
        with closing(connect(self.storage)) as database:
            return find_entities(database, words, filters or Filters(), limit)

    def passages(
        self,
        words: str = "",
        filters: Filters | None = None,
        limit: int = 20,
        *,
        entity: str | None = None,
        speaker: str | None = None,
    ) -> list[dict[str, Any]]:
        """Sayings and sentences that have the words, mention `entity`, and are said by `speaker`."""
        snapshot, iris = self.storage.newest(), self.storage.iris()
        entity, speaker = (name and find_individual(snapshot.store, iris, name).value for name in (entity, speaker))
        catch_up(self.storage)
        with closing(connect(self.storage)) as database:
            found = find_passages(database, words, filters or Filters(), limit, entity=entity, speaker=speaker)
        return with_text(snapshot.store, found)

    def _quads(self, documents: Sequence[str]) -> Iterable[Quad]:
        store = self.storage.newest().store
        return (
            with_individuals(store, self.storage.iris(), list(map(self._document, documents)))
            if documents
            else iter(store)
        )

    def export(self, output: IO[bytes], format: str = "nquads", documents: Sequence[str] = ()) -> None:
        """Write the whole store, or some documents with their individuals, as RDF."""
        write_rdf(self._quads(documents), output, format_named(format))

    def to_rdflib(self, documents: Sequence[str] = ()) -> "rdflib.Graph":
        """The same as `export`, in memory as one graph."""
        from kg_coref.graph.check import to_rdflib

        return to_rdflib(map(as_nif_has_it, self._quads(documents)))

    def check(self, on_progress: Callable[[int], object] = lambda _: None) -> "CheckReport":
        """Validate the store against the SHACL shapes and, if Java is at hand, the ontology."""
        from kg_coref.graph.check import check_store

        snapshot = self.storage.newest()
        return check_store(snapshot.store, self.storage.iris(), on_progress)

    def backup(self, file: str | os.PathLike[str]) -> None:
        """Save the latest commit as one file, which replaces an older one only when it is whole."""
        backups.back_up(self.storage, Path(file))

    def restore(self, file: str | os.PathLike[str]) -> None:
        """Fill this store, which must be new, from a backup."""
        backups.restore(Path(file), self.storage.folder)
        catch_up(self.storage)

    def rebuild(self) -> None:
        """Compact the database, and build the snapshot and the search index anew."""
        with writing(self.storage, lambda _: None, create=False) as writer:
            writer.compact()
            writer.commit()
            discard(self.storage)
            catch_up(self.storage)

    def push(
        self,
        url: str,
        *,
        token: str | None = None,
        everything: bool = False,
        on_progress: Callable[[], object] = lambda: None,
    ) -> "PushReport":
        """Send the graphs that have changed since the last push to this address. Raises StoreError if one fails."""
        from kg_coref.api.pushing import push

        return push(self.storage, url, token, everything, on_progress)
