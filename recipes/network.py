"""One round of the shipped network's training on a CPU: a run a core, on other batches, and then their mean.

usage: network.py CORPORA_FOLDER START_FOLDER TARGET_FOLDER STEPS RATE FIRST_SEED [all]

The last round, with `all`, also learns from the labels that are held out for the ranker, and keeps part of its start.
"""

import random
import shutil
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import torch
from labels import is_held_out, labelled, read

from kg_coref.languages.wording import unaccented
from kg_coref.training.checkpoint import copy_description, open_network, save_weights, weights_of
from kg_coref.training.corpora import Corpus, Record
from kg_coref.training.fit import fit

RUNS = 2
KEPT_OF_START = 0.4  # a mean of weights is steadier than one round's
FAVOUR = {"labelled": 2.6, "written": 1.1, "news": 1.4, "unaccented": 0.5, "other conventions": 0.9, "no chains": 0.4}
UNACCENTED = 200  # documents


def _without_diacritics(record: Record) -> Record:
    letters = (bare if len(bare := unaccented(letter)) == 1 else letter for letter in record["text"])
    return record | {"text": "".join(letters)}


def training_sets(corpora: Path, with_held_out: bool) -> dict[Corpus, list[Record]]:
    """The teacher's labels are left out: ours are better, and there are as many as a CPU can learn from."""
    sets = defaultdict(list)
    for path in sorted(corpora.glob("*.train.jsonl.xz")):
        language, name = path.name.partition(".")[0].split("_", 1)
        if name != "news_silver":
            records = read(path)
            kind = "news" if name == "news" else "other conventions" if "clusters" in records[0] else "no chains"
            sets[Corpus(language, name, name * (kind != "no chains"), FAVOUR[kind])] = records
    for record in labelled(corpora):
        kind = "written" if record["is_written"] else "labelled"
        if with_held_out or not is_held_out(record):
            sets[Corpus(record["lang"], kind, "news", FAVOUR[kind])].append(record)
    news = [
        r
        for (language, _, convention, _), found in sets.items()
        for r in found
        if convention == "news" and language in ("lt", "pl")
    ]
    sets[Corpus("lt", "unaccented", "news", FAVOUR["unaccented"])] = list(
        map(_without_diacritics, random.sample(news, UNACCENTED))
    )
    return sets


def run(corpora: Path, start: Path, target: Path, steps: int, rate: float, seed: int, with_held_out: bool) -> None:
    def report(step: int, losses: dict[str, float]) -> None:
        if step % 50 == 0:
            print(f"run {seed}, step {step}: {sum(losses.values()):.2f}", flush=True)

    torch.set_num_threads(1)
    random.seed(seed)
    fit(training_sets(corpora, with_held_out), start, target, steps, rate, "cpu", report, seed)


def main(corpora: str, start: str, target: str, steps: str, rate: str, first_seed: str, which: str = "") -> None:
    folders = {seed: Path(target, str(seed)) for seed in range(int(first_seed), int(first_seed) + RUNS)}
    with ProcessPoolExecutor(RUNS) as pool:
        runs = [
            pool.submit(run, Path(corpora), Path(start), folder, int(steps), float(rate), seed, which == "all")
            for seed, folder in folders.items()
        ]
        for started in runs:
            started.result()
    weights = [np.load(folder / "weights.npz") for folder in folders.values()]
    copy_description(Path(start), Path(target))
    before, kept = weights_of(open_network(Path(start))), KEPT_OF_START * (which == "all")
    means = {name: np.mean([own[name] for own in weights], 0) for name in before}
    save_weights({name: kept * before[name] + (1 - kept) * means[name] for name in before}, Path(target))
    for folder in folders.values():
        shutil.rmtree(folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
