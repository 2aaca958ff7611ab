"""Reading CoNLL-U, with CorefUD's entities if it has them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import unquote

from kg_coref.document import Document
from kg_coref.errors import InputError
from kg_coref.formats.building import CorpusFile, TextBuilder, clusters_of, cycles, with_references
from kg_coref.formats.tokens import runs
from kg_coref.languages.wording import unaccented
from kg_coref.markup import Markable, Markup, Span, Word
from kg_coref.reading.exports import MAX_EXPORT_BYTES
from kg_coref.reading.fields import Hints, from_fields
from kg_coref.reading.files import file_id
from kg_coref.reading.sources import Source
from kg_coref.reading.texts import text_of

FIELDS = "eid-etype-head-other"
_METADATA = {"lang": "language", "dateCreated": "date", "sourceURL": "url"} | {
    key: key for key in ("language", "date", "title", "url", "source", "author", "section")
}
SPACES = {"\\s": " ", "\\t": "\t", "\\r": "\r", "\\n": "\n"}
_OURS = ("Entity", "SplitAnte", "Bridge", "SpaceAfter", "SpacesAfter")
Lines = list[tuple[int, str]]


def _attributes(cell: str) -> dict[str, str]:
    return {key: value for key, _, value in (pair.partition("=") for pair in cell.split("|")) if key != "_"}


def _space_after(misc: dict[str, str]) -> str:
    if "SpacesAfter" in misc:
        return "".join(SPACES.get(part, " ") for part in re.findall(r"\\.|.", misc["SpacesAfter"]))
    return "" if misc.get("SpaceAfter") == "No" else " "


def _part_spans(start: int, surface: str, forms: list[str]) -> list[Span]:
    """ "verlo" spells out "ver" and "lo". "del" does not spell out "de" and "el", which then share it."""
    if len("".join(forms)) != len(surface) or unaccented("".join(forms).lower()) != unaccented(surface.lower()):
        return [(start, start + len(surface))] * len(forms)
    return [(start + (before := len("".join(forms[:at]))), start + before + len(form)) for at, form in enumerate(forms)]


class _Reader:
    """Reads one document."""

    def __init__(self, fields: list[str]) -> None:
        self.fields, self.text, self.metadata = fields, TextBuilder(), dict[str, str]()
        self.line = 0
        self._gap = ""
        self._open: dict[str, list[tuple[int, dict[str, str]]]] = defaultdict(list)
        self._parts: dict[str, list[list[int]]] = defaultdict(list)
        self._mentions: list[tuple[str, list[int], dict[str, str]]] = []
        self._members: dict[str, list[str]] = defaultdict(list)

    def comment(self, key: str, value: str) -> None:
        if key.startswith("newpar") and "\n" not in self._gap and self.text.size:
            self._gap = "\n\n"
        elif key == "global.Entity":
            self.fields[:] = value.replace("GRP", "eid").split("-")
        elif field := _METADATA.get(key.removeprefix("meta::")):
            self.metadata.setdefault(field, value)

    def sentence(self, lines: Lines) -> None:
        words, rows = self.text.words, [(number, line.split("\t")) for number, line in lines]
        self.text.sentences.append(first := len(words))
        index = {cells[0]: first + at for at, cells in enumerate(c for _, c in rows if "-" not in c[0])} | {"0": -1}
        pending: list[Span] = []
        for at, (self.line, cells) in enumerate(rows):
            if len(cells) != 10:
                raise ValueError(f"has {len(cells)} columns; CoNLL-U has 10, with tabs between")
            form, misc, continues = (
                cells[1] or "_",
                _attributes(cells[9]),
                bool(pending) and "-" not in rows[at - 1][1][0],
            )
            if "." not in cells[0] and not pending:
                self.text.write(self._gap)
                start, self._gap = self.text.size, _space_after(misc)
                self.text.write(form)
                low, _, high = cells[0].partition("-")
                parts = [c[1] for _, c in rows[at:] if c[0].isdigit()][: int(high) - int(low) + 1] if high else [form]
                pending = _part_spans(start, form, parts)
            if "-" in cells[0]:
                continue
            span, head, relation = (self.text.size, self.text.size), cells[6], cells[7]
            if "." in cells[0]:
                head, _, relation = cells[8].split("|")[0].partition(":")
                continues = False
            else:
                span = pending.pop(0)
            if head != "_" and head not in index:
                raise ValueError(f"the head {head} is no word of its sentence")
            lemma, upos, xpos, feats, relation, deps = (c * (c != "_") for c in (*cells[2:6], relation, cells[8]))
            kept = "|".join(f"{key}={value}" for key, value in misc.items() if key not in _OURS)
            words.append(Word(*span, form, lemma, upos, feats, index.get(head), relation, xpos, deps, kept, continues))
            self._entities(misc)
        if cycles(words, first):
            raise ValueError("the heads of the sentence that ends here form a cycle")
        self._gap = self._gap or " "

    def _entities(self, misc: dict[str, str]) -> None:
        at = len(self.text.words) - 1
        for chunk in re.findall(r"\([^()]+\)?|[^()]+\)", misc.get("Entity", "")):
            label = chunk.strip("()")
            if chunk[0] == "(":
                values = dict(zip(self.fields, label.split("-"), strict=False))
                self._open[label := values.get("eid", "")].append((at, values))
            if chunk[-1] == ")":
                if not self._open[label]:
                    raise ValueError(f"closes the mention {label}, which is not open")
                self._close(label, *self._open[label].pop(), at)
        for pair in filter(None, misc.get("SplitAnte", "").split(",")):
            member, _, group = pair.partition("<")
            self._members[group].append(member)

    def _close(self, label: str, first: int, values: dict[str, str], last: int) -> None:
        words = list(range(first, last + 1))
        if part := re.fullmatch(r"(.+)\[(\d+)/(\d+)\]", label):
            label = part[1]
            words = words if part[2] == "1" else self._parts[label].pop() + words
            if part[2] != part[3]:
                self._parts[label].append(words)
                return
        self._mentions.append((label, words, values))

    def _markable(self, nodes: list[int], head: str, empty: Sequence[bool]) -> Markable:
        words = self.text.words
        if written := [at for at in nodes if not empty[at]]:
            top = nodes[int(head) - 1] if head.isdigit() and 0 < int(head) <= len(nodes) else None
            spans = tuple((words[a].start, words[b].end) for a, b in runs(written, empty))
            return Markable(spans, None if top is None or empty[top] else words[top][:2], "", tuple(nodes))
        owner = words[nodes[0]].head
        if owner is None or owner < 0 or empty[owner]:
            owner = min((at for at in range(len(words)) if not empty[at]), key=lambda at: abs(at - nodes[0]))
        return Markable((words[owner][:2],), None, words[nodes[0]].deprel or "dep", tuple(nodes))

    def markup(self, has_entities: bool) -> Markup:
        if left := [label for label, stack in (self._open | self._parts).items() if stack]:
            raise ValueError(f"the mention {left[0]} is never closed")
        empty, mentions, codes = [word.is_empty for word in self.text.words], [], {}
        for label, nodes, values in self._mentions:
            mentions.append((label, mention := self._markable(nodes, values.get("head", ""), empty)))
            if code := re.search(r"\bCode:([^,]+)", values.get("other", "")):
                codes[mention] = unquote(code[1])
        types = {label: values["etype"] for label, _, values in self._mentions if values.get("etype")}
        return with_references(
            self.text.markup(clusters_of(mentions, self._members, types) if has_entities else None), codes
        )


def _split(text: str) -> Iterator[Lines]:
    """The lines of each document."""
    lines: Lines = []
    has_words = False
    for number, line in enumerate(re.split(r"\r?\n", unicodedata.normalize("NFC", text)), 1):
        if has_words and re.match(r"#\s*newdoc\b", line):
            yield lines
            lines, has_words = [], False
        lines.append((number, line))
        has_words = has_words or line[:1].isdigit()
    yield lines


def _documents(text: str, name: str, default_id: str, hints: Hints) -> Iterator[Document | InputError]:
    fields, has_entities = FIELDS.split("-"), "Entity" in text
    for count, lines in enumerate(_split(text)):
        reader, sentence = _Reader(fields), []
        reader.metadata["id"] = f"{default_id}#{count}" if count else default_id
        try:
            for number, line in [*lines, (0, "")]:
                if line.startswith("#"):
                    key, _, value = (part.strip() for part in line[1:].partition("="))
                    reader.comment(key, value)
                    reader.metadata |= {"id": value} if key == "newdoc id" and value else {}
                elif line.strip():
                    sentence.append((number, line))
                elif sentence:
                    reader.sentence(sentence)
                    sentence = []
            markup = reader.markup(has_entities)
            document = from_fields(reader.metadata | {"text": reader.text.text}, hints, f"{name}, line {lines[0][0]}")
            yield replace(document, markup=markup)
        except (ValueError, IndexError) as error:
            yield InputError(f"{name}, line {reader.line}", str(error))
        except InputError as error:
            yield error


def read(file: CorpusFile) -> Iterator[Document | InputError]:
    return _documents(file.text, file.name, file.stem, Hints())


def read_conllu(source: Source, hints: Hints) -> Iterator[Document | InputError]:
    """As articles to resolve or ingest."""
    return _documents(text_of(source, hints, MAX_EXPORT_BYTES), source.name, file_id(source.path), hints)
