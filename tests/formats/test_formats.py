import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
import udapi
from hypothesis import given
from hypothesis import strategies as st

from kg_coref import Document, InputError, read, resolve_all
from kg_coref.api.corpora import corpus_writer, read_corpus
from kg_coref.formats.catalogue import FORMATS, WRITABLE
from kg_coref.formats.records import to_corpus_document
from tests.support import ROOT, SHARED, chains_of, individual, marked, needs_shared, run

SAMPLE = Path(__file__).with_name("sample.conllu")
BOTH_WAYS = [name for name in WRITABLE if FORMATS[name].read]


def round_trip(documents, format, target):
    with corpus_writer(format, target) as writer:
        for document in documents:
            writer.write(document)
    return {document.id: document for document in read_corpus(target)}


def in_udapi(path):
    document = udapi.Document()
    document.from_conllu_string(path.read_text("utf-8"))
    return document


@pytest.fixture(scope="module")
def resolved_examples():
    return [to_corpus_document(annotation) for annotation in resolve_all(read(ROOT / "examples" / "news.jsonl"))]


@pytest.mark.parametrize("format", BOTH_WAYS)
def test_our_own_output_makes_the_round_trip(resolved_examples, format, tmp_path):
    back = round_trip(resolved_examples, format, tmp_path / "out")
    assert {d.id: chains_of(d) for d in resolved_examples} == {name: chains_of(d) for name, d in back.items()}


def test_udapi_finds_every_mention_of_our_output(resolved_examples, tmp_path):
    round_trip(resolved_examples, "corefud", tmp_path / "out")
    mentions = sum(len(cluster.mentions) for document in resolved_examples for cluster in document.markup.clusters)
    assert len(in_udapi(tmp_path / "out").coref_mentions) == mentions > 50


WORDS = st.sampled_from(["Eglė", "он", "#1", "(a)", "|", "-", "<b>", "x=y", "😀"])
ENTITY = st.integers(1, 3)
PHRASE = st.one_of(
    WORDS,
    st.builds("[{}]{}".format, WORDS, ENTITY),
    st.builds("[[{}]{} {}]{}".format, WORDS, ENTITY, WORDS, ENTITY),
)


@pytest.mark.parametrize("format", BOTH_WAYS)
@given(phrases=st.lists(PHRASE, max_size=12))
def test_any_nested_chains_make_the_round_trip(format, phrases, tmp_path_factory):
    document = marked(" ".join(["[Ona]1", *phrases, "[ji]1"]))
    assert chains_of(round_trip([document], format, tmp_path_factory.mktemp("trip") / "out")["a"]) == chains_of(
        document
    )


def test_corefud_keeps_empty_nodes_multiword_tokens_gaps_and_groups(tmp_path):
    [document] = read_corpus(SAMPLE)
    assert document.text.startswith("Inés y Tomás salieron del museo. Ella dijo")
    round_trip([document], "corefud", tmp_path / "out")

    def content(path):
        found = in_udapi(path)
        entities = [
            ([[node.address().partition("#")[2] for node in m.words] for m in e.mentions], len(e.split_ante))
            for e in found.coref_entities
        ]
        return sorted(entities), [token.form for tree in found.trees for token in tree.multiword_tokens]

    assert content(tmp_path / "out") == content(SAMPLE)


def test_what_a_format_cannot_hold_is_reported():
    done = run("convert", SAMPLE, "--to", "conll2012")
    assert done.stdout.startswith("#begin document (museo); part 000")
    assert "cannot hold gaps within mentions: 1" in done.stderr
    assert "cannot hold groups' members: 1" in done.stderr


def test_another_pipelines_tokens_are_kept():
    [annotation] = resolve_all(read(SAMPLE))
    tokens = annotation.resolution.analysis.tokens
    assert [(token.lemma, token.deprel) for token in tokens[2:4]] == [("tomás", "conj"), ("salir", "root")]
    assert tokens[-1].sentence == 2


def test_given_chains_feed_the_graph(graph, tmp_path):
    unlikely = SAMPLE.read_text("utf-8").replace("2\tnsubj\t_\tEntity=(e1", "2\tnsubj\t_\tEntity=(e2")
    (tmp_path / "a.conllu").write_text(unlikely, "utf-8")
    [document] = read(tmp_path / "a.conllu")
    assert not graph.ingest([document], resolver="given").errors
    for _ in range(2):
        assert individual(graph, document.id, "Ella") == individual(graph, document.id, "Tomás")
        graph.relink()
    assert "has no chains" in str(graph.ingest([Document("b", "Hola.", "es")], resolver="given").errors[0])


@pytest.mark.parametrize(
    "content",
    [
        {"coreferences": [{"Mentions": [[0, 3]], "Referant": [11, 2], "Type": "ppas"}]},
        [{"Mentions": [{"start": 0, "end": 3}], "Referent": [{"start": 11, "end": 2}], "Type": "ppas"}],
    ],
)
def test_both_spellings_of_the_thesis(content, tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(content))
    (tmp_path / "a.txt").write_text("Ona atėjo. Ji tyli.", "utf-8")
    [document] = read_corpus(tmp_path / "a.json")
    assert chains_of(document) == chains_of(marked("[Ona]1 atėjo. [Ji]1 tyli."))
    assert [link.code for link in document.markup.references] == ["ppas"]


def test_corp_files_keep_text_as_text(tmp_path):
    document = marked("[Ana <b>]1 chegou & [ela]1 sorriu.", language="pt")
    for format in ("corp-xml", "corp-html"):
        with corpus_writer(format, tmp_path) as writer:
            writer.write(document)
    [chain] = ElementTree.parse(tmp_path / "a.xml").find("Cadeias")
    assert [phrase.get("sintagma") for phrase in chain] == ["Ana <b>", "ela"]
    assert "Ana &lt;b&gt;" in (tmp_path / "a.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.conll", "#begin document (a); part 0\na\t0\t0\tOna\t(1\n#end document\n", "never closed"),
        ("a.conllu", "1\tOna\t_\t_\t_\t_\t0\troot\t_\tEntity=e1)\n", "e1"),
        ("a.json", '{"coreferences": [{"Mentions": [[0, 3]]}]}', "lacks"),
        ("a.jsonl", '{"doc_key": "a", "sentences": [["Ona"]], "clusters": [[[0, 7]]]}', "line 1"),
        ("a.dat", "nothing that we know", "none of these formats"),
    ],
)
def test_a_malformed_file_is_named(name, content, cause, tmp_path):
    (tmp_path / name).write_text(content)
    [error] = read_corpus(tmp_path / name)
    assert isinstance(error, InputError)
    assert re.search(f"{name}.*{cause}", str(error))


@needs_shared
@pytest.mark.parametrize("path", sorted((SHARED / "formats").glob("*")), ids=lambda path: path.name)
def test_real_files_are_read_and_keep_their_chains(path, tmp_path):
    documents = list(read_corpus(path))
    assert {type(document) for document in documents} == {Document}
    labelled = [document for document in documents if document.markup][:3]
    assert bool(labelled) == ("semeval" not in path.name)  # those two archives hold only the texts
    for format in BOTH_WAYS if labelled else ():
        back = round_trip(labelled, format, tmp_path / format)
        assert [chains_of(back[d.id]) for d in labelled] == list(map(chains_of, labelled)), format
