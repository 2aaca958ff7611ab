"""Kill `ingest` at seeded moments, run the same command again, and compare the graph with an unbroken run's.

usage: kills.py ARTICLES [KILLS]
"""

import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from timing import save

from kg_coref import KnowledgeGraph, read

DOCUMENTS, CHARACTERS = 14, 300
# Commits after every document, so that many kills fall within a commit.
EAGER = "import kg_coref.api.ingesting as i, kg_coref.cli as c; i.COMMIT_SECONDS = 0; c.main()"


def contents(store):
    """Less the redirects, which record what earlier commits published."""
    graph = KnowledgeGraph(store)
    quads = {str(quad) for quad in graph.storage.newest().store if not quad.predicate.value.endswith("isReplacedBy")}
    return quads, graph.search("", limit=10**6), graph.impact()


def main(source, kills=100):
    articles = sorted(read(Path(source)), key=lambda article: article.id.partition("-")[2])[:DOCUMENTS]
    with tempfile.TemporaryDirectory() as name:
        folder, outcomes = Path(name), Counter()
        file = save([replace(a, text=a.text[:CHARACTERS]) for a in articles], folder / "a.jsonl")

        def start(store, jobs):
            command = [sys.executable, "-c", EAGER, "ingest", file, "--store", folder / store, "--jobs", str(jobs)]
            return subprocess.Popen(command, stderr=subprocess.PIPE, text=True)

        started = time.monotonic()
        start("unbroken", 1).communicate()
        longest, expected, seed = time.monotonic() - started, contents(folder / "unbroken"), 0
        while outcomes.total() < int(kills):
            seed += 1
            with start(str(seed), 1 + (seed % 4 == 0)) as process:
                time.sleep(random.Random(seed).uniform(0.05, 1) * longest)
                process.kill()
            if process.returncode:
                report = start(str(seed), 1).communicate()[1]
                assert contents(folder / str(seed)) == expected, f"seed {seed}: {report}"
                outcomes[int(report.split(" unchanged")[0].split()[-1])] += 1
    print(f"{kills} kills, each ending in the same graph. Documents stored at the kill: {sorted(outcomes.items())}")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 1 else sys.exit(__doc__)
