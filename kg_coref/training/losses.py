"""The loss of each head."""

import torch
from torch import Tensor
from torch.nn import functional

from kg_coref.analysis.layers import MASKED, MAX_MENTION_WORDS
from kg_coref.training.gold import IGNORE
from kg_coref.training.network import Network

Batch = dict[str, Tensor]
_TAG_WEIGHTS = {"upos": 0.5, "lemma": 0.5, "boundary": 2.0}
_FEWEST_WORDS, _FEWEST_MENTIONS = 2000, 200  # a batch with few labels of a kind must not weigh each of them more


def _mean_loss(scores: Tensor, targets: Tensor) -> Tensor:
    loss = functional.cross_entropy(scores.flatten(0, 1), targets.flatten(), reduction="sum")
    return loss / (targets != IGNORE).sum().clamp(min=_FEWEST_WORDS)


def _name_loss(scores: Tensor, batch: Batch) -> Tensor:
    """In a corpus that does not mark dates, "outside" may be a date."""
    names, tag = scores.log_softmax(-1), batch["name"]
    outside = 0.98 * names.masked_fill(~batch["open_names"][:, None], MASKED).logsumexp(-1) + 0.02 * names[..., 0]
    chosen = torch.where(tag == 0, outside, names.gather(2, tag.clamp(min=0)[..., None])[..., 0])
    return -2 * (chosen * (tag >= 0)).sum() / (tag >= 0).sum().clamp(min=_FEWEST_WORDS)


def _syntax_loss(net: Network, words: Tensor, batch: Batch) -> Tensor:
    heads, sentence = batch["head"], batch["sentence"]
    heads = heads.masked_fill(sentence.gather(1, heads.clamp(min=0)) != sentence, IGNORE)
    relations = _mean_loss(
        net.relation_scores(words, heads.clamp(min=0)), batch["deprel"].masked_fill(heads < 0, IGNORE)
    )
    return 0.5 * _mean_loss(net.arc_scores(words, sentence), heads) + 0.4 * relations


def _coreference_losses(net: Network, words: Tensor, batch: Batch, candidates: int) -> Batch:
    """The documents with chains come first in a batch."""
    cluster = batch["cluster"].flatten(1)
    words, is_mention = words[: len(cluster)], cluster > 0
    odds = net.span_scores(words, batch["lengths"][: len(cluster)]).flatten(1)
    mentions = is_mention.sum().clamp(min=_FEWEST_MENTIONS)
    priority = odds.detach() + 3 * is_mention
    spans = priority.topk(min(candidates, words.shape[1])).indices.sort().values
    live = (priority.gather(1, spans) > -5) & (odds.gather(1, spans) > -100)
    first = spans // MAX_MENTION_WORDS
    last = (first + spans % MAX_MENTION_WORDS).clamp(max=words.shape[1] - 1)
    rank = torch.arange(spans.shape[1], device=spans.device).expand_as(spans)
    states, hashes = net.mention_states(words, batch["keys"][: len(cluster)], first, last)
    places, everyone = torch.stack([first, last, rank], -1), rank[:, None].expand(-1, spans.shape[1], -1)
    pairs = net.antecedent_scores(states, hashes, places, odds.gather(1, spans).clamp(min=-30), rank, everyone)
    itself = torch.eye(spans.shape[1], dtype=torch.bool, device=spans.device)  # stands for "no antecedent"
    pairs = pairs.masked_fill(~live[:, None], MASKED).masked_fill(itself, 0)
    chain = cluster.gather(1, spans) * live
    right = ((chain[:, :, None] == chain[:, None]) & (chain > 0)[..., None]).tril(-1)
    right |= itself & ~right.any(-1, keepdim=True)
    links = pairs.logsumexp(-1) - pairs.masked_fill(~right, 2 * MASKED).logsumexp(-1)
    return {
        "mentions": 0.7
        * functional.binary_cross_entropy_with_logits(odds, is_mention.float(), reduction="sum")
        / mentions,
        "links": 1.5 * (links * live).sum() / mentions,
    }


def losses(net: Network, batch: Batch, candidates: int) -> Batch:
    words = net.words(net.pieces(batch["ids"]), batch["edges"], batch["chars"], batch["is_news"])
    scores = net.tag_scores(words)
    found = {"names": _name_loss(scores.pop("name"), batch), "syntax": _syntax_loss(net, words, batch)}
    found["tags"] = torch.stack(
        [_TAG_WEIGHTS.get(layer, 0.2) * _mean_loss(s, batch[layer]) for layer, s in scores.items()]
    ).sum()
    return found | (_coreference_losses(net, words, batch, candidates) if len(batch["cluster"]) else {})
