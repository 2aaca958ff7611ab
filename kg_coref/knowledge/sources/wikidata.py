"""Offices and their holders from Wikidata: through plain SPARQL 1.1, or from entity JSON."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from kg_coref.knowledge.persons import ITEM, Facts, Names, Office, PublicPerson, Term
from kg_coref.knowledge.sources.endpoint import Ask, Row, paged, value
from kg_coref.languages import LANGUAGES

SOURCE = "Wikidata"
ENDPOINT = "https://query.wikidata.org/sparql"
_PREFIXES = """PREFIX wd: <http://www.wikidata.org/entity/> PREFIX wdt: <http://www.wikidata.org/prop/direct/>
PREFIX p: <http://www.wikidata.org/prop/> PREFIX ps: <http://www.wikidata.org/prop/statement/>
PREFIX pq: <http://www.wikidata.org/prop/qualifier/> PREFIX pqv: <http://www.wikidata.org/prop/qualifier/value/>
PREFIX psv: <http://www.wikidata.org/prop/statement/value/> PREFIX wikibase: <http://wikiba.se/ontology#>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#> PREFIX skos: <http://www.w3.org/2004/02/skos/core#>"""
_TERM_VARIABLES = "?statement ?person ?office ?start ?startPrecision ?end ?endPrecision ?anyEnd ?session"
# wdt:P39 would hide past offices behind a preferred one, and pq: alone would turn "2012" into 1 January.
_TERMS = """?person p:P39 ?statement . ?statement ps:P39 ?office ; wikibase:rank ?rank .
FILTER(?rank != wikibase:DeprecatedRank)
OPTIONAL { ?statement pqv:P580 [ wikibase:timeValue ?start ; wikibase:timePrecision ?startPrecision ] }
OPTIONAL { ?statement pqv:P582 [ wikibase:timeValue ?end ; wikibase:timePrecision ?endPrecision ] }
OPTIONAL { ?statement pq:P582 ?anyEnd }
OPTIONAL { ?statement pq:P2937 ?session }"""
_SESSIONS = """OPTIONAL { ?item p:P580/psv:P580|p:P571/psv:P571
  [ wikibase:timeValue ?start ; wikibase:timePrecision ?startPrecision ] }
OPTIONAL { ?item p:P582/psv:P582|p:P576/psv:P576 [ wikibase:timeValue ?end ; wikibase:timePrecision ?endPrecision ] }"""
_CODES = {code: code for code in LANGUAGES} | {"mul": "", "pt-br": "pt"}
_DESCRIPTIONS = f"""?item ?property ?value .
VALUES ?property {{ rdfs:label skos:altLabel wdt:P21 wdt:P1001 wdt:P17 }}
FILTER(isIRI(?value) || LANG(?value) IN ({", ".join(f'"{code}"' for code in _CODES)}))"""
_GENDERS = {"Q6581097": "Masc", "Q2449503": "Masc", "Q6581072": "Fem", "Q1052281": "Fem"}
_ITEMS_AT_ONCE, _OFFICES_AT_ONCE = 200, 20


class _Item(NamedTuple):
    labels: list[tuple[str, str]]
    aliases: list[tuple[str, str]]
    claims: dict[str, str]

    @property
    def names(self) -> Names:
        """An alias of one word, such as a bare surname, would fit too many people."""
        names = sorted(self.labels) + sorted(alias for alias in self.aliases if " " in alias[1])
        return tuple(dict.fromkeys((_CODES[code], name) for code, name in names if code in _CODES))


def _item(iri: str) -> str:
    """Empty for an unknown value, whether a blank node or a generated IRI."""
    return item if ITEM.fullmatch(item := iri.rpartition("/")[2]) else ""


def _date(time: str, precision: int) -> str:
    """To the day, month or year that is really known; "" if not even the year is."""
    text = time.lstrip("+")[: {9: 4, 10: 7}.get(precision, 10)]
    while text.endswith("-00"):
        text = text[:-3]
    return text if precision >= 9 and text[:4].isdigit() and text[:4] != "0000" else ""


def _row_date(row: Row, name: str) -> str:
    is_time = row.get(name, {}).get("datatype", "").endswith("#dateTime")
    return _date(value(row, name), int(value(row, f"{name}Precision") or 0)) if is_time else ""


def _in_batches(
    ask: Ask, variable: str, items: Iterable[str], size: int, variables: str, pattern: str
) -> Iterator[Row]:
    listed = sorted(set(items) - {""})
    for at in range(0, len(listed), size):
        values = " ".join(f"wd:{item}" for item in listed[at : at + size])
        yield from paged(ask, _PREFIXES, variables, f"VALUES {variable} {{ {values} }} {pattern}")


