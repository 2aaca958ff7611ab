"""Which named people are public persons. A name alone is enough only for a head of state or government."""

import datetime

from kg_coref.knowledge.directory import HIGHEST, closeness
from kg_coref.knowledge.person_names import PersonName, person_name
from kg_coref.knowledge.persons import Period, PublicPerson
from kg_coref.knowledge.places import places
from kg_coref.knowledge.roles import is_a, walks_differ, walks_of
from kg_coref.knowledge.titles import Title
from kg_coref.resolution.entities import Entities, Entity
from kg_coref.resolution.titles import titles_of

SAME_SURNAME = 0.35  # the largest distance of a lone surname from a known person's
_SAME_NAME = 0.7  # and of a full name that no title supports
_BEFORE_OFFICE = datetime.timedelta(days=10 * 365)  # a leader is in the news this long before taking office


def fullest_name(entities: Entities, entity: Entity) -> PersonName:
    names = [name for name in entity.names if name.type == "PER"]
    best = max(names, key=lambda name: (name.full_parts, len(name.parts), name.text))
    return person_name(best.text, entities.discourse.language.code)


def _is_office(title: Title) -> bool:
    return is_a(title.role, "politician") or bool(title.rest)


def _has_held(entities: Entities, person: PublicPerson, titles: list[Title]) -> bool:
    offices = entities.directory.career(person.id)
    return any(title.may_mean(office.title) for title in filter(_is_office, titles) for office in offices)


def _is_leader(entities: Entities, person: PublicPerson) -> bool:
    directory, date = entities.directory, entities.discourse.analysis.document.date
    offices = [
        office
        for office in directory.career(person.id)
        if not office.title.rest and any(is_a(office.title.role, role) for role in HIGHEST)
    ]
    period = Period(
        datetime.date.min, min(date, datetime.date.max - _BEFORE_OFFICE) + _BEFORE_OFFICE if date else datetime.date.max
    )
    return any(holder.person.id == person.id for holder in directory.holders(offices, period))


def _sitting(entities: Entities, name: PersonName, titles: list[Title]) -> list[PublicPerson]:
    """Part of a name with the title that its bearer holds that day, as in "prezidentas Nausėda"."""
    directory, date = entities.directory, entities.discourse.analysis.document.date
    found = {}
    for title in titles if date else ():
        if date and is_a(title.role, "politician") and not is_a(title.role, "legislator") and title.time != "other":
            offices = directory.offices_for(title)
            period = Period(datetime.date.min if title.time in ("former", "then") else date, date)
            keys = name.surname_keys()
            for holder in directory.holders(offices, period):
                if keys & directory.surname_keys(holder.person) and closeness(name, holder.person) < SAME_SURNAME:
                    found[holder.person.id] = holder.person
    return list(found.values())


def _leaders_here(entities: Entities) -> list[Title]:
    """A bare "Putin" in an article that names Russia is its sitting leader."""
    discourse = entities.discourse
    items = {name.item for name in discourse.names.values()} | {discourse.language.home}
    countries = sorted(item for item in items if item and places()[item].kind == "country")
    return [Title(role, jurisdiction=country) for country in countries for role in HIGHEST]


def identify_persons(entities: Entities) -> None:
    discourse = entities.discourse
    leaders_here = _leaders_here(entities)
    people = {id(entities[m]): entities[m] for m, name in discourse.names.items() if name.type == "PER"}
    for entity in people.values():
        name, titles = fullest_name(entities, entity), titles_of(discourse, entity.mentions)
        entity.is_someone_else = walks_differ(walks_of(title.role for title in titles), {"politics"})
        if entity.person:
            continue
        only_leaders = not any(_is_office(title) and entities.directory.has_role(title.role) for title in titles)
        namesakes = entities.directory.persons_named(name, only_leaders) if name.is_full else []
        namesakes = [p for p in namesakes if not entity.genders or not p.gender or p.gender in entity.genders]
        found = [person for person in namesakes if _has_held(entities, person, titles)]
        if len(found) != 1:
            found = _sitting(entities, name, titles) or found
        if not found and not entity.is_someone_else:
            found = [p for p in namesakes if closeness(name, p) < _SAME_NAME and _is_leader(entities, p)]
        if not found and not name.is_full and not titles:
            found = _sitting(entities, name, leaders_here)
        if len(found) == 1 and len((entity.genders | {found[0].gender}) - {""}) < 2:
            entity.person = found[0]
            entity.genders |= {found[0].gender} - {""}
