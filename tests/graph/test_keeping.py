import gzip
import json
import random
import resource
import shutil
import signal
import socket
import subprocess
import sys
import time
from dataclasses import replace
from datetime import timedelta
from io import BytesIO
from pathlib import Path

import httpx
import onnx
import pytest
from distributed import LocalCluster
from pyoxigraph import RdfFormat, Store, parse

from kg_coref import InputError, KnowledgeGraph, StoreError, read
from kg_coref.analysis.runtime import SHIPPED_MODEL
from tests.support import COMMAND, ROOT, article, day, individual, quads, run

PEOPLE = ("Ona Butkutė", "O. Butkutė", "Jonas Vaitkus", "J. Vaitkus", "Rasa Petraitė", "Juozas Vaitkus")
ARTICLES = [
    article(
        f"n{n}", f"{PEOPLE[n % 6]} sakė, kad tiltą statys {n} metus. Pritarė ir {PEOPLE[n % 5]}.", date="2020-01-02"
    )
    for n in range(40)
]
# Commits after every document, so that a short run has many moments to be stopped at.
EAGER = """import signal, kg_coref.api.ingesting as i, kg_coref.cli as c
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits a deaf ear
i.COMMIT_SECONDS = 0
c.main()"""


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    graph = KnowledgeGraph(tmp_path_factory.mktemp("unbroken") / "store")
    assert graph.ingest(ARTICLES, jobs=1).added == len(ARTICLES)
    return quads(graph)


@pytest.fixture
def arguments(graph, tmp_path):
    lines = (json.dumps({"id": a.id, "text": a.text, "language": "lt", "date": str(a.date)}) for a in ARTICLES)
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    return ["ingest", str(tmp_path / "a.jsonl"), "--store", str(graph.storage.folder)]


def test_shuffled_input_and_two_jobs_give_the_same_graph(graph, unbroken):
    graph.ingest(random.Random(1).sample(ARTICLES, len(ARTICLES)), jobs=2)
    assert quads(graph) == unbroken


def test_a_cluster_that_loses_a_worker_gives_the_same_graph(graph, unbroken):
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        doomed = [cluster.workers[0].process.process]

        def on_progress(report):
            if report.done == 5:
                doomed.pop().kill()

        report = graph.ingest(ARTICLES, scheduler=cluster.scheduler_address, on_progress=on_progress)
    assert (doomed, report.errors) == ([], [])
    assert quads(graph) == unbroken


def test_after_kills_and_ctrl_c_the_same_command_finishes(graph, arguments, unbroken):
    chance = random.Random(2)
    for stop in (signal.SIGKILL, signal.SIGINT, signal.SIGKILL):
        commits = max(graph.storage.snapshots.numbers(), default=1)
        with subprocess.Popen([sys.executable, "-c", EAGER, *arguments], stderr=subprocess.PIPE) as process:
            while max(graph.storage.snapshots.numbers(), default=0) <= commits and process.poll() is None:
                time.sleep(0.01)
            time.sleep(chance.random() / 10)
            process.send_signal(stop)
            assert b"Traceback" not in process.communicate()[1]
    stored = graph.impact()["documents"]
    assert 0 < stored < len(ARTICLES)
    assert f"{len(ARTICLES) - stored} added, 0 replaced, {stored} unchanged" in run(*arguments).stderr
    assert quads(graph) == unbroken
    assert len(graph.passages("tiltą", limit=200)) >= len(ARTICLES)


@pytest.mark.parametrize("room", [10_000, 150_000])
def test_after_a_full_disk_the_same_command_finishes(graph, arguments, unbroken, room):
    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    graph.ingest(ARTICLES[:2])
    done = subprocess.run([*COMMAND, *arguments, "--jobs", "1"], preexec_fn=fill, capture_output=True, text=True)
    assert (done.returncode, "cannot be written" in done.stderr, "Traceback" in done.stderr) == (1, True, False)
    assert graph.impact()["documents"] >= 2
    graph.ingest(ARTICLES, jobs=1)
    assert quads(graph) == unbroken


def test_unchanged_documents_need_no_network(copy, tmp_path):
    assert copy.ingest(read(ROOT / "examples"), model=tmp_path / "no such model").unchanged == 8


