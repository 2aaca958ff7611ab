"""A SPARQL service on loopback, with invented people in Wikidata's and DBpedia's RDF shapes, and faults to order."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs

from pyoxigraph import QueryResultsFormat, RdfFormat, Store

PREFIXES = """@prefix wd: <http://www.wikidata.org/entity/> . @prefix wdt: <http://www.wikidata.org/prop/direct/> .
@prefix p: <http://www.wikidata.org/prop/> . @prefix ps: <http://www.wikidata.org/prop/statement/> .
@prefix pq: <http://www.wikidata.org/prop/qualifier/> . @prefix pqv: <http://www.wikidata.org/prop/qualifier/value/> .
@prefix wikibase: <http://wikiba.se/ontology#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix dbo: <http://dbpedia.org/ontology/> . @prefix dbr: <http://dbpedia.org/resource/> .
"""
OFFICE = "Q90000000"


def _qualifier(name, date):
    if date == "?":
        return f"pq:{name} <http://www.wikidata.org/.well-known/genid/a1> ;"
    time = f'"{(date + "-01-01")[:10]}T00:00:00Z"^^xsd:dateTime'
    precision = {4: 9, 7: 10, 10: 11}[len(date)]
    return f"pq:{name} {time} ; pqv:{name} [ wikibase:timeValue {time} ; wikibase:timePrecision {precision} ] ;"


def _term(number, label, start, end, rank="Normal"):
    person, statement = f"wd:Q9000000{number}", f"<http://www.wikidata.org/entity/statement/{number}>"
    dates = "".join(_qualifier(name, date) for name, date in (("P580", start), ("P582", end)) if date)
    return f"""{person} rdfs:label {label} ; wdt:P21 wd:Q6581072 ; p:P39 {statement} .
    {statement} ps:P39 wd:{OFFICE} ; {dates} wikibase:rank wikibase:{rank}Rank .\n"""


WIKIDATA = (
    PREFIXES
    + f'wd:{OFFICE} rdfs:label "Prime Minister of Iceland"@en ; wdt:P1001 wd:Q189 .\n'
    + _term(1, '"Ada Vigfus"@en, "Ада Вигфус"@ru', "1960-03-04", "1964-05-06")
    + _term(2, '"Bera Holm"@mul', "1964-05-06", "1970")
    + _term(3, '"Cora Wrong"@en', "1961-01-01", "1963-01-01", "Deprecated")
    + _term(4, '"Dora Lost"@en', "1972-02-02", "?")
    + _term(5, '"Eyja Last"@en', "1980-02-02", "1984-02-02", "Preferred")
)
DBPEDIA = (
    PREFIXES
    + """dbr:Ada_Vigfus rdfs:label "Ada Vigfus (politician)"@en, "Вигфус, Ада"@ru ; owl:sameAs wd:Q90000001 ;
      dbo:termPeriod [ dbo:office "13th Prime Minister of Iceland" ;
        dbo:activeYearsStartDate "1960-03-04"^^xsd:date ; dbo:activeYearsEndDate "1964-05-06"^^xsd:date ] .
    dbr:Bera_Holm dbo:termPeriod [ dbo:title dbr:Prime_Minister_of_Iceland ;
        dbo:start "1964-05-06"^^xsd:date ; dbo:end "1970-01-09"^^xsd:date ] .
    dbr:Eyja_Last dbo:office "Prime Minister of Iceland" ;
        dbo:activeYearsStartDate "1980-02-02"^^xsd:date ; dbo:activeYearsEndDate "1984-02-02"^^xsd:date .
    dbr:Two_Jobs dbo:office "Prime Minister of Iceland", "Mayor" ; dbo:activeYearsStartDate "1961-01-01"^^xsd:date ."""
)


@contextmanager
def service(turtle, fault=lambda number, body: None, row_cap=None):
    """Yields the URL and the requests' headers. `fault` may give (status, headers, body) in place of an answer."""
    store, requests = Store(), []
    store.load(turtle, RdfFormat.TURTLE)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            query = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())["query"][0]
            answer = json.loads(store.query(query).serialize(format=QueryResultsFormat.JSON))
            answer["results"]["bindings"] = answer["results"]["bindings"][:row_cap]
            requests.append(self.headers)
            body = json.dumps(answer).encode()
            status, headers, body = fault(len(requests), body) or (200, {}, body)
            self.send_response(status)
            for name, value in ({"Content-Type": "application/sparql-results+json"} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/sparql", requests
        finally:
            server.shutdown()
