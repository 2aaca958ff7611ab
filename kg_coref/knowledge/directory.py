"""Who held an office on a day, and whose a name is."""

import datetime
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from kg_coref.knowledge.person_names import FAR, PersonName, name_distance, person_name
from kg_coref.knowledge.persons import MemoryRegister, Office, Period, PublicPerson, Register, Term
from kg_coref.knowledge.roles import is_a, narrower
from kg_coref.knowledge.starter import starter_facts
from kg_coref.knowledge.titles import Title

GRACE = datetime.timedelta(days=180)  # how long a term with no recorded end outlives its source
_LONGEST_TERM = datetime.timedelta(days=4 * 366)  # how far an unknown start or end may lie from the known one


class Tenure(NamedTuple):
    """A term, with the days on which it may have run and those on which it surely did."""

    term: Term
    possible: Period
    certain: Period  # empty if its first day is after its last

    def overlaps(self, period: Period) -> bool:
        return self.possible.first <= period.last and period.first <= self.possible.last

    def covers(self, period: Period) -> bool:
        return self.certain.first <= period.first and period.last <= self.certain.last


class Holder(NamedTuple):
    person: PublicPerson
    office: Office
    tenure: Tenure


HIGHEST = ("head_of_state", "prime_minister")
_HEADS = ("president", "prime_minister", "speaker", "mayor")


def is_shared(office: Office, terms: Iterable[Term]) -> bool:
    """Whether many hold the office at once, like a seat in parliament, so that nobody succeeds anybody."""
    if is_a(office.title.role, "legislator"):
        return True
    dated = sorted({(term.start, term.end, term.person) for term in terms if term.start})
    pairs = [(a, b) for a, b in pairwise(dated) if a[2] != b[2]]
    together = sum(a[0] == b[0] or (a[1] != "?" and a[1][:4] > b[0][:4]) for a, b in pairs)
    # One overlap among prime ministers is a wrong date.
    return together * 3 > len(pairs) and together > (office.title.role in _HEADS)


def tenures(terms: list[Term], shared: bool) -> list[Tenure]:
    """A term with no recorded end lasts until another source ends it, a successor starts, or its source grows old."""
    starts = sorted({(Period.of(term.start), term.person) for term in terms if term.start and not shared})
    ends = defaultdict(list)
    for term in terms:
        if term.end not in ("", "?"):
            ends[term.person].append(Period.of(term.end))
    found = []
    for term in terms:
        end = Period.of(term.end) if term.end not in ("", "?") else None
        if term.start:
            start = Period.of(term.start)
        elif end:
            start = Period(max(end.first, datetime.date.min + _LONGEST_TERM) - _LONGEST_TERM, end.last)
        else:
            continue
        if end is None:
            limit = max(term.current_on, start.last)
            limit = min(limit, datetime.date.max - _LONGEST_TERM) + GRACE
            options = [Period(limit, limit)] + [other for other in ends[term.person] if other.first > start.last]
            later = starts[bisect_right(starts, start.last, key=lambda entry: entry[0].first) :]
            options += [begins for begins, person in later if person != term.person][:1]
            end = min(options)
            if term.end == "?":
                end = Period(start.first, min(end.last, limit - GRACE))
        found.append(Tenure(term, Period(start.first, end.last), Period(start.last, end.first)))
    return found


class Directory:
    def __init__(self, register: Register) -> None:
        self.register = register
        self.person = lru_cache(50_000)(register.person)
        self.office = cache(register.office)
        self.offices_for = lru_cache(10_000)(self._offices_for)
        self.persons_named = lru_cache(50_000)(self._persons_named)
        self.career = lru_cache(50_000)(self._career)
        self.surname_keys = lru_cache(50_000)(PublicPerson.surname_keys)
        self._with_role = cache(lambda role: [self.office(office) for office in register.offices_with_role(role)])
        self.tenures = cache(self._load_tenures)
        self.leaders = cache(self._leaders)

    def _load_tenures(self, office: str) -> list[Tenure]:
        """Two sources may give one office two ids, so successors are looked for under both."""
        record = self.office(office)
        is_known = record.title.role and record.title.jurisdiction
        twins = [o.id for o in self._with_role(record.title.role) if o.title == record.title] if is_known else [office]
        terms = [term for twin in twins for term in self.register.terms_of(twin)]
        return [tenure for tenure in tenures(terms, is_shared(record, terms)) if tenure.term.office == office]

    def _offices_for(self, title: Title) -> list[Office]:
        """The offices that a title can mean. "Ministras" means any minister; "prezidentas" means no club's."""
        offices = [office for role in narrower(title.role) for office in self._with_role(role)]
        return [
            office
            for office in offices
            if title.may_mean(office.title) and title.rest == office.title.rest and office.title.time != "other"
        ]

    def holders(self, offices: Iterable[Office], period: Period) -> list[Holder]:
        return [
            Holder(self.person(tenure.term.person), office, tenure)
            for office in offices
            for tenure in self.tenures(office.id)
            if tenure.overlaps(period)
        ]

    def _career(self, person: str) -> list[Office]:
        return [self.office(office) for office in sorted({term.office for term in self.register.terms_of(person)})]

    def has_role(self, role: str) -> bool:
        return any(map(self._with_role, narrower(role)))

    def _leaders(self) -> frozenset[str]:
        offices = (office for highest in HIGHEST for role in narrower(highest) for office in self._with_role(role))
        return frozenset(tenure.term.person for office in offices for tenure in self.tenures(office.id))

    def _persons_named(self, name: PersonName, only_leaders: bool = False) -> list[PublicPerson]:
        """Those whom a full name fits best. `only_leaders` gives nobody, and quickly, unless it may fit a leader."""
        ids = {person for key in name.full_keys() for person in self.register.persons_with_key(key)}
        if only_leaders and all(closeness(name, self.person(person)) >= FAR for person in ids & self.leaders()):
            return []
        scored = [(closeness(name, person), person) for person in map(self.person, sorted(ids))]
        best = min((score for score, _ in scored), default=FAR)
        return [person for score, person in scored if score < FAR and score <= best + 0.1]


def closeness(name: PersonName, person: PublicPerson) -> float:
    """The distance to the nearest of the person's names."""
    others = [person_name(text, language) for language, text in person.names]
    # Where both keep the original spelling, sounding like a transcription is chance: Jack Ross is not Жак Ширак.
    if not name.language.transcribes_names:
        others = [other for other in others if not other.language.transcribes_names] or others
    # The article may shorten a name, but "John Howard Johnson" is not John Howard.
    fitting = [other for other in others if len(other.words) >= len(name.words) or _keeps_surname(name, other)]
    return min((name_distance(name, other) for other in fitting), default=FAR)


def _keeps_surname(name: PersonName, other: PersonName) -> bool:
    return name_distance(name._replace(parts=name.parts[-1:]), other) < FAR


def sole_holder(holders: list[Holder], period: Period) -> PublicPerson | None:
    """The one person who held the office throughout, if nobody else may have."""
    people = {holder.person.id: holder.person for holder in holders}
    if len(people) == 1 and any(holder.tenure.covers(period) for holder in holders):
        return holders[0].person
    return None


@cache
def starter_directory() -> Directory:
    return Directory(MemoryRegister(starter_facts()))
