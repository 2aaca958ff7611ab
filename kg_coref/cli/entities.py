"""`kg-coref entities`."""

from typing import Annotated

import typer

from kg_coref import KnowledgeGraph
from kg_coref.cli import options
from kg_coref.cli.output import print_json, print_table, printable

app = typer.Typer(help="Find individuals, see why chains were merged, and correct it.", no_args_is_help=True)
_HELP = "An IRI, its last part, or a name that one individual has."
Entity = Annotated[str, typer.Argument(help=_HELP)]
_SHOWN_DOCUMENTS = 5


@app.command()
def find(words: str, format: options.Format = "table", store: options.Store = options.DEFAULT_STORE) -> None:
    """Find individuals by the beginnings of their names."""
    found = KnowledgeGraph(store).search(words)
    if format == "json":
        print_json(found)
    else:
        print_table(
            ("Name", "Type", "Documents", "IRI"),
            ([row[key] for key in ("name", "type", "documents", "iri")] for row in found),
        )


@app.command()
def show(entity: Entity, format: options.Format = "table", store: options.Store = options.DEFAULT_STORE) -> None:
    """Show each form of name in an individual, and the basis on which it was merged."""
    found = KnowledgeGraph(store).entities.show(entity)
    if format == "json":
        print_json(found)
        return
    print(
        printable(f"{found['name']} ({', '.join(filter(None, (found['type'], found['wikidata'])))})\n{found['iri']}\n")
    )
    rows = (
        (
            form["name"],
            form["language"],
            form["basis"],
            " ".join(form["evidence"]),
            len(form["documents"]),
            ", ".join(form["documents"][:_SHOWN_DOCUMENTS]),
        )
        for form in found["forms"]
    )
    print_table(("Name", "Language", "Basis", "Evidence", "Chains", "First documents"), rows)


@app.command()
def merge(
    entities: Annotated[list[str], typer.Argument(metavar="ENTITY...", help=_HELP)],
    store: options.Store = options.DEFAULT_STORE,
) -> None:
    """Make several individuals one, and print its IRI."""
    print(KnowledgeGraph(store).entities.merge(entities))


@app.command()
def split(
    entity: Entity,
    document: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Its chain in this document; may be repeated.")
    ] = None,
    name: Annotated[
        list[str] | None, typer.Option("--name", metavar="NAME", help="Its chains with this name; may be repeated.")
    ] = None,
    store: options.Store = options.DEFAULT_STORE,
) -> None:
    """Move some of an individual's chains to a new one, and print its IRI."""
    print(KnowledgeGraph(store).entities.split(entity, document or (), name or ()))
