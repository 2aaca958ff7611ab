"""The model-labelled training text under `labels/`.

A line is a document: `mentions` holds `[start, end, name type or null, chain]` in characters. It has either its own
`text`, which a language model wrote about invented people, or the `corpus` that has a text with its `id`.
"""

import json
import lzma
import zlib
from collections import defaultdict
from functools import cache
from itertools import pairwise
from pathlib import Path

from kg_coref.analysis.words import WORD
from kg_coref.training.corpora import Record

LABELS = Path(__file__).with_name("labels")
HELD_OUT = 5  # one document in so many is kept from the network, for the ranker to learn from
LAYERS = ("words", "sentences", "upos", "feats", "lemmas", "heads", "deprels", "auto_heads")


def read(path: Path) -> list[Record]:
    return [json.loads(line) for line in lzma.decompress(path.read_bytes()).splitlines()]


def is_held_out(record: Record) -> bool:
    """Written text has more links than real text, and would make the ranker too bold."""
    return not record["is_written"] and zlib.crc32(record["id"].encode()) % HELD_OUT == 0


def _untagged(text: str, edges: set[int]) -> Record:
    words = [match.span() for span in pairwise(sorted({0, len(text), *edges})) for match in WORD.finditer(text, *span)]
    return {
        "words": words,
        "sentences": [0, *(at for at, (start, _) in enumerate(words) if text[start - 1] == "\n" and at)],
    }


def _record(labels: Record, text: str, tagged: Record | None) -> Record:
    """With the tags and trees of `tagged`, unless a mention cuts one of its tokens."""
    starts, ends = ({mention[side] for mention in labels["mentions"]} for side in (0, 1))
    fits = tagged and starts <= {a for a, _ in tagged["words"]} and ends <= {b for _, b in tagged["words"]}
    layers = (
        {key: tagged[key] for key in LAYERS if key in tagged} if tagged and fits else _untagged(text, starts | ends)
    )
    first, stop = ({word[side]: at + side for at, word in enumerate(layers["words"])} for side in (0, 1))
    chains, names = defaultdict(list), []
    for start, end, kind, chain in labels["mentions"]:
        chains[chain].append([first[start], stop[end], None])
        names += [[first[start], stop[end], kind]] if kind else []
    own = {"id": labels["id"], "lang": labels["lang"], "source": "news", "text": text, "is_written": "text" in labels}
    return own | layers | {"names": names, "clusters": list(chains.values())}


def labelled(corpora: Path) -> list[Record]:
    @cache
    def source(name: str) -> dict[str, Record]:
        return {record["id"]: record for record in read(corpora / f"{name}.jsonl.xz")}

    found = []
    for path in sorted(LABELS.glob("*.jsonl.xz")):
        silver = {record["text"]: record for record in source(f"{path.name[:2]}_news_silver.train").values()}
        for labels in read(path):
            original = labels if "text" in labels else source(labels["corpus"])[labels["id"]]
            tagged = original if "deprels" in original else silver.get(original["text"])
            found.append(_record(labels, original["text"], tagged))
    return found
