"""Names, from the network's tags, its mention spans, and the rest of the document."""

from bisect import bisect_right
from collections import Counter
from typing import NamedTuple

import numpy as np

from kg_coref.analysis.layers import NAME_TYPES
from kg_coref.analysis.words import Array, Words

_BIAS, _REPEATED, _UNPROPOSED = 0.5, 1.5, -6.0  # log-odds, tuned on the training sets
_PLACE = -5.0  # the log-probability from which a word may begin the name of a place
_SURELY_OUTSIDE = 7.0  # log-odds
_TAGS = 7  # outside, then a beginning and a continuation for PER, ORG and LOC
_FORBIDDEN = -1e9
_STEPS = np.array(
    [[0 if new % 2 or not new or old in (new - 1, new) else _FORBIDDEN for new in range(_TAGS)] for old in range(_TAGS)]
)


class NameSpan(NamedTuple):
    first: int  # word
    stop: int
    type: str


def _merged_scores(log_odds: Array, breaks: Array) -> Array:
    """Other kinds of name count as outside, and no name runs over a paragraph break."""
    others = np.logaddexp.reduce(log_odds[:, [0, *range(_TAGS, log_odds.shape[1])]], 1)
    scores = np.column_stack([others, log_odds[:, 1:_TAGS]])
    scores[breaks, 2::2] = _FORBIDDEN
    return scores


def _tagged_spans(scores: Array) -> list[tuple[int, int]]:
    """Words that are surely outside any name part the text into stretches, which are decoded apart."""
    is_open = np.pad(scores[:, 0] - scores[:, 1:].max(1) < _SURELY_OUTSIDE, 1)
    edges = np.flatnonzero(is_open[1:] != is_open[:-1]).reshape(-1, 2).tolist()
    return [(first + a, first + b) for first, stop in edges for a, b in _best_spans(scores[first:stop])]


def _best_spans(scores: Array) -> list[tuple[int, int]]:
    """The names in the likeliest tags in which each continuation follows its own type."""
    best, trail = _STEPS[0] + scores[0], []
    for row in scores[1:]:
        paths = best[:, None] + _STEPS
        trail.append(paths.argmax(0))
        best = paths.max(0) + row
    tags = [int(best.argmax())]
    for back in reversed(trail):
        tags.append(int(back[tags[-1]]))
    spans: list[tuple[int, int]] = []
    for index, tag in enumerate(reversed(tags)):
        if tag % 2:
            spans.append((index, index + 1))
        elif tag:
            spans[-1] = (spans[-1][0], index + 1)
    return spans


def _best_disjoint(scored: list[tuple[NameSpan, float]]) -> list[NameSpan]:
    """Weighted interval scheduling."""
    scored = sorted((entry for entry in scored if entry[1] > 0), key=lambda entry: entry[0].stop)
    stops, totals = [span.stop for span, _ in scored], [0.0]
    for span, score in scored:
        totals.append(max(totals[-1], score + totals[bisect_right(stops, span.first)]))
    chosen, at = [], len(scored)
    while at:
        if totals[at] > totals[at - 1]:
            chosen.append(scored[at - 1][0])
            at = bisect_right(stops, chosen[-1].first)
        else:
            at -= 1
    return chosen[::-1]


def _without_open_quote(span: NameSpan, is_mark: Array, may_be_place: Array) -> list[NameSpan]:
    """In 'Vilniaus „Žalgiris', the name is what the marks hold, and what stands before them is a place or no name."""
    marks = np.flatnonzero(is_mark[span.first : span.stop])
    if (
        len(marks) != 1
        or not 0 < (mark := span.first + int(marks[0])) < span.stop - 1
        or not is_mark[span.stop : span.stop + 1].any()
    ):
        return [span]
    is_place = mark - span.first == 1 and may_be_place[span.first]
    return [NameSpan(span.first, mark, "LOC")] * bool(is_place) + [span._replace(first=mark + 1)]


def find_names(log_odds: Array, breaks: Array, words: Words, mentions: dict[tuple[int, int], float]) -> list[NameSpan]:
    """`mentions` holds the log-odds of proposed spans, if in this convention a name is a mention by itself.

    Tags alone often cut a name short or run on. A whole span is likelier if it is also a likely mention, and if
    the same stems make a name elsewhere in the document.
    """
    scores = _merged_scores(log_odds, breaks)
    gains, keys = scores[:, 1:] - scores[:, :1], words.keys[:, 1].tolist()
    scored = []
    for first, stop in {*_tagged_spans(scores), *mentions}:
        by_type = gains[first, ::2] + gains[first + 1 : stop, 1::2].sum(0)
        odds = mentions.get((first, stop), _UNPROPOSED)
        prior = _BIAS - np.logaddexp(0, -odds) if mentions else 0
        scored.append((NameSpan(first, stop, NAME_TYPES[int(by_type.argmax())]), float(by_type.max() + prior)))
    scored.sort()
    names = set(_best_disjoint(scored))
    uses = Counter(tuple(keys[span.first : span.stop]) for span in names)

    def is_repeated(span: NameSpan) -> bool:
        return uses[tuple(keys[span.first : span.stop])] > (span in names)

    chosen = _best_disjoint([(span, score + _REPEATED * is_repeated(span)) for span, score in scored])
    is_mark, may_be_place = words.chars[:, 0] == ord('"'), scores[:, 5] > _PLACE
    return [part for span in chosen for part in _without_open_quote(span, is_mark, may_be_place)]
