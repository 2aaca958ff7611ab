"""A small network that weighs the evidence for each entity that a mention may join. training/ranker.py fits it."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from kg_coref.analysis.words import Array

WEIGHTS = Path(__file__).with_name("ranker.npz")


@cache
def shipped_weights() -> dict[str, Array]:
    return {name: values.astype(np.float32) for name, values in np.load(WEIGHTS).items()}


def probabilities(features: Sequence[Sequence[float]]) -> list[float]:
    """Of each option. What is left goes to joining nothing."""
    weights, rows = shipped_weights(), np.array(features, np.float32)
    scores = np.maximum(rows @ weights["hidden"] + weights["bias"], 0) @ weights["output"] + rows @ weights["direct"]
    odds = np.exp(np.minimum(scores, 40))
    found: list[float] = (odds / (1 + odds.sum())).tolist()
    return found
