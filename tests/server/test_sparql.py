import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
import rdflib
from pyoxigraph import NamedNode, RdfFormat
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from SPARQLWrapper import JSON, SPARQLWrapper

from tests.knowledge.services import service
from tests.support import SHARED, needs_shared, run, serving, tampering

COUNT = "SELECT (COUNT(*) AS ?n) { ?d a <https://w3id.org/kg-coref#Document> }"
RUNAWAY = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"
SUITE = SHARED / "suites" / "sparql11-protocol"
HT, CNT = rdflib.Namespace("http://www.w3.org/2011/http#"), rdflib.Namespace("http://www.w3.org/2011/content#")
MF = rdflib.Namespace("http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#")
FORMATS = {
    "boolean": ("application/sparql-results+json", "application/sparql-results+xml"),
    "tabular": ("application/sparql-results+json", "application/sparql-results+xml", "text/csv"),
    "RDF": ("text/turtle", "application/rdf+xml", "application/n-triples"),
}


def ask(client, query, **headers):
    return client.post("/sparql", data={"query": query}, headers=headers)


def count(response):
    return int(response.json()["results"]["bindings"][0]["n"]["value"])


def send(client, manifest, request):
    headers = manifest.items(manifest.value(request, HT.headers))
    body = manifest.value(request, HT.body)
    return client.request(
        str(manifest.value(request, HT.methodName)),
        str(manifest.value(request, HT.absolutePath)).replace("/sparql/", "/sparql"),
        headers={str(manifest.value(h, HT.fieldName)): str(manifest.value(h, HT.fieldValue)) for h in headers},
        content=body and manifest.value(body, CNT.chars).encode(manifest.value(body, CNT.characterEncoding)),
    )


@needs_shared
def test_the_w3c_protocol_suite(copy):
    with tampering(copy) as store:
        for name in ("data1", "data2", "data3"):
            graph = NamedNode(f"http://kasei.us/2009/09/sparql/data/{name}.rdf")
            store.load(path=SUITE / f"{name}.nt", format=RdfFormat.N_TRIPLES, to_graph=graph)
    manifest, passed = rdflib.Graph().parse(SUITE / "manifest.ttl"), 0
    with serving(copy.storage.folder) as (url, _), httpx.Client(base_url=url, trust_env=False) as client:
        for test in manifest.subjects(rdflib.RDF.type, MF.ProtocolTest):
            request = next(manifest.items(manifest.value(manifest.value(test, MF.action), HT.requests)))
            response, expected = send(client, manifest, request), manifest.value(request, HT.resp)
            if "update" in test.rpartition("#")[2]:
                assert response.is_client_error, test
                continue
            assert f"{response.status_code // 100}xx" in {
                s[-3:] for s in manifest.objects(expected, MF.expectedStatus)
            }, test
            if kind := manifest.value(expected, MF.expectedFormat):
                assert response.headers["content-type"].startswith(FORMATS[str(kind)]), test
            if (truth := manifest.value(expected, MF.expectedBoolean)) is not None:
                assert response.json()["boolean"] == truth.toPython(), test
            passed += 1
    assert passed == 20


def test_common_clients_work_unchanged(site):
    wrapper = SPARQLWrapper(f"{site}/sparql", returnFormat=JSON)
    wrapper.setQuery(COUNT)
    assert wrapper.queryAndConvert()["results"]["bindings"][0]["n"]["value"] == "9"
    assert [int(row.n) for row in SPARQLStore(f"{site}/sparql").query(COUNT)] == [9]
    output = subprocess.check_output(["curl", "-s", "--data-urlencode", f"query={COUNT}", f"{site}/sparql"])
    assert json.loads(output)["results"]["bindings"][0]["n"]["value"] == "9"


@pytest.mark.parametrize(
    ("query", "accept", "given"),
    [
        (COUNT, "text/csv;q=0.5, application/sparql-results+xml;q=0.9", "application/sparql-results+xml"),
        (COUNT, "text/*, text/csv;q=0", "text/tab-separated-values"),
        ("CONSTRUCT WHERE { ?s ?p ?o } LIMIT 1", "application/ld+json, */*;q=0.1", "application/ld+json"),
    ],
)
def test_negotiation_by_q_values(client, query, accept, given):
    assert ask(client, query, accept=accept).headers["content-type"].startswith(given)


def test_cors_and_descriptions(client):
    assert ask(client, COUNT, origin="https://front.example").headers["access-control-allow-origin"] == "*"
    for path in ("/sparql", "/.well-known/void"):
        description = rdflib.Graph().parse(data=client.get(path, headers={"accept": "text/turtle"}).text)
        assert (None, rdflib.VOID.entities, rdflib.Literal(9)) in description


@pytest.mark.parametrize(
    ("query", "status", "cause"),
    [
        ("SELECT * { ?a ?b ?c . ?d ?e ?f }", 413, "larger than"),
        (RUNAWAY, 504, "time limit"),
        ("ASK { FILTER(" + "(" * 5000 + "1" + ")" * 5000 + ") }", 400, "nest"),
        ("SELECT {", 400, "expected"),
        ("DROP ALL", 400, ""),
    ],
    ids=["size", "time", "nesting", "syntax", "update"],
)
def test_limits_give_an_error_and_the_server_goes_on(client, query, status, cause):
    response = ask(client, query)
    assert (response.status_code, cause in response.text) == (status, True), response.text[:200]
    assert count(ask(client, COUNT)) == 9


@pytest.mark.parametrize(
    "keyword", ["SERVICE", "service silent", "\\u0053ERVICE", "?s ?p 1SERVICE", "?s ?p ?o.SERVICE"]
)
def test_service_is_refused(client, keyword):
    with service("") as (url, requests):
        assert ask(client, f"SELECT * {{ {keyword} <{url}> {{ ?a ?b ?c }} }}").is_client_error
    assert not requests


def test_service_as_a_word_is_not_refused(client):
    assert ask(client, 'SELECT ?service { BIND("SERVICE <x> {}" AS ?service) } # SERVICE').status_code == 200


def test_runaway_queries_do_not_block_ordinary_ones(client):
    with ThreadPoolExecutor(6) as pool:
        runaways = [pool.submit(ask, client, RUNAWAY) for _ in range(6)]
        assert count(ask(client, COUNT)) == 9
        assert not all(runaway.done() for runaway in runaways)
        assert {runaway.result().status_code for runaway in runaways} == {504}


def test_documents_from_another_process_appear_without_a_restart(copy):
    with serving(copy.storage.folder) as (url, _), httpx.Client(base_url=url, trust_env=False) as client:
        with ThreadPoolExecutor() as pool:
            ingest = pool.submit(
                run, "ingest", "--store", copy.storage.folder, "--language", "en", stdin="Eva Lind sang."
            )
            while not ingest.done():
                assert count(ask(client, COUNT)) in (8, 9)
        assert count(ask(client, COUNT)) == 9
        assert client.get("/search?q=eva").json()["entities"][0]["name"] == "Eva Lind"
