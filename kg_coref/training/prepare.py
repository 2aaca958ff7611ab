"""A starting point for training: a pretrained encoder cut down to our languages, and the tag classes."""

import json
import re
from collections import Counter, defaultdict
from pathlib import Path

from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer, models, normalizers

from kg_coref.analysis.words import UNKNOWN, WORD
from kg_coref.training import corpora
from kg_coref.training.checkpoint import save_weights
from kg_coref.training.gold import token_tags

VOCABULARY, LEMMA_RULES, _FEWEST_USES = 46_000, 3000, 4
_LITHUANIAN_PIECE = re.compile("▁?[a-ząčęėįšųūž]*[ąęėįųū][a-ząčęėįšųūž]*", re.IGNORECASE)
_CONFIG = ("hidden_size", "num_attention_heads", "intermediate_size", "layer_norm_eps", "type_vocab_size")
Vocabulary = list[tuple[str, float]]


def _file(pretrained: str, name: str) -> Path:
    return Path(pretrained, name) if Path(pretrained).is_dir() else Path(hf_hub_download(pretrained, name))


def _tokenizer(vocabulary: Vocabulary) -> Tokenizer:
    tokenizer = Tokenizer(models.Unigram(vocabulary, UNKNOWN, False))
    tokenizer.normalizer = normalizers.NFKC()
    return tokenizer


def _kept_pieces(vocabulary: Vocabulary, forms: dict[str, Counter[str]]) -> list[int]:
    """The pieces that our corpora use most, with every Lithuanian piece and every single letter."""
    full = _tokenizer(vocabulary)
    weight: dict[int, float] = defaultdict(float)
    for language, counts in forms.items():
        share = (2 if language == "lt" else 1) / counts.total()
        chunks = [["▁" + first, *rest] for first, *rest in map(WORD.findall, counts)]
        for encoding, count in zip(full.encode_batch(chunks, is_pretokenized=True), counts.values(), strict=True):
            for piece in encoding.ids:
                weight[piece] += share * count**0.75
    for index, (text, _) in enumerate(vocabulary):
        is_letter = len(text) == 1 and (ord(text) < 0x500 or 0x2000 <= ord(text) < 0x2600)
        if index <= UNKNOWN or is_letter or _LITHUANIAN_PIECE.fullmatch(text):
            weight[index] += 1
    return sorted(sorted(weight, key=weight.__getitem__, reverse=True)[:VOCABULARY])


def _write_encoder(pretrained: str, layers: int, rows: list[int], target: Path) -> None:
    """As a BERT with its first `layers` and only `rows` of its embeddings."""
    state = {
        f"encoder.{name.removeprefix('roberta.')}": values
        for name, values in load_file(_file(pretrained, "model.safetensors")).items()
        if not re.search("pooler|_ids|lm_head", name)
    }
    state = {
        name: values for name, values in state.items() if ".layer." not in name or int(name.split(".")[3]) < layers
    }
    words, positions = (f"encoder.embeddings.{kind}_embeddings.weight" for kind in ("word", "position"))
    state[words], state[positions] = state[words][rows], state[positions][-512:]
    save_weights(state, target)
    config = json.loads(_file(pretrained, "config.json").read_bytes())
    sizes = {key: config[key] for key in _CONFIG} | {"num_hidden_layers": layers, "vocab_size": len(rows)}
    (target / "encoder.json").write_text(json.dumps(sizes))


def prepare(
    corpus_folder: Path, target: Path, pretrained: str = "FacebookAI/xlm-roberta-base", layers: int = 8
) -> None:
    """`pretrained` is a folder or a Hugging Face name: any BERT or XLM-R encoder with XLM-R's kind of vocabulary."""
    vocabulary = [
        (piece, score)
        for piece, score in json.loads(_file(pretrained, "tokenizer.json").read_bytes())["model"]["vocab"]
    ]
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    tags: dict[str, Counter[str]] = defaultdict(Counter)
    styles: dict[str, None] = {}
    for name, path in (corpora.files(corpus_folder, "train") | corpora.files(corpus_folder, "raw")).items():
        for record in corpora.records(path):
            styles |= {corpora.style_token(name): None} if "clusters" in record else {}
            forms[name[:2]].update(record["text"].split())
            for layer, values in token_tags(record).items():
                tags[layer].update(filter(None, values * (4 if name.startswith("lt") else 1)))
    kept = _kept_pieces(vocabulary, forms)
    target.mkdir(parents=True, exist_ok=True)
    entries = [vocabulary[index] for index in kept] + [(style, -100.0) for style in styles]
    _tokenizer(entries).save(str(target / "tokenizer.json"), pretty=False)
    classes = {
        layer: {value: at for at, (value, count) in enumerate(counts.most_common(LEMMA_RULES)) if count >= _FEWEST_USES}
        for layer, counts in tags.items()
    }
    (target / "classes.json").write_text(json.dumps(classes, ensure_ascii=False), "utf-8")
    _write_encoder(pretrained, layers, kept + [0] * len(styles), target)
