"""Kinds of fault that users report of resolvers, and offices by date."""

import json
from pathlib import Path

import pytest

from tests.support import entity_of, resolved

CASES = [
    json.loads(line)
    for path in sorted(Path(__file__).with_name("cases").iterdir())
    for line in path.read_text("utf-8").splitlines()
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case_holds(case):
    record = resolved(case["text"], case["language"], case.get("date"))
    for group in case.get("same", []):
        first, *others = (entity_of(record, words) for words in group)
        assert first
        assert all(other is first for other in others)
    for group in case.get("apart", []):
        found = [id(entity) for words in group if (entity := entity_of(record, words))]
        assert len(set(found)) == len(found)
    for words, members in case.get("members", {}).items():
        assert [record["entities"][at] for at in entity_of(record, words)["members"]] == [
            entity_of(record, m) for m in members
        ]
    for key in ("label", "wikidata"):
        assert {words: (entity_of(record, words) or {}).get(key) for words in case.get(key, {})} == case.get(key, {})
    assert len(record["names"]) == case.get("names", len(record["names"]))
