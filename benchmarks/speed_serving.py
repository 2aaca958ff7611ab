"""Queries over HTTP beside two other servers, and commands' time to start."""

import random
import socket
import statistics
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress

import httpx
from timing import COMMAND, PROGRAMS, save, seconds

from kg_coref import KnowledgeGraph
from kg_coref.graph.saved import bind, saved_queries
from kg_coref.graph.storage import clone

INDIVIDUALS, FAMOUS, RDFLIB_QUERIES, RDFLIB_SECONDS = 200, 10, 28, 5
JSON = {"Accept": "application/sparql-results+json, application/json"}


@contextmanager
def server(*command):
    """`{port}` in the command stands for a free one."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with (
        subprocess.Popen([str(part).format(port=port) for part in command], **quiet) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", headers=JSON, timeout=120, trust_env=False) as client,
    ):
        try:
            while process.poll() is None:
                with suppress(httpx.ConnectError):
                    client.get("/")
                    break
                time.sleep(0.2)
            yield client
        finally:
            process.kill()


def individuals(graph, count):
    """Drawn as often as articles name them."""
    everyone = graph.search("", limit=10**9)
    return random.Random(1).choices(everyone, [entity["documents"] for entity in everyone], k=count)


def queries_about(entities):
    kinds = [query.text for query in saved_queries().values() if "name" in query.parameters]
    return [bind(kind, {"name": entity["iri"]}) for entity in entities for kind in kinds]


def timed(send, *arguments, **options):
    started = time.perf_counter()
    answer = send(*arguments, **options).raise_for_status()
    return 1000 * (time.perf_counter() - started), answer


def race(queries, *endpoints):
    """Each server's milliseconds. They take turns, after a round to warm up, and must give as many rows."""
    for _ in range(2):
        times = [[] for _ in endpoints]
        for query in queries:
            results = [timed(client.post, path, data={"query": query}) for client, path in endpoints]
            assert len({len(answer.json()["results"]["bindings"]) for _, answer in results}) == 1, query
            for own, (milliseconds, _) in zip(times, results, strict=True):
                own.append(milliseconds)
    return times


def spread(times):
    return f"median {statistics.median(times):,.1f} ms, p95 {statistics.quantiles(times, n=20)[-1]:,.0f} ms"


def compared(work, own, against, other):
    return work, spread(own), against, spread(other), f"{sum(other) / sum(own):.2f}"


def own_server(store):
    return server(COMMAND, "serve", "--store", store, "--port", "{port}")


def against_rdflib(bench, folder):
    """It takes seconds on a query that takes us a millisecond, so it gets the small store, and few queries."""
    graph = KnowledgeGraph(bench.small)
    with (folder / "small.nt").open("wb") as output:
        graph.export(output, "ntriples")
    command = PROGRAMS / "rdflib-endpoint", "serve", "--host", "127.0.0.1", "--port", "{port}", folder / "small.nt"
    own, other = [], []
    with own_server(bench.small) as ours, ExitStack() as stack:
        theirs = stack.enter_context(server(*command))
        for query in queries_about(individuals(graph, RDFLIB_QUERIES))[:RDFLIB_QUERIES]:
            own.append([timed(ours.post, "/sparql", data={"query": query})[0] for _ in range(2)][1])
            try:
                other.append(timed(theirs.post, "/", data={"query": query}, timeout=RDFLIB_SECONDS)[0])
            except httpx.ReadTimeout:
                other.append(1000 * RDFLIB_SECONDS)
                stack.close()
                theirs = stack.enter_context(server(*command))
    return compared("Saved entity queries, 100 articles", own, f"rdflib-endpoint, stopped at {RDFLIB_SECONDS} s", other)


def serving(bench):
    graph, size = KnowledgeGraph(bench.large), f"{bench.size:,} articles"
    usual = individuals(graph, INDIVIDUALS)
    famous = graph.search("", limit=FAMOUS)
    with bench.scratch() as folder:
        clone(graph.storage.newest().path, folder / "copy")
        oxigraph = PROGRAMS / "oxigraph", "serve", "--location", folder / "copy", "--bind", "127.0.0.1:{port}"
        with own_server(bench.large) as ours, server(*oxigraph, "--union-default-graph") as theirs:
            persons = [entity for entity in usual if entity["type"] == "Person"]
            for work, entities in (("persons", persons), (f"the {FAMOUS} most named individuals", famous)):
                own, other = race(queries_about(entities), (ours, "/sparql"), (theirs, "/query"))
                yield compared(f"Saved entity queries on {work}, {size}", own, "`oxigraph serve`", other)
            words = [entity["name"][:length] for entity in usual for length in (4, None)]
            times = [timed(ours.get, "/search", params={"q": q})[0] for q in words * 2][len(words) :]
            yield f"`/search` for names and their first four letters, {size}", spread(times), "", "", ""
        yield against_rdflib(bench, folder)
    yield f"`impact`, {size}", f"{seconds(COMMAND, 'impact', '--store', bench.large):.1f} s", "", "", ""


def starting(bench):
    def median(*command):
        return statistics.median(seconds(*command) for _ in range(7))

    floor = median(sys.executable, "-c", "import pyoxigraph")
    article = sorted(bench.articles, key=lambda article: len(article.text))[len(bench.articles) // 2]
    with bench.scratch() as folder:
        KnowledgeGraph(folder / "store").ingest([article])
        commands = {
            "`--help`": ["--help"],
            "`query`": ["query", "top-entities", "--store", folder / "store"],
            f"`resolve`, an article of {len(article.text.split())} words": [
                "resolve",
                save([article], folder / "a.jsonl"),
            ],
        }
        for work, arguments in commands.items():
            own = median(COMMAND, *arguments)
            yield work, f"{own:.2f} s", '`python -c "import pyoxigraph"`', f"{floor:.2f} s", f"{floor / own:.2f}"
