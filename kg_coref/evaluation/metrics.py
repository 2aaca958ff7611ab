"""The metrics that take chains for plain sets of mentions."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence, Set
from math import comb
from typing import NamedTuple

Chains = Sequence[Set[Hashable]]
Counts = Mapping[tuple[str, ...], float]
Tally = dict[tuple[str, ...], float]


class Score(NamedTuple):
    recall: float
    precision: float
    f1: float

    @classmethod
    def of(cls, recall: float, precision: float) -> "Score":
        return cls(recall, precision, 2 * recall * precision / (recall + precision or 1))


class Ratios(NamedTuple):
    recalled: float
    in_key: float
    precise: float
    in_response: float


class Overlap:
    """How many mentions each key chain shares with each response chain."""

    def __init__(self, key: Chains, response: Chains) -> None:
        self.key, self.response = [len(chain) for chain in key], [len(chain) for chain in response]
        owner = {mention: at for at, chain in enumerate(response) for mention in chain}
        self.shared = Counter(
            (at, owner[mention]) for at, chain in enumerate(key) for mention in chain if mention in owner
        )

    def each_way(self, credit: Callable[[int, int, int], float]) -> tuple[float, float]:
        """The sum of `credit(shared, own size, other's size)`, from the key's side and from the response's."""
        sizes = [(count, self.key[k], self.response[r]) for (k, r), count in self.shared.items()]
        return sum(credit(n, k, r) for n, k, r in sizes), sum(credit(n, r, k) for n, k, r in sizes)


def best_assignment(weights: Mapping[tuple[int, int], float]) -> list[tuple[int, int]]:
    """The pairs of a one-to-one matching with the largest sum."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    if not weights:
        return []
    rows, width = sorted({row for row, _ in weights}), max(column for _, column in weights) + 1
    at = {row: index for index, row in enumerate(rows)}
    # Each row may fall back on a column of its own, so that a full matching exists.
    edges = {(at[row], column): 1 + weight for (row, column), weight in weights.items()}
    edges |= {(index, width + index): 1 for index in range(len(rows))}
    matrix = csr_array((list(edges.values()), tuple(zip(*edges, strict=True))), dtype=float)
    matched = zip(*min_weight_full_bipartite_matching(matrix, maximize=True), strict=True)
    return [(rows[row], int(column)) for row, column in matched if column < width]


def mentions(overlap: Overlap) -> Ratios:
    shared = overlap.shared.total()
    return Ratios(shared, sum(overlap.key), shared, sum(overlap.response))


def muc(overlap: Overlap) -> Ratios:
    links = overlap.shared.total() - len(overlap.shared)
    return Ratios(links, sum(overlap.key) - len(overlap.key), links, sum(overlap.response) - len(overlap.response))


def bcub(overlap: Overlap) -> Ratios:
    recalled, precise = overlap.each_way(lambda shared, own, _: shared * shared / own)
    return Ratios(recalled, sum(overlap.key), precise, sum(overlap.response))


def ceafm(overlap: Overlap) -> Ratios:
    best = sum(overlap.shared[pair] for pair in best_assignment(overlap.shared))
    return Ratios(best, sum(overlap.key), best, sum(overlap.response))


def ceafe(overlap: Overlap) -> Ratios:
    dice = {(k, r): 2 * count / (overlap.key[k] + overlap.response[r]) for (k, r), count in overlap.shared.items()}
    best = sum(dice[pair] for pair in best_assignment(dice))
    return Ratios(best, len(overlap.key), best, len(overlap.response))


def lea(overlap: Overlap) -> Ratios:
    """A singleton has one link, to itself."""
    recalled, precise = overlap.each_way(
        lambda shared, own, other: float(other == 1) if own == 1 else own * comb(shared, 2) / comb(own, 2)
    )
    return Ratios(recalled, sum(overlap.key), precise, sum(overlap.response))


def pairs(overlap: Overlap) -> Ratios:
    """Every two mentions of a chain: BLANC's coreference links."""
    right = sum(comb(count, 2) for count in overlap.shared.values())
    return Ratios(right, sum(comb(n, 2) for n in overlap.key), right, sum(comb(n, 2) for n in overlap.response))


def non_pairs(overlap: Overlap) -> Ratios:
    found: dict[tuple[int, int], int] = defaultdict(int)
    for pair, count in overlap.shared.items():
        for side in enumerate(pair):
            found[side] += count
    linked = pairs(overlap)
    right = comb(overlap.shared.total(), 2) - sum(comb(count, 2) for count in found.values()) + linked.recalled
    in_key, in_response = comb(sum(overlap.key), 2), comb(sum(overlap.response), 2)
    return Ratios(right, in_key - linked.in_key, right, in_response - linked.in_response)


_METRICS = (mentions, muc, bcub, ceafm, ceafe, lea, pairs, non_pairs)


def tally(name: str, ratios: Ratios) -> Tally:
    return {(name, part): value for part, value in zip(Ratios._fields, ratios, strict=True)}


def score(name: str, counts: Counts) -> Score:
    recalled, in_key, precise, in_response = (counts.get((name, part), 0) for part in Ratios._fields)
    return Score.of(recalled / (in_key or 1), precise / (in_response or 1))


def count_chains(key: Chains, response: Chains) -> Tally:
    overlap = Overlap(key, response)
    return {name: value for metric in _METRICS for name, value in tally(metric.__name__, metric(overlap)).items()}


def _mean(scores: Sequence[Score]) -> Score:
    return Score(*(sum(part) / len(scores) for part in zip(*scores, strict=True))) if scores else Score(0, 0, 0)


def score_chains(counts: Counts) -> dict[str, Score]:
    found = {metric.__name__: score(metric.__name__, counts) for metric in _METRICS}
    found["blanc"] = _mean([found[kind] for kind in ("pairs", "non_pairs") if counts.get((kind, "in_key"))])
    del found["non_pairs"]
    return {"conll": _mean([found[name] for name in ("muc", "bcub", "ceafe")])} | found
