import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg_coref.api.corpora import compare, read_corpus
from kg_coref.evaluation.metrics import count_chains, score_chains
from kg_coref.evaluation.scoring import Settings
from tests.support import SHARED, marked, needs_shared, run

SUITE = SHARED / "suites" / "conll-scorer"


def scores(key, response, **settings):
    errors = []
    results = compare([marked(key)], [marked(response)], Settings(resamples=0, **settings), errors).results()
    assert not errors
    return {name: (s["recall"], s["precision"]) for name, s in results.items() if isinstance(s, dict) and "f1" in s}


@needs_shared
def test_the_reference_scorers_expectations():
    checked = 0
    for case in json.loads((SUITE / "expected.json").read_bytes()):
        key, response = (list(read_corpus(SUITE / case[side])) for side in ("key_file", "response_file"))
        results = compare(key, response, Settings(singletons=True, resamples=0), []).results()
        for metric, expected in case["expected"].items():
            assert {part: results[metric][part] for part in expected} == pytest.approx(expected, abs=1e-4), case["id"]
            checked += 1
    assert checked == 91


@needs_shared
def test_conll_agrees_with_the_outside_scorer(tmp_path):
    corpus = SHARED / "corpora" / "pt_summit.dev.jsonl.xz"
    scorer = [sys.executable, "-B", SHARED / "tools" / "score.py", "chains", corpus, "--convention", "summit"]
    theirs = subprocess.check_output(
        scorer, env={"KG_COREF": sys.executable.rpartition("/")[0] + "/kg-coref"}, text=True
    )
    ours = json.loads(run("evaluate", corpus, "--format", "json").stdout)
    assert 100 * ours["conll"]["f1"] == pytest.approx(json.loads(theirs)["CoNLL"], abs=0.06)


def test_a_worked_example():
    found = score_chains(count_chains([set("abc"), set("defg")], [set("ab"), set("cd"), set("fghi")]))
    expected = {
        "muc": (2 / 5, 2 / 5),
        "bcub": (35 / 84, 1 / 2),
        "ceafm": (4 / 7, 1 / 2),
        "ceafe": (0.65, 1.3 / 3),
        "lea": (5 / 21, 1 / 3),
        "blanc": ((2 / 9 + 8 / 12) / 2, (2 / 8 + 8 / 20) / 2),
    }
    for name, pair in expected.items():
        assert found[name][:2] == pytest.approx(pair), name


PARTITIONS = st.dictionaries(st.integers(0, 15), st.integers(0, 4)).map(
    lambda owners: [{m for m in owners if owners[m] == chain} for chain in set(owners.values())]
)


@given(PARTITIONS, PARTITIONS)
def test_changing_sides_exchanges_recall_and_precision(key, response):
    forth, back = score_chains(count_chains(key, response)), score_chains(count_chains(response, key))
    for name in forth.keys() - {"blanc"}:
        assert forth[name].recall == pytest.approx(back[name].precision)
        assert 0 <= forth[name].f1 <= 1 + 1e-9


@pytest.mark.parametrize(
    ("mention", "recalls"),
    [
        ("The old [pilot]1 from Riga", (0, 1, 1)),
        ("The [old]1 pilot from Riga", (0, 0, 0)),
        ("[The old pilot from Riga]1", (0, 0, 1)),
    ],
)
def test_exact_partial_and_head_matching(mention, recalls):
    key, response = "[The old pilot]1 from Riga landed. [She]1 smiled.", f"{mention} landed. [She]1 smiled."
    assert tuple(scores(key, response, matching=m)["muc"][0] for m in ("exact", "partial", "head")) == recalls


def test_singletons_count_only_on_request():
    key, response = "[Eva]1 saw [a cat]2. [She]1 left.", "[Eva]1 saw a cat. [She]1 left."
    assert (scores(key, response)["bcub"], scores(key, response, singletons=True)["bcub"]) == ((1, 1), (2 / 3, 1))


def test_the_metrics_of_anaphora():
    key = "[Eva Lind]1 met [Ada Berg]2. [She]1 sat, and [she]1 ate, and [she]1 left."
    response = "[Eva Lind]1 met [Ada Berg]2. [She]2 sat, and [she]1 ate, and [she]1 left."
    found = {name: recall for name, (recall, _) in scores(key, response).items()}
    assert found["anaphora_strict"] == found["arcs_immediate"] == 1 / 3
    assert found["anaphora_soft"] == found["prague"] == found["parent"] == found["arcs_anchor"] == 2 / 3


def test_intervals_hold_the_score_and_narrow_with_more_documents():
    def interval(size):
        key = [marked("[Eva]1 and [she]1 and [her]1", str(n)) for n in range(size)]
        response = [marked("[Eva]1 and [she]1 and " + ("her", "[her]1")[n % 2], str(n)) for n in range(size)]
        muc = compare(key, response, Settings(resamples=200), []).results()["muc"]
        assert muc["interval"][0] < muc["f1"] < muc["interval"][1]
        return muc["interval"][1] - muc["interval"][0]

    assert interval(100) < interval(10) / 2


@pytest.mark.parametrize(
    ("chains", "cause"), [("1 0 3 1\n2 4 3 1\n3 8 3 2\n", "single mention"), ("1 0 3 1\n2 0 3 1\n", "repeated")]
)
def test_ru_evals_consistency_checks(chains, cause, tmp_path):
    for side, text in (("key", "1 0 3 1\n2 4 3 1\n"), ("response", chains)):
        (tmp_path / side / "Chains").mkdir(parents=True)
        (tmp_path / side / "Chains" / "1.txt").write_text(text)
    done = run("evaluate", tmp_path / "key", tmp_path / "response")
    assert (done.returncode, cause in done.stderr) == (1, True)


def test_another_text_is_not_scored():
    errors = []
    assert not compare(
        [marked("[Eva]1 [she]1 sang")], [marked("[Ada]1 [she]1 sang often")], Settings(), errors
    ).documents
    assert "its text is not the key's" in str(errors[0])


def test_a_key_that_marks_no_entities_is_refused(tmp_path):
    key = tmp_path / "key.conllu"
    key.write_text("# global.Entity = eid-etype-head\n# text = Rain\n1\tRain\train\tNOUN\t_\t_\t0\troot\t_\t_\n\n")
    done = run("evaluate", key, key)
    assert done.returncode == 1
    assert "key.conllu: marks no entities" in done.stderr