def _assemble(terms: Iterable[Term], items: dict[str, _Item]) -> Facts:
    facts = Facts()
    for term in dict.fromkeys(terms):
        person, office = items.get(term.person), items.get(term.office) or _Item([], [], {})
        if person is None or not person.names:
            facts.problems.append(f"{term.person}: has no name in our languages; skipped")
            continue
        facts.add_person(PublicPerson(term.person, person.names, _GENDERS.get(person.claims.get("P21", ""), "")))
        if term.office not in facts.offices:
            names = office._replace(aliases=[]).names or (("", term.office),)
            facts.offices[term.office] = Office.named(
                term.office, names, office.claims.get("P1001") or office.claims.get("P17", "")
            )
        facts.add_term(term, term.person)
    return facts


def fetch(
    ask: Ask, countries: Sequence[str], offices: Sequence[str], today: datetime.date, source: str = SOURCE
) -> Facts:
    """The terms in these offices and in all offices of these countries, given as items; with neither, all terms."""
    held = "?office wdt:P1001|wdt:P17 ?country . FILTER EXISTS { ?statement ps:P39 ?office }"
    wanted = [
        *offices,
        *(_item(value(row, "office")) for row in _in_batches(ask, "?country", countries, 1, "?office", held)),
    ]
    if countries or offices:
        rows = list(_in_batches(ask, "?office", wanted, _OFFICES_AT_ONCE, _TERM_VARIABLES, _TERMS))
    else:
        rows = list(paged(ask, _PREFIXES, _TERM_VARIABLES, _TERMS))
    variables = "?item ?start ?startPrecision ?end ?endPrecision"
    sessions = (_item(value(row, "session")) for row in rows)
    dated = {
        value(row, "item"): row for row in _in_batches(ask, "?item", sessions, _ITEMS_AT_ONCE, variables, _SESSIONS)
    }
    terms = []
    for row in rows:
        person, office, session = (
            _item(value(row, "person")),
            _item(value(row, "office")),
            dated.get(value(row, "session"), {}),
        )
        end = _row_date(row, "end") or ("?" if "anyEnd" in row else _row_date(session, "end"))
        if person and office:
            terms.append(
                Term(person, office, _row_date(row, "start") or _row_date(session, "start"), end, today, source)
            )
    items: dict[str, _Item] = defaultdict(lambda: _Item([], [], {}))
    needed = (item for term in terms for item in (term.person, term.office))
    for row in _in_batches(ask, "?item", needed, _ITEMS_AT_ONCE, "?item ?property ?value", _DESCRIPTIONS):
        item, predicate = items[_item(value(row, "item"))], value(row, "property")
        if "xml:lang" in row["value"]:
            (item.labels if predicate.endswith("#label") else item.aliases).append(
                (row["value"]["xml:lang"].lower(), value(row, "value"))
            )
        else:
            item.claims.setdefault(predicate.rpartition("/")[2], _item(value(row, "value")))
    return _assemble(terms, items)


def _values(entity: dict[str, Any], claim: str) -> list[dict[str, Any]]:
    statements = (entity.get("claims") or {}).get(claim, [])
    return [s for s in statements if s.get("rank") != "deprecated" and s["mainsnak"].get("snaktype") == "value"]


def _target(snak: dict[str, Any]) -> str:
    target = snak.get("datavalue", {}).get("value", {})
    return str(target.get("id") or (f"Q{target['numeric-id']}" if "numeric-id" in target else ""))


def _snak_date(snaks: list[dict[str, Any]]) -> str:
    """Gives "?" if the date exists and is unknown."""
    for snak in snaks:
        if snak["snaktype"] != "novalue":
            time = snak.get("datavalue", {}).get("value", {})
            return _date(time.get("time", ""), time.get("precision", 0)) or "?"
    return ""


def from_entities(entities: Iterable[dict[str, Any]], current_on: datetime.date | None, source: str) -> Facts:
    """From `wbgetentities`, Special:EntityData or a dump. By default an entity is current as of its last edit."""
    by_id = {entity["id"]: entity for entity in entities if "missing" not in entity}
    items, terms = {}, []
    for item, entity in by_id.items():
        labels = [(code, label["value"]) for code, label in (entity.get("labels") or {}).items()]
        aliases = [(code, alias["value"]) for code, listed in (entity.get("aliases") or {}).items() for alias in listed]
        claims = {
            claim: _target(found[0]["mainsnak"])
            for claim in ("P21", "P1001", "P17")
            if (found := _values(entity, claim))
        }
        items[item] = _Item(labels, aliases, claims)
        edited = datetime.date.fromisoformat(entity["modified"][:10]) if "modified" in entity else datetime.date.min
        for statement in _values(entity, "P39"):
            qualifiers = statement.get("qualifiers") or {}
            session = next((by_id.get(_target(snak), {}) for snak in qualifiers.get("P2937", [])), {})
            start, end = (
                _snak_date(qualifiers.get(own, []))
                or _snak_date([s["mainsnak"] for claim in (own, other) for s in _values(session, claim)])
                for own, other in (("P580", "P571"), ("P582", "P576"))
            )
            terms.append(
                Term(item, _target(statement["mainsnak"]), start.strip("?"), end, current_on or edited, source)
            )
    return _assemble(terms, items)
