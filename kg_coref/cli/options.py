"""Options that several commands share."""

import datetime
from pathlib import Path
from typing import Annotated, Literal

import typer

from kg_coref.languages import LANGUAGES
from kg_coref.reading.dates import parse_date
from kg_coref.reading.preparing import language_code

DEFAULT_STORE = Path("kg-store")


def _date(text: str) -> datetime.date:
    try:
        return parse_date(text)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from error


def _language(text: str) -> str:
    if code := language_code(text):
        return code
    raise typer.BadParameter(f"choose from {', '.join(LANGUAGES)}")


def date_option(*names: str, help: str) -> object:
    return typer.Option(*names, parser=_date, metavar="DATE", help=help)


Store = Annotated[Path, typer.Option(envvar="KG_COREF_STORE", metavar="DIR", help="The store's folder.")]
PersonsStore = Annotated[
    Path | None,
    typer.Option(
        envvar="KG_COREF_STORE", metavar="DIR", help="Use this store's public persons, not the starter table."
    ),
]
Base = Annotated[
    str | None, typer.Option(metavar="IRI", help="How a new store's IRIs begin. [default: http://localhost:8000/]")
]
Paths = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="PATH...", help="Text files, JSON Lines files and folders; - is standard input.", readable=False
    ),
]
Language = Annotated[
    str | None,
    typer.Option(parser=_language, metavar="CODE", help="For documents that state none. [default: detected]"),
]
Date = Annotated[datetime.date | None, date_option(help="The publication date, for documents that state none.")]
Resolver = Annotated[
    Literal["hybrid", "model", "zitkus"],
    typer.Option(help="Rules and network, the network alone, or the thesis's rules alone."),
]
Jobs = Annotated[int | None, typer.Option(min=1, metavar="N", help="Cores to use. [default: all, up to 8]")]
Model = Annotated[
    Path | None, typer.Option(metavar="DIR", help="A folder from export-model, instead of the shipped model.")
]
Format = Annotated[Literal["table", "json"], typer.Option()]
