"""Documents from files of every kind that articles come in."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from kg_coref.document import Document
from kg_coref.errors import InputError
from kg_coref.reading import exports, office, texts, web
from kg_coref.reading.fields import Hints
from kg_coref.reading.files import DECOMPRESSORS, cause_of, kind_of
from kg_coref.reading.sources import Source, files_in, sources

Reader = Callable[[Source, Hints], Iterable[Document | InputError]]
_LINES = (".jsonl", ".ndjson")
_SINGLE: dict[str, Reader] = {
    **dict.fromkeys(("", ".txt", ".text"), texts.read_plain),
    **dict.fromkeys((".md", ".markdown"), texts.read_markdown),
    **dict.fromkeys((".html", ".htm", ".xhtml"), web.read_page),
    ".pdf": office.read_pdf,
    ".docx": office.read_docx,
}
READERS: dict[str, Reader] = _SINGLE | {
    **dict.fromkeys(_LINES, exports.read_json_lines),
    ".json": exports.read_json,
    **dict.fromkeys((".csv", ".tsv"), exports.read_csv),
    **dict.fromkeys((".xlsx", ".xlsm"), exports.read_excel),
    **dict.fromkeys((".rss", ".atom", ".xml"), web.read_feed),
}


def _read_source(source: Source, hints: Hints, readers: Mapping[str, Reader]) -> Iterator[Document | InputError]:
    kind = source.kind
    try:
        if str(source.path) == "-" and source.stream.peek().lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"{"):
            kind = ".jsonl"
        if kind not in readers:
            raise InputError(source.name, f"{kind} files are not read; these are: {' '.join(readers).strip()}")
        yield from readers[kind](source, hints)
    except InputError as error:
        yield error
    except Exception as error:  # a damaged file can make a parser raise anything, and the other files must go on
        yield InputError(source.name, cause_of(error))


def read_paths(paths: Iterable[Path], hints: Hints, readers: Mapping[str, Reader]) -> Iterator[Document | InputError]:
    for source in (source for path in paths for source in sources(path)):
        yield from [source] if isinstance(source, InputError) else _read_source(source, hints, readers)


def count_documents(paths: Iterable[Path]) -> int | None:
    """About how many will be read, if that can be told cheaply and without using up the input."""
    total = 0
    for path in (path for given in paths for path in files_in(given)):
        if isinstance(path, Path) and (str(path) == "-" or path.is_fifo()):
            return None
        if isinstance(path, InputError) or kind_of(path) in _SINGLE:
            total += 1
        elif kind_of(path) not in _LINES or path.suffix.lower() in DECOMPRESSORS:
            return None
        else:
            with suppress(OSError), path.open("rb") as stream:
                total += sum(block.count(b"\n") for block in iter(partial(stream.read, 2**20), b""))
    return total
