"""How long a large table of persons takes to import, and how much it slows ingest.

usage: persons.py CORPORA_FOLDER TABLE...
"""

import sys
import tempfile
import time
from pathlib import Path

from corpora import document, records

from kg_coref import KnowledgeGraph


def timed(action, *arguments):
    started = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - started


def main():
    documents = [document(record) for record in records("parallel_news")[::3]]
    with tempfile.TemporaryDirectory() as folder:
        warm, small, large = (KnowledgeGraph(Path(folder, name)) for name in ("warm", "small", "large"))
        print(f"import: {timed(large.persons.import_files, sys.argv[2:]):.1f} s")
        small.ingest([])
        warm.ingest(documents[::17])
        first, second = documents[::2], documents[1::2]
        # Each store goes first once, since the second finds the name caches filled.
        runs = ((small, first), (large, first), (large, second), (small, second))
        a, b, c, d = (timed(graph.ingest, batch) for graph, batch in runs)
    print(f"{len(documents)} articles: {a + d:.1f} s with the starter table, {b + c:.1f} s with the large one")


if __name__ == "__main__":
    main()
