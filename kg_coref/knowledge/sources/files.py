"""Facts about public persons from a file of any kind that `persons import` takes."""

import csv
import datetime
import json
import unicodedata
from pathlib import Path
from typing import Any

from pyoxigraph import RdfFormat, Store

from kg_coref.errors import InputError
from kg_coref.knowledge.persons import Facts
from kg_coref.knowledge.sources import dbpedia, ontology, wikidata
from kg_coref.knowledge.sources.endpoint import local_endpoint
from kg_coref.knowledge.sources.sheets import read_sheet
from kg_coref.reading.files import READ_ERRORS, cause_of, decode, kind_of, open_bytes, read_bytes

MAX_BYTES = 512 * 2**20


def _entities(text: str, kind: str) -> list[dict[str, Any]]:
    values = [json.loads(line) for line in text.splitlines() if line.strip()] if kind != ".json" else [json.loads(text)]
    lists = (
        value if isinstance(value, list) else value["entities"].values() if "entities" in value else [value]
        for value in values
    )
    return [entity for entities in lists for entity in entities]


def _from_rdf(
    text: str, form: RdfFormat, source: str, current_on: datetime.date | None, saved_on: datetime.date
) -> Facts:
    store, facts = Store(), Facts()
    store.load(text, form, lenient=True)
    ask = local_endpoint(store)
    for found in (
        wikidata.fetch(ask, (), (), saved_on, source),
        dbpedia.fetch(ask, (), saved_on, source),
        ontology.fetch(ask, saved_on, source),
    ):
        facts.extend(found)
    current_on = current_on or facts.latest_date(saved_on)
    facts.terms = [term._replace(current_on=current_on) for term in facts.terms]
    return facts


def read_facts(path: Path, source: str, current_on: datetime.date | None = None) -> Facts:
    """Raises InputError if the file cannot be read or holds no term in office."""
    kind = kind_of(path)
    try:
        with open_bytes(path) as stream:
            text = unicodedata.normalize("NFC", decode(read_bytes(stream, str(path), MAX_BYTES), str(path)))
        saved_on = datetime.date.fromtimestamp(path.stat().st_mtime)
        if kind in (".csv", ".tsv", ".txt"):
            facts = read_sheet(text, str(path), source, current_on, saved_on)
        elif kind in (".json", ".jsonl", ".ndjson"):
            facts = wikidata.from_entities(_entities(text, kind), current_on, source)
        elif form := RdfFormat.from_extension(kind[1:]):
            facts = _from_rdf(text, form, source, current_on, saved_on)
        else:
            raise InputError(str(path), "is not CSV (.csv), Wikidata JSON (.json) or RDF (.ttl)")
    except READ_ERRORS as error:
        raise InputError(str(path), cause_of(error)) from error
    except (KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(str(path), "is not Wikidata's JSON for entities") from error
    except (SyntaxError, ValueError, csv.Error) as error:
        raise InputError(str(path), f"is malformed: {error}") from error
    if not facts.terms:
        raise InputError(str(path), "; ".join(["holds no term in office", *facts.problems[:3]]))
    facts.problems = [f"{path}, {problem}" for problem in facts.problems]
    return facts
