"""One encoder pass feeds every layer of analysis: tags, dependencies, names, mentions and antecedents."""

from copy import deepcopy
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import BertConfig, BertModel

from kg_coref.analysis.layers import MASKED, MAX_MENTION_WORDS, NAME_TYPES, Classes
from kg_coref.analysis.words import CHAR_BUCKETS, PAD

WORD_SIZE, PAIR = 512, 128


def _mlp(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, outputs), nn.GELU(), nn.Dropout(0.15))


def _pick(rows: Tensor, index: Tensor) -> Tensor:
    """`rows[document, index]` for an index of any shape that starts with the document axis."""
    origins = torch.arange(rows.shape[0], device=rows.device) * rows.shape[1]
    return rows.flatten(0, 1)[index + origins.reshape([-1] + [1] * (index.dim() - 1))]


def _bucket(distance: Tensor) -> Tensor:
    """0 to 31, exact for small distances and logarithmic for large ones."""
    return (torch.log2(distance.abs().float() + 1) * 2.8).long().clamp(max=31)


def _nearness(distance: Tensor, base: float) -> Tensor:
    """Nearness at eight scales."""
    scales = torch.tensor([base**power for power in range(8)], device=distance.device)
    return torch.exp(-distance.abs()[..., None].float() / scales)


class Network(nn.Module):
    """Methods take a leading document axis. All but the encoder are traced into the exported heads."""

    def __init__(self, config: dict[str, Any], classes: Classes) -> None:
        super().__init__()
        self.config, self.classes = config, classes
        self.encoder = BertModel(BertConfig(**config), add_pooling_layer=False)
        self.chars = nn.Embedding(CHAR_BUCKETS, 32)
        inputs = 2 * config["hidden_size"] + 5 * 32
        self.word = nn.Sequential(nn.Dropout(0.1), nn.Linear(inputs, WORD_SIZE), nn.GELU(), nn.LayerNorm(WORD_SIZE))
        # The piece that opens a window is too weak a sign: the network would tell conventions by the kind of text.
        self.news_word = deepcopy(self.word)
        self.sizes = {layer: len(values) for layer, values in classes.items() if layer != "deprel"}
        self.sizes |= {"boundary": 3, "name": 2 * len(NAME_TYPES) + 1}
        self.tags = nn.Sequential(_mlp(WORD_SIZE, 256), nn.Linear(256, sum(self.sizes.values())))
        self.arc = nn.Sequential(_mlp(WORD_SIZE, 256), nn.Linear(256, 2 * PAIR))
        self.arc_distance = nn.Embedding(64, 1)
        self.relation = nn.Sequential(_mlp(2 * WORD_SIZE, 192), nn.Linear(192, len(classes["deprel"])))
        self.span = nn.Sequential(_mlp(WORD_SIZE, 256), nn.Linear(256, 2 * PAIR))
        self.span_width = nn.Embedding(32, 1)
        self.attend = nn.Linear(WORD_SIZE, 1)
        self.mention = nn.Sequential(_mlp(3 * WORD_SIZE, 512), nn.Linear(512, 4 * PAIR + 1))
        self.product = nn.Linear(PAIR, PAIR)
        self.matches = nn.Linear(8, PAIR)
        self.word_gap, self.mention_gap = nn.Linear(8, PAIR), nn.Linear(8, PAIR)
        self.pair = nn.Linear(PAIR, 1)
        nn.init.zeros_(self.arc_distance.weight)
        nn.init.constant_(self.span_width.weight, -5.0)

    def pieces(self, ids: Tensor) -> Tensor:
        """[piece, hidden] for all windows, one after another."""
        if ids.is_cuda or not self.training:
            hidden: Tensor = self.encoder(ids, attention_mask=ids != PAD).last_hidden_state
            return hidden.flatten(0, 1)
        return self._unpadded(ids)

    def _unpadded(self, ids: Tensor) -> Tensor:
        """The same without the padding and without dropout in attention, on which a CPU would spend half its time."""
        is_real, heads = ids != PAD, self.config["num_attention_heads"]
        rows, lengths = self.encoder.embeddings(ids)[is_real], is_real.sum(1).tolist()
        for layer in self.encoder.encoder.layer:
            own = layer.attention.self
            parts = (part(rows).unflatten(1, (heads, -1)).transpose(0, 1) for part in (own.query, own.key, own.value))
            windows = zip(*(part.split(lengths, 1) for part in parts), strict=True)
            # In bfloat16 this takes a third of the time of PyTorch's fused attention.
            attended = [(query * query.shape[2] ** -0.5 @ key.mT).softmax(-1) @ value for query, key, value in windows]
            rows = layer.attention.output(torch.cat(attended, 1).transpose(0, 1).flatten(1), rows)
            rows = layer.output(layer.intermediate(rows), rows)
        padded: Tensor = rows.new_zeros(ids.numel(), rows.shape[1]).index_put((is_real.flatten(),), rows)
        return padded

    def words(self, pieces: Tensor, edges: Tensor, chars: Tensor, is_news: Tensor) -> Tensor:
        """[document, word, state] from each word's first and last piece and its outer characters."""
        rows = torch.cat([pieces[edges].flatten(2), self.chars(chars).flatten(2)], -1)
        states = torch.cat([self.news_word(rows[is_news]), self.word(rows[~is_news])])
        news, others = is_news.long().cumsum(0), (~is_news).long().cumsum(0)
        return states[torch.where(is_news, news, news[-1] + others) - 1]

    def tag_scores(self, words: Tensor) -> dict[str, Tensor]:
        return dict(zip(self.sizes, self.tags(words).float().split(list(self.sizes.values()), -1), strict=True))

    def arc_scores(self, words: Tensor, sentence: Tensor) -> Tensor:
        """[document, word, head]; a root is its own head."""
        dependent, head = self.arc(words).split(PAIR, -1)
        position = torch.arange(words.shape[1], device=words.device)
        offset = position - position[:, None]
        prior = self.arc_distance(_bucket(offset) + 32 * (offset > 0))[..., 0]
        scores: Tensor = (dependent @ head.transpose(1, 2)).float() / 4 + prior
        return scores.masked_fill(sentence[:, :, None] != sentence[:, None], MASKED)

    def relation_scores(self, words: Tensor, heads: Tensor) -> Tensor:
        scores: Tensor = self.relation(torch.cat([words, _pick(words, heads)], -1))
        return scores.float()

    def span_scores(self, words: Tensor, lengths: Tensor) -> Tensor:
        """[document, first word, width - 1]: the log-odds that the span is a mention."""
        start, end = self.span(words).split(PAIR, -1)
        widths = torch.arange(MAX_MENTION_WORDS, device=words.device)
        last = (torch.arange(words.shape[1], device=words.device)[:, None] + widths)[None]
        inside = last < lengths[:, None, None]
        products = (start @ end.transpose(1, 2)).gather(2, last * inside)
        scores: Tensor = products.float() / 4 + self.span_width(_bucket(widths))[:, 0]
        return scores.masked_fill(~inside, MASKED)

    def mention_states(self, words: Tensor, keys: Tensor, first: Tensor, last: Tensor) -> tuple[Tensor, Tensor]:
        """Each mention's state, and hashes of its whole text, whole stems, first, last and central stem."""
        position = torch.arange(words.shape[1], device=words.device)
        inside = (position >= first[..., None]) & (position <= last[..., None])
        weights = self.attend(words).transpose(1, 2).float().masked_fill(~inside, MASKED).softmax(-1)
        states = self.mention(torch.cat([_pick(words, first), _pick(words, last), weights @ words], -1))
        totals = keys.cumsum(1)
        whole = _pick(totals, last) - _pick(totals, first) + _pick(keys, first)
        stems = [_pick(keys, at)[..., 1:] for at in (first, last, weights.argmax(-1))]
        return states, torch.cat([whole, *stems], -1)

    def antecedent_scores(
        self, states: Tensor, hashes: Tensor, places: Tensor, odds: Tensor, anaphors: Tensor, candidates: Tensor
    ) -> Tensor:
        """[document, anaphor, candidate], against 0 for "no antecedent".

        `places` holds each mention's first word, last word and rank in the text. `anaphors` and `candidates` index
        the mentions; a candidate that does not precede its anaphor is masked.
        """
        query, key, left, right, anaphoric = torch.split(states, [PAIR] * 4 + [1], -1)
        prior = -functional.softplus(-odds)[..., None]

        def own(rows: Tensor) -> Tensor:
            return _pick(rows, anaphors)[:, :, None]

        def other(rows: Tensor) -> Tensor:
            return _pick(rows, candidates)

        equal = own(hashes[..., [0, 1, 2, 3, 2, 3, 4]]) == other(hashes[..., [0, 1, 2, 3, 3, 2, 4]])
        gap = own(places) - other(places)
        nested = gap[..., 1:2] <= 0
        features = [_nearness(gap[..., 0], 2.5), equal.float(), nested.float(), _nearness(gap[..., 2], 2.0)]
        weight = torch.cat([self.word_gap.weight, self.matches.weight, self.mention_gap.weight], 1)
        hidden = self.product(own(query) * other(key)) + own(left + self.mention_gap.bias) + other(right)
        hidden = hidden + functional.linear(torch.cat(features, -1), weight)
        scores: Tensor = self.pair(functional.relu(hidden)).float() + own(anaphoric.float() + prior) + other(prior)
        return scores[..., 0].masked_fill(gap[..., 2] <= 0, MASKED)
