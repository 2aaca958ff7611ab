"""The SPARQL 1.1 Protocol, read-only, with a service description and VoID."""

from urllib.parse import parse_qsl

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse
from pyoxigraph import NamedNode, Quad, RdfFormat, parse

from kg_coref.graph.saved import data_folder
from kg_coref.graph.vocabulary import KG, NIF, ORG, SCHEMA
from kg_coref.server.negotiation import GRAPH_TYPES, HTML
from kg_coref.server.site import CurrentSite, Site, body_text, content_type, rdf_response, wanted_type

router = APIRouter(include_in_schema=False)
_FORM, _DIRECT = "application/x-www-form-urlencoded", "application/sparql-query"
_FORMATS = (
    "SPARQL_Results_JSON",
    "SPARQL_Results_XML",
    "SPARQL_Results_CSV",
    "SPARQL_Results_TSV",
    "Turtle",
    "N-Triples",
    "RDF_XML",
    "JSON-LD",
)


def _description(site: Site, request: Request) -> list[Quad]:
    with site.index() as database:
        documents, entities = (
            database.execute(f"SELECT COUNT(*) FROM {table}").fetchone()[0] for table in ("documents", "entities")
        )
    try:
        endpoint = NamedNode(f"{request.base_url}sparql")
    except ValueError as error:
        raise HTTPException(400, "the Host header is malformed") from error
    turtle = f"""@prefix sd: <http://www.w3.org/ns/sparql-service-description#> .
    @prefix void: <http://rdfs.org/ns/void#> .
    {endpoint} a sd:Service ; sd:endpoint {endpoint} ; sd:supportedLanguage sd:SPARQL11Query ;
      sd:feature sd:UnionDefaultGraph ; sd:defaultDataset <#dataset> ;
      sd:resultFormat {", ".join(f"<http://www.w3.org/ns/formats/{name}>" for name in _FORMATS)} .
    <#dataset> a sd:Dataset, void:Dataset ; sd:defaultGraph [ a sd:Graph ] ; void:sparqlEndpoint {endpoint} ;
      void:uriSpace "{site.iris.base}" ; void:entities {entities} ;
      void:vocabulary {", ".join(f"<{space.iri}>" for space in (KG, NIF, ORG, SCHEMA))} ;
      void:classPartition [ void:class {KG.Document} ; void:entities {documents} ] ."""
    return list(parse(turtle, RdfFormat.TURTLE, base_iri=site.iris.base))


async def _parameters(request: Request) -> list[tuple[str, str]]:
    parameters = request.query_params.multi_items()
    if request.method != "POST":
        return parameters
    kind = content_type(request)
    if kind == "application/sparql-update":
        return [("update", "")]
    if kind not in (_FORM, _DIRECT):
        raise HTTPException(415, f"post a query as {_FORM} or {_DIRECT}")
    charset = request.headers["content-type"].lower().partition("charset=")[2].strip("\"' ")
    if charset not in ("", "utf-8", "utf8"):
        raise HTTPException(415, "a query must be in UTF-8")
    body = await body_text(request)
    return parameters + (parse_qsl(body) if kind == _FORM else [("query", body)])


@router.api_route("/sparql", methods=["GET", "HEAD", "POST"])
@router.api_route("/sparql/", methods=["GET", "HEAD", "POST"])
async def sparql(request: Request, site: CurrentSite) -> Response:
    parameters = await _parameters(request)
    queries, updates, default_graphs, named_graphs = (
        [value for key, value in parameters if key == name]
        for name in ("query", "update", "default-graph-uri", "named-graph-uri")
    )
    if updates:
        raise HTTPException(403, "updates are refused; this endpoint is read-only")
    if not queries and request.method != "POST":
        media_type = wanted_type(request, *GRAPH_TYPES, HTML)
        if media_type == HTML:
            return RedirectResponse("/query", 303)
        return rdf_response(await run_in_threadpool(_description, site, request), media_type)
    if len(queries) != 1:
        raise HTTPException(400, "give exactly one query")
    dataset = {"default_graphs": default_graphs, "named_graphs": named_graphs}
    reply = await site.queries.ask(queries[0], request.headers.get("accept"), base=site.iris.base, **dataset)
    if reply.status != 200:
        raise HTTPException(reply.status, reply.body.decode())
    return Response(reply.body, media_type=reply.media_type, headers={"Vary": "Accept"})


@router.get("/.well-known/void")
def void(request: Request, site: CurrentSite) -> Response:
    return rdf_response(_description(site, request), wanted_type(request, *GRAPH_TYPES))


@router.get("/ontology")
def ontology(request: Request) -> Response:
    return rdf_response(parse(path=data_folder("ontology") / "kg-coref.ttl"), wanted_type(request, *GRAPH_TYPES))
