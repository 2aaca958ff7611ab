"""Commands that keep a store safe, and pass it on."""

import os
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from kg_coref import KnowledgeGraph
from kg_coref.cli import options
from kg_coref.cli.output import progress, tell

Backup = Annotated[Path, typer.Argument(help="Such as news.nq.gz.", readable=False)]


def backup(file: Backup, store: options.Store = options.DEFAULT_STORE) -> None:
    """Save the whole store as one file. An ingest may go on meanwhile."""
    KnowledgeGraph(store).backup(file)


def restore(file: Backup, store: options.Store = options.DEFAULT_STORE) -> None:
    """Make a new store from a backup."""
    KnowledgeGraph(store).restore(file)


def rebuild(store: options.Store = options.DEFAULT_STORE) -> None:
    """Compact the store, and build its snapshot and search index anew."""
    KnowledgeGraph(store).rebuild()


def push(
    url: Annotated[str, typer.Argument(help="A Graph Store Protocol endpoint, such as http://localhost:7878/store.")],
    everything: Annotated[bool, typer.Option("--everything", help="Also what has been sent before.")] = False,
    store: options.Store = options.DEFAULT_STORE,
) -> None:
    """Send the graphs that have changed to another store. KG_COREF_PUSH_TOKEN is sent as a bearer token."""
    done = count(1)
    with progress("Pushing") as show:
        token = os.environ.get("KG_COREF_PUSH_TOKEN")
        report = KnowledgeGraph(store).push(
            url, token=token, everything=everything, on_progress=lambda: show(next(done))
        )
    tell(f"graphs: {report.sent} sent, {report.deleted} deleted, {report.unchanged} unchanged")
