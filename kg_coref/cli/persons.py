"""`kg-coref persons`."""

import datetime
from pathlib import Path
from typing import Annotated, Literal

import typer

from kg_coref import KnowledgeGraph
from kg_coref.api.persons import ImportReport, who_held
from kg_coref.cli import options
from kg_coref.cli.output import fail_if, print_json, print_table, tell, warn
from kg_coref.knowledge.directory import GRACE, starter_directory

app = typer.Typer(help="Public persons, and who held which office when.", no_args_is_help=True)


def _summarise(report: ImportReport) -> None:
    for problem in report.problems:
        warn(problem)
    for source, day in report.current_on.items():
        tell(f"{source}: taken as current on {day}, so terms with no end hold until {day + GRACE} at most")
    if report.terms:
        tell(f"{report.terms} terms of {report.persons} persons in {report.offices} offices")
        tell("`kg-coref relink` applies them to the documents already stored")
    fail_if(report.errors)


@app.command("import")
def import_files(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="CSV, Wikidata JSON or Turtle.", readable=False)
    ],
    current_on: Annotated[
        datetime.date | None, options.date_option(help="When the files were up to date. [default: see docs/persons.md]")
    ] = None,
    store: options.Store = options.DEFAULT_STORE,
    base: options.Base = None,
) -> None:
    """Add terms in office from files, and report rows that contradict each other."""
    _summarise(KnowledgeGraph(store, base).persons.import_files(files, current_on))


@app.command()
def sync(
    country: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="An ISO code, name or item; may be repeated.")
    ] = None,
    office: Annotated[
        list[str] | None, typer.Option(metavar="ITEM", help="A Wikidata item, or for DBpedia a title; may be repeated.")
    ] = None,
    service: Literal["wikidata", "dbpedia"] = "wikidata",
    endpoint: Annotated[str | None, typer.Option(metavar="URL", help="[default: the service's own]")] = None,
    contact: Annotated[
        str | None, typer.Option(metavar="EMAIL", help="Sent in the User-Agent, as Wikimedia asks.")
    ] = None,
    store: options.Store = options.DEFAULT_STORE,
    base: options.Base = None,
) -> None:
    """Fetch terms in office from Wikidata or DBpedia. A failed sync changes nothing."""
    persons = KnowledgeGraph(store, base).persons
    _summarise(persons.sync(country or (), office or (), service=service, endpoint=endpoint, contact=contact))


@app.command()
def who(
    office: Annotated[str, typer.Argument(help="A title in any of the six languages, or a Wikidata item.")],
    on: Annotated[datetime.date | None, options.date_option(help="[default: today]")] = None,
    country: Annotated[str | None, typer.Option(metavar="NAME", help="If the title does not say.")] = None,
    format: options.Format = "table",
    store: Annotated[
        Path | None,
        typer.Option(envvar="KG_COREF_STORE", metavar="DIR", help="[default: kg-store, else the starter table]"),
    ] = None,
) -> None:
    """Say who held an office on a day."""
    graph, day = KnowledgeGraph(store or options.DEFAULT_STORE), on or datetime.date.today()
    holders = who_held(graph.persons.directory() if graph.storage.exists else starter_directory(), office, day, country)
    if store and not graph.storage.exists:
        warn(f"{store}: there is no store here, so the starter table answers")
    if format == "json":
        print_json([holder._asdict() for holder in holders])
    elif holders:
        rows = ((*holder[:-1], "" if holder.certain else "the exact day is not known") for holder in holders)
        print_table(("Holder", "Wikidata", "Office", "From", "Until", ""), rows)
    fail_if([] if holders else [f"{office}: no holder is known on {day}"])
