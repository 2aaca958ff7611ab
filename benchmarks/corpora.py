"""The corpora that the benchmarks read, from the folder named on the command line."""

import datetime
import json
import lzma
import sys
from pathlib import Path

from kg_coref import Document


def records(name):
    if len(sys.argv) < 2:
        sys.exit(f"usage: {sys.argv[0]} CORPORA_FOLDER")
    with lzma.open(Path(sys.argv[1], f"{name}.jsonl.xz"), "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def document(record):
    date = record.get("date") and datetime.date.fromisoformat(record["date"])
    return Document(str(record["id"]), record["text"], record["lang"], date)
