"""Fitting the ranker of entities to what the network makes of labelled text.

Text that the network has not learned from shows its real errors. Where there is none, its training text is analysed
with dropout on, which brings the errors nearer to those.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import nn

from kg_coref.analysis.analyser import analyse
from kg_coref.analysis.runtime import OnnxModel
from kg_coref.analysis.words import Array
from kg_coref.document import Analysis, Document
from kg_coref.knowledge.directory import starter_directory
from kg_coref.markup import Markup
from kg_coref.parameters import Resolver
from kg_coref.resolution.discourse import Discourse
from kg_coref.resolution.entities import Entities
from kg_coref.resolution.evidence import CONVENTIONS, Option
from kg_coref.resolution.resolvers import before_ranking
from kg_coref.resolution.rules.network import link_likeliest_entities
from kg_coref.training.torch_model import TorchModel

Decision = tuple[Array, Array]  # each option's features, and whether it is right
_MEMBERS, _HIDDEN, _BATCH = 4, 32, 256
_DROPOUT, _UNSEEN_TIMES = 0.25, 3


def decisions(analysis: Analysis, key: Markup) -> list[Decision]:
    """Those that the network's own probabilities lead through."""
    entities, found = Entities(Discourse(analysis), starter_directory(), Resolver()), []
    cluster_of = {(m.start, m.end): at for at, cluster in enumerate(key.clusters or ()) for m in cluster.mentions}

    def cluster(mention: int) -> int | None:
        return cluster_of.get(entities.discourse.mentions[mention][:2])

    def judge(mention: int, options: Sequence[Option]) -> list[float]:
        votes = (Counter(map(cluster, entities[option.antecedent].mentions[-30:])) for option in options)
        own = cluster(mention)
        right = [own is not None and vote[own] > 0 and 2 * vote[own] >= vote.total() - vote[None] for vote in votes]
        found.append((np.array([option.features for option in options], np.float32), np.array(right)))
        return [option.features[1] * 1.2 for option in options]

    for rule in before_ranking(analysis.convention):
        rule(entities)
    link_likeliest_entities(entities, judge)
    return found


def fit_weights(examples: Sequence[Decision], epochs: int = 6, decay: float = 0.3) -> dict[str, Array]:
    """Several small networks learn apart, and their mean is one wider network."""
    torch.manual_seed(0)
    features, right = (
        nn.utils.rnn.pad_sequence([torch.from_numpy(example[part]) for example in examples], True) for part in (0, 1)
    )
    is_option = torch.arange(right.shape[1]) < torch.tensor([len(example[1]) for example in examples])[:, None]
    right = torch.cat([right, ~right.any(1, keepdim=True)], 1)
    size = features.shape[2]
    hidden, output = nn.Linear(size, _MEMBERS * _HIDDEN), nn.Parameter(torch.randn(_MEMBERS, _HIDDEN) * 0.05)
    direct = nn.Parameter(torch.zeros(size))
    trust = 3 * torch.eye(size)[0]  # it starts from the network's own odds
    optimiser = torch.optim.AdamW([*hidden.parameters(), output, direct], weight_decay=decay)
    batches = [batch for _ in range(epochs) for batch in torch.split(torch.randperm(len(examples)), _BATCH)]
    for step, batch in enumerate(batches):
        optimiser.param_groups[0]["lr"] = 6e-3 * (1 - step / len(batches))
        rows = features[batch][is_option[batch]]
        units = nn.functional.dropout(hidden(rows).relu(), 0.1).reshape(-1, _MEMBERS, _HIDDEN)
        scores = torch.full((*is_option[batch].shape, _MEMBERS), -1e4)
        scores[is_option[batch]] = (units * output).sum(2) + (rows @ (direct + trust))[:, None]
        scores = nn.functional.pad(scores, (0, 0, 0, 1)).log_softmax(1)
        optimiser.zero_grad()
        torch.autograd.backward(-scores.masked_fill(~right[batch, :, None], -1e4).logsumexp(1).mean())
        optimiser.step()
    weights = {
        "hidden": hidden.weight.T,
        "bias": hidden.bias,
        "output": output.flatten() / _MEMBERS,
        "direct": direct + trust,
    }
    return {name: values.detach().numpy() for name, values in weights.items()}


def fit_ranker(unseen: Iterable[Document], seen: Iterable[Document], model: Path, target: Path) -> None:
    """Write the weights that resolution/ranker.py reads, for an exported model. Documents need their language."""
    examples = []
    for network, documents, times in (
        (OnnxModel(model), unseen, _UNSEEN_TIMES),
        (TorchModel(model, _DROPOUT), seen, 1),
    ):
        for document in documents:
            key = document.markup or Markup()
            convention = key.convention if key.convention in CONVENTIONS else "news"
            analysis = analyse(network, replace(document, markup=None), str(document.language), convention)
            examples += decisions(analysis, key) * times
    np.savez(target, allow_pickle=False, **fit_weights(examples))
