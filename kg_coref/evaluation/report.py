"""A page of the errors, each in its context."""

from pathlib import Path
from typing import Any

from jinja2 import Environment

from kg_coref.evaluation.alignment import Aligned
from kg_coref.evaluation.scoring import Evaluation
from kg_coref.evaluation.thesis import Judgement
from kg_coref.markup import Reference

_CONTEXT = 120  # characters
_MEANINGS = {
    "FP": "Wrong link",
    "FN": "Missed link",
    "WT": "Wrong type",
    "WL": "Wrong dominant mention",
    "WTL": "Wrong type and dominant mention",
}


def _error(aligned: Aligned, judgement: Judgement) -> dict[str, Any]:
    text, mention = aligned.key.document.text or aligned.response.document.text, judgement.link.referent

    def described(link: Reference | None) -> str:
        if link is None:
            return ""
        words = " + ".join(text[m.start : m.end] or f"{m.start}–{m.end}" for m in link.antecedents)
        return " · ".join(filter(None, (words, link.code, link.by)))

    expected = judgement.key or next((link for link in aligned.key.references if link.referent == mention), None)
    return {
        "kind": _MEANINGS[judgement.outcome],
        "before": text[max(0, mention.start - _CONTEXT) : mention.start],
        "mention": text[mention.start : mention.end] or f"{mention.start}–{mention.end}",
        "after": text[mention.end : mention.end + _CONTEXT // 2],
        "key": described(expected),
        "response": described(judgement.response),
    }


def html_report(evaluation: Evaluation, results: dict[str, Any]) -> str:
    shown = _MEANINGS if evaluation.is_typed else ("FP", "FN")
    documents = [
        (
            aligned.key.document.id,
            [_error(aligned, j) for j in sorted(own, key=lambda j: j.link.referent.start) if j.outcome in shown],
        )
        for aligned, own in zip(evaluation.documents, evaluation.judgements, strict=True)
    ]
    template = Environment(autoescape=True).from_string(Path(__file__).with_name("report.html").read_text("utf-8"))
    scores = {name: value for name, value in results.items() if isinstance(value, dict) and "f1" in value}
    return template.render(scores=scores, documents=documents)
