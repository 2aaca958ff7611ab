"""The network's heads as functions of one document, in the shape that analysis calls them."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor

from kg_coref.analysis.layers import ARGMAX_LAYERS, LEMMA_CHOICES
from kg_coref.training.network import PAIR, WORD_SIZE, Network


def _tags(net: Network, pieces: Tensor, edges: Tensor, chars: Tensor, is_news: Tensor) -> tuple[Tensor, ...]:
    words = net.words(pieces, edges[None], chars[None], is_news)
    scores = net.tag_scores(words)
    best = torch.stack([scores[layer][0].argmax(-1) for layer in ARGMAX_LAYERS], -1)
    lemmas = scores["lemma"][0].topk(min(LEMMA_CHOICES, net.sizes["lemma"])).indices
    return words[0], best, lemmas, scores["name"][0].log_softmax(-1)


def _arcs(net: Network, words: Tensor, sentence: Tensor) -> tuple[Tensor, ...]:
    return (net.arc_scores(words[None], sentence[None])[0],)


def _relations(net: Network, words: Tensor, heads: Tensor) -> tuple[Tensor, ...]:
    return (net.relation_scores(words[None], heads[None])[0],)


def _spans(net: Network, words: Tensor, length: Tensor) -> tuple[Tensor, ...]:
    return (net.span_scores(words[None], length)[0],)


def _mentions(net: Network, *inputs: Tensor) -> tuple[Tensor, ...]:
    return tuple(output[0] for output in net.mention_states(*(rows[None] for rows in inputs)))


def _antecedents(net: Network, *inputs: Tensor) -> tuple[Tensor, ...]:
    return (net.antecedent_scores(*(rows[None] for rows in inputs))[0],)


@dataclass(frozen=True)
class Head:
    run: Callable[..., tuple[Tensor, ...]]
    example: dict[str, Tensor]  # inputs to trace with; the first axis of each varies


def heads(net: Network) -> dict[str, Head]:
    def integers(*shape: int) -> Tensor:
        return torch.zeros(shape, dtype=torch.int64)

    words, pieces = torch.zeros(7, WORD_SIZE), torch.zeros(9, net.config["hidden_size"])
    mentions = {"states": torch.zeros(7, 4 * PAIR + 1), "hashes": integers(7, 5), "places": integers(7, 3)}
    pairs = {"odds": torch.zeros(7), "anaphors": integers(3), "candidates": integers(3, 4)}
    return {
        "tags": Head(
            _tags, {"pieces": pieces, "edges": integers(7, 2), "chars": integers(7, 5), "is_news": integers(1).bool()}
        ),
        "arcs": Head(_arcs, {"words": words, "sentence": integers(7)}),
        "relations": Head(_relations, {"words": words, "heads": integers(7)}),
        "spans": Head(_spans, {"words": words, "length": integers(1) + 7}),
        "mentions": Head(
            _mentions, {"words": words, "keys": integers(7, 2), "first": integers(3), "last": integers(3)}
        ),
        "antecedents": Head(_antecedents, mentions | pairs),
    }
