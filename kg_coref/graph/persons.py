"""The graph of public persons, offices and terms."""

import datetime
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from pyoxigraph import Literal, NamedNode, Quad, Store

from kg_coref.graph.nodes import Graph, Value, first_text, quads
from kg_coref.graph.vocabulary import DCTERMS, GENDERS, KG, ORG, OWL, PROV, RDF, SCHEMA, SKOS, XSD, Iris, last_segment
from kg_coref.knowledge.directory import Directory
from kg_coref.knowledge.persons import Facts, MemoryRegister, Names, Office, PublicPerson, Term, best_name
from kg_coref.knowledge.titles import Title
from kg_coref.languages.wording import words_of
from kg_coref.linking.profiles import digest

_PRECISIONS = {4: XSD.gYear, 7: XSD.gYearMonth, 10: XSD.date}


@cache
def _date(text: str) -> Literal | None:
    return Literal(text, datatype=_PRECISIONS[len(text)]) if len(text) in _PRECISIONS else None


def _labels(names: Names) -> Iterator[tuple[NamedNode, Value]]:
    seen = set()
    for language, name in names:
        yield SKOS.altLabel if language in seen else SKOS.prefLabel, Literal(name, language=language or None)
        seen.add(language)


def _names(about: dict[NamedNode, list[Any]]) -> Names:
    ordered = (
        sorted((label.language or "", label.value) for label in about[kind]) for kind in (SKOS.prefLabel, SKOS.altLabel)
    )
    return tuple(name for names in ordered for name in names)


def _name_key(name: str) -> str:
    return "office:" + " ".join(words_of(name))


class GraphRegister:
    """Looks facts up in the store as they are needed, so that a large table costs nothing to open."""

    def __init__(self, store: Store, iris: Iris) -> None:
        self._graph, self._iris = Graph(store, iris.persons), iris
        self._source = cache(self._read_source)

    def _ids(self, predicate: NamedNode, value: NamedNode | Literal) -> list[str]:
        return sorted(map(last_segment, self._graph.subjects(predicate, value)))

    def person(self, person: str) -> PublicPerson:
        about = self._graph.about(self._iris.public(person))
        gender = next((name for name, node in GENDERS.items() if node in about[SCHEMA.gender]), "")
        return PublicPerson(person, _names(about), gender, first_text(about, OWL.sameAs))

    def office(self, office: str) -> Office:
        about = self._graph.about(self._iris.public(office))
        rest, time = json.loads(first_text(about, KG.evidence))
        jurisdiction = "".join(map(last_segment, about[KG.jurisdiction]))
        title = Title(
            first_text(about, KG.role), "", first_text(about, KG.portfolio), jurisdiction, frozenset(rest), time
        )
        return Office(office, _names(about), title)

    def persons_with_key(self, key: str) -> list[str]:
        return self._ids(KG.indexKey, Literal(key))

    def offices_with_role(self, role: str) -> list[str]:
        return self._ids(KG.role, Literal(role))

    def offices_named(self, name: str) -> list[str]:
        return self._ids(KG.indexKey, Literal(_name_key(name)))

    def _read_source(self, node: NamedNode) -> tuple[datetime.date, str]:
        about = self._graph.about(node)
        return datetime.date.fromisoformat(first_text(about, KG.currentOn)), first_text(about, DCTERMS.title)

    def _term(self, node: NamedNode) -> Term:
        about = self._graph.about(node)
        person, office = (last_segment(about[predicate][0]) for predicate in (ORG.member, ORG.role))
        end = "?" if about[KG.endUnknown] else first_text(about, SCHEMA.endDate)
        return Term(
            person, office, first_text(about, SCHEMA.startDate), end, *self._source(about[PROV.wasDerivedFrom][0])
        )

    def terms_of(self, person_or_office: str) -> list[Term]:
        node = self._iris.public(person_or_office)
        return [self._term(term) for link in (ORG.member, ORG.role) for term in self._graph.subjects(link, node)]

    def facts(self) -> Facts:
        return Facts(
            {person: self.person(person) for person in self._ids(RDF.type, KG.PublicPerson)},
            {office: self.office(office) for office in self._ids(RDF.type, ORG.Post)},
            list(map(self._term, self._graph.subjects(RDF.type, ORG.Membership))),
        )


def _person_and_office_quads(facts: Facts, iris: Iris) -> Iterator[Quad]:
    for person in facts.persons.values():
        about: list[tuple[NamedNode, Value]] = [
            (RDF.type, KG.PublicPerson),
            (SCHEMA.gender, GENDERS.get(person.gender)),
        ]
        about += [*_labels(person.names), *((KG.indexKey, key) for key in person.name_keys())]
        about.append((SCHEMA.name, best_name(person.names, "en")))
        about.append((OWL.sameAs, NamedNode(person.dbpedia) if person.dbpedia else None))
        yield from quads(iris.public(person.id), about, iris.persons)
    for office in facts.offices.values():
        title = office.title
        about = [(RDF.type, ORG.Post), (RDF.type, ORG.Role), (KG.role, title.role), (KG.portfolio, title.portfolio)]
        about += [(KG.jurisdiction, iris.public(title.jurisdiction) if title.jurisdiction else None)]
        about += [
            (KG.evidence, json.dumps([sorted(title.rest), title.time], ensure_ascii=False)),
            *_labels(office.names),
        ]
        about += [(KG.indexKey, _name_key(name)) for name in (office.id, *(name for _, name in office.names))]
        yield from quads(iris.public(office.id), about, iris.persons)


def _term_quads(facts: Facts, iris: Iris) -> Iterator[Quad]:
    directory, public = Directory(MemoryRegister(facts)), cache(iris.public)
    spans = {tenure.term: tenure.possible for office in facts.offices for tenure in directory.tenures(office)}
    by_source: dict[tuple[str, str], list[Term]] = defaultdict(list)
    for term in facts.terms:
        by_source[term.source, term.current_on.isoformat()].append(term)
    for (name, current_on), terms in by_source.items():
        source = iris.mint("source", digest(name, current_on))
        yield from quads(source, [(DCTERMS.title, name), (KG.currentOn, _date(current_on))], iris.persons)
        for term in terms:
            about: list[tuple[NamedNode, Value]] = [(RDF.type, ORG.Membership), (PROV.wasDerivedFrom, source)]
            about += [(ORG.member, public(term.person)), (ORG.role, public(term.office))]
            about += [(SCHEMA.startDate, _date(term.start)), (SCHEMA.endDate, _date(term.end))]
            about += [(KG.endUnknown, term.end == "?" or None)]
            about += zip(
                (KG.validFrom, KG.validUntil), (_date(day.isoformat()) for day in spans.get(term, ())), strict=False
            )
            node = iris.mint("term", digest(term.person, term.office, term.start, term.end, name))
            yield from quads(node, about, iris.persons)


def write_facts(store: Store, iris: Iris, facts: Facts) -> None:
    """Replace the graph. Only what differs is written."""
    old: set[Quad] = set(store.quads_for_pattern(None, None, None, iris.persons))

    def added(wanted: Iterable[Quad]) -> Iterator[Quad]:
        for quad in wanted:
            if quad in old:
                kept.add(quad)
            else:
                yield quad

    kept: set[Quad] = set()
    store.bulk_extend(added(quad for write in (_person_and_office_quads, _term_quads) for quad in write(facts, iris)))
    for quad in old - kept:
        store.remove(quad)
