"""Labelling text with a large teacher, in the news convention, for a small network to learn from."""

import json
import lzma
from pathlib import Path

from kg_coref.analysis.analyser import analyse
from kg_coref.analysis.layers import FEATURES, NAME_TYPES
from kg_coref.document import Document, Kind, Resolution, Token
from kg_coref.knowledge.directory import starter_directory
from kg_coref.resolution.resolvers import resolve
from kg_coref.resolution.syntax import Syntax
from kg_coref.training import corpora
from kg_coref.training.torch_model import TorchModel

_FEWEST_WORDS = 40


def _features(token: Token) -> str:
    pairs = zip(FEATURES, token[-len(FEATURES) :], strict=True)
    return "|".join(f"{name}={value}" for name, value in pairs if value) or "_"


def silver_record(resolution: Resolution) -> corpora.Record:
    syntax, mentions = Syntax(resolution.analysis), resolution.mentions
    tokens = syntax.tokens

    def edges(start: int, end: int) -> list[int]:
        covered = syntax.covering(start, end)
        return [covered.start, covered.stop]

    chains = (
        chain for chain in resolution.chains if len(chain.mentions) > 1 or mentions[chain.dominant].kind == Kind.NAME
    )
    return {
        "id": resolution.document.id,
        "lang": resolution.analysis.language,
        "labelled_by": "model",
        "text": syntax.text,
        "words": [token[:2] for token in tokens],
        "sentences": [sentence.start for sentence in syntax.sentences],
        "upos": [token.upos for token in tokens],
        "feats": list(map(_features, tokens)),
        "heads": [token.head for token in tokens],
        "deprels": [token.deprel for token in tokens],
        "names": [[*edges(name.start, name.end), name.type] for name in resolution.names],
        "name_labels": NAME_TYPES[:3],
        "clusters": [[[*edges(*mentions[at][:2]), None] for at in chain.mentions] for chain in chains],
    }


def distil(corpus_folder: Path, teacher: Path, target: Path, language: str) -> None:
    """Write `<language>_news_silver.train.jsonl.xz` from that language's other training and raw texts."""
    model = TorchModel(teacher)
    paths = corpora.files(corpus_folder, "train") | corpora.files(corpus_folder, "raw")
    wanted = [name for name in paths if name.startswith(f"{language}_") and "_news" not in name]
    texts = {record["text"]: f"{name}/{record['id']}" for name in wanted for record in corpora.records(paths[name])}
    with lzma.open(target / f"{language}_news_silver.train.jsonl.xz", "wt", encoding="utf-8", preset=3) as lines:
        for text, name in texts.items():
            if len(text.split()) >= _FEWEST_WORDS:
                resolution = resolve(
                    analyse(model, Document(name, text, language), language), starter_directory(), "model"
                )
                print(json.dumps(silver_record(resolution), ensure_ascii=False, separators=(",", ":")), file=lines)
