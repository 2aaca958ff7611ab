"""Reading articles, whatever files they are in."""

import datetime
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from kg_coref.document import Document
from kg_coref.errors import InputError
from kg_coref.reading.dates import DateOrder

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


def as_paths(paths: Paths) -> list[Path]:
    return [Path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def read(
    paths: Paths,
    language: str | None = None,
    date: datetime.date | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    date_order: DateOrder | None = None,
) -> Iterator[Document | InputError]:
    """The documents in files, folders and archives, with an error in place of each that cannot be read.

    "-" is standard input. `language` and `date` hold for documents that do not give their own. `columns` maps a
    field, such as "text", to the heading or key that holds it.
    """
    from kg_coref.formats.corefud import read_conllu
    from kg_coref.reading.documents import READERS, read_paths
    from kg_coref.reading.fields import Hints

    hints = Hints(language, date, columns or {}, date_order)
    return read_paths(as_paths(paths), hints, READERS | {".conllu": read_conllu})
