import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg_coref import UsageError
from kg_coref.graph.saved import saved_queries
from tests.support import article

PARAMETERS = {"name": "Peter Lindqvist", "office": "Prime Minister of Lithuania", "verb": "sign"}


@pytest.mark.parametrize("name", saved_queries())
def test_every_saved_query_finds_something(examples, name):
    assert examples.rows(name, {key: PARAMETERS[key] for key in saved_queries()[name].parameters if key in PARAMETERS})


def test_what_someone_said_is_found_in_every_language_and_by_period(examples):
    rows = examples.rows("said-by", {"name": "Mantas Girdenis"})
    assert {row["document"].rpartition("/")[2][:2] for row in rows} == {"lt", "en", "ru", "pl"}
    rows = examples.rows("said-by", {"name": "Mantas Girdenis", "since": "2019-01-01", "until": "2019-12-31"})
    assert [row["content"] for row in rows] == ["the price is below the European Union average."]


@given(
    st.lists(
        st.sampled_from(['"', "\\", "}", "\n", " UNION { ?who ?p ?name } ", "#", "\\u0022", "'''", "x"]), min_size=1
    )
)
def test_a_bound_value_stays_a_value(examples, parts):
    assert examples.rows("said-by", {"name": "".join(parts)}) == []


@pytest.mark.parametrize("parameters", [{"nome": "x"}, {"name": "x", "since": "soon"}])
def test_a_wrong_parameter_is_refused(examples, parameters):
    with pytest.raises(UsageError):
        examples.rows("said-by", parameters)


def test_impact_counts(graph):
    text = "Eva Lind founded the firm. She sold it in May. Lind now lives in Oslo."
    graph.ingest([article("a", text, "en"), article("b", "Eva Lind bought a boat.", "en")])
    keys = ("names", "linked", "name_links", "unique_in_documents", "unique_in_corpus")
    assert [graph.impact()["types"]["Person"][key] for key in keys] == [3, 1, 1, 2, 1]
    one = graph.impact("a")
    assert [one["types"]["Person"][key] for key in keys] == [2, 1, 1, 1, 1]
    assert one["abstract_objects"]["before"] - one["abstract_objects"]["after"] == 2
    assert (one["statements"]["before"], one["statements"]["after"]) == (2, 3)
