"""Finding the header of a table, whatever stands above it and whatever separates the cells."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from kg_coref.languages.wording import unaccented, words_of

_HEADER_WITHIN = 20  # rows
_LONGEST_HEADING = 100
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")  # StringIO would copy the text at four bytes a letter
Rows = Iterator[tuple[int, Sequence[str]]]
Recogniser = Callable[[Sequence[str]], dict[str, int] | None]


class Table(NamedTuple):
    headings: Sequence[str]
    columns: dict[str, int]
    rows: Rows  # each with its number


@lru_cache(1000)
def heading_of(text: str) -> str:
    return unaccented(" ".join(words_of(text[:_LONGEST_HEADING])))


def find_table(readings: Iterable[Callable[[], Rows]], recognise: Recogniser) -> Table | None:
    """Of several ways to cut a file into rows, the one with the row that names most columns. A title may name one."""
    best = None
    for rows_of in readings:
        for at, (_, row) in enumerate(islice(rows_of(), _HEADER_WITHIN)):
            if (columns := recognise(row)) and (best is None or len(columns) > len(best.columns)):
                best = Table(row, columns, islice(rows_of(), at + 1, None))
    return best


def csv_table(text: str, recognise: Recogniser) -> Table | None:
    csv.field_size_limit(2**31 - 1)

    def reading(delimiter: str) -> Callable[[], Rows]:
        def rows() -> Rows:
            lines = (line[0] for line in _LINE.finditer(text))
            reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
            return ((reader.line_num, row) for row in reader)

        return rows

    return find_table(map(reading, ",;\t|"), recognise)
