import json

import pytest

from kg_coref import InputError, KnowledgeGraph
from kg_coref.api.persons import who_held
from kg_coref.knowledge.directory import starter_directory
from tests.knowledge.services import DBPEDIA, OFFICE, WIKIDATA
from tests.support import article, day, individual

SHEET = (
    "name,office,start,end\nOna Butkutė,Šilutės meras,2011-04-01,2015-04-01\nJonas Vėbrys,Šilutės meras,2015-04-01,\n"
)


def imported(graph, path, content, encoding="utf-8", current_on=None):
    path.write_text(content, encoding)
    return graph.persons.import_files([path], day(current_on))


def names(graph, office, on):
    return [holder.name for holder in graph.persons.who(office, day(on))]


@pytest.mark.parametrize(
    ("office", "on", "item"),
    [
        ("premjeras", "2010-06-01", "Q57663"),
        ("premjeras", "2018-11-05", "Q1797508"),
        ("prezidentė", "2018-11-05", "Q57379"),
        ("президент России", "2010-06-01", "Q23530"),
        ("presidente de Estados Unidos", "2018-01-01", "Q22686"),
    ],
)
def test_the_starter_table_answers_with_no_store(office, on, item):
    assert [holder.wikidata for holder in who_held(starter_directory(), office, day(on))] == [item]


def test_an_open_term_holds_until_a_successor_and_not_long_past_its_source(graph, tmp_path):
    imported(graph, tmp_path / "mayors.csv", SHEET.replace(",2015-04-01\n", ",\n"), current_on="2018-01-01")
    found = [names(graph, "Šilutės meras", on) for on in ("2010-01-01", "2014-01-01", "2018-03-01", "2020-01-01")]
    assert found == [[], ["Ona Butkutė"], ["Jonas Vėbrys"], []]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1257"])
def test_a_sheet_as_a_spreadsheet_saves_it(graph, tmp_path, encoding):
    sheet = SHEET.replace("name,office,start,end", "Vardas,Pareigos,Nuo,Iki").replace(",", ";").replace("\n", "\r\n")
    assert imported(graph, tmp_path / "merai.csv", sheet, encoding).terms == 2
    assert names(graph, "Šilutės merė", "2012-01-01") == ["Ona Butkutė"]


def test_contradictory_rows_are_reported(graph, tmp_path):
    rows = """Ada Vigfus,Prime Minister of Iceland,1960-01-01,1965-01-01
Bera Holm,Prime Minister of Iceland,1962-01-01,1969-01-01
Cora Back,Prime Minister of Iceland,1975-01-01,1971-01-01
Dora Day,Prime Minister of Iceland,01/02/1977,"""
    problems = imported(graph, tmp_path / "a.csv", f"name,office,start,end\n{rows}").problems
    assert len(problems) == 3
    assert all(any(words in problem for problem in problems) for words in ("overlaps Bera Holm", "line 4", "line 5"))


def test_a_file_replaces_its_last_import(graph, tmp_path):
    imported(graph, tmp_path / "a.csv", SHEET)
    imported(graph, tmp_path / "a.csv", SHEET.replace("Ona Butkutė", "Ana Butkienė"))
    assert names(graph, "Šilutės meras", "2012-01-01") == ["Ana Butkienė"]


def wikidata_json():
    def snak(value):
        return {"snaktype": "value", "datavalue": {"value": value}}

    dates = {"P580": "+1960-03-04T00:00:00Z", "P582": "+1964-05-06T00:00:00Z"}
    qualifiers = {name: [snak({"time": time, "precision": 11})] for name, time in dates.items()}
    held = {"mainsnak": snak({"id": OFFICE}), "rank": "normal", "qualifiers": qualifiers}
    person = {"id": "Q90000001", "labels": {"mul": {"value": "Ada Vigfus"}}, "claims": {"P39": [held]}}
    office = {"id": OFFICE, "labels": {"en": {"value": "Prime Minister of Iceland"}}}
    return json.dumps({"entities": {entity["id"]: entity for entity in (person, office)}})


@pytest.mark.parametrize("name", ["wikidata.json", "wikidata.ttl", "dbpedia.ttl"])
def test_json_and_turtle(graph, tmp_path, name):
    content = {"wikidata.json": wikidata_json(), "wikidata.ttl": WIKIDATA, "dbpedia.ttl": DBPEDIA}[name]
    assert not imported(graph, tmp_path / name, content).errors
    assert names(graph, "Islandijos premjerė", "1962-01-01") == ["Ada Vigfus"]


def test_one_stores_export_fills_another(graph, tmp_path):
    imported(graph, tmp_path / "a.csv", SHEET)
    with (tmp_path / "all.ttl").open("wb") as output:
        graph.export(output, "turtle")
    other = KnowledgeGraph(tmp_path / "other")
    assert not other.persons.import_files([tmp_path / "all.ttl"]).errors
    assert names(other, "Šilutės meras", "2012-01-01") == ["Ona Butkutė"]
    assert names(other, "premjeras", "2018-11-05") == ["Saulius Skvernelis"]


@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", "x,y\n1,2"), ("a.json", "[1]"), ("a.ttl", "<a"), ("a.pdf", "x")]
)
def test_a_bad_file_is_named(graph, tmp_path, name, content):
    [error] = imported(graph, tmp_path / name, content).errors
    assert name in str(error)


def test_an_unknown_office_is_an_error(examples):
    with pytest.raises(InputError, match="no such office"):
        examples.persons.who("keeper of the seals of Narnia", day("2018-01-01"))


def test_relink_applies_new_holders_without_the_network(graph, tmp_path, monkeypatch):
    graph.ingest([article("a", "Šilutės merė vakar atidarė naują tiltą.", date="2012-05-05")])
    graph.ingest([article("b", "Ona Butkutė vakar lankėsi mokykloje.", date="2012-06-05")])
    imported(graph, tmp_path / "a.csv", SHEET)
    monkeypatch.setattr("kg_coref.analysis.runtime.OnnxModel.run", None)
    assert graph.relink() == 2
    found = graph.rows("mentions-of", {"name": individual(graph, "b", "Ona Butkutė")})
    assert {row["document"].rpartition("/")[2] for row in found} == {"a", "b"}
