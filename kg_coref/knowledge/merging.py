"""Adding one source's facts to those already known."""

import datetime
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from kg_coref.knowledge.directory import is_shared
from kg_coref.knowledge.persons import Facts, Period, Term, best_name
from kg_coref.languages.wording import unaccented, words_of

_HANDOVER = datetime.timedelta(days=31)  # sources date a handover by the vote, the decree or the oath


def _by_post(facts: Facts) -> dict[object, list[Term]]:
    """Terms by office, with two ids for one title counted as one."""
    found: dict[object, list[Term]] = defaultdict(list)
    for term in facts.terms:
        title = facts.offices[term.office].title
        found[title if title.role and title.jurisdiction else term.office].append(term)
    return found


def _same_people(facts: Facts) -> dict[str, str]:
    """A person without a Wikidata item is the namesake who held the same office, if there is just one."""
    found: dict[str, str] = {}
    for terms in _by_post(facts).values():
        people = {term.person for term in terms}
        if all(facts.persons[person].wikidata for person in people):
            continue
        bearers = defaultdict(set)
        for person in people:
            for _, name in facts.persons[person].names:
                bearers[unaccented(" ".join(words_of(name)))].add(person)
        for namesakes in bearers.values():
            items = [person for person in namesakes if facts.persons[person].wikidata]
            if len(items) < 2:
                kept = min(items or namesakes)
                found |= dict.fromkeys(namesakes - {kept}, kept)
    return {old: found.get(new, new) for old, new in found.items()}


def merged(known: Facts, new: Facts, *, whole_source: bool) -> Facts:
    """What `new` says replaces what its source said before: all of it, or else of the offices that it covers."""
    sources = {term.source for term in new.terms}
    kept = [t for t in known.terms if t.source not in sources or not (whole_source or t.office in new.offices)]
    facts = Facts(offices={term.office: known.offices[term.office] for term in kept}, terms=kept + new.terms)
    for person in [*(known.persons[p] for p in dict.fromkeys(term.person for term in kept)), *new.persons.values()]:
        facts.add_person(person)
    for office in new.offices.values():
        old = facts.offices.setdefault(office.id, office)
        names = tuple(dict.fromkeys(name for name in old.names + office.names if name[1] != office.id)) or old.names
        facts.offices[office.id] = replace(old if old.title.role else office, names=names)
    facts.offices = {term.office: facts.offices[term.office] for term in facts.terms}
    same = _same_people(facts)
    for old_id, new_id in same.items():
        facts.add_person(replace(facts.persons.pop(old_id), id=new_id))
    facts.terms = list(dict.fromkeys(term._replace(person=same.get(term.person, term.person)) for term in facts.terms))
    facts.persons = {term.person: facts.persons[term.person] for term in facts.terms}
    return facts


def overlaps(facts: Facts, sources: set[str]) -> Iterator[str]:
    """Two people who held a one-person office at once, by a term from these sources."""
    for terms in _by_post(facts).values():
        office = facts.offices[terms[0].office]
        if not office.title.role or not office.title.jurisdiction or is_shared(office, terms):
            continue
        closed = sorted(
            {(Period.of(t.start).last, Period.of(t.end).first, t) for t in terms if t.start and t.end not in ("", "?")}
        )
        reported = set()
        for at, (_, end, first) in enumerate(closed):
            for start, other_end, second in closed[at + 1 : at + 8]:
                pair = frozenset((first.person, second.person))
                if (
                    len(pair) > 1
                    and min(end, other_end) - start > _HANDOVER
                    and sources & {first.source, second.source}
                    and pair not in reported
                ):
                    reported.add(pair)
                    a, b = (
                        f"{best_name(facts.persons[t.person].names, 'en')} ({t.start} to {t.end})"
                        for t in (first, second)
                    )
                    yield f"{best_name(office.names, 'en')}: {a} overlaps {b}"
