"""An endless stream of training batches, drawn from all corpora."""

import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from torch.utils.data import IterableDataset

from kg_coref.analysis.layers import MAX_MENTION_WORDS
from kg_coref.analysis.words import MAX_WINDOW_PIECES, PAD, UNKNOWN, Array, Words, window_input, windows
from kg_coref.training.corpora import Corpus
from kg_coref.training.gold import IGNORE, Gold

_FIRST_LANGUAGE = "lt"
_MASKED_SHARE = 0.05
_WINDOW_SIZES = (382, MAX_WINDOW_PIECES, MAX_WINDOW_PIECES)
Example = tuple[Words, Gold]


class Crop(NamedTuple):
    words: Words
    gold: Gold
    first: int
    stop: int
    style: int
    is_news: bool


def _inputs(crops: list[Crop], limit: int) -> dict[str, Array]:
    """`edges` indexes the windows' pieces as they lie one after another."""
    cuts = [(row, a, b) for row, crop in enumerate(crops) for a, b in windows(crop.words, crop.first, crop.stop, limit)]
    encoded = [window_input(crops[row].words, a, b, crops[row].style) for row, a, b in cuts]
    width, shape = max(len(ids) for ids, _ in encoded), (len(crops), max(crop.stop - crop.first for crop in crops))
    batch = {name: np.zeros((*shape, size), np.int64) for name, size in (("edges", 2), ("chars", 5), ("keys", 2))}
    batch |= {"ids": np.full((len(cuts), width), PAD), "lengths": np.array([crop.stop - crop.first for crop in crops])}
    batch["is_news"] = np.array([crop.is_news for crop in crops])
    for number, ((row, a, b), (ids, edges)) in enumerate(zip(cuts, encoded, strict=True)):
        words, at = crops[row].words, (row, slice(a - crops[row].first, b - crops[row].first))
        batch["ids"][number, : len(ids)] = ids
        batch["edges"][at], batch["chars"][at], batch["keys"][at] = (
            edges + number * width,
            words.chars[a:b],
            words.keys[a:b],
        )
    return batch


def _targets(crops: list[Crop], layers: list[str], length: int) -> dict[str, Array]:
    batch = {layer: np.full((len(crops), length), IGNORE) for layer in [*layers, "head", "deprel", "sentence"]}
    batch["open_names"] = np.stack([crop.gold.open_names for crop in crops])
    linked = sum(crop.gold.mentions is not None for crop in crops)
    batch["cluster"] = np.zeros((linked, length, MAX_MENTION_WORDS), np.int16)
    for row, (_, gold, first, stop, *_) in enumerate(crops):
        for layer, values in (gold.tags | {"sentence": gold.sentence}).items():
            batch[layer][row, : stop - first] = values[first:stop]
        heads = batch["head"][row]
        heads[:] = np.where((heads >= first) & (heads < stop), heads - first, IGNORE)
        if gold.mentions is not None:
            a, b, cluster = gold.mentions.T
            fits = (a >= first) & (b < stop) & (b >= a) & (b - a < MAX_MENTION_WORDS)
            batch["cluster"][row, a[fits] - first, (b - a)[fits]] = cluster[fits] + 1
    return batch


class Batches(IterableDataset[dict[str, Array]]):
    def __init__(
        self,
        sets: dict[Corpus, list[Example]],
        styles: dict[Corpus, int],
        layers: list[str],
        documents: int,
        pieces: int,
    ) -> None:
        self._sets, self._styles, self._layers, self._documents, self._pieces = sets, styles, layers, documents, pieces
        self._sizes = {
            name: np.cumsum([len(words.pieces) for words, _ in found]).tolist() for name, found in sets.items()
        }
        self._weights = list(map(self._weight, sets))

    def _weight(self, name: Corpus) -> float:
        """Larger corpora are drawn more, but less than in proportion; news and Lithuanian are favoured."""
        total = self._sizes[name][-1]
        favour = {"news": 3, "": 0.8}.get(name.convention, 2) * (1.5 if name.language == _FIRST_LANGUAGE else 1)
        return float(total**0.6 * favour * name.favour / min(self._pieces, total / len(self._sets[name])) ** 0.5)

    def _crop(self, name: Corpus) -> Crop:
        [(words, gold)] = random.choices(self._sets[name], cum_weights=self._sizes[name])
        spare = int(np.searchsorted(words.piece_starts, len(words.pieces) - self._pieces))
        first = int(np.searchsorted(gold.sentence, gold.sentence[random.randint(0, spare)]))
        stop = int(np.searchsorted(words.piece_starts, words.piece_starts[first] + self._pieces, "right")) - 1
        style = self._styles.get(name) or (0 if "name" in gold.tags else random.choice([0, *self._styles.values()]))
        return Crop(words, gold, first, stop, style, name.convention in ("news", ""))

    def __iter__(self) -> Iterator[dict[str, Array]]:
        noise = np.random.default_rng(random.getrandbits(32))
        while True:
            crops = [self._crop(name) for name in random.choices(list(self._sets), self._weights, k=self._documents)]
            crops.sort(key=lambda crop: crop.gold.mentions is None)
            batch = _inputs(crops, random.choice(_WINDOW_SIZES))
            pieces = batch["ids"][:, 1:]
            pieces[(noise.random(pieces.shape) < _MASKED_SHARE) & (pieces > UNKNOWN)] = UNKNOWN
            yield batch | _targets(crops, self._layers, batch["chars"].shape[1])
