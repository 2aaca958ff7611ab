import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg_coref import Filters
from tests.support import article, day


@pytest.mark.parametrize("words", ["girden", "Girdeniui", "мантас гирд", "GIRDENIS mantas", "Mantasa Girdenisa"])
def test_names_are_found_across_inflection_case_and_script(examples, words):
    assert examples.search(words)[0]["name"] == "Mantas Girdenis"


def test_names_are_found_without_diacritics(graph):
    graph.ingest([article("a", "Rašytoja Julija Žemaitė gyveno Ušnėnuose.")])
    assert [entity["name"] for entity in graph.search("zemait")] == ["Julija Žemaitė"]


@pytest.mark.parametrize(
    ("filters", "found"),
    [
        (Filters(type="Person"), True),
        (Filters(type="Location"), False),
        (Filters(language="es"), True),
        (Filters(language="ru"), False),
        (Filters(outlet="Baltic Wire"), True),
        (Filters(outlet="Pamario žinios"), False),
        (Filters(since=day("2019-09-01")), True),
        (Filters(until=day("2019-01-01")), False),
    ],
)
def test_filters(examples, filters, found):
    assert bool(examples.search("lindq", filters)) == found


def test_what_someone_said_about_something(examples):
    [passage] = examples.passages("biudžetas", speaker="Mantas Girdenis")
    assert passage["text"].startswith("Biudžete paramai pinigų nėra")


def test_a_lost_index_is_rebuilt(examples, copy):
    for path in copy.storage.folder.glob("search.*"):
        path.unlink()
    assert copy.search("pet") == examples.search("pet") != []


@given(st.text("\"'*()-:^ ORAND\0%é", max_size=12))
def test_any_words_are_only_words(examples, words):
    assert examples.search(f"qqq {words}") == examples.passages(f"qqq {words}") == []
