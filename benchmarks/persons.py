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
    documents = [document(record) for record in records("parallel_news")]
    with tempfile.TemporaryDirectory() as folder:
        small, large = (KnowledgeGraph(Path(folder, name)) for name in ("small", "large"))
        print(f"import: {timed(large.persons.import_files, sys.argv[2:]):.1f} s")
        small.ingest([])
        # The large one goes first, so that any caches that the second finds filled count against it.
        slow, quick = (timed(graph.ingest, documents) for graph in (large, small))
    print(f"{len(documents)} articles: {quick:.1f} s with the starter table, {slow:.1f} s with the large one")


if __name__ == "__main__":
    main()
