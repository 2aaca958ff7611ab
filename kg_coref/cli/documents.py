"""Commands that take documents in and out."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from kg_coref import Annotation, InputError, KnowledgeGraph, Resolver, UsageError, read, resolve_all, to_record
from kg_coref.api.ingesting import IngestReport
from kg_coref.cli import options
from kg_coref.cli.output import fail_if, progress, tell, warn
from kg_coref.reading.files import replacing


def _or_stdin(paths: list[Path] | None) -> list[Path]:
    if not paths and sys.stdin.isatty():
        raise UsageError("name files or folders to read, or pipe text in")
    return paths or [Path("-")]


def _columns(pairs: list[str] | None) -> dict[str, str]:
    if any("=" not in pair for pair in pairs or ()):
        raise UsageError("--column takes FIELD=HEADING, such as text=Body")
    return dict(pair.split("=", 1) for pair in pairs or ())


def _reporter(show: Callable[[int], None]) -> Callable[[IngestReport], None]:
    reported = 0

    def on_progress(report: IngestReport) -> None:
        nonlocal reported
        for error in report.errors[reported:]:
            warn(error)
        reported = len(report.errors)
        show(report.done)

    return on_progress


def ingest(
    paths: options.Paths = None,
    store: options.Store = options.DEFAULT_STORE,
    language: options.Language = None,
    date: options.Date = None,
    columns: options.Columns = None,
    date_order: options.Order = None,
    resolver: options.ResolverName = "hybrid",
    parameters: options.ParametersFile = None,
    jobs: options.Jobs = None,
    model: options.Model = None,
    device: options.Device = "cpu",
    scheduler: options.Scheduler = None,
    base: options.Base = None,
) -> None:
    """Add documents to the store, or replace those with the same id."""
    from kg_coref.reading.documents import count_documents

    sources = _or_stdin(paths)
    with progress("Ingesting", lambda: count_documents(sources)) as show:
        report = KnowledgeGraph(store, base).ingest(
            read(sources, language, date, columns=_columns(columns), date_order=date_order),
            resolver=options.resolver_of(resolver, parameters),
            jobs=jobs,
            model=model,
            device=device,
            scheduler=scheduler,
            on_progress=_reporter(show),
        )
    tell(f"{report.added} added, {report.replaced} replaced, {report.unchanged} unchanged, {len(report.errors)} failed")
    raise typer.Exit(bool(report.errors) or not report.done)


def reanalyse(
    store: options.Store = options.DEFAULT_STORE,
    jobs: options.Jobs = None,
    model: options.Model = None,
    device: options.Device = "cpu",
    scheduler: options.Scheduler = None,
) -> None:
    """Run the network again on the stored documents that another model analysed."""
    graph = KnowledgeGraph(store)
    with progress("Reanalysing", lambda: graph.rows("impact-documents")[0]["documents"]) as show:
        report = graph.reanalyse(
            jobs=jobs, model=model, device=device, scheduler=scheduler, on_progress=_reporter(show)
        )
    tell(f"{report.replaced} reanalysed, {report.unchanged} unchanged, {len(report.errors)} failed")
    raise typer.Exit(bool(report.errors))


def _print(annotations: Iterable[Annotation], format: str, output: Path | None, resolver: Resolver) -> None:
    from kg_coref.formats.json_corpora import json_line

    if format == "text":
        from kg_coref.cli.chains import print_chains

        for annotation in annotations:
            print_chains(annotation)
    elif format == "jsonl":
        with ExitStack() as stack:
            stream = stack.enter_context(replacing(output)) if output else sys.stdout.buffer
            for annotation in annotations:
                stream.write(json_line(to_record(annotation)).encode())
                stream.flush()
    else:
        from kg_coref.api.corpora import corpus_writer
        from kg_coref.formats.records import to_corpus_document

        with corpus_writer(format, output or sys.stdout) as writer:
            for annotation in annotations:
                writer.write(to_corpus_document(annotation))
        if resolver.has_parameters and output:
            Path(f"{output}.parameters.json").write_text(json.dumps(resolver.record(), indent=2) + "\n")
        elif resolver.has_parameters:
            tell(json.dumps(resolver.record()))


def resolve(
    paths: options.Paths = None,
    format: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help=f"text, jsonl, {options.WRITTEN_FORMATS}. [default: text on a terminal, else jsonl]"
        ),
    ] = None,
    output: options.Output = None,
    language: options.Language = None,
    date: options.Date = None,
    columns: options.Columns = None,
    date_order: options.Order = None,
    resolver: options.ResolverName = "hybrid",
    parameters: options.ParametersFile = None,
    convention: options.Convention = "news",
    store: options.PersonsStore = None,
    jobs: options.Jobs = None,
    model: options.Model = None,
    device: options.Device = "cpu",
) -> None:
    """Print documents' coreference chains without storing them."""
    if format == "text" and output:
        raise UsageError("the format 'text' is for the terminal, and takes no --output")
    persons, failed = KnowledgeGraph(store).persons.directory() if store else None, False
    documents = read(_or_stdin(paths), language, date, columns=_columns(columns), date_order=date_order)
    chosen = options.resolver_of(resolver, parameters)

    def annotations() -> Iterator[Annotation]:
        nonlocal failed
        for result in resolve_all(
            documents,
            resolver=chosen,
            convention=convention or "news",
            persons=persons,
            jobs=jobs,
            model=model,
            device=device,
        ):
            if isinstance(result, InputError):
                warn(result)
                failed = True
            else:
                yield result

    _print(annotations(), format or ("text" if sys.stdout.isatty() and not output else "jsonl"), output, chosen)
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
