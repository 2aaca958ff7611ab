"""Every metric over a corpus, with bootstrap intervals."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np

from kg_coref.evaluation import anaphora, metrics, thesis
from kg_coref.evaluation.alignment import Aligned, Matching
from kg_coref.evaluation.metrics import Counts, Score, Tally
from kg_coref.evaluation.thesis import Judgement, Weights
from kg_coref.markup import Reference

_LEVELS = (0.5, 0.6, 0.7, 0.8, 0.85, 0.95, 1.01)  # the edges of the bands of confidence


@dataclass(frozen=True)
class Settings:
    matching: Matching = "exact"
    singletons: bool = False
    weights: Weights = field(default_factory=Weights)
    defining: tuple[str, ...] = ("name",)  # the kinds of mention that identify an entity, for PARENT
    resamples: int = 1000


def is_right(aligned: Aligned, link: Reference) -> bool:
    """Whether the key has the referent in one entity with what the link points to."""
    key, own = aligned.key, aligned.key.cluster_of.get(link.referent)
    targets = {key.cluster_of.get(mention) for mention in link.antecedents}
    return own is not None and targets in ({own}, set(key.clusters[own].members))


def _count(aligned: Aligned, judgements: Sequence[Judgement], settings: Settings) -> Tally:
    key, response = ([set(chain) for chain in side.chains(settings.singletons)] for side in aligned)
    counts = metrics.count_chains(key, response) | anaphora.count_anaphora(aligned, settings.defining)
    if all(side.markup.names is not None for side in aligned):
        counts |= anaphora.count_names(aligned)
    return counts | thesis.count_outcomes(judgements)


def _scores(counts: Counts, weights: Weights, is_typed: bool) -> dict[str, Score]:
    names = [name for name in (*anaphora.NAMES, "names", "persons") if (name, "in_key") in counts]
    found = metrics.score_chains(counts) | {name: metrics.score(name, counts) for name in names}
    return found | (thesis.score_outcomes(counts, weights) if is_typed else {})


def _with_intervals(
    tallies: Sequence[Tally], score: Callable[[Counts], dict[str, Score]], resamples: int
) -> dict[str, Any]:
    """95% intervals of F1, from documents drawn with replacement."""
    names = sorted({name for counts in tallies for name in counts})
    matrix = np.array([[counts.get(name, 0) for name in names] for counts in tallies], float).reshape(len(tallies), -1)
    found: dict[str, Any] = {
        n: s._asdict() for n, s in score(dict(zip(names, matrix.sum(0).tolist(), strict=True))).items()
    }
    samples, chance = defaultdict(list), np.random.default_rng(0)
    for _ in range(resamples * (len(tallies) > 1)):
        drawn = np.bincount(chance.integers(len(tallies), size=len(tallies)), minlength=len(tallies))
        for name, value in score(dict(zip(names, (drawn @ matrix).tolist(), strict=True))).items():
            samples[name].append(value.f1)
    return {
        n: s | {"interval": np.percentile(samples[n], (2.5, 97.5)).tolist() if samples[n] else None}
        for n, s in found.items()
    }


def _calibration(documents: Sequence[Aligned]) -> list[dict[str, float]]:
    links = [
        (link.confidence, is_right(aligned, link))
        for aligned in documents
        for link in aligned.response.references
        if link.confidence is not None and link.referent in aligned.response.cluster_of
    ]
    bands = {(low, high): [link for link in links if low <= link[0] < high] for low, high in pairwise((0, *_LEVELS))}
    return [
        {"from": low, "to": min(high, 1), "links": len(band)}
        | dict(zip(("confidence", "right"), np.mean(band, 0).tolist(), strict=True))
        for (low, high), band in bands.items()
        if band
    ]


class Evaluation:
    def __init__(self, documents: Sequence[Aligned], settings: Settings) -> None:
        self.documents, self.settings = documents, settings
        self.judgements = [list(thesis.judge(aligned)) for aligned in documents]
        self.is_typed = all(any(link.code for d in documents for link in d[side].references) for side in (0, 1))

    def results(self) -> dict[str, Any]:
        """Each metric's recall, precision, F1 and interval, from 0 to 1, and under "tables" the counts behind some."""
        settings = self.settings
        tallies = [_count(*entry, settings) for entry in zip(self.documents, self.judgements, strict=True)]
        found = _with_intervals(tallies, lambda c: _scores(c, settings.weights, self.is_typed), settings.resamples)
        outcomes = thesis.count_outcomes(judgement for own in self.judgements for judgement in own)
        tables: dict[str, Any] = {"types": thesis.table(outcomes, "type"), "rules": thesis.table(outcomes, "rule")}
        tables = (tables if self.is_typed else {}) | {"calibration": _calibration(self.documents)}
        about = {"documents": len(self.documents), "matching": settings.matching, "singletons": settings.singletons}
        return found | about | {"tables": tables}
