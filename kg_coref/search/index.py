"""Keeping the SQLite index in step with the store's snapshots."""

import json
import sqlite3
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from pyoxigraph import NamedNode, Store

from kg_coref.document import Analysis
from kg_coref.graph.documents import read_analysis
from kg_coref.graph.nodes import Graph, first_text
from kg_coref.graph.storage import CHANGES, Storage
from kg_coref.graph.summaries import type_of, wikidata_of
from kg_coref.graph.vocabulary import ITSRDF, KG, NIF, RDF, RDFS, SCHEMA, SKOS, Iris
from kg_coref.search.terms import entity_term, name_terms, text_terms

_VERSION = 1  # an index of another version is rebuilt
_SCHEMA = """
CREATE TABLE IF NOT EXISTS progress (snapshot INTEGER);
CREATE TABLE IF NOT EXISTS documents (id INTEGER PRIMARY KEY, iri TEXT UNIQUE, date TEXT, language TEXT, outlet TEXT,
  revision INTEGER);
CREATE TABLE IF NOT EXISTS appearances (
  entity TEXT, document INTEGER, mentions INTEGER, PRIMARY KEY (entity, document)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS appearances_by_document ON appearances (document);
CREATE TABLE IF NOT EXISTS entities (
  id INTEGER PRIMARY KEY, iri TEXT UNIQUE, type TEXT, name TEXT, names TEXT, wikidata TEXT, documents INTEGER);
CREATE VIRTUAL TABLE IF NOT EXISTS entity_words USING fts5(words, prefix='1 2 3', detail=none);
CREATE TABLE IF NOT EXISTS passages (id INTEGER PRIMARY KEY, document INTEGER, start INTEGER, end INTEGER, saying TEXT);
CREATE INDEX IF NOT EXISTS passages_by_document ON passages (document);
CREATE VIRTUAL TABLE IF NOT EXISTS passage_words USING fts5(words, excerpt, speaker, entities, detail=column);
"""
_TABLES = ("documents", "appearances", "entities", "entity_words", "passages", "passage_words")


class _Passage(NamedTuple):
    start: int
    end: int
    saying: str = ""
    speaker: str = ""
    shown: int = 0  # where its excerpt ends


def connect(storage: Storage) -> sqlite3.Connection:
    connection = sqlite3.connect(storage.folder / f"search.{_VERSION}.sqlite", timeout=600, isolation_level=None)
    connection.row_factory = sqlite3.Row
    return connection


def discard(storage: Storage) -> None:
    for path in storage.folder.glob("search.*.sqlite*"):
        path.unlink()


def _passages(graph: Graph, analysis: Analysis) -> Iterator[_Passage]:
    """Every saying, and every sentence that is not within one."""
    said = []
    for saying in graph.subjects(KG.speaker):
        about = graph.about(saying)
        start, end = int(first_text(about, KG.start)), int(first_text(about, KG.end))
        shown = start + len(first_text(about, KG.excerpt)) - 1 if about[KG.excerpt] else end
        said.append(_Passage(start, end, saying.value, first_text(about, KG.speaker), shown))
    yield from sorted(said)
    spoken = sorted(passage[:2] for passage in said)
    bounds: dict[int, list[int]] = defaultdict(list)
    for token in analysis.tokens:
        bounds[token.sentence] += token[:2]
    for offsets in bounds.values():
        start, end = offsets[0], offsets[-1]
        nearest = spoken[max(0, (at := bisect_right(spoken, (end,))) - 3) : at]
        if sum(max(0, min(end, b) - max(start, a)) for a, b in nearest) * 2 < end - start:
            yield _Passage(start, end)


