import time

import pytest

from kg_coref import InputError
from tests.knowledge.services import DBPEDIA, OFFICE, WIKIDATA, service
from tests.support import day, quads, run


def holders(graph, on):
    return [(holder.name, holder.certain) for holder in graph.persons.who("Prime Minister of Iceland", day(on))]


@pytest.mark.parametrize("wanted", [{"countries": ["IS"]}, {"offices": [OFFICE]}])
def test_wikidata_is_read_with_ranks_precision_unknown_values_and_mul_labels(graph, wanted):
    with service(WIKIDATA) as (url, requests):
        assert graph.persons.sync(**wanted, endpoint=url, contact="desk@example.org").terms == 4
    assert "desk@example.org" in requests[0]["User-Agent"]
    assert holders(graph, "1962-01-01") == [("Ada Vigfus", True)]
    assert holders(graph, "1969-01-01") == [("Bera Holm", True)]
    assert holders(graph, "1970-06-01") == [("Bera Holm", False)]
    assert not any(certain for _, certain in holders(graph, "1978-01-01"))
    assert holders(graph, "1981-01-01") == [("Eyja Last", True)]


def test_dbpedia_is_read_in_its_three_shapes(graph):
    with service(DBPEDIA) as (url, _):
        done = run(
            "persons",
            "sync",
            "--service",
            "dbpedia",
            "--country",
            "IS",
            "--endpoint",
            url,
            "--store",
            graph.storage.folder,
        )
    assert done.returncode == 0, done.stderr
    found = [holders(graph, on) for on in ("1962-01-01", "1969-01-01", "1981-01-01")]
    assert found == [[("Ada Vigfus", True)], [("Bera Holm", True)], [("Eyja Last", True)]]
    assert graph.persons.who("Prime Minister of Iceland", day("1962-01-01"))[0].wikidata == "Q90000001"


def test_a_silent_cap_on_rows_loses_none(graph):
    with service(WIKIDATA, row_cap=3) as (url, _):
        assert graph.persons.sync(["IS"], endpoint=url).terms == 4


def test_retry_after_is_obeyed(graph):
    times = []

    def throttle(number, _):
        times.append(time.monotonic())
        return (429, {"Retry-After": "1"}, b"slow down") if number == 1 else None

    with service(WIKIDATA, throttle) as (url, _):
        assert graph.persons.sync(["IS"], endpoint=url).terms == 4
    assert times[1] - times[0] >= 1


def test_one_cut_answer_is_asked_for_again(graph):
    with service(WIKIDATA, lambda number, body: (200, {}, body[:-40]) if number == 3 else None) as (url, _):
        assert graph.persons.sync(["IS"], endpoint=url).terms == 4


FAULTS = {
    "cut under 200": lambda body: (200, {}, body[:-9] + b"java.util.concurrent.TimeoutException"),
    "partial": lambda body: (206, {}, body),
    "partial under 200": lambda body: (200, {"X-SQL-State": "S1TAT"}, body),
    "a page": lambda _: (200, {"Content-Type": "text/html"}, b"<html>maintenance</html>"),
    "error": lambda _: (500, {}, b"oops"),
    "a long wait": lambda _: (429, {"Retry-After": "86400"}, b""),
    "ban": lambda _: (403, {}, b""),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_failed_sync_changes_nothing(copy, fault):
    before = quads(copy)
    with service(WIKIDATA, lambda number, body: FAULTS[fault](body) if number > 4 else None) as (url, requests):
        with pytest.raises(InputError, match=url):
            copy.persons.sync(["IS"], endpoint=url)
        assert fault != "ban" or len(requests) == 5
    assert quads(copy) == before
