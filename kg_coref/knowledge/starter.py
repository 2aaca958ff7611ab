"""The table of offices that ships with the package."""

import datetime
from pathlib import Path

from kg_coref.knowledge.persons import Facts, Office, PublicPerson, Term, local_id
from kg_coref.languages.wording import table_rows

SOURCE = "starter"
_DATA = Path(__file__).with_name("data")


def starter_facts() -> Facts:
    facts, ids = Facts(), {}
    for name, item, sex, *others in table_rows(_DATA / "holders.txt"):
        ids[name] = item.strip("-") or local_id(name)
        names = [("", name.partition(" (")[0]), *((other[:2], other[3:]) for other in others)]
        facts.add_person(PublicPerson(ids[name], tuple(names), "Fem" if sex == "f" else "Masc"))
    (_, current), *rows = table_rows(_DATA / "offices.txt")
    office, current_on = "", datetime.date.fromisoformat(current)
    for row in rows:
        if len(row) == 2:
            office = row[0]
            facts.offices[office] = Office.named(office, (("en", row[1]),))
        else:
            start, end, name = row
            facts.terms.append(Term(ids[name], office, start, "" if end == "-" else end, current_on, SOURCE))
    return facts
