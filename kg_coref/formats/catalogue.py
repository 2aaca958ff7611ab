"""Every format by name: telling which a file is in, reading a corpus, and writing one."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from kg_coref.document import Document
from kg_coref.errors import InputError, UsageError
from kg_coref.formats import ancora, columns, corefud, corefud_writer, corp, english_corpora, lcc, records, rueval
from kg_coref.formats.building import CorpusFile
from kg_coref.formats.json_corpora import from_corpus, from_jsonlines, json_line, to_corpus, to_jsonlines
from kg_coref.markup import Markup
from kg_coref.reading.exports import MAX_EXPORT_BYTES, parse_json
from kg_coref.reading.fields import Hints, from_fields
from kg_coref.reading.files import cause_of, read_bytes
from kg_coref.reading.sources import ARCHIVE_ERRORS, sources
from kg_coref.reading.texts import prose

Found = Iterable[Document | InputError]
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, SyntaxError, RecursionError)
_RU_EVAL_LAYERS = ("Texts", "Mentions", "Morph")


def _malformed(where: str, error: Exception) -> InputError:
    return InputError(where, f"lacks {error}" if isinstance(error, KeyError) else f"is malformed: {error}")


def _read_json_lines(file: CorpusFile) -> Found:
    for number, line in enumerate(file.text.split("\n"), 1):
        where = f"{file.name}, line {number}"
        try:
            if line.strip():
                record = parse_json(line, where)
                plain = from_fields(
                    {"id": f"{file.stem}#{number}", "text": ""} | record | {"time": None}, Hints(), where
                )
                if "entities" in record and "words" not in record:
                    yield records.from_record(record, plain)
                elif "words" in record:
                    yield from_corpus(record, plain)
                else:
                    yield from_jsonlines(record, plain) if "text" not in record or "doc_key" in record else plain
        except InputError as error:
            yield error
        except _MALFORMED as error:
            yield _malformed(where, error)


def _read_text(file: CorpusFile) -> Found:
    return [Document(file.stem, file.text, origin=file.name)]


class Format(NamedTuple):
    read: Callable[[CorpusFile], Found] | None = None
    write: Callable[[Document, int], str] | None = None  # one file for all documents
    write_files: Callable[[Document], dict[str, str]] | None = None  # {} in a name stands for the id
    keeps: str = ""


_EVERYTHING = "singletons groups types gaps discontinuous"
FORMATS = {
    "corefud": Format(corefud.read, corefud_writer.write, keeps=_EVERYTHING),
    "conll2012": Format(partial(columns.read, layout=columns.CONLL), columns.write_conll, keeps="singletons"),
    "semeval": Format(partial(columns.read, layout=columns.SEMEVAL), columns.write_semeval, keeps="singletons"),
    "jsonlines": Format(_read_json_lines, lambda document, _: json_line(to_jsonlines(document)), keeps="singletons"),
    "corpus": Format(_read_json_lines, lambda d, _: json_line(to_corpus(d)), keeps="singletons groups types gaps"),
    "lcc": Format(lcc.read, write_files=lcc.write, keeps="groups types"),
    "lcc-objects": Format(lcc.read, write_files=lcc.write_objects, keeps="groups types"),
    "rueval": Format(rueval.read, write_files=rueval.write, keeps="singletons"),
    "corp-xml": Format(write_files=corp.write_xml, keeps="singletons"),
    "corp-html": Format(write_files=corp.write_html),
    "ancora": Format(ancora.read),
    "litbank": Format(english_corpora.read_litbank),
    "gap": Format(english_corpora.read_gap),
    "text": Format(_read_text),
}
READABLE = [name for name, found in FORMATS.items() if found.read]
WRITABLE = [name for name, found in FORMATS.items() if found.write or found.write_files]


def _format_of(path: Path, text: str) -> str | None:
    start = text[:20_000].lstrip()
    signs = {
        "rueval": path.parent.name == "Chains"
        or re.fullmatch(r"(\s*\d+[ \t]+\d+[ \t]+\d+[ \t]+\d+\s*\n)[\d\s]*", start + "\n"),
        "conll2012": re.match(r"#\s*begin document", start) and columns.is_conll(start),
        "semeval": re.match(r"#\s*begin document", start),
        "corefud": re.search(r"^\d+(\t[^\t\n]*){9}\r?$", start, re.MULTILINE) or ".conllu" in path.suffixes,
        "lcc": re.match(
            r'\[\s*(\]|\{\s*"(Mentions|Refer.nt|Type)")|\{\s*"(coreferences|dominants)"', start, re.IGNORECASE
        ),
        "corpus": start.startswith("{"),
        "ancora": start.startswith("<") and "<sentence" in start,
        "litbank": start.startswith("MENTION\t"),
        "gap": start.startswith("ID\tText\tPronoun"),
        "text": ".txt" in path.suffixes,
    }
    return next((name for name, holds in signs.items() if holds), None)


def _load(given: Path, language: str | None) -> Iterator[CorpusFile | InputError]:
    texts: dict[Path, str] = {}

    def beside(path: Path) -> str | None:
        if path not in texts and not given.is_dir() and path.is_file():  # the user named only the annotation
            return prose(path.read_bytes(), str(path), language)
        return texts.get(path)

    for source in sources(given):
        try:
            if isinstance(source, InputError):
                raise source
            texts[source.path] = prose(read_bytes(source.stream, source.name, MAX_EXPORT_BYTES), source.name, language)
            yield CorpusFile(source.name, source.path, texts[source.path], beside)
        except InputError as error:
            yield error
        except ARCHIVE_ERRORS as error:
            yield InputError(str(given), cause_of(error))


def _choose(files: list[CorpusFile], name: str | None) -> list[tuple[CorpusFile, str]]:
    """Texts and licences beside a corpus's files are left out, and so is a second annotation of one document."""
    found = [(f, _format_of(f.path, f.text)) for f in files if f.path.parent.name not in _RU_EVAL_LAYERS]
    if name:
        return [(file, name) for file, own in found if len(found) == 1 or own not in (None, "text") or name == "text"]
    labelled = [(file, own) for file, own in found if own and own != "text"]
    in_columns = {(file.path.parent, file.stem) for file, own in labelled if own == "conll2012"}
    labelled = [(f, own) for f, own in labelled if own != "litbank" or (f.path.parent, f.stem) not in in_columns]
    return labelled or [(file, own) for file, own in found if own]


