"""How many persons named in an English article are the same individual in its translations.

usage: identity.py CORPORA_FOLDER STORE, where STORE holds parallel_news
"""

import sys
from collections import Counter, defaultdict

from corpora import records

from kg_coref import KnowledgeGraph

TRANSLATIONS = ("lt", "es", "pt", "ru", "pl")
NAMED_PERSONS = """SELECT DISTINCT ?id ?person { ?mention kg:kind "name" ; itsrdf:taIdentRef ?person ;
  nif:referenceContext/dcterms:identifier ?id . FILTER EXISTS { ?person a kg:Person } }"""


def main():
    held_out = {record["id"][-4:] for record in records("en_news.dev")}
    persons, counts = defaultdict(set), defaultdict(Counter)
    for row in KnowledgeGraph(sys.argv[2]).rows(NAMED_PERSONS):
        persons[row["id"][:2], row["id"][-4:]].add(row["person"])
    for article in {article for _, article in persons}:
        for person in persons["en", article]:
            found = [language for language in TRANSLATIONS if person in persons[language, article]]
            counts["dev" if article in held_out else "rest"].update(["persons", *found, *["all"] * (len(found) == 5)])
    for split, count in sorted(counts.items()):
        shares = (f"{key} {count[key] / count['persons']:.1%}" for key in (*TRANSLATIONS, "all"))
        print(split, count["persons"], "persons:", *shares)


if __name__ == "__main__":
    main()
