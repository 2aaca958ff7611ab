"""A store's table of public persons."""

import datetime
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from kg_coref.errors import InputError, UsageError
from kg_coref.graph.persons import GraphRegister
from kg_coref.graph.storage import Snapshot, Storage
from kg_coref.graph.writer import writing
from kg_coref.knowledge.directory import Directory
from kg_coref.knowledge.merging import merged, overlaps
from kg_coref.knowledge.persons import ITEM, Facts, Period, best_name
from kg_coref.knowledge.places import Place, place_called
from kg_coref.knowledge.titles import read_any_title
from kg_coref.reading.files import file_id
from kg_coref.reading.sources import files_in
from kg_coref.search.index import catch_up


@dataclass
class ImportReport:
    terms: int = 0
    persons: int = 0
    offices: int = 0
    current_on: dict[str, datetime.date] = field(default_factory=dict)  # by source, of terms with no recorded end
    problems: list[str] = field(default_factory=list)  # rows that are impossible or contradict others
    errors: list[InputError] = field(default_factory=list)  # files that could not be read


class OfficeHolder(NamedTuple):
    name: str
    wikidata: str | None
    office: str
    start: str
    end: str
    certain: bool  # False if a date known only to the month or year leaves the day in doubt


def _country(name: str) -> Place:
    if place := place_called(name):
        return place
    raise UsageError(f"{name!r} is no country that I know; give its ISO code, its name or its Wikidata item")


def who_held(directory: Directory, office: str, on: datetime.date, country: str | None = None) -> list[OfficeHolder]:
    """`office` is a title in any of our languages, or a Wikidata item. A bare Lithuanian title means Lithuania's."""
    jurisdiction = _country(country).item if country else ""
    offices = [directory.office(found) for found in directory.register.offices_named(office)]
    title, language = read_any_title(office) or (None, None)
    if title and language:
        jurisdiction = jurisdiction or title.jurisdiction or language.home * (not title.rest)
        offices += directory.offices_for(title)
    offices = [found for found in dict.fromkeys(offices) if jurisdiction in ("", found.title.jurisdiction)]
    if not offices:
        raise InputError(office, "no such office is known; `kg-coref persons import` adds offices")
    code, day, found = language.code if language else "en", Period(on, on), {}
    for person, held, tenure in sorted(directory.holders(offices, day), key=lambda holder: holder.tenure.term.end):
        names = best_name(person.names, code), person.wikidata, best_name(held.names, code)
        found[person.id, held.title] = OfficeHolder(*names, tenure.term.start, tenure.term.end, tenure.covers(day))
    return sorted(found.values(), key=lambda holder: (holder.office, holder.start))


class StoredDirectory(Directory):
    def __init__(self, snapshot: Snapshot, storage: Storage) -> None:
        super().__init__(GraphRegister(snapshot.store, storage.iris()))
        self.snapshot = snapshot  # which must outlive the look-ups


class Persons:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._directory: StoredDirectory | None = None

    def directory(self) -> Directory:
        """For `resolve(persons=...)`."""
        snapshot = self._storage.newest()
        if self._directory is None or self._directory.snapshot is not snapshot:
            self._directory = StoredDirectory(snapshot, self._storage)
        return self._directory

    def who(self, office: str, on: datetime.date, country: str | None = None) -> list[OfficeHolder]:
        return who_held(self.directory(), office, on, country)

    def _add(self, batches: dict[str, Facts], report: ImportReport, *, whole_source: bool) -> ImportReport:
        with writing(self._storage, catch_up) as writer:
            facts = writer.register.facts()
            for name, batch in batches.items():
                facts = merged(facts, batch, whole_source=whole_source)
                report.terms += len(batch.terms)
                report.persons += len(batch.persons)
                report.offices += len(batch.offices)
                report.problems += batch.problems
                if dates := [term.current_on for term in batch.terms if not term.end]:
                    report.current_on[name] = max(dates)
            report.problems += overlaps(facts, {term.source for batch in batches.values() for term in batch.terms})
            writer.set_facts(facts)
        return report

    def import_files(
        self, paths: Iterable[str | os.PathLike[str]], current_on: datetime.date | None = None
    ) -> ImportReport:
        """Add the terms in CSV, Wikidata JSON and RDF files, in one transaction. A file replaces its last import."""
        from kg_coref.knowledge.sources.files import read_facts

        report, batches = ImportReport(), {}
        for path in (path for given in paths for path in files_in(Path(given))):
            try:
                if isinstance(path, InputError):
                    raise path
                batches[str(path)] = read_facts(path, file_id(path), current_on)
            except InputError as error:
                report.errors.append(error)
        return self._add(batches, report, whole_source=True) if batches else report

    def sync(
        self,
        countries: Sequence[str] = (),
        offices: Sequence[str] = (),
        *,
        service: str = "wikidata",
        endpoint: str | None = None,
        contact: str | None = None,
    ) -> ImportReport:
        """Fetch terms from Wikidata or DBpedia. Raises InputError, and writes nothing, if an answer is cut."""
        from kg_coref.knowledge.sources import dbpedia, wikidata
        from kg_coref.knowledge.sources.endpoint import Endpoint

        if service not in ("wikidata", "dbpedia"):
            raise UsageError(f"there is no service {service!r}; choose wikidata or dbpedia")
        if not countries and not offices:
            raise UsageError("name at least one country or office to fetch")
        ask, today = (
            Endpoint(endpoint or (wikidata if service == "wikidata" else dbpedia).ENDPOINT, contact),
            datetime.date.today(),
        )
        if service == "dbpedia":
            facts = dbpedia.fetch(ask, [*offices, *(_country(name).label("en") for name in countries)], today)
        elif all(map(ITEM.fullmatch, offices)):
            facts = wikidata.fetch(
                ask, [name if ITEM.fullmatch(name) else _country(name).item for name in countries], offices, today
            )
        else:
            raise UsageError("Wikidata's offices are given as items, such as Q845439")
        if not facts.terms:
            raise InputError(ask.url, "it knows no term in these offices; nothing was changed")
        return self._add({ask.url: facts}, ImportReport(), whole_source=False)
