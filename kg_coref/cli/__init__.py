"""The `kg-coref` command. Exit status 0 is success, 1 that some input failed, and 2 wrong usage."""

import os
import sys

import typer

from kg_coref.cli import corpora, documents, entities, graph, keeping, models, persons, serving
from kg_coref.cli.output import warn
from kg_coref.errors import KgCorefError, UsageError

app = typer.Typer(
    help="Turn news articles into a knowledge graph that answers SPARQL.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    *(documents.ingest, documents.resolve, documents.remove, documents.relink, documents.reanalyse),
    *(graph.query, graph.impact, graph.export, graph.check, serving.serve),
    *(keeping.backup, keeping.restore, keeping.rebuild, keeping.push),
    *(corpora.convert, corpora.evaluate, corpora.agreement, corpora.wordnet, corpora.fit_wsd),
    *(models.train, models.export_model),
):
    app.command()(command)
app.add_typer(persons.app, name="persons")
app.add_typer(entities.app, name="entities")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="kg-coref")
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (KgCorefError, OSError) as error:
        warn(error)
        sys.exit(2 if isinstance(error, UsageError) else 1)
