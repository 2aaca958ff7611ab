"""Fits `resolution/ranker.npz` to an exported model that has not learned from the held-out labels.

usage: ranker.py CORPORA_FOLDER MODEL_FOLDER
"""

import sys
from pathlib import Path

from labels import is_held_out, labelled, read

from kg_coref import Document
from kg_coref.formats.json_corpora import from_corpus
from kg_coref.resolution.ranker import WEIGHTS
from kg_coref.training.corpora import Record
from kg_coref.training.ranker import fit_ranker

SEEN = {"es_ancora": 150, "ru_rucor": 70, "pt_correfpt": 80, "pt_summit": 30, "en_ontogum": 35, "en_litbank": 14}


def document(record: Record) -> Document:
    return from_corpus(record, Document(record["id"], record["text"], record["lang"]))


def main(corpora: str, model: str) -> None:
    seen = []
    for name, count in SEEN.items():
        records = read(Path(corpora, f"{name}.train.jsonl.xz"))
        seen += records[:: len(records) // count][:count]
    unseen = filter(is_held_out, labelled(Path(corpora)))
    fit_ranker(map(document, unseen), map(document, seen), Path(model), WEIGHTS)


if __name__ == "__main__":
    main(*sys.argv[1:])
