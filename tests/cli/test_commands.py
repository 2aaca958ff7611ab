import json

import pytest

from tests.support import run


def test_a_bad_document_is_named_and_the_others_are_stored(tmp_path):
    (tmp_path / "good.txt").write_text("Eva Lind sang in Oslo on Monday, and she was glad.")
    (tmp_path / "bad.jsonl").write_text('{"id": "x7", "text": "Bonjour", "language": "fr"}')
    done = run("ingest", "good.txt", "bad.jsonl", cwd=tmp_path)
    assert done.returncode == 1
    assert "bad.jsonl, line 1 (id x7): its language is 'fr'" in done.stderr
    assert "1 added, 0 replaced, 0 unchanged, 1 failed" in done.stderr
    assert "1 unchanged" in run("ingest", "good.txt", cwd=tmp_path).stderr
    assert run("remove", "good.txt", cwd=tmp_path).returncode == 0
    assert json.loads(run("impact", "--format", "json", cwd=tmp_path).stdout)["documents"] == 0


def test_resolve_prints_json_to_a_pipe_and_chains_for_the_eye():
    text = "Eva Lind sang. She was glad."
    [entity, *_] = json.loads(run("resolve", "--language", "en", stdin=text).stdout)["entities"]
    assert (entity["label"], len(entity["mentions"])) == ("Eva Lind", 2)
    assert "[Eva Lind]1 sang. [She]1" in run("resolve", "--language", "en", "--format", "text", stdin=text).stdout


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        (["query", "said-by", "--bind", "name=Peter Lindqvist", "--format", "csv"], "I have waited years"),
        (["query", "ASK { ?s ?p ?o }"], "true"),
        (["impact"], "Abstract objects"),
        (["export", "--format", "trig", "--document", "pt-pas"], "Carvalhal"),
        (["entities", "show", "Mantas Girdenis"], "transliteration"),
        (["entities", "find", "girden"], "mantas-girdenis"),
        (["persons", "who", "premjeras", "--on", "2018-11-05"], "Saulius Skvernelis"),
    ],
)
def test_reading_commands(examples, arguments, shown):
    done = run(*arguments, env={"KG_COREF_STORE": str(examples.storage.folder)})
    assert (done.returncode, shown in done.stdout) == (0, True), done.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["impact"], 1, "there is no store here"),
        (["query", "no-such"], 2, "no saved query"),
        (["ingest", "missing.txt"], 1, "missing.txt"),
        (["resolve", "--date", "soon"], 2, "soon"),
    ],
)
def test_failures_have_a_cause_and_no_traceback(tmp_path, arguments, status, cause):
    done = run(*arguments, cwd=tmp_path)
    assert (done.returncode, cause in done.stderr, "Traceback" in done.stderr) == (status, True, False)


@pytest.mark.parametrize("arguments", [["--help"], ["query", "top-entities"]])
def test_starting_up_imports_nothing_heavy(examples, arguments):
    done = run(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1", "KG_COREF_STORE": str(examples.storage.folder)})
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, "pyoxigraph" in imported) == (0, True)
    assert not imported & {"numpy", "torch", "onnxruntime", "tokenizers", "rdflib", "fastapi", "uvicorn", "dateparser"}
