"""Time and memory for one long text, and whether a name at its end joins its chain from the start.

usage: long_text.py CORPORA_FOLDER
"""

import resource
import time
from itertools import cycle

from corpora import records

from kg_coref import resolve

NAME = "Žygimantas Barzdaitis"


def main():
    articles = cycle(record["text"] for record in records("lt_news.train") + records("lt_news.dev"))
    for size in (20_000, 200_000):
        parts, words = [f"Kalbėjo {NAME}."], 0
        while words < size:
            parts.append(next(articles))
            words += len(parts[-1].split())
        started = time.perf_counter()
        resolution = resolve("\n\n".join([*parts, f"Atsisveikino {NAME}."]), "lt").resolution
        seconds, peak = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        chains = [len(chain.mentions) for chain in resolution.chains if chain.label == NAME]
        print(f"{words} words: {seconds:.0f} s, peak {peak:.0f} MiB, mentions in the name's chains: {chains}")


if __name__ == "__main__":
    main()