def read_corpus(
    paths: Iterable[Path], format: str | None = None, language: str | None = None
) -> Iterator[Document | InputError]:
    """The documents of corpus files, folders and archives, with an error in place of each that cannot be read."""
    if format and format not in READABLE:
        raise UsageError(f"{format!r} is no format that is read; these are: {', '.join(READABLE)}")
    for given in paths:
        loaded = list(_load(given, language))
        yield from (error for error in loaded if isinstance(error, InputError))
        chosen = _choose(files := [file for file in loaded if isinstance(file, CorpusFile)], format)
        if not chosen and len(files) == len(loaded):
            yield InputError(str(given), f"is in none of these formats: {', '.join(READABLE)}")
        for file, name in chosen:
            try:
                for found in (FORMATS[name].read or _read_text)(file):
                    yield (
                        found if isinstance(found, InputError) else replace(found, language=found.language or language)
                    )
            except InputError as error:
                yield error
            except _MALFORMED as error:
                yield _malformed(file.name, error)


def losses(document: Document, format: str) -> Counter[str]:
    """What the format cannot hold, counted by kind."""
    markup = document.markup or Markup()
    clusters = markup.clusters or ()
    mentions, members = [m for c in clusters for m in c.mentions], {at for c in clusters for at in c.members}
    counts = {
        "singletons": sum(
            len(c.mentions) == 1 and not c.members and at not in members for at, c in enumerate(clusters)
        ),
        "groups": sum(bool(cluster.members) for cluster in clusters),
        "types": sum(bool(link.code) for link in markup.references),
        "gaps": sum(bool(mention.gap) for mention in mentions),
        "discontinuous": sum(len(mention.spans) > 1 for mention in mentions),
    }
    return +Counter({kind: count for kind, count in counts.items() if kind not in FORMATS[format].keeps})


class CorpusWriter:
    """Writes to a stream, or for formats that have a file a document, into a folder."""

    def __init__(self, format: str, target: IO[str] | Path) -> None:
        if format not in WRITABLE:
            raise UsageError(f"{format!r} is no format that is written; these are: {', '.join(WRITABLE)}")
        self._format, self._target, self._names = FORMATS[format], target, set[str]()
        self.count = 0

    def write(self, document: Document) -> None:
        """Raises InputError if the document does not suit the format."""
        write, write_files = self._format.write, self._format.write_files
        try:
            files = write_files(document) if write_files else {"": write(document, self.count) if write else ""}
        except ValueError as error:
            raise InputError(document.origin or document.id, str(error)) from error
        if isinstance(self._target, Path):
            self._save(self._target, document.id, files)
        elif write_files and self.count:
            raise UsageError("this format has a file a document; name a folder with --output")
        else:
            self._target.write(next(iter(files.values())))
            self._target.flush()
        self.count += 1

    def _save(self, folder: Path, document_id: str, files: dict[str, str]) -> None:
        name = re.sub(r"[^\w.#~-]", "_", document_id)[:100].lstrip(".") or "_"
        name += f"-{self.count}" * (name.lower() in self._names)
        self._names.add(name.lower())
        for pattern, text in files.items():
            path = folder / pattern.format(name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8", newline="")
