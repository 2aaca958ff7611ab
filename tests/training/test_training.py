import json
import re

import numpy as np
import pytest
from safetensors.numpy import save_file
from transformers import XLMRobertaConfig, XLMRobertaModel

from kg_coref import UsageError, read, resolve_all
from kg_coref.analysis.analyser import analyse
from kg_coref.analysis.runtime import SHIPPED_MODEL, OnnxModel, model_digest
from kg_coref.api.corpora import corpus_writer, read_corpus
from kg_coref.formats.records import to_corpus_document
from kg_coref.training import course, fit
from kg_coref.training.course import Course, run_course
from kg_coref.training.distil import distil
from kg_coref.training.torch_model import TorchModel
from tests.support import ROOT, run

DOCUMENTS = list(read(ROOT / "examples" / "news.jsonl"))


def written(format, target):
    with corpus_writer(format, target) as writer:
        for annotation in resolve_all(DOCUMENTS[:2]):
            writer.write(to_corpus_document(annotation))
    return target


def agreement(first, second):
    tokens = ((analyse(model, d, d.language).tokens for model in (first, second)) for d in DOCUMENTS[:3])
    return np.mean([(a.upos, a.head) == (b.upos, b.head) for pair in tokens for a, b in zip(*pair, strict=True)])


@pytest.fixture
def small_encoder(tmp_path):
    tokenizer, folder = (SHIPPED_MODEL / "tokenizer.json").read_bytes(), tmp_path / "encoder"
    sizes = {"hidden_size": 32, "num_attention_heads": 2, "intermediate_size": 64, "num_hidden_layers": 2}
    pieces = len(json.loads(tokenizer)["model"]["vocab"])
    (config := XLMRobertaConfig(vocab_size=pieces, max_position_embeddings=514, **sizes)).save_pretrained(folder)
    weights = {name: values.numpy() for name, values in XLMRobertaModel(config).state_dict().items()}
    save_file(weights, folder / "model.safetensors")
    (folder / "tokenizer.json").write_bytes(tokenizer)
    return str(folder)


def test_the_shipped_files_rebuild_the_network_that_they_run(tmp_path):
    assert not run("export-model", tmp_path, "--float").returncode
    torch_model = TorchModel(SHIPPED_MODEL)
    assert agreement(torch_model, OnnxModel()) > 0.93
    assert agreement(torch_model, OnnxModel(tmp_path)) > 0.99


def test_one_command_adapts_the_shipped_model_to_the_thesiss_format(tmp_path):
    done = run("train", written("lcc", tmp_path / "lcc"), "-o", tmp_path / "own", "--steps", "2")
    assert re.search(r"step 2 of 2: .*\d\.\d", done.stderr), done.stderr
    assert model_digest(tmp_path / "own") != model_digest(SHIPPED_MODEL)
    resolved = run("resolve", "--language", "en", "--model", tmp_path / "own", stdin="Eva Lind sang. She was glad.")
    assert len(json.loads(resolved.stdout)["entities"][0]["mentions"]) == 2


def test_a_new_encoder_learns_and_goes_on_after_an_interruption(small_encoder, tmp_path, monkeypatch):
    documents, losses = list(read_corpus(written("corpus", tmp_path / "a.jsonl"))), {}

    def watched(*arguments):
        def on_step(step, parts):
            assert step not in losses
            losses[step] = sum(parts.values())
            if step == 9:
                raise KeyboardInterrupt

        fit.fit(*arguments[:-1], on_step)

    monkeypatch.setattr(course, "fit", watched)
    plan = Course(small_encoder, layers=1, steps=25, rate=1e-3)
    with pytest.raises(KeyboardInterrupt):
        run_course(documents, tmp_path / "own", plan)
    with pytest.raises(UsageError, match="unfinished run with other corpora"):
        run_course(documents[:1], tmp_path / "own", plan)
    run_course(documents, tmp_path / "own", plan)
    assert list(losses) == list(range(25))
    assert np.mean([losses[step] for step in range(20, 25)]) < np.mean([losses[step] for step in range(5)])
    assert len(next(resolve_all(DOCUMENTS, model=tmp_path / "own")).resolution.analysis.tokens) > 100


def test_a_teacher_labels_raw_text(tmp_path):
    distil(DOCUMENTS[:1], SHIPPED_MODEL, tmp_path / "silver.jsonl")
    [document] = read_corpus(tmp_path / "silver.jsonl")
    assert "Rasa Petraitė" in {document.text[start:end] for start, end, _ in document.markup.names}
    assert document.markup.clusters


def test_a_gpu_that_is_not_there_is_named():
    done = run("resolve", "--device", "cuda", "--language", "en", stdin="Eva sang.")
    assert (done.returncode, "onnxruntime-gpu" in done.stderr) == (2, True)
