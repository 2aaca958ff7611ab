import json
import re

import pytest

from kg_coref.api.corpora import agreement, compare, corpus_writer, read_corpus
from kg_coref.evaluation.scoring import Settings
from kg_coref.evaluation.thesis import OUTCOMES, Weights, score_outcomes
from kg_coref.formats.lcc import dominants
from tests.support import SHARED, marked, needs_shared, run

# The totals of the thesis's Tables 4.2 to 4.4.
TOTALS = {"p": (289, 30, 27, 25, 182, 29), "g": (123, 4, 21, 9, 380, 23), "d": (973, 0, 14, 0, 84, 17)}
COUNTS = {("type", kind, outcome): n for kind, row in TOTALS.items() for outcome, n in zip(OUTCOMES, row, strict=True)}
TEXT = "[Eva Lind]1 met [Ada <Berg>]2. [The singer]1 said that [she]{} was glad."
KEY = marked(TEXT.format(1), links=[(2, 0, "gfas"), (3, 0, "ppas")])


def test_the_thesiss_counts_give_its_results():
    found = score_outcomes(COUNTS, Weights())
    shown = {name: [round(100 * x, 1) for x in (s.precision, s.recall, s.f1)] for name, s in found.items()}
    assert shown["thesis_macro"] == [85.8, 59.1, 70.0]
    assert shown["thesis_micro"] == [91.5, 67.1, 77.4]
    assert shown["thesis_scheme"][2] == 42.0


def test_weights_can_be_set():
    found = score_outcomes(COUNTS, Weights((1, 0, 0, 0), {"p": 5, "g": 0, "d": 0, "a": 0, "e": 0}))
    assert found["thesis_scheme"].recall == 289 / 553


@pytest.mark.parametrize(
    ("response", "outcomes"),
    [
        (KEY, {"TP": 1}),
        (marked(TEXT.format(1), links=[(2, 0, "gfas"), (3, 0, "ppps")]), {"WT": 1}),
        (marked(TEXT.format(3).replace("singer]1", "singer]3"), links=[(3, 2, "ppas")]), {"WL": 1}),
        (marked(TEXT.format(3).replace("singer]1", "singer]3"), links=[(3, 2, "ppps")]), {"WTL": 1}),
        (marked(TEXT.format(3), links=[(2, 0, "gfas")]), {"FN": 1}),
        (marked(TEXT.format(2), links=[(2, 0, "gfas"), (3, 1, "ppas")]), {"FN": 1, "FP": 1}),
    ],
)
def test_the_six_outcomes(response, outcomes):
    row = compare([KEY], [response], Settings(resamples=0), []).results()["tables"]["types"]["ppas"]
    assert {outcome: n for outcome, n in row.items() if n} == outcomes


def test_agreement():
    other = marked(TEXT.format(2), links=[(2, 0, "gfas"), (3, 1, "ppas")])
    assert agreement([[KEY], [KEY], [other]], []) == {(0, 1): 1, (0, 2): 0.5, (1, 2): 0.5, (0, 1, 2): 0.5}


def test_the_commands_and_the_report(tmp_path):
    for name, document in {"key": KEY, "other": marked(TEXT.format(2), links=[(2, 0, "gfas"), (3, 1, "ppas")])}.items():
        with corpus_writer("lcc", tmp_path / name) as writer:
            writer.write(document)
    done = run("evaluate", "key", "other", "--report", "errors.html", cwd=tmp_path)
    assert re.search(r"thesis_macro\D+50\.0\D+50\.0", done.stdout), done.stderr
    assert "Ada &lt;Berg&gt;" in (tmp_path / "errors.html").read_text("utf-8")
    assert "50.0%" in run("agreement", "key", "other", cwd=tmp_path).stdout


@needs_shared
def test_the_dominants_of_the_thesiss_example(tmp_path):
    thesis = (SHARED / "papers" / "zitkus-2024.txt").read_text("utf-8")
    (tmp_path / "a.json").write_text(re.search(r'<pre>(\{ "coreferences".*?)</pre>', thesis, re.DOTALL)[1])
    printed = {tuple(pair) for pair in json.loads(re.search(r'"dominants": (\[.*?\]\])', thesis, re.DOTALL)[1])}
    [document] = read_corpus(tmp_path / "a.json")
    ours = {(mention.start, mention.end - mention.start) for mention in dominants(document.markup.references)}
    assert (ours - printed, printed - ours) == (set(), set())
