"""Offices and their holders from DBpedia, in each of the three shapes that its releases use."""

import datetime
import re
from collections import defaultdict
from collections.abc import Sequence
from urllib.parse import unquote

from pyoxigraph import Literal, NamedNode

from kg_coref.knowledge.persons import Facts, Office, PublicPerson, Term, item_of, local_id
from kg_coref.knowledge.sources.endpoint import Ask, Row, paged, value
from kg_coref.languages import LANGUAGES

SOURCE = "DBpedia"
ENDPOINT = "https://dbpedia.org/sparql"
_PREFIXES = """PREFIX dbo: <http://dbpedia.org/ontology/> PREFIX owl: <http://www.w3.org/2002/07/owl#>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#> PREFIX foaf: <http://xmlns.com/foaf/0.1/>"""
_WITH_TERM_NODE = """?person dbo:termPeriod ?term . ?term dbo:office|dbo:title ?office .
OPTIONAL { ?term dbo:activeYearsStartDate|dbo:start ?start } OPTIONAL { ?term dbo:activeYearsEndDate|dbo:end ?end }"""
# Without term nodes, dates can be paired with an office only if the person has one of each.
_WITHOUT = """?person dbo:office|dbo:orderInOffice ?office ; dbo:activeYearsStartDate ?start .
OPTIONAL { ?person dbo:activeYearsEndDate ?end }
FILTER NOT EXISTS { ?person dbo:office|dbo:orderInOffice ?other FILTER(STR(?other) != STR(?office)) }
FILTER NOT EXISTS { ?person dbo:activeYearsStartDate ?again FILTER(STR(?again) != STR(?start)) }"""
_DESCRIPTIONS = f"""?person ?property ?value . VALUES ?property {{ rdfs:label foaf:gender owl:sameAs }}
FILTER(LANG(?value) IN ({", ".join(f'"{code}"' for code in LANGUAGES)}) || STRSTARTS(STR(?value), "http://www.wikidata.org/entity/"))"""
_AT_ONCE = 100


def _readable(text: str) -> str:
    """A name from a resource or a label, without Wikipedia's "(politician)" or an ordinal such as "13th"."""
    if text.startswith("http"):
        text = unquote(text.rpartition("/")[2]).replace("_", " ")
    return re.sub(r"^(\d+(st|nd|rd|th)\W*(and )?)+|\s*\(.*\)$", "", text).strip()


def _date(row: Row, name: str) -> str:
    match = re.match(r"\d{4}(-\d\d(-\d\d)?)?", value(row, name))
    return match[0] if match else ""


def _person(iri: str, rows: list[Row]) -> PublicPerson:
    values = [value(row, "value") for row in rows]
    items = set(map(item_of, values)) - {""}
    labels = [row["value"] for row in rows if value(row, "property").endswith("#label")]
    names = sorted((label.get("xml:lang", ""), _readable(label["value"])) for label in labels) or [("", _readable(iri))]
    # Russian Wikipedia writes "Surname, Given names".
    names = [(code, " ".join(reversed(name.split(", ", 1))) if code == "ru" else name) for code, name in names]
    gender = "Fem" if "female" in values else "Masc" if "male" in values else ""
    return PublicPerson(items.pop() if len(items) == 1 else local_id(iri), tuple(names), gender, iri)


def fetch(ask: Ask, words: Sequence[str], today: datetime.date, source: str = SOURCE) -> Facts:
    """The terms in offices whose title contains any of these phrases; with none, all terms."""
    tests = " || ".join(f'CONTAINS(LCASE(REPLACE(STR(?office), "_", " ")), {Literal(word.lower())})' for word in words)
    condition = f"FILTER({tests})" if words else ""
    rows = [
        row
        for pattern in (_WITH_TERM_NODE, _WITHOUT)
        for row in paged(ask, _PREFIXES, "?person ?office ?start ?end", f"{pattern} {condition}")
        if row["person"]["type"] == "uri" and _readable(value(row, "office"))
    ]
    people, described = sorted({value(row, "person") for row in rows}), defaultdict(list)
    for at in range(0, len(people), _AT_ONCE):
        values = " ".join(str(NamedNode(iri)) for iri in people[at : at + _AT_ONCE])
        for row in paged(ask, _PREFIXES, "?person ?property ?value", f"VALUES ?person {{ {values} }} {_DESCRIPTIONS}"):
            described[value(row, "person")].append(row)
    facts = Facts()
    for row in rows:
        person = _person(value(row, "person"), described[value(row, "person")])
        office = Office.named("", (("en", _readable(value(row, "office"))),))
        facts.add_person(person)
        facts.offices[office.id] = office
        facts.add_term(
            Term(person.id, office.id, _date(row, "start"), _date(row, "end"), today, source), person.dbpedia
        )
    return facts
