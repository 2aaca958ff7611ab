"""The saved queries, and binding their parameters.

A parameter is a line `VALUES ?name { default }`, so each file runs unchanged in any client. Binding replaces the
default with a term that Oxigraph has serialised, so a value can never be read as SPARQL.
"""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from kg_coref.errors import UsageError
from kg_coref.graph.vocabulary import XSD
from kg_coref.reading.dates import parse_date

_PARAMETER = re.compile(r"VALUES\s+\?(\w+)\s*\{\s*(\"[^\"\n]*\"\S*|<[^>\s]*>|[^\s{}]+)\s*\}")


def data_folder(name: str) -> Path:
    """A wheel has `ontology/` and `queries/` inside the package, and a checkout has them beside it."""
    package = Path(__file__).parents[1]
    return package / name if (package / name).is_dir() else package.parent / name


class SavedQuery(NamedTuple):
    name: str
    summary: str
    text: str

    @property
    def parameters(self) -> list[str]:
        return parameters_of(self.text)


def parameters_of(query: str) -> list[str]:
    return list(dict.fromkeys(match[1] for match in _PARAMETER.finditer(query)))


@cache
def saved_queries() -> dict[str, SavedQuery]:
    texts = {path.stem: path.read_text("utf-8") for path in sorted(data_folder("queries").glob("*.rq"))}
    return {name: SavedQuery(name, text.partition("\n")[0].lstrip("# "), text) for name, text in texts.items()}


def _term(name: str, value: str, default: str) -> NamedNode | Literal:
    """A value takes the type of the default."""
    try:
        if default.endswith("date"):
            return Literal(parse_date(value).isoformat(), datatype=XSD.date)
        if default.isdigit():
            return Literal(int(value))
        return NamedNode(value.strip("<>")) if default.startswith("<") else Literal(value)
    except ValueError as error:
        raise UsageError(f"the parameter {name}: {error}") from error


def bind(query: str, values: Mapping[str, str]) -> str:
    known = parameters_of(query)
    if unknown := values.keys() - known:
        raise UsageError(f"the query has no parameter {min(unknown)!r}; it has {', '.join(known) or 'none'}")
    return _PARAMETER.sub(
        lambda m: f"VALUES ?{m[1]} {{ {_term(m[1], values[m[1]], m[2])} }}" if m[1] in values else m[0], query
    )
