"""A starting point for training: a pretrained encoder cut down to our languages."""

import json
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence, Set
from pathlib import Path

from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer, models, normalizers

from kg_coref.analysis.runtime import SHIPPED_MODEL, STYLE_SCORE
from kg_coref.analysis.words import UNKNOWN, WORD
from kg_coref.errors import InputError
from kg_coref.training.checkpoint import save_weights
from kg_coref.training.corpora import Corpus, Record

_NEW_PIECES = 4000
_CONFIG = ("hidden_size", "num_attention_heads", "intermediate_size", "layer_norm_eps", "type_vocab_size")
Vocabulary = list[tuple[str, float]]


def _file(pretrained: str, name: str) -> Path:
    return Path(pretrained, name) if Path(pretrained).is_dir() else Path(hf_hub_download(pretrained, name))


def _tokenizer(vocabulary: Vocabulary) -> Tokenizer:
    tokenizer = Tokenizer(models.Unigram(vocabulary, UNKNOWN, False))
    tokenizer.normalizer = normalizers.NFKC()
    return tokenizer


def _vocabulary(path: Path) -> Vocabulary:
    return [(piece, score) for piece, score in json.loads(path.read_bytes())["model"]["vocab"]]


def _kept_pieces(vocabulary: Vocabulary, forms: dict[str, Counter[str]]) -> list[int]:
    full = _tokenizer(vocabulary)
    weight: dict[int, float] = defaultdict(float)
    for counts in forms.values():
        share = 1 / counts.total()
        chunks = [["▁" + first, *rest] for first, *rest in map(WORD.findall, counts)]
        for encoding, count in zip(full.encode_batch(chunks, is_pretokenized=True), counts.values(), strict=True):
            for piece in encoding.ids:
                weight[piece] += share * count**0.75
    shipped = {piece for piece, score in _vocabulary(SHIPPED_MODEL / "tokenizer.json") if score != STYLE_SCORE}
    kept = {index for index, (piece, _) in enumerate(vocabulary) if index <= UNKNOWN or piece in shipped}
    return sorted(kept | set(sorted(weight.keys() - kept, key=weight.__getitem__, reverse=True)[:_NEW_PIECES]))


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
    sizes = {key: config[key] for key in _CONFIG} | {
        "num_hidden_layers": min(layers, config["num_hidden_layers"]),
        "vocab_size": len(rows),
    }
    (target / "encoder.json").write_text(json.dumps(sizes))


def prepare(
    corpora: Mapping[Corpus, Sequence[Record]], target: Path, pretrained: str, layers: int, styles: Set[str]
) -> None:
    """`pretrained` is a folder or a Hugging Face name: any BERT or XLM-R encoder with XLM-R's kind of vocabulary.

    It gets the shipped model's tag classes, and keeps the shipped model's pieces beside those of the corpora.
    """
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    for corpus, records in corpora.items():
        forms[corpus.language].update(form for record in records for form in record["text"].split())
    try:
        vocabulary = _vocabulary(_file(pretrained, "tokenizer.json"))
        kept = _kept_pieces(vocabulary, forms)
        target.mkdir(parents=True, exist_ok=True)
        entries = [vocabulary[index] for index in kept] + [(f"<{style}>", STYLE_SCORE) for style in sorted(styles)]
        _tokenizer(entries).save(str(target / "tokenizer.json"), pretty=False)
        shutil.copyfile(SHIPPED_MODEL / "classes.json", target / "classes.json")
        _write_encoder(pretrained, layers, kept + [0] * len(styles), target)
    except Exception as error:  # the hub's client has errors of many kinds
        cause = " ".join(str(error).split())[:200]
        raise InputError(pretrained, f"is no model of ours and no XLM-R encoder that can be had: {cause}") from error
