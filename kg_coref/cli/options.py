"""Options that several commands share."""

import datetime
from pathlib import Path
from typing import Annotated, Literal

import typer

from kg_coref.languages import LANGUAGES
from kg_coref.parameters import Parameters, Resolver
from kg_coref.reading.dates import DateOrder, parse_date
from kg_coref.reading.preparing import language_code

DEFAULT_STORE = Path("kg-store")


def _date(text: str) -> datetime.date:
    try:
        return parse_date(text)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from error


def language_parser(text: str) -> str:
    if code := language_code(text):
        return code
    raise typer.BadParameter(f"choose from {', '.join(LANGUAGES)}")


def resolver_of(name: str, parameters: Path | None) -> Resolver:
    return Resolver(name, Parameters.load(parameters) if parameters else Parameters())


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
        metavar="PATH...", help="Files, folders and archives of articles; - is standard input.", readable=False
    ),
]
Language = Annotated[
    str | None,
    typer.Option(parser=language_parser, metavar="CODE", help="For documents that state none. [default: detected]"),
]
Date = Annotated[datetime.date | None, date_option(help="The publication date, for documents that state none.")]
ResolverName = Annotated[
    Literal["hybrid", "model", "zitkus", "corp", "wsd", "given"],
    typer.Option(
        "--resolver", help="Rules and network, the network alone, a paper's resolver, or a CorefUD file's own chains."
    ),
]
ParametersFile = Annotated[Path | None, typer.Option(metavar="FILE", help="The resolver's parameters, as JSON.")]
Convention = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="Mention spans as in a corpus: news, ancora, rucor, correfpt, summit, ontogum or litbank."
    ),
]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="FIELD=HEADING",
        help="Where a table or JSON has a field, such as text=Body; may be repeated.",
    ),
]
Order = Annotated[DateOrder | None, typer.Option(help="How to read dates such as 05/11/2018. [default: refuse them]")]
Corpora = Annotated[
    list[Path], typer.Argument(metavar="PATH...", help="A corpus's files, folders or archives.", readable=False)
]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="PATH",
        help="A file, or a folder if each document has files. [default: standard output]",
    ),
]
Jobs = Annotated[int | None, typer.Option(min=1, metavar="N", help="Cores to use. [default: all, up to 12]")]
Model = Annotated[Path | None, typer.Option(metavar="DIR", help="A folder from train, instead of the shipped model.")]
Devices = Literal["cpu", "cuda"]
Device = Annotated[Devices, typer.Option(help="cuda needs onnxruntime-gpu and a float --model.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Work on this Dask cluster.")]
WRITTEN_FORMATS = "corefud, conll2012, semeval, jsonlines, corpus, lcc, lcc-objects, rueval, corp-xml or corp-html"
Format = Annotated[Literal["table", "json"], typer.Option()]
