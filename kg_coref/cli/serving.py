"""`kg-coref serve`."""

import os
from typing import Annotated

import typer

from kg_coref import KnowledgeGraph
from kg_coref.cli import options
from kg_coref.cli.output import tell
from kg_coref.server.settings import Settings


def serve(
    store: options.Store = options.DEFAULT_STORE,
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N")] = 8000,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="0.0.0.0 faces the network.")] = "127.0.0.1",
    excerpts_only: Annotated[
        bool, typer.Option("--excerpts-only", help="Behind a paywall: give out no article's full text.")
    ] = False,
    timeout: Annotated[
        float, typer.Option(min=0.1, metavar="SECONDS", help="The longest that a query may run.")
    ] = Settings.timeout,
    max_answer: Annotated[
        int, typer.Option(min=1, metavar="MIB", help="The largest answer to a query.")
    ] = Settings.max_answer_bytes // 2**20,
    cors_origin: Annotated[
        list[str] | None, typer.Option(metavar="ORIGIN", help="A site whose pages may call the server. [default: any]")
    ] = None,
) -> None:
    """Serve SPARQL, search, reconciliation and pages. Set KG_COREF_TOKEN to allow adding and deleting documents."""
    from kg_coref.server.app import run

    token = os.environ.get("KG_COREF_TOKEN") or None
    settings = Settings(excerpts_only, timeout, max_answer * 2**20, token, tuple(cors_origin or ["*"]))
    run(KnowledgeGraph(store), settings, host, port, lambda url: tell(f"Serving {store} at {url}"))
