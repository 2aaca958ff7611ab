"""Mention spans and their likeliest antecedents, in time and memory linear in the text."""

from collections import defaultdict, deque

import numpy as np

from kg_coref.analysis.layers import MAX_MENTION_WORDS
from kg_coref.analysis.runtime import Model
from kg_coref.analysis.words import Array, Words
from kg_coref.document import Proposal

_MIN_ODDS = -5.0
_SECTION_WORDS = 512
_NEAR = 160  # each mention is compared with this many before it,
_FAR = 12  # and with this many earlier ones that share its first stem, and as many for its last
_ANAPHORS_AT_ONCE = 32
_KEPT_ANTECEDENTS, _MIN_SCORE = 8, -6.0


def _section_mentions(model: Model, words: Words, states: Array, paragraph: Array, origin: int) -> list[Array]:
    """First words, last words, odds, states and hashes of the mentions that start in one section."""
    section = slice(origin, origin + _SECTION_WORDS + MAX_MENTION_WORDS)
    rows = states[section].astype(np.float32)
    [odds] = model.run("spans", words=rows, length=np.array([len(rows)]))
    first, width = np.nonzero(odds[:_SECTION_WORDS] > _MIN_ODDS)
    whole = np.flatnonzero(paragraph[origin + first] == paragraph[origin + first + width])
    best = np.argsort(-odds[first[whole], width[whole]], kind="stable")[: len(rows) // 2 + 1]
    kept = whole[np.sort(best)]
    first, width = first[kept], width[kept]
    if not len(kept):
        return []
    encoded = model.run("mentions", words=rows, keys=words.keys[section], first=first, last=first + width)
    return [origin + first, origin + first + width, odds[first, width], *encoded]


def _candidates(hashes: Array) -> Array:
    """[mention, candidate]. A mention's own index pads the row, and scores as masked."""
    count = len(hashes)
    own = np.arange(count, dtype=np.int32)[:, None]
    near = own - np.arange(1, min(_NEAR, count) + 1, dtype=np.int32)
    near = np.where(near >= 0, near, own)
    if count <= _NEAR:
        return near
    far = np.repeat(own, 2 * _FAR, 1)
    stems = hashes[:, 2:4].tolist()
    earlier: dict[int, deque[int]] = defaultdict(lambda: deque(maxlen=_FAR))
    for index in range(_NEAR + 1, count):
        for stem in set(stems[index - _NEAR - 1]):
            earlier[stem].append(index - _NEAR - 1)
        found = sorted({mention for stem in stems[index] for mention in earlier.get(stem, ())})
        far[index, : len(found)] = found
    return np.concatenate([near, far], 1)


def propose(model: Model, words: Words, states: Array, paragraph: Array) -> tuple[Proposal, ...]:
    """`paragraph` numbers the words' paragraphs; no mention runs over two."""
    origins = range(0, len(words), _SECTION_WORDS)
    sections = [found for origin in origins if (found := _section_mentions(model, words, states, paragraph, origin))]
    if not sections:
        return ()
    first, last, odds, mentions, hashes = (np.concatenate(column) for column in zip(*sections, strict=True))
    places = np.column_stack([first, last, np.arange(len(first))])
    candidates = _candidates(hashes)
    ranked = []
    for origin in range(0, len(first), _ANAPHORS_AT_ONCE):
        stop = min(origin + _ANAPHORS_AT_ONCE, len(first))
        block = candidates[origin:stop, : stop if stop <= _NEAR else None]
        needed = np.union1d(block, np.arange(origin, stop))
        [scores] = model.run(
            "antecedents",
            states=mentions[needed],
            hashes=hashes[needed],
            places=places[needed],
            odds=odds[needed],
            anaphors=np.searchsorted(needed, np.arange(origin, stop)),
            candidates=np.searchsorted(needed, block),
        )
        order = np.argsort(-scores, 1, kind="stable")[:, :_KEPT_ANTECEDENTS]
        for row in zip(*(np.take_along_axis(table, order, 1).tolist() for table in (block, scores)), strict=True):
            ranked.append(tuple((at, round(score, 2)) for at, score in zip(*row, strict=True) if score > _MIN_SCORE))
    starts, ends = words.spans[first, 0].tolist(), words.spans[last, 1].tolist()
    return tuple(map(Proposal, starts, ends, (round(value, 2) for value in odds.tolist()), ranked))
