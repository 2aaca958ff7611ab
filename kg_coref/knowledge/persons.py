"""Public persons, offices, and terms in office."""

import calendar
import datetime
import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple, Protocol

from kg_coref.knowledge.person_names import person_name
from kg_coref.knowledge.titles import Title, read_any_title
from kg_coref.languages.wording import words_of

ITEM = re.compile(r"Q[1-9]\d*")
Names = tuple[tuple[str, str], ...]  # (language, name), each language's preferred name first; "" is any language


def item_of(iri: str) -> str:
    """The Wikidata item that an IRI names, or ""."""
    return item if ITEM.fullmatch(item := iri.removeprefix("http://www.wikidata.org/entity/")) else ""


def local_id(*description: str) -> str:
    """A stable id for what has no Wikidata item."""
    words = (" ".join(words_of(part)) for part in description)
    return "x" + hashlib.sha256("|".join(words).encode()).hexdigest()[:14]


def best_name(names: Names, language: str) -> str:
    return next((name for wanted in (language, "", "en") for code, name in names if code == wanted), names[0][1])


class Period(NamedTuple):
    first: datetime.date
    last: datetime.date

    @staticmethod
    @lru_cache(100_000)
    def of(date: str) -> "Period":
        """The days of `YYYY`, `YYYY-MM` or `YYYY-MM-DD`. Raises ValueError for anything else."""
        if not re.fullmatch(r"\d{4}(-\d\d){0,2}", date):
            raise ValueError(f"{date!r} is not a date such as 2018, 2018-11 or 2018-11-05")
        year, *rest = map(int, date.split("-"))
        try:
            first = datetime.date(year, *(*rest, 1, 1)[:2])
        except ValueError as error:
            raise ValueError(f"the date {date!r} does not exist") from error
        month = first.month if rest else 12
        return Period(
            first, first if len(rest) == 2 else datetime.date(year, month, calendar.monthrange(year, month)[1])
        )


@dataclass(frozen=True, slots=True)
class PublicPerson:
    id: str  # the Wikidata item if there is one
    names: Names
    gender: str = ""
    dbpedia: str = ""

    @property
    def wikidata(self) -> str | None:
        return self.id if ITEM.fullmatch(self.id) else None

    def surname_keys(self) -> set[str]:
        return {key for language, name in self.names for key in person_name(name, language).surname_keys()}

    def name_keys(self) -> set[str]:
        names = [person_name(name, language) for language, name in self.names]
        return {key for name in names for key in name.full_keys()}


@dataclass(frozen=True, slots=True)
class Office:
    id: str
    names: Names
    title: Title  # its role is "" if no name of it has a known title

    @classmethod
    def named(cls, item: str, names: Names, jurisdiction: str = "") -> "Office":
        """`jurisdiction` holds where the names give none."""
        readings = [found[0] for code, name in names if (found := read_any_title(name, code or None))]
        title = min(readings, key=lambda title: len(title.rest), default=Title(""))
        title = title._replace(jurisdiction=title.jurisdiction or jurisdiction, gender="", of_the_state=False)
        return cls(item or local_id(names[0][1], title.jurisdiction), names, title)


class Term(NamedTuple):
    person: str
    office: str
    start: str  # as `Period.of` reads it, or "" if unknown
    end: str  # the same; "" if none is recorded, and "?" if it has ended on an unknown day
    current_on: datetime.date  # when the source was up to date
    source: str


@dataclass
class Facts:
    """What one source says, and what was wrong with it."""

    persons: dict[str, PublicPerson] = field(default_factory=dict)
    offices: dict[str, Office] = field(default_factory=dict)
    terms: list[Term] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def add_person(self, person: PublicPerson, where: str = "") -> None:
        if (known := self.persons.get(person.id)) and known != person:
            if where and {known.gender, person.gender} == {"Masc", "Fem"}:
                self.problems.append(f"{where}: {person.names[0][1]} has another sex in an earlier row, which is kept")
            names = tuple(dict.fromkeys(known.names + person.names))
            person = PublicPerson(person.id, names, known.gender or person.gender, known.dbpedia or person.dbpedia)
        self.persons[person.id] = person

    def add_term(self, term: Term, where: str) -> None:
        """A term that cannot be right becomes a problem instead."""
        try:
            periods = [Period.of(date) for date in (term.start, term.end) if date not in ("", "?")]
        except ValueError as error:
            self.problems.append(f"{where}: {error}; skipped")
            return
        if len(periods) == 2 and periods[1].last < periods[0].first:
            self.problems.append(f"{where}: ends ({term.end}) before it starts ({term.start}); skipped")
        else:
            self.terms.append(term)

    def extend(self, other: "Facts") -> None:
        for person in other.persons.values():
            self.add_person(person)
        self.offices |= other.offices
        self.terms += other.terms
        self.problems += other.problems

    def latest_date(self, limit: datetime.date) -> datetime.date:
        """The last day, up to `limit`, on which a term started. The source was current then, at least."""
        days = (Period.of(term.start).first for term in self.terms if term.start)
        return max((day for day in days if day <= limit), default=limit)


class Register(Protocol):
    """Facts that can be looked up without loading them all."""

    def person(self, person: str) -> PublicPerson: ...
    def office(self, office: str) -> Office: ...
    def persons_with_key(self, key: str) -> Iterable[str]: ...
    def offices_with_role(self, role: str) -> Iterable[str]: ...
    def offices_named(self, name: str) -> Iterable[str]: ...
    def terms_of(self, person_or_office: str) -> Iterable[Term]: ...


class MemoryRegister:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._terms: dict[str, list[Term]] = defaultdict(list)
        for term in facts.terms:
            self._terms[term.person].append(term)
            self._terms[term.office].append(term)

    @cached_property
    def _by_key(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for person in self._facts.persons.values():
            for key in person.name_keys():
                found[key].append(person.id)
        return found

    def person(self, person: str) -> PublicPerson:
        return self._facts.persons[person]

    def office(self, office: str) -> Office:
        return self._facts.offices[office]

    def persons_with_key(self, key: str) -> Iterable[str]:
        return self._by_key.get(key, ())

    def offices_with_role(self, role: str) -> Iterable[str]:
        return [office.id for office in self._facts.offices.values() if office.title.role == role]

    def offices_named(self, name: str) -> Iterable[str]:
        offices = self._facts.offices.values()
        return [o.id for o in offices if name == o.id or any(words_of(name) == words_of(n) for _, n in o.names)]

    def terms_of(self, person_or_office: str) -> Iterable[Term]:
        return self._terms.get(person_or_office, ())
