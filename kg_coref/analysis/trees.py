"""Arc scores to one dependency tree a sentence."""

from itertools import pairwise

import numpy as np

from kg_coref.analysis.runtime import Model
from kg_coref.analysis.words import Array

_BATCH_TOKENS = 256


def best_tree(scores: Array) -> Array:
    """Heads from `scores[dependent, head]`, with one root, which heads itself, and no cycle."""
    scores = scores - scores.max(1, keepdims=True)
    scores -= np.log(np.exp(scores).sum(1, keepdims=True))
    root = int(scores.diagonal().argmax())
    np.fill_diagonal(scores, -np.inf)
    heads: Array = scores.argmax(1)
    heads[root] = root
    while True:
        top = heads
        for _ in range(len(heads).bit_length()):
            top = top[top]
        loose = np.unique(top[top != root])  # every word that cannot reach the root ends on a cycle
        if not len(loose):
            return heads
        attached = np.flatnonzero(top == root)
        loss = scores[loose, heads[loose]][:, None] - scores[np.ix_(loose, attached)]
        word, head = np.unravel_index(loss.argmin(), loss.shape)
        heads[loose[word]] = attached[head]


def parse(model: Model, states: Array, sentence: Array) -> tuple[list[int], list[str]]:
    """Each token's head (-1 for a root) and relation. `sentence` numbers the tokens' sentences."""
    edges = [*np.flatnonzero(np.diff(sentence, prepend=-1)).tolist(), len(sentence)]
    batches = [[0]]
    for edge in edges[1:]:
        if batches[-1][-1] - batches[-1][0] > _BATCH_TOKENS:
            batches.append([batches[-1][-1]])
        batches[-1].append(edge)
    names = model.values["deprel"]
    heads: list[int] = []
    relations: list[str] = []
    for batch in batches:
        origin, words = batch[0], states[batch[0] : batch[-1]].astype(np.float32)
        [scores] = model.run("arcs", words=words, sentence=sentence[origin : batch[-1]])
        bounds = pairwise(edge - origin for edge in batch)
        local = np.concatenate([best_tree(scores[a:b, a:b]) + a for a, b in bounds])
        [labels] = model.run("relations", words=words, heads=local)
        labels[:, names.index("root")] = -np.inf
        for index, (head, label) in enumerate(zip(local.tolist(), labels.argmax(1).tolist(), strict=True)):
            heads.append(-1 if head == index else head + origin)
            relations.append("root" if head == index else names[label])
    return heads, relations
