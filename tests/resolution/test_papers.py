import json
import struct
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from kg_coref import InputError, Parameters, Resolver, UsageError, resolve, to_record
from kg_coref.knowledge.lexicons.bases import Wanted, read_bases
from kg_coref.knowledge.lexicons.vectors import Vectors
from tests.support import ROOT, SHARED, entity_of, mention_of, needs_shared, run

# Each says that "carro" and "automóvel" are one kind of "veículo".
LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource><Lexicon id="t" language="pt" version="1">
<LexicalEntry id="a"><Lemma writtenForm="carro" partOfSpeech="n"/><Sense id="a1" synset="s1"/></LexicalEntry>
<LexicalEntry id="b"><Lemma writtenForm="automóvel" partOfSpeech="n"/><Sense id="b1" synset="s1"/></LexicalEntry>
<LexicalEntry id="c"><Lemma writtenForm="veículo" partOfSpeech="n"/><Sense id="c1" synset="s2"/></LexicalEntry>
<LexicalEntry id="d"><Lemma writtenForm="carro" partOfSpeech="n"/><Sense id="d1" synset="s3"/></LexicalEntry>
<Synset id="s1" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="s2"/></Synset>
<Synset id="s2" ili="" partOfSpeech="n"/>
<Synset id="s3" ili="" partOfSpeech="n"><Definition>peça da impressora</Definition></Synset>
</Lexicon></LexicalResource>"""
BASES = {
    "lmf": {"a.xml": LMF},
    "omw": {
        "a.tab": "# Test\tpor\t-\t-\n00000001-n\tlemma\tcarro\n00000001-n\tlemma\tautomóvel\n"
        "00000002-n\tlemma\tveículo\n",
        "data.noun": "00000001 06 n 01 car 0 001 @ 00000002 n 0000 | a car\n",
    },
    "ontopt": {
        "a.ttl": """@prefix OntoPT: <http://ontopt.dei.uc.pt/OntoPT.owl#> .
