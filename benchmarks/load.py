"""32 clients for a minute, beside an ingest and a stream of runaway queries, on a copy of a store.

usage: load.py CORPORA_FOLDER STORE
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import cycle
from pathlib import Path

import httpx
import psutil

from kg_coref import KnowledgeGraph
from kg_coref.graph.saved import bind, saved_queries

CLIENTS, RUNAWAY_CLIENTS, SECONDS = 32, 4, 60
RUNAWAY = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"
COMMAND = [sys.executable, "-m", "kg_coref"]


def keep_asking(url, queries, until):
    answers = []
    with httpx.Client(timeout=120, trust_env=False) as client:
        for query in cycle(queries):
            if (started := time.monotonic()) > until:
                break
            answers.append((client.post(url, data={"query": query}).status_code, time.monotonic() - started))
    return answers


def mebibytes(server):
    total = 0
    for process in (server, *server.children()):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss
    return total >> 20


def main():
    names = [entity["iri"] for entity in KnowledgeGraph(sys.argv[2]).search("", limit=200)]
    kinds = ("said-by", "done-by", "timeline", "roles-of")
    queries = [bind(saved_queries()[kind].text, {"name": name}) for name in names for kind in kinds]
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(CLIENTS + RUNAWAY_CLIENTS) as pool:
        store = ["--store", shutil.copytree(sys.argv[2], Path(folder, "store"))]
        server = psutil.Popen([*COMMAND, "serve", "--port", "0", *store], stderr=subprocess.PIPE, text=True)
        url, until = server.stderr.readline().split()[-1] + "sparql", time.monotonic() + SECONDS
        ingest = psutil.Popen([*COMMAND, "ingest", Path(sys.argv[1], "lt_news.train.jsonl.xz"), *store])
        try:
            runaways = [pool.submit(keep_asking, url, [RUNAWAY], until) for _ in range(RUNAWAY_CLIENTS)]
            clients = [pool.submit(keep_asking, url, queries[at::CLIENTS], until) for at in range(CLIENTS)]
            memory = []
            while time.monotonic() < until:
                time.sleep(10)
                memory.append(mebibytes(server))
            ingest.kill()
            for name, futures in (("ordinary", clients), ("runaway", runaways)):
                statuses, times = zip(*(answer for future in futures for answer in future.result()), strict=True)
                middle, longest = statistics.median(times), max(times)
                print(f"{name}: {dict(Counter(statuses))}, median {middle:.2f} s, longest {longest:.1f} s")
            print("MiB every 10 s:", memory)
        finally:
            for process in (ingest, server):
                with suppress(psutil.NoSuchProcess):
                    process.terminate()
                    process.wait()


if __name__ == "__main__":
    main()
