"""The table of docs/speed.md, measured side by side in one run.

usage: speed.py ARTICLES FOLDER DOCUMENTS [PART...]

FOLDER keeps the store of DOCUMENTS replayed articles between runs. The parts are peers, growth, serving and starting.
"""

import os
import sys
from pathlib import Path

import speed_ingest
import speed_serving
from replay import replay
from timing import Bench

from kg_coref import KnowledgeGraph, read

PARTS = {
    "peers": speed_ingest.peers,
    "growth": speed_ingest.growth,
    "serving": speed_serving.serving,
    "starting": speed_serving.starting,
}


def main(articles, folder, size, *parts):
    bench = Bench(list(read(Path(articles))), Path(folder), int(size))
    bench.folder.mkdir(exist_ok=True)
    if not parts or {"growth", "serving"} & {*parts}:
        KnowledgeGraph(bench.folder / "seed").ingest(bench.articles)
        replay(bench.folder / "seed", bench.small, 100)
        replay(bench.folder / "seed", bench.large, bench.size)
    print(f"{len(bench.articles)} articles, {os.cpu_count()} cores\n")
    print("| Work | Result | Against | Its result | Ratio |\n|---|---|---|---|---|")
    for part in parts or PARTS:
        for row in PARTS[part](bench):
            print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 3 else sys.exit(__doc__)
