import json

import httpx
import pytest
import rdflib

from kg_coref import read
from tests.support import ROOT, article, serving

NIF = rdflib.Namespace("http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#")
ITS = rdflib.Namespace("http://www.w3.org/2005/11/its/rdf#")
HTML = {"accept": "text/html"}


def path_of(iri):
    return iri.removeprefix("http://localhost:8000")


def test_an_entity_opens_as_a_page_or_as_rdf(client):
    [entity] = client.get("/search", params={"q": "girden", "type": "Person"}).json()["entities"]
    assert "<h1" in client.get(path_of(entity["iri"]), headers=HTML).text
    turtle = client.get(path_of(entity["iri"]), headers={"accept": "text/turtle"}).text
    assert (rdflib.URIRef(entity["iri"]), rdflib.RDFS.label, None) in rdflib.Graph().parse(data=turtle)


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/entity/nobody", 404),
        ("/document/none", 404),
        ("/search?since=soon", 400),
        ("/search?speaker=nobody", 404),
        ("/reconcile?queries=[", 400),
    ],
)
def test_bad_requests(client, path, status):
    assert client.get(path).status_code == status


def test_reconciliation(client):
    assert client.get("/reconcile").json()["versions"] == ["0.2"]
    queries = {
        "full": {"query": "Mantas Girdenis"},
        "surname": {"query": "Girdenis"},
        "place": {"query": "Girdenis", "type": "Location"},
    }
    found = client.post("/reconcile", data={"queries": json.dumps(queries)}).json()
    assert {key: [(r["name"], r["match"]) for r in answer["result"]] for key, answer in found.items()} == {
        "full": [("Mantas Girdenis", True)],
        "surname": [("Mantas Girdenis", False)],
        "place": [],
    }
    [suggestion] = client.get("/reconcile/suggest?prefix=girde").json()["result"]
    assert "Mantas Girdenis" in client.get("/reconcile/preview", params={"id": suggestion["id"]}).text


def test_annotate_in_json(client):
    record = client.post(
        "/annotate", json={"text": "Lietuvos premjeras vakar atvyko.", "date": "2018-11-05", "language": "lt"}
    ).json()
    assert "Saulius Skvernelis" in [entity["label"] for entity in record["entities"]]
    assert client.post("/annotate", content="a " * 150_000).status_code == 413


def test_annotate_in_nif_keeps_the_senders_offsets(client):
    text = "Cafe\u0301 owners met Angela Merkel in Berlin."
    body = f'<http://example.org/d#char=0,{len(text)}> a <{NIF.Context}> ; <{NIF.isString}> "{text}"@en .'
    response = client.post("/annotate", content=body, headers={"content-type": "application/x-turtle"})
    graph = rdflib.Graph().parse(data=response.text)
    phrase = graph.value(None, ITS.taIdentRef, rdflib.URIRef("http://www.wikidata.org/entity/Q567"))
    assert text[int(graph.value(phrase, NIF.beginIndex)) : int(graph.value(phrase, NIF.endIndex))] == "Angela Merkel"


def test_without_a_token_there_is_no_way_to_write(client):
    assert client.post("/documents", json={"text": "a"}).status_code == 404
    assert set(client.get("/openapi.json").json()["paths"]) == {
        "/search",
        "/reconcile",
        "/reconcile/suggest",
        "/annotate",
        "/impact",
    }


def test_writing_with_a_token(copy):
    document = {"id": "a/b c", "text": "Eva Lind sang in Oslo.", "language": "en"}
    with (
        serving(copy.storage.folder, token="secret") as (url, _),
        httpx.Client(base_url=url, timeout=60, trust_env=False) as client,
    ):
        assert client.post("/documents", json=document, headers={"authorization": "Bearer wrong"}).status_code == 401
        assert client.delete("/documents/pt-pas").status_code == 401
        client.headers["authorization"] = "Bearer secret"
        added = client.post("/documents", json=document)
        assert added.status_code == 201
        assert "Eva Lind" in client.get(path_of(added.json()["iri"]), headers=HTML).text
        assert [client.delete("/documents/a%2Fb%20c").status_code for _ in range(2)] == [204, 404]
        assert client.get("/search?q=eva").json()["entities"] == []


def test_behind_a_paywall_no_route_gives_out_an_article(copy):
    speech = " ".join(f"We planted {number} oaks along the river that year." for number in range(2, 15))
    copy.ingest([article("speech", f"Eva Lind said: “{speech}”", "en")])
    texts = [speech, *(document.text for document in read(ROOT / "examples" / "news.jsonl"))]
    with (
        serving(copy.storage.folder, "--excerpts-only") as (url, _),
        httpx.Client(base_url=url, trust_env=False) as client,
    ):
        seen = client.get("/sparql", params={"query": "SELECT ?o { ?s ?p ?o }"}, headers={"accept": "text/csv"}).text
        entities = client.get("/search?limit=200").json()["entities"]
        for path in ["/document/speech", "/document/lt-wind-farm", *(path_of(entity["iri"]) for entity in entities)]:
            seen += client.get(path, headers=HTML).text + client.get(path, headers={"accept": "text/turtle"}).text
        for entity in entities:
            seen += client.get("/search", params={"entity": entity["iri"], "limit": 200}).text
        assert client.get("/search?q=planted 14").json()["passages"] == []
    assert "We planted 2 oaks" in seen
    for text in texts:
        pieces = [text[at : at + 40] for at in range(0, len(text) - 40, 10)]
        assert sum(piece in seen for piece in pieces) < len(pieces) / 2
