"""Terms in office from CSV: an extract of Wikidata, or a person's own sheet of names, offices and dates."""

import datetime
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from kg_coref.errors import InputError
from kg_coref.knowledge.persons import ITEM, Facts, Office, PublicPerson, Term, local_id
from kg_coref.knowledge.places import place_called
from kg_coref.languages import LANGUAGES, setting
from kg_coref.reading.dates import parse_date
from kg_coref.reading.tables import csv_table, heading_of

_IDS = {"person_id": "person_qid, person id, qid, wikidata", "office_id": "position_qid, position id, office id"}


@cache
def _words(heading: str = "") -> dict[str, str]:
    """Each heading, and each word for a sex or for "still in office", in any language -> what it means.

    The language of `heading` has the last word: "M" is a man under "sex" and a woman under "lytis".
    """
    tables = [setting(code, "sheet") for code in LANGUAGES]
    own = [table for table in tables if heading in map(heading_of, table["gender"].split(","))]
    listed = [_IDS, *tables, *own]
    return {
        heading_of(word): meaning for table in listed for meaning, words in table.items() for word in words.split(",")
    }


def _columns(row: Sequence[str]) -> dict[str, int] | None:
    columns = {_words().get(heading_of(cell), ""): at for at, cell in reversed(list(enumerate(row)))}
    return columns if {"office", "start"} <= columns.keys() and {"person", "surname"} & columns.keys() else None


def _date(cell: str) -> str:
    if not cell or re.fullmatch(r"\d{4}(-\d\d){0,2}|\?", cell):
        return cell
    return "" if cell in "-–—" or _words().get(heading_of(cell)) == "present" else parse_date(cell).isoformat()


def _item(cell: str) -> str:
    return match[0] if (match := ITEM.search(cell)) else ""


def read_sheet(text: str, path: str, source: str, current_on: datetime.date | None, saved_on: datetime.date) -> Facts:
    """By default an extract with Wikidata ids is current on its latest date, and a sheet on the day it was saved."""
    if (table := csv_table(text, _columns)) is None:
        raise InputError(
            path, "has no header row with columns for the name, the office and the start, such as name,office,start,end"
        )
    headings, columns, rows = table
    sexes = _words(heading_of(headings[columns["gender"]])) if "gender" in columns else {}
    facts = Facts()

    @cache
    def office_of(item: str, title: str, country: str) -> Office:
        place = place_called(country)
        office = Office.named(item, (("", title),), place.item if place else "")
        if country and not place and not item:
            office = replace(office, id=local_id(title, country))
        return facts.offices.setdefault(office.id, office)

    for line, row in rows:
        cells = {meaning: " ".join(row[at].split()) for meaning, at in columns.items() if at < len(row)}
        name, where = f"{cells.get('person', '')} {cells.get('surname', '')}".strip(), f"line {line}"
        if not name or not cells.get("office"):
            facts.problems += [f"{where}: has no name or no office; skipped"] * any(map(str.strip, row))
            continue
        try:
            start, end = _date(cells.get("start", "")).strip("?"), _date(cells.get("end", ""))
        except ValueError as error:
            facts.problems.append(f"{where}: {error}; skipped")
            continue
        gender = sexes.get(heading_of(cells.get("gender", "")), "")
        person = PublicPerson(
            _item(cells.get("person_id", "")) or local_id(name), (("", name),), gender * (gender in ("Masc", "Fem"))
        )
        office = office_of(_item(cells.get("office_id", "")), cells["office"], cells.get("country", ""))
        facts.add_person(person, where)
        facts.add_term(Term(person.id, office.id, start, end, saved_on, source), f"{where}: {name}")
    if current_on is None and {"person_id", "office_id"} <= columns.keys():
        current_on = facts.latest_date(saved_on)
    facts.terms = [term._replace(current_on=current_on or saved_on) for term in facts.terms]
    return facts
