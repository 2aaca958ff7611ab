"""How often an inflected name's entity is labelled with its dictionary form.

usage: labels.py CORPORA_FOLDER
"""

import csv
from collections import Counter
from pathlib import Path

from corpora import document, records

from kg_coref import resolve_all, to_record


def is_right(label, form, name_type):
    """An entity may be labelled by a fuller name that the text has, or a person by a shorter one."""
    found, wanted = (set(text.lower().replace(".", ". ").split()) for text in (label, form))
    initials = {word for word in wanted if word.endswith(".")}
    return wanted - initials <= found or (name_type == "PER" and found <= wanted)


def score(name, with_errors):
    with Path(__file__).with_name(name).open(encoding="utf-8") as lines:
        rows = list(csv.DictReader((line for line in lines if not line.startswith("#")), delimiter="\t"))
    counts = Counter()
    for corpus in dict.fromkeys(row["corpus"] for row in rows):
        ids = {row["id"] for row in rows if row["corpus"] == corpus}
        documents = [document(record) for record in records(corpus) if str(record["id"]) in ids]
        results = {result["id"]: result for result in map(to_record, resolve_all(documents))}
        for row in (row for row in rows if row["corpus"] == corpus):
            result, span = results[row["id"]], (int(row["start"]), int(row["end"]))
            labels = {(m["start"], m["end"]): e["label"] for e in result["entities"] for m in e["mentions"]}
            label = labels.get(span)
            outcome = (
                "not found" if label is None else "right" if is_right(label, row["form"], row["type"]) else "wrong"
            )
            counts[row["type"], outcome] += 1
            if outcome == "wrong" and with_errors:
                print(row["type"], result["text"][slice(*span)], label, row["form"], sep=" | ")
    for kind in ("PER", "LOC", "ORG"):
        right, found = counts[kind, "right"], counts[kind, "right"] + counts[kind, "wrong"]
        print(f"{name}, {kind}: {right} of {found} right, {right / found:.1%}; {counts[kind, 'not found']} not found")


if __name__ == "__main__":
    score("labels.tsv", with_errors=True)
    score("labels_unread.tsv", with_errors=False)
