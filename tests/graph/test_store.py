import json
import signal
import subprocess
from io import BytesIO

import pytest
import rdflib
from pyoxigraph import Literal, Quad, RdfFormat, parse

from kg_coref import KnowledgeGraph, StoreError
from kg_coref.graph.vocabulary import KG, NIF, RDF, RDFS
from tests.support import COMMAND, ROOT, article, quads, run, tampering


def test_a_second_writer_is_refused_and_readers_go_on(copy):
    with copy.storage.locked():
        assert run("remove", "pt-pas", "--store", copy.storage.folder).returncode == 1
        assert KnowledgeGraph(copy.storage.folder).impact()["documents"] == 8


def test_a_killed_writer_loses_nothing_that_was_committed(examples, copy):
    command = [*COMMAND, "ingest", "--store", str(copy.storage.folder)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdin.write(b'{"text": "Rasa Petrait\\u0117 dirba.", "language": "lt"}\n' + b"{\n" * 40)
        process.stdin.flush()
        assert b"is not JSON" in process.stderr.readline()
        process.send_signal(signal.SIGKILL)
    assert quads(copy) >= {quad for quad in quads(examples) if "/document/" in quad}
    assert copy.ingest([article("next", "Ona Butkutė dirba.")]).added == 1
    assert not copy.check().violations


def test_a_store_from_a_later_release_is_refused(copy):
    path = copy.storage.folder / "store.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 99}))
    with pytest.raises(StoreError, match="99"):
        KnowledgeGraph(copy.storage.folder).impact()


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(StoreError, match="not a store"):
        KnowledgeGraph(tmp_path).ingest([article("a", "Labas.")])
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


@pytest.mark.parametrize(
    ("name", "parser"),
    [("nquads", "nquads"), ("trig", "trig"), ("turtle", "turtle"), ("jsonld", "json-ld"), ("rdfxml", "xml")],
)
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_every_export_holds_the_same_triples(copy, name, parser):
    copy.ingest([article('odd <id> "x"', 'Ona Butkutė sakė: „<b>&\\ "taip"“.')])
    documents = ['odd <id> "x"', "lt-wind-farm"]
    copy.export(output := BytesIO(), name, documents)
    dataset = rdflib.Dataset(default_union=True)
    dataset.parse(data=output.getvalue(), format=parser)
    assert {quad[:3] for quad in dataset.quads()} == set(copy.to_rdflib(documents))


def test_every_term_in_use_is_documented_in_the_ontology(examples):
    ontology = list(parse(path=ROOT / "ontology" / "kg-coref.ttl", format=RdfFormat.TURTLE))
    documented = {quad.subject for quad in ontology if quad.predicate == RDFS.comment}
    used = {
        term
        for quad in [*examples.storage.newest().store, *ontology]
        for term in (quad.predicate, quad.object, quad.subject)
    }
    assert {term for term in used if str(term).startswith(f"<{KG.iri}")} - documented == set()


def spoil(graph, quad_for):
    with tampering(graph) as store:
        mention = next(store.quads_for_pattern(None, NIF.anchorOf, None))
        store.add(Quad(mention.subject, *quad_for, mention.graph_name))


def test_the_examples_pass_the_check(examples):
    done = run("check", "--store", examples.storage.folder)
    assert (done.returncode, done.stdout) == (0, "8 documents fit the shapes and are consistent with the ontology\n")


def test_check_finds_a_broken_shape_and_says_when_java_is_missing(copy):
    spoil(copy, (NIF.beginIndex, Literal("first")))
    done = run("check", "--store", copy.storage.folder, env={"PATH": ""})
    assert done.returncode == 1
    assert "beginIndex" in done.stderr
    assert "needs Java" in done.stderr


def test_check_finds_a_contradiction(copy):
    spoil(copy, (RDF.type, KG.Person))
    assert any("ontology" in violation for violation in copy.check().violations)