OntoPT:1 a OntoPT:NomeSynset ; OntoPT:formaLexical "carro", "automóvel" .
OntoPT:2 a OntoPT:NomeSynset ; OntoPT:formaLexical "veículo" ; OntoPT:hiperonimoDe OntoPT:1 ."""
    },
    "contopt": {"a.txt": "1 : nome : carro(1.2);automóvel(0.8);\n2 : nome : veículo(2.0);\n2 HIPERONIMO_DE 1 : 1.1\n"},
    "conceptnet": {
        "a.csv": "/a/[1]\t/r/Synonym\t/c/pt/carro/n\t/c/pt/automóvel\t{}\n"
        "/a/[2]\t/r/IsA\t/c/pt/carro\t/c/pt/veículo\t{}\n"
    },
}


def base(folder, kind="lmf"):
    for name, text in BASES[kind].items():
        (folder / name).write_text(text, "utf-8")
    return str(folder)


def linked(text, first, second, name="corp", language="pt", **parameters):
    convention = "news" if name == "zitkus" else {"pt": "correfpt", "es": "ancora"}[language]
    record = to_record(
        resolve(text, language, resolver=Resolver(name, Parameters(**parameters)), convention=convention)
    )
    (entity, mention), (other_entity, other) = mention_of(record, first), mention_of(record, second)
    return mention is not other and entity is other_entity


@pytest.mark.parametrize("kind", BASES)
def test_every_kind_of_base(kind, tmp_path):
    base(tmp_path, kind)
    lexicon = read_bases([tmp_path], Wanted("pt"))
    assert lexicon.are_synonyms("carro", "automóvel")
    assert (lexicon.is_hypernym("veículo", "carro"), lexicon.is_hypernym("carro", "veículo")) == (True, False)


def test_contopts_two_cutoffs(tmp_path):
    base(tmp_path, "contopt")
    lexicon = read_bases([tmp_path], Wanted("pt", 0.9, 1.2))
    assert (lexicon.are_synonyms("carro", "automóvel"), lexicon.is_hypernym("veículo", "carro")) == (False, False)


def test_lesk_and_wu_palmer(tmp_path):
    base(tmp_path)
    lexicon = read_bases([tmp_path], Wanted("pt"))
    assert (lexicon.lesk("carro", {"impressora"}), lexicon.lesk("carro", {"veículo"})) == ("s3", "s1")
    assert [lexicon.wu_palmer("s1", other) for other in ("s1", "s2", "s3")] == [1, 2 / 3, 0]


@needs_shared
def test_real_bases():
    lexical = SHARED / "knowledge" / "lexical"
    assert read_bases([lexical / "omw" / "wn-data-por.tab.xz"], Wanted("pt")).are_synonyms("carro", "automóvel")
    assert read_bases([lexical / "oewn" / "wn-noun.Tops.lmf.xml"], Wanted("en")).is_hypernym("organism", "person")
    assert read_bases([lexical / "conceptnet_assertions_sample.csv.xz"], Wanted("en")).hypernyms


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", b"a 1 0\nb 3 4\n"),
        ("word2vec.txt", b"2 2\na 1 0\nb 3 4\n"),
        ("word2vec.bin", b"2 2\na " + struct.pack("<2f", 1, 0) + b"\nb " + struct.pack("<2f", 3, 4)),
    ],
)
def test_vector_files(name, content, tmp_path):
    (tmp_path / name).write_bytes(content)
    assert Vectors(tmp_path / name).similarity("a", "b") == pytest.approx(0.6, abs=0.01)


@pytest.mark.parametrize(
    ("rule", "text", "first", "second"),
    [
        ("exact_match", "A ponte velha caiu ontem. A ponte velha era de pedra.", "ponte", "ponte#2"),
        ("partial_match", "A ponte velha caiu ontem. A ponte era de pedra.", "ponte", "ponte#2"),
        ("strict_head_match", "A ponte velha de pedra caiu ontem. A ponte velha será refeita.", "ponte", "ponte#2"),
        ("appositive", "Rita Lemos, a diretora da escola, falou. Rita Lemos saiu.", "Rita", "diretora"),
        (
            "appositive_role",
            "A diretora Rita Lemos falou ontem. A diretora saiu. Rita Lemos voltou.",
            "diretora",
            "Rita",
        ),
        ("acronym", "A Universidade Federal do Pará (UFPA) abriu. A UFPA tem vagas.", "Universidade", "UFPA"),
        ("predicate_nominative", "Rita Lemos é a diretora da escola. A diretora saiu.", "Rita", "diretora"),
        ("relative_pronoun", "A ponte, a qual caiu ontem, era de pedra. A ponte será refeita.", "ponte", "qual"),
        ("proper_noun_match", "Rita Lemos Costa falou ontem. Depois Rita Costa saiu.", "Rita", "Rita#2"),
        ("partial_proper_noun_match", "Rita Lemos falou ontem. Depois Lemos saiu.", "Rita", "Lemos#2"),
    ],
)
def test_each_of_corps_rules(rule, text, first, second):
    assert linked(text, first, second, rules=(rule,))
    assert not linked(text, first, second, rules=("synonymy",))


def test_corps_semantic_rules(tmp_path):
    text, bases = "Um carro bateu no muro ontem. {}O {} ficou destruído.", (base(tmp_path),)
    synonym, near, far = text.format("", "automóvel"), text.format("", "veículo"), text.format("Chovia. ", "veículo")
    assert (linked(synonym, "carro", "automóvel"), linked(synonym, "carro", "automóvel", bases=bases)) == (False, True)
    assert [linked(own, "carro", "veículo", bases=bases) for own in (near, far)] == [True, False]
    assert linked(far, "carro", "veículo", bases=bases, hypernym_window=2)
    (vectors := tmp_path / "vectors.txt").write_text("carro 1 0\nveículo 4 3\n", "utf-8")
    found = [linked(near, "carro", "veículo", embeddings=str(vectors), similarity_threshold=t) for t in (0.7, 0.9)]
    assert found == [True, False]


def test_a_base_feeds_a4(tmp_path):
    (tmp_path / "a.tab").write_text("# Test\tpor\t-\t-\n00000001-n\tlemma\tprofessor\n00000001-n\tlemma\tlente\n")
    text = "Um professor chegou ontem. O lente falou aos alunos."
    assert [linked(text, "professor", "lente", "zitkus", bases=b) for b in ((), (str(tmp_path),))] == [False, True]


def test_wsd_links_repeated_nouns_and_keeps_others_apart():
    text = "El alcalde abrió el puente. El puente costó mucho. El alcalde lo defendió."
    assert linked(text, "puente", "puente#2", "wsd", "es")
    assert not linked(text, "alcalde", "puente", "wsd", "es")


def test_wsd_is_fitted_to_a_corpus(tmp_path):
    assert not run("resolve", ROOT / "examples", "--format", "corefud", "-o", "key.conllu", cwd=tmp_path).returncode
    assert "fitted to" in run("fit-wsd", "key.conllu", "-o", "bayes.json", cwd=tmp_path).stderr
    (tmp_path / "p.json").write_text('{"classifier": "bayes.json"}')
    options = ("--resolver", "wsd", "--parameters", "p.json", "--convention", "news", "--format", "json")
    results = json.loads(run("evaluate", "key.conllu", *options, cwd=tmp_path).stdout)
    assert results["parameters"]["classifier"] == "bayes.json"
    assert results["muc"]["f1"] > 0.2


def test_a_wordnet_is_downloaded_and_recorded_with_the_output(tmp_path):
    base(tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/a.xml"
        done = run("wordnet", url, "--language", "pt", "-o", "pt.json", cwd=tmp_path, env={"HOME": str(tmp_path)})
        server.shutdown()
    assert "3 nouns in pt.json" in done.stderr
    (tmp_path / "p.json").write_text('{"bases": ["pt.json"], "hypernym_window": 3}')
    text = "Um carro bateu no muro ontem. O automóvel ficou destruído."
    options = ("--resolver", "corp", "--parameters", "p.json", "--convention", "correfpt", "--language", "pt")
    record = json.loads(run("resolve", *options, stdin=text, cwd=tmp_path).stdout)
    assert entity_of(record, "carro") is entity_of(record, "automóvel")
    assert (record["parameters"]["bases"], record["parameters"]["hypernym_window"]) == (["pt.json"], 3)


def test_bad_parameters_are_named(tmp_path):
    (tmp_path / "p.json").write_text('{"window": 2}')
    with pytest.raises(UsageError, match="no parameter 'window'"):
        Parameters.load(tmp_path / "p.json")
    with pytest.raises(InputError, match=r"p\.json: is not WN-LMF"):
        linked("O carro parou. O carro saiu.", "carro", "carro#2", bases=(str(tmp_path / "p.json"),))
