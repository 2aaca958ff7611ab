"""Finding entities and passages in the index."""

import datetime
import sqlite3
from dataclasses import dataclass
from typing import Any

from kg_coref.search.terms import entity_term, match_expression, text_terms

_IN_DOCUMENTS = """(:since IS NULL OR d.date >= :since) AND (:until IS NULL OR d.date <= :until)
  AND (:language IS NULL OR d.language = :language) AND (:outlet IS NULL OR d.outlet = :outlet COLLATE NOCASE)"""


@dataclass(frozen=True)
class Filters:
    type: str | None = None
    since: datetime.date | None = None
    until: datetime.date | None = None
    language: str | None = None
    outlet: str | None = None

    def values(self) -> dict[str, str | None]:
        return {key: str(value) if value else None for key, value in vars(self).items()}


def find_entities(database: sqlite3.Connection, query: str, filters: Filters, limit: int) -> list[dict[str, Any]]:
    """Those whose names have words that begin so. Ranked by documents, which an exact name multiplies by five."""
    match = match_expression(query, names=True)
    if query.strip() and not match:
        return []
    values = filters.values()
    documents = "e.documents"
    if any(value for key, value in values.items() if key != "type"):
        documents = f"""(SELECT COUNT(*) FROM appearances a JOIN documents d ON d.id = a.document
          WHERE a.entity = e.iri AND {_IN_DOCUMENTS})"""
    source = (
        "entity_words w JOIN entities e ON e.id = w.rowid WHERE entity_words MATCH :match AND"
        if match
        else "entities e WHERE"
    )
    rows = database.execute(
        f"""SELECT e.iri, e.name, e.type, e.wikidata, {documents} AS found, instr(e.names, :exact) > 0 AS exact
        FROM {source} (:type IS NULL OR e.type = :type) AND found > 0
        ORDER BY found * (1 + 4 * exact) DESC, e.name, e.iri LIMIT :limit""",
        values | {"match": match, "exact": f"|{text_terms(query)}|", "limit": limit},
    )
    keys = ("iri", "name", "type", "wikidata", "documents", "exact")
    return [dict(zip(keys, row, strict=True)) | {"exact": bool(row["exact"])} for row in rows]


def find_passages(
    database: sqlite3.Connection,
    query: str,
    filters: Filters,
    limit: int,
    *,
    entity: str | None = None,
    speaker: str | None = None,
    excerpts_only: bool = False,
) -> list[dict[str, Any]]:
    """Sayings and sentences with all the words, newest first. With `excerpts_only`, sayings by their excerpts."""
    conditions = []
    if words := match_expression(query, names=False):
        conditions.append(f"{'excerpt' if excerpts_only else '{words excerpt}'} : ({words})")
    if entity:
        conditions.append(f'{{speaker entities}} : "{entity_term(entity)}"')
    if speaker:
        conditions.append(f'speaker : "{entity_term(speaker)}"')
    if not conditions:
        return []
    rows = database.execute(
        f"""SELECT d.iri AS document, d.date, d.language, d.outlet, p.start, p.end, p.saying
        FROM passage_words w JOIN passages p ON p.id = w.rowid JOIN documents d ON d.id = p.document
        WHERE passage_words MATCH :match AND {_IN_DOCUMENTS} AND (p.saying != '' OR NOT :excerpts_only)
        ORDER BY d.date DESC, d.iri, p.start LIMIT :limit""",
        filters.values() | {"match": " AND ".join(conditions), "limit": limit, "excerpts_only": excerpts_only},
    )
    return [dict(row) for row in rows]


def entity_documents(database: sqlite3.Connection, entity: str) -> list[dict[str, Any]]:
    """Every document that mentions an individual, newest first."""
    rows = database.execute(
        """SELECT d.iri AS document, d.date, d.language, d.outlet, a.mentions FROM appearances a
        JOIN documents d ON d.id = a.document WHERE a.entity = ? ORDER BY d.date DESC, d.iri""",
        [entity],
    )
    return [dict(row) for row in rows]


def related_entities(database: sqlite3.Connection, entity: str, limit: int, sample: int = 500) -> list[dict[str, Any]]:
    """Who shares most of the individual's last `sample` documents."""
    rows = database.execute(
        """SELECT e.iri, e.name, e.type, COUNT(*) AS documents
        FROM (SELECT document FROM appearances WHERE entity = ?1 ORDER BY document DESC LIMIT ?3) own
        JOIN appearances a ON a.document = own.document JOIN entities e ON e.iri = a.entity
        WHERE a.entity != ?1 GROUP BY e.id ORDER BY COUNT(*) DESC, SUM(a.mentions) DESC, e.name LIMIT ?2""",
        [entity, limit, sample],
    )
    return [dict(row) for row in rows]
