import json
import math

import numpy as np
import pytest
from safetensors.numpy import save_file
from transformers import BertConfig, BertModel

from kg_coref import read, resolve_all
from kg_coref.analysis.analyser import analyse
from kg_coref.analysis.runtime import SHIPPED_MODEL, OnnxModel
from kg_coref.training import corpora
from kg_coref.training.distil import distil, silver_record
from kg_coref.training.fit import fit
from kg_coref.training.prepare import prepare
from kg_coref.training.torch_model import TorchModel
from tests.support import ROOT, run

DOCUMENTS = list(read(ROOT / "examples" / "news.jsonl"))


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    resolutions = [annotation.resolution for annotation in resolve_all(DOCUMENTS[:2])]
    records = [silver_record(r) | {"lemmas": [token.lemma for token in r.analysis.tokens]} for r in resolutions]
    lines = "".join(json.dumps(record) + "\n" for record in records)
    (folder / "lt_news.train.jsonl").write_text(lines)
    (folder / "lt_wire.raw.jsonl").write_text(json.dumps({"id": "a", "text": DOCUMENTS[0].text, "words": []}))
    return folder


def test_the_shipped_files_rebuild_the_network_that_they_run():
    torch_model, onnx_model = TorchModel(SHIPPED_MODEL), OnnxModel()
    same = [
        a.upos == b.upos and a.head == b.head
        for document in DOCUMENTS
        for a, b in zip(
            *(analyse(m, document, document.language).tokens for m in (torch_model, onnx_model)), strict=True
        )
    ]
    assert np.mean(same) > 0.93


def test_training_starts_from_the_shipped_files(corpus, tmp_path):
    losses = []
    fit(corpus, SHIPPED_MODEL, tmp_path, 1, on_step=lambda _, parts: losses.append(sum(parts.values())))
    assert math.isfinite(losses[0])
    distil(corpus, tmp_path, tmp_path, "lt")
    [record] = corpora.records(tmp_path / "lt_news_silver.train.jsonl.xz")
    assert "Rasa Petraitė" in {
        record["text"][record["words"][a][0] : record["words"][b - 1][1]] for a, b, _ in record["names"]
    }


def test_a_new_network_learns_and_is_exported(corpus, tmp_path):
    tokenizer = (SHIPPED_MODEL / "tokenizer.json").read_bytes()
    sizes = {"hidden_size": 32, "num_attention_heads": 2, "intermediate_size": 64, "num_hidden_layers": 1}
    config = BertConfig(vocab_size=len(json.loads(tokenizer)["model"]["vocab"]), **sizes)
    config.save_pretrained(tmp_path)
    save_file(
        {name: values.numpy() for name, values in BertModel(config).state_dict().items()},
        tmp_path / "model.safetensors",
    )
    (tmp_path / "tokenizer.json").write_bytes(tokenizer)
    losses = []
    prepare(corpus, tmp_path / "start", str(tmp_path), layers=1)
    fit(
        corpus,
        tmp_path / "start",
        tmp_path / "trained",
        25,
        on_step=lambda _, parts: losses.append(sum(parts.values())),
    )
    assert np.mean(losses[-5:]) < np.mean(losses[:5])
    done = run("export-model", tmp_path / "trained", tmp_path / "exported", "--calibrate", ROOT / "examples")
    assert done.returncode == 0, done.stderr
    assert len(next(resolve_all(DOCUMENTS, model=tmp_path / "exported")).resolution.analysis.tokens) > 100