def _index_document(database: sqlite3.Connection, store: Store, node: NamedNode, revision: int) -> None:
    for (old,) in database.execute("DELETE FROM documents WHERE iri = ? RETURNING id", [node.value]).fetchall():
        database.execute("DELETE FROM passage_words WHERE rowid IN (SELECT id FROM passages WHERE document = ?)", [old])
        database.execute("DELETE FROM passages WHERE document = ?", [old])
        database.execute("DELETE FROM appearances WHERE document = ?", [old])
    if not store.contains_named_graph(node):
        return
    graph, analysis = Graph(store, node), read_analysis(store, node)
    document, tokens = analysis.document, analysis.tokens
    row = (node.value, document.date and document.date.isoformat(), document.language, document.source, revision)
    number = database.execute("INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?)", row).lastrowid
    mentions = sorted(
        (int(graph.text(m, NIF.beginIndex)), graph.text(m, ITSRDF.taIdentRef)) for m in graph.subjects(KG.inChain)
    )
    counts = Counter(entity for _, entity in mentions)
    database.executemany("INSERT INTO appearances VALUES (?, ?, ?)", [(e, number, n) for e, n in counts.items()])

    def words(start: int, end: int) -> str:
        inside = tokens[bisect_right(tokens, (start,)) : bisect_right(tokens, (end,))]
        return text_terms(" ".join({form: None for token in inside for form in (token.text.lower(), token.lemma)}))

    for passage in _passages(graph, analysis):
        inside = mentions[bisect_right(mentions, (passage.start,)) : bisect_right(mentions, (passage.end,))]
        entities = " ".join(map(entity_term, {entity for _, entity in inside}))
        row_id = database.execute("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?)", (number, *passage[:3])).lastrowid
        speaker = passage.speaker and entity_term(passage.speaker)
        database.execute(
            "INSERT INTO passage_words (rowid, words, excerpt, speaker, entities) VALUES (?, ?, ?, ?, ?)",
            (
                row_id,
                words(max(passage.start, passage.shown), passage.end),
                words(passage.start, passage.shown),
                speaker,
                entities,
            ),
        )


def _index_individual(database: sqlite3.Connection, graph: Graph, node: NamedNode) -> None:
    for (old,) in database.execute("DELETE FROM entities WHERE iri = ? RETURNING id", [node.value]).fetchall():
        database.execute("DELETE FROM entity_words WHERE rowid = ?", [old])
    about = graph.about(node)
    if (kind := type_of(about)) is None:
        return
    labels = about[RDFS.label] + about[SKOS.altLabel]
    names = "".join(sorted({f"|{text_terms(label.value)}|" for label in labels}))
    row_id = database.execute(
        "INSERT INTO entities VALUES (NULL, ?1, ?2, ?3, ?4, ?5, (SELECT COUNT(*) FROM appearances WHERE entity = ?1))",
        (node.value, kind, first_text(about, SCHEMA.name), names, wikidata_of(about)),
    ).lastrowid
    terms = {term for label in labels for term in name_terms(label.value, label.language)}
    database.execute("INSERT INTO entity_words (rowid, words) VALUES (?, ?)", (row_id, " ".join(sorted(terms))))


def _everything(store: Store, iris: Iris) -> list[list[NamedNode]]:
    return [
        Graph(store, None).subjects(RDF.type, KG.Document),
        Graph(store, iris.individuals).subjects(RDF.type, KG.Entity),
    ]


def _indexed(database: sqlite3.Connection) -> int:
    return int(database.execute("SELECT COALESCE(MAX(snapshot), 0) FROM progress").fetchone()[0])


def catch_up(storage: Storage) -> None:
    """Apply the newest snapshot's changes in one transaction, or rebuild an index that has fallen further behind."""
    try:
        _catch_up(storage)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname not in ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_CORRUPT_VTAB"):
            raise
        discard(storage)
        _catch_up(storage)


def _catch_up(storage: Storage) -> None:
    with closing(connect(storage)) as database:
        database.executescript(f"PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; {_SCHEMA}")
        if _indexed(database) == max(storage.snapshots.numbers(), default=0):
            return
        database.execute("BEGIN IMMEDIATE")
        snapshot, iris = storage.newest(), storage.iris()
        done, newest = _indexed(database), int(snapshot.path.name)
        if done == newest:
            return
        if done == newest - 1 and (snapshot.path / CHANGES).is_file():
            documents, individuals = (
                [NamedNode(iri) for iri in iris] for iris in json.loads((snapshot.path / CHANGES).read_bytes())
            )
        else:
            documents, individuals = _everything(snapshot.store, iris)
            for table in _TABLES:
                database.execute(f"DELETE FROM {table}")
        for document in documents:
            _index_document(database, snapshot.store, document, newest)
        for individual in individuals:
            _index_individual(database, Graph(snapshot.store, iris.individuals), individual)
        database.execute("DELETE FROM progress")
        database.execute("INSERT INTO progress VALUES (?)", [newest])
        database.execute("COMMIT")
