"""A5: a title means whoever held the office at the time that the sentence speaks of."""

import datetime
from collections import defaultdict
from dataclasses import dataclass, field

from kg_coref.knowledge.directory import Directory, Holder, closeness, sole_holder
from kg_coref.knowledge.person_names import FAR, PersonName
from kg_coref.knowledge.persons import Period, PublicPerson
from kg_coref.knowledge.places import places
from kg_coref.knowledge.roles import is_a
from kg_coref.knowledge.titles import Title
from kg_coref.resolution.entities import Entities, Entity
from kg_coref.resolution.rules.identities import SAME_SURNAME, fullest_name
from kg_coref.resolution.titles import is_referring, period_of, title_at

RULE = "A5"
_INTRODUCED, _NAMED_HOLDER, _UNNAMED_HOLDER = 0.93, 0.95, 0.88
_LEAST_ODDS = -1.0  # that the title is a mention, and not "the presidency" or part of a name
_RECENT = 40  # titles; in a long text, older introductions no longer count
_PAST = ("former", "then")
_OFFICES = ("politician", "secretary_general")


@dataclass
class _Titles:
    entities: Entities
    directory: Directory
    beside_network: bool
    introduced: list[tuple[Title, int]] = field(default_factory=list)  # with the mention that bears the title
    unnamed: dict[str, int] = field(default_factory=dict)  # a holder's id -> the first title that meant him
    by_surname: dict[str, dict[int, PersonName]] = field(default_factory=lambda: defaultdict(dict))
    abroad: bool = False

    def __post_init__(self) -> None:
        discourse, seen = self.entities.discourse, set()
        for mention, form in discourse.names.items():
            if form.type == "PER" and id(self.entities[mention]) not in seen:
                seen.add(id(self.entities[mention]))
                name = fullest_name(self.entities, self.entities[mention])
                for key in name.surname_keys():
                    self.by_surname[key][mention] = name
        home = discourse.language.home
        known = [places()[form.item] for form in discourse.names.values() if form.item]
        self.abroad = any(
            home not in (place.item, place.within) for place in known if place.kind in ("country", "city")
        )
        self.abroad |= any(discourse.language.demonym(word) not in (None, home) for word in set(discourse.words))

    def run(self) -> None:
        discourse = self.entities.discourse
        for noun in sorted(discourse.roles):
            title = title_at(discourse, noun)
            if title is None or discourse.tokens[noun].number == "Plur":
                continue
            if noun in discourse.described:
                self.introduced.append((title, discourse.described[noun]))
            elif discourse.is_predicate(noun) and (subject := discourse.subject_of(noun)) is not None:
                if self.entities[mention := discourse.mention_for(subject)].is_person:
                    self.introduced.append((title, mention))
            elif title.time != "other" and is_referring(discourse, noun):
                self._resolve(noun, title)
                self.introduced.append((title, discourse.mention_for(noun)))

    def _resolve(self, noun: int, title: Title) -> None:
        entities, discourse = self.entities, self.entities.discourse
        mention = discourse.mention_for(noun)
        if entities.is_resolved(mention):
            return
        bearers = self._bearers(mention, title)
        period, is_dated = period_of(discourse, noun, title)
        holders = self._holders(title, period) if period else []
        named = self._named(mention, holders)
        if is_dated and holders and period:
            # "In 2010 the President ..." may mean that year's holder, or today's before he was elected.
            is_then = title.time == "then"
            if len(named) == 1 and (not bearers or is_then or entities[named[0][0]] is entities[bearers[0]]):
                self._link_to_holder(mention, *named[0])
            elif not named and not bearers and not self._names_todays_holder(mention, title):
                self._link_to_unnamed(mention, title, holders, period)
            elif len(bearers) == 1 and not named and not is_then:
                self._link_to_bearer(mention, title, bearers[0])
        elif bearers:
            rivals = {id(entities[other]) for other in (*bearers, *(name for name, _ in named))}
            if len(rivals) == 1 or not self.beside_network:
                self._link_to_bearer(mention, title, bearers[0])
        elif len(named) == 1:
            self._link_to_holder(mention, *named[0])
        elif not named and period and title.time != "former":
            self._link_to_unnamed(mention, title, holders, period)
        self._keep_from_others(mention, title)

    def _bearers(self, mention: int, title: Title) -> list[int]:
        """Who the article has already given this title, latest first."""
        found: dict[int, int] = {}
        for given, bearer in reversed(self.introduced[-_RECENT:]):
            is_same_time = given.time != "other" and (given.time in _PAST) == (title.time in _PAST)
            fits = is_same_time and is_a(given.role, title.role) and self._may_mean(title, given, bearer)
            if fits and self.entities.may_join(mention, bearer):
                found.setdefault(id(self.entities[bearer]), bearer)
        return list(found.values())

    def _may_mean(self, title: Title, given: Title, bearer: int) -> bool:
        if title.may_mean(given):
            return not (title.of_the_state and given.rest)
        person = self.entities[bearer].person  # "President Putin ... the Russian president"
        offices = self.directory.career(person.id) if person else []
        return not given.rest and any(
            title.may_mean(office.title) and given.may_mean(office.title) for office in offices
        )

    def _holders(self, title: Title, period: Period) -> list[Holder]:
        # A bare "politician", "MP" or "director" fits thousands.
        is_office = is_a(title.role, "politician") and title.role != "politician"
        if is_a(title.role, "legislator") or (title.is_bare and not is_office):
            return []
        offices = self.directory.offices_for(title)
        holders = self.directory.holders(offices, period)
        if title.time != "former":
            return holders
        sitting = {holder.person.id for holder in holders}
        past = self.directory.holders(offices, Period(datetime.date.min, period.first))
        return [holder for holder in past if holder.person.id not in sitting]

    def _named(self, mention: int, holders: list[Holder]) -> list[tuple[int, PublicPerson]]:
        """The holders whom the article names, each with a mention."""
        found: dict[int, tuple[int, PublicPerson]] = {}
        for person in {holder.person.id: holder.person for holder in holders}.values() if self.by_surname else ():
            keys = sorted(self.directory.surname_keys(person))
            for name_mention, name in {m: n for key in keys for m, n in self.by_surname.get(key, {}).items()}.items():
                entity = self.entities[name_mention]
                if self._may_be(entity, name, person) and self.entities.may_join(mention, name_mention):
                    found[id(entity)] = (name_mention, person)
        return list(found.values())

    def _may_be(self, entity: Entity, name: PersonName, person: PublicPerson) -> bool:
        if entity.person:
            return entity.person.id == person.id
        fits = not entity.genders or not person.gender or person.gender in entity.genders
        return (
            fits
            and not entity.is_someone_else
            and closeness(name, person) < (FAR if len(name.parts) > 1 else SAME_SURNAME)
        )

    def _names_todays_holder(self, mention: int, title: Title) -> bool:
        date = self.entities.discourse.analysis.document.date
        return title.time != "then" and bool(date and self._named(mention, self._holders(title, Period(date, date))))

    def _link_to_bearer(self, mention: int, title: Title, bearer: int) -> None:
        """A doctor or an expert is left to A4 and to the network, which reads more of the context."""
        is_office = any(is_a(title.role, role) for role in _OFFICES)
        is_likely = self.entities[bearer].is_person and self.entities.discourse.odds.get(mention, -9) > _LEAST_ODDS
        if is_office and (is_likely or not self.beside_network):
            self.entities.join(mention, bearer, RULE, _INTRODUCED)

    def _link_to_holder(self, mention: int, name: int, person: PublicPerson) -> None:
        if self.entities.join(mention, name, RULE, _NAMED_HOLDER):
            self.entities[name].person = person

    def _means_home(self, title: Title) -> bool:
        """A bare "premjeras" is Lithuania's, but "prezidentas" may be a club's, and "ministras" any of fourteen."""
        discourse, home = self.entities.discourse, self.entities.discourse.language.home
        if self.abroad or not home:
            return False
        if title.of_the_state or title.portfolio or title.role in ("prime_minister", "speaker", "head_of_state"):
            return True
        names_only_home = (
            form.item and home in (form.item, places()[form.item].within) for form in discourse.names.values()
        )
        return title.role == "president" and discourse.language.presidents_are_national and all(names_only_home)

    def _link_to_unnamed(self, mention: int, title: Title, holders: list[Holder], period: Period) -> None:
        if not (title.jurisdiction or title.rest):
            home = self.entities.discourse.language.home if self._means_home(title) else None
            holders = [holder for holder in holders if holder.office.title.jurisdiction == home]
        person, entity = sole_holder(holders, period), self.entities[mention]
        if person is None or (entity.genders and person.gender and person.gender not in entity.genders):
            return
        entity.person = person
        entity.genders |= {person.gender} - {""}
        if self.unnamed.setdefault(person.id, mention) == mention:
            self.entities.identified[mention] = (RULE, _UNNAMED_HOLDER)
            self.entities.settle(mention)
        else:
            self.entities.join(mention, self.unnamed[person.id], RULE, _UNNAMED_HOLDER)

    def _keep_from_others(self, mention: int, title: Title) -> None:
        """The network may not give Russia's president to a person whom the article calls France's."""
        if not title.jurisdiction or self.entities[mention].is_person:
            return
        for given, bearer in self.introduced[-_RECENT:]:
            if given.role == title.role and given.jurisdiction not in ("", title.jurisdiction):
                self.entities.keep_apart(mention, bearer)


def link_titles(entities: Entities, beside_network: bool = False) -> None:
    """Beside the network, a title that two people in the article bear is left to it."""
    if entities.discourse.roles:
        _Titles(entities, entities.directory, beside_network).run()
