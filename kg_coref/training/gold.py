"""Gold annotation, projected onto words by character offsets. IGNORE marks what a corpus leaves open."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from kg_coref.analysis.layers import (
    INSIDE_TOKEN,
    NAME_TYPES,
    SENTENCE_START,
    TOKEN_START,
    Classes,
    features_of,
    lemma_rule,
    plain_relation,
)
from kg_coref.analysis.words import Array, Words
from kg_coref.document import FEATURES
from kg_coref.training.corpora import Record

IGNORE = -100


@dataclass(frozen=True)
class Gold:
    tags: dict[str, Array]  # layer -> [word]; also "boundary", "head" and "name"
    sentence: Array  # [word] sentence number
    open_names: Array  # [name tag] tags that "outside" may stand for in this corpus
    mentions: Array | None  # [mention, 3] first word, last word, cluster


def token_tags(record: Record) -> dict[str, list[str]]:
    """Each tag layer that the document has, one value a gold token; "" where it has none."""
    tags = {"upos": record["upos"]} if "upos" in record else {}
    if "feats" in record:
        parsed = list(map(features_of, record["feats"]))
        tags |= {name: [feats.get(name, "_") for feats in parsed] for name in FEATURES}
    if "lemmas" in record:
        pairs = zip((record["text"][start:end] for start, end in record["words"]), record["lemmas"], strict=True)
        tags["lemma"] = [lemma_rule(form, lemma) if lemma and lemma != "_" else "" for form, lemma in pairs]
    if "deprels" in record and not record.get("auto_heads"):
        tags["deprel"] = list(map(plain_relation, record["deprels"]))
    return tags


def _mentions(record: Record, first: Array, last: Array) -> Array:
    found = {
        (first[m[0]], last[m[1] - 1]): number for number, cluster in enumerate(record["clusters"]) for m in cluster
    }
    for cluster, verb in record.get("zeros", []):  # a dropped subject is marked on its predicate
        found.setdefault((first[verb], first[verb]), cluster)
    return np.array([(*span, cluster) for span, cluster in found.items()], np.int64).reshape(-1, 3)


def project(record: Record, words: Words, classes: Classes) -> Gold:
    size, tokens = len(words), np.array(record["words"])
    first = np.searchsorted(words.spans[:, 1], tokens[:, 0], "right").clip(max=size - 1)
    last = (np.searchsorted(words.spans[:, 0], tokens[:, 1]) - 1).clip(min=0)

    def spread(values: Any, fill: int = IGNORE) -> Array:
        row = np.full(size, fill)
        row[first[::-1]] = np.asarray(values)[::-1]
        return row

    tags = {
        layer: spread([classes[layer].get(v, IGNORE) for v in values])
        for layer, values in token_tags(record).items()
        if layer in classes
    }
    starts = np.zeros(size, bool)
    starts[first[record["sentences"]]] = True
    if "deprel" in tags:
        tags["head"] = spread([first[head if head >= 0 else at] for at, head in enumerate(record["heads"])])
        tags["boundary"] = np.where(starts, SENTENCE_START, spread([TOKEN_START] * len(first), INSIDE_TOKEN))
    if "names" in record:
        tags["name"] = np.zeros(size, np.int64)
        for a, b, label in (name for name in record["names"] if name[2] in NAME_TYPES):
            begin = 2 * NAME_TYPES.index(label) + 1
            tags["name"][first[a] : last[b - 1] + 1] = begin + 1
            tags["name"][first[a]] = begin
    annotated = record.get("name_labels", NAME_TYPES[:3])
    open_names = np.array([True] + [kind not in annotated for kind in NAME_TYPES for _ in "BI"])
    return Gold(tags, np.cumsum(starts), open_names, _mentions(record, first, last) if "clusters" in record else None)
