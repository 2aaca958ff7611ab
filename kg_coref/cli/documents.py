"""Commands that take documents in and out."""

import json
import sys
from itertools import count
from pathlib import Path
from typing import Annotated, Literal

import typer

from kg_coref import InputError, KnowledgeGraph, UsageError, read, resolve_all, to_record
from kg_coref.api.ingesting import IngestReport
from kg_coref.cli import options
from kg_coref.cli.output import fail_if, progress, tell, warn
from kg_coref.reading.documents import count_documents


def _or_stdin(paths: list[Path] | None) -> list[Path]:
    if not paths and sys.stdin.isatty():
        raise UsageError("name files or folders to read, or pipe text in")
    return paths or [Path("-")]


def ingest(
    paths: options.Paths = None,
    store: options.Store = options.DEFAULT_STORE,
    language: options.Language = None,
    date: options.Date = None,
    resolver: options.Resolver = "hybrid",
    jobs: options.Jobs = None,
    model: options.Model = None,
    base: options.Base = None,
) -> None:
    """Add documents to the store, or replace those with the same id."""
    sources, reported = _or_stdin(paths), 0
    with progress("Ingesting", lambda: count_documents(sources)) as show:

        def on_progress(report: IngestReport) -> None:
            nonlocal reported
            for error in report.errors[reported:]:
                warn(error)
            reported = len(report.errors)
            show(report.done)

        graph = KnowledgeGraph(store, base)
        report = graph.ingest(
            read(sources, language, date), resolver=resolver, jobs=jobs, model=model, on_progress=on_progress
        )
    tell(f"{report.added} added, {report.replaced} replaced, {report.unchanged} unchanged, {len(report.errors)} failed")
    raise typer.Exit(bool(report.errors) or not report.done)


def resolve(
    paths: options.Paths = None,
    format: Annotated[
        Literal["text", "jsonl"] | None, typer.Option(help="[default: text on a terminal, else jsonl]")
    ] = None,
    language: options.Language = None,
    date: options.Date = None,
    resolver: options.Resolver = "hybrid",
    convention: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="Mention spans as in a corpus: news, ancora, rucor, correfpt, summit, ontogum, gum or litbank.",
        ),
    ] = "news",
    store: options.PersonsStore = None,
    jobs: options.Jobs = None,
    model: options.Model = None,
) -> None:
    """Print documents' coreference chains without storing them."""
    persons, failed = KnowledgeGraph(store).persons.directory() if store else None, False
    documents = read(_or_stdin(paths), language, date)
    for result in resolve_all(
        documents, resolver=resolver, convention=convention, persons=persons, jobs=jobs, model=model
    ):
        if isinstance(result, InputError):
            warn(result)
            failed = True
        elif format == "text" or (format is None and sys.stdout.isatty()):
            from kg_coref.cli.chains import print_chains

            print_chains(result)
        else:
            # Some readers split lines at these three too.
            line = json.dumps(to_record(result), ensure_ascii=False)
            print(line.translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}), flush=True)
    raise typer.Exit(failed)


def remove(
    ids: Annotated[
        list[str], typer.Argument(metavar="ID...", help="Document ids, or the paths of ingested text files.")
    ],
    store: options.Store = options.DEFAULT_STORE,
) -> None:
    """Delete documents, and everything that only they supported."""
    errors = KnowledgeGraph(store).remove(ids)
    tell(f"{len(ids) - len(errors)} removed")
    fail_if(errors)


def relink(store: options.Store = options.DEFAULT_STORE) -> None:
    """Resolve and link all documents anew with the store's public persons, without running the network."""
    graph, done = KnowledgeGraph(store), count(1)
    with progress("Relinking", lambda: graph.rows("impact-documents")[0]["documents"]) as show:
        total = graph.relink(lambda: show(next(done)))
    tell(f"{total} relinked")
