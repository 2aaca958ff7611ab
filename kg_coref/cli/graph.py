"""Commands that read the graph."""

import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from pyoxigraph import QueryBoolean, QueryResultsFormat, QueryTriples

from kg_coref import KnowledgeGraph, UsageError
from kg_coref.cli import options
from kg_coref.cli.output import fail_if, print_json, print_table, progress, warn
from kg_coref.graph.export import format_named
from kg_coref.graph.saved import saved_queries
from kg_coref.graph.sparql import Answer, write_answer
from kg_coref.reading.files import decode, replacing

_RESULTS = {
    "json": QueryResultsFormat.JSON,
    "csv": QueryResultsFormat.CSV,
    "tsv": QueryResultsFormat.TSV,
    "xml": QueryResultsFormat.XML,
}


def _query_text(given: str) -> str:
    if given == "-" or (given not in saved_queries() and os.path.isfile(given)):
        return decode(sys.stdin.buffer.read() if given == "-" else Path(given).read_bytes(), given)
    if given not in saved_queries() and not any(sign in given for sign in "{<:"):
        raise UsageError(
            f"{given!r} is no saved query, file or SPARQL; the saved queries are {', '.join(saved_queries())}"
        )
    return given


def _print_answer(answer: Answer, form: str) -> None:
    if isinstance(answer, QueryTriples):
        write_answer(
            answer,
            sys.stdout.buffer,
            format_named({"table": "turtle", "json": "jsonld", "xml": "rdfxml"}.get(form, form)),
        )
    elif form in _RESULTS:
        write_answer(answer, sys.stdout.buffer, _RESULTS[form])
        sys.stdout.buffer.write(b"\n" * (form in ("json", "xml")))
    elif form != "table":
        raise UsageError(f"the answer to SELECT and ASK comes as table, {', '.join(_RESULTS)}")
    elif isinstance(answer, QueryBoolean):
        print(str(bool(answer)).lower())
    else:
        rows = ([getattr(term, "value", term) for term in row] for row in answer)
        print_table([variable.value for variable in answer.variables], rows)


def query(
    query: Annotated[
        str | None, typer.Argument(metavar="NAME|FILE|TEXT", help="Leave it out to list the saved queries.")
    ] = None,
    bind: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="Set a parameter; may be repeated.")
    ] = None,
    format: Annotated[
        str, typer.Option(metavar="NAME", help="table, json, csv, tsv or xml; for CONSTRUCT, as export has.")
    ] = "table",
    store: options.Store = options.DEFAULT_STORE,
) -> None:
    """Run SPARQL: a saved query, a file, or the text itself."""
    if query is None:
        rows = ((saved.name, " ".join(saved.parameters), saved.summary) for saved in saved_queries().values())
        print_table(("Name", "Parameters", "Answers"), rows)
        return
    if any("=" not in pair for pair in bind or ()):
        raise UsageError("--bind takes NAME=VALUE")
    parameters = dict(pair.split("=", 1) for pair in bind or ())
    _print_answer(KnowledgeGraph(store).query(_query_text(query), parameters), format)


def _change(percent: float | None, sign: str) -> str:
    return "–" if percent is None else f"{sign if percent else ''}{percent}%"


def _print_impact(found: dict[str, Any]) -> None:
    headings = (
        "Type",
        "Names",
        "Linked pronouns\nand nouns",
        "",
        "Links between\nnames",
        "Unique in\ndocument",
        "",
        "Unique in\ncorpus",
        "",
    )
    rows = (
        (
            *(name, row["names"], row["linked"], _change(row["linked_gain_percent"], "+"), row["name_links"]),
            *(row["unique_in_documents"], _change(row["document_shrink_percent"], "−")),
            *(row["unique_in_corpus"], _change(row["corpus_shrink_percent"], "−")),
        )
        for name, row in found["types"].items()
    )
    copies = f", of which {found['copies']} are copies" * bool(found["copies"])
    print_table(headings, rows, f"Impact of resolution on {found['documents']} documents{copies}")
    abstract, statements = found["abstract_objects"], found["statements"]
    print()
    others = [
        ("Abstract objects", abstract["before"], abstract["after"], _change(abstract["shrink_percent"], "−")),
        (
            f"Statements that reach a named individual, of {statements['total']}",
            statements["before"],
            statements["after"],
            _change(statements["gain_percent"], "+"),
        ),
    ]
    print_table(("", "Before", "After", ""), others)


def impact(
    document: Annotated[str | None, typer.Option(metavar="ID", help="Measure this document alone.")] = None,
    format: options.Format = "table",
    store: options.Store = options.DEFAULT_STORE,
) -> None:
    """Show how far resolution shrinks the counts of entities and abstract objects."""
    (print_json if format == "json" else _print_impact)(KnowledgeGraph(store).impact(document))


def export(
    format: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="nquads, trig, turtle, ntriples, jsonld or rdfxml. [default: by the file's name, else nquads]",
        ),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="[default: standard output]")
    ] = None,
    document: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Only this document and its individuals; may be repeated.")
    ] = None,
    store: options.Store = options.DEFAULT_STORE,
) -> None:
    """Write the graph as RDF."""
    graph, name = KnowledgeGraph(store), format or (output and output.suffix) or "nquads"
    with replacing(output) if output else sys.stdout.buffer as stream:
        graph.export(stream, name, document or ())


def check(store: options.Store = options.DEFAULT_STORE) -> None:
    """Validate the store against the SHACL shapes and the OWL ontology."""
    graph = KnowledgeGraph(store)
    with progress("Checking", lambda: graph.rows("impact-documents")[0]["documents"]) as show:
        report = graph.check(show)
    if report.reasoner_skipped:
        warn(f"the ontology was not checked: {report.reasoner_skipped}")
    fail_if(report.violations)
    print(
        f"{report.documents} documents fit the shapes"
        + (" and are consistent with the ontology" * (not report.reasoner_skipped))
    )