def test_copies_of_a_wire_story_are_marked_in_any_order(graph):
    story = next(iter(read(ROOT / "examples" / "news.jsonl")))
    copy = replace(story, id="copy", text=story.text + " Pranešė agentūra.", date=story.date + timedelta(1))
    later = replace(story, id="years later", date=day("2030-01-01"))
    pairs = "SELECT ?a ?b { [ dcterms:identifier ?a ] kg:copyOf [ dcterms:identifier ?b ] }"
    graph.ingest([copy, later, ARTICLES[0], story])
    assert (graph.rows(pairs), graph.impact()["copies"]) == ([{"a": "copy", "b": story.id}], 1)
    graph.remove(story.id)
    assert graph.rows(pairs) == []


def corrected(graph):
    graph.ingest([article("a", "Ona Butkutė dirba."), article("b", "Rasa Petraitė dirba.")])
    graph.entities.merge(["Ona Butkutė", "Rasa Petraitė"])
    return graph


def is_merged(graph):
    return individual(graph, "a", "Ona Butkutė") == individual(graph, "b", "Rasa Petraitė")


def test_a_backup_keeps_everything(tmp_path):
    graph = corrected(KnowledgeGraph(tmp_path / "old", "https://example.org/kg/"))
    assert not run("backup", "a.nq.gz", "--store", "old", cwd=tmp_path).returncode
    assert not run("restore", "a.nq.gz", "--store", "new", cwd=tmp_path).returncode
    restored = KnowledgeGraph(tmp_path / "new")
    assert set(restored.storage.newest().store) == set(graph.storage.newest().store)
    assert restored.search("butk") == graph.search("butk") != []
    restored.ingest([article("b", "Rasa Petraitė dirba toliau.")])
    assert is_merged(restored)
    with pytest.raises(StoreError, match="is a store already"):
        restored.restore(tmp_path / "a.nq.gz")


def test_a_damaged_or_newer_backup_leaves_no_store(examples, graph, tmp_path):
    examples.backup(file := tmp_path / "a.nq.gz")
    whole = file.read_bytes()
    file.write_bytes(whole[: len(whole) // 2])
    with pytest.raises(InputError, match=r"a\.nq\.gz"):
        graph.restore(file)
    file.write_bytes(gzip.compress(gzip.decompress(whole).replace(b'"format": 1', b'"format": 99', 1), 1))
    with pytest.raises(StoreError, match="format 99"):
        graph.restore(file)
    assert not graph.storage.exists
    file.write_bytes(whole)
    graph.restore(file)
    assert quads(graph) == quads(examples)


def test_a_damaged_index_is_rebuilt_and_snapshots_do_not_pile_up(examples, copy):
    [index] = copy.storage.folder.glob("search*.sqlite")
    index.write_bytes(b"damaged" * 1000)
    assert not run("rebuild", "--store", copy.storage.folder).returncode
    assert len(copy.storage.snapshots.numbers()) == 1
    assert copy.search("girden") == examples.search("girden") != []


def test_reanalyse_redoes_only_another_models_documents(graph, tmp_path):
    newer = shutil.copytree(SHIPPED_MODEL, tmp_path / "newer")
    (heads := onnx.load(newer / "arcs.onnx")).doc_string = "newer"
    onnx.save(heads, newer / "arcs.onnx")
    assert corrected(graph).reanalyse().unchanged == 2
    assert "2 reanalysed" in run("reanalyse", "--model", newer, "--store", graph.storage.folder).stderr
    assert graph.reanalyse(model=newer).unchanged == 2
    assert is_merged(graph)


@pytest.fixture
def oxigraph(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    command = [
        Path(sys.executable).with_name("oxigraph"),
        "serve",
        "--location",
        tmp_path / "remote",
        "--bind",
        address,
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        assert "Listening" in server.stderr.readline()
        yield f"http://{address}/store", server
        server.terminate()


def test_push_sends_the_graph_and_then_only_changes(copy, oxigraph):
    url, server = oxigraph

    def is_mirrored():
        dump = httpx.get(url, headers={"Accept": "application/n-quads"}, trust_env=False).content
        copy.export(own := BytesIO())
        (expected := Store()).load(own.getvalue(), RdfFormat.N_QUADS)  # Oxigraph has its own spelling of numbers
        return set(parse(dump, RdfFormat.N_QUADS)) == set(expected)

    everything = copy.push(url).sent
    assert is_mirrored()
    assert f"0 sent, 0 deleted, {everything} unchanged" in run("push", url, "--store", copy.storage.folder).stderr
    copy.remove("pt-pas")
    copy.ingest(ARTICLES[:1])
    report = copy.push(url)
    assert (report.deleted, report.sent < everything / 2) == (1, True)
    assert is_mirrored()
    server.terminate()
    server.wait()
    with pytest.raises(StoreError, match="PUT failed"):
        copy.push(url, everything=True)
