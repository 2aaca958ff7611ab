"""Plain text and Markdown."""

import re
from collections.abc import Iterator
from itertools import pairwise

from kg_coref.document import Document
from kg_coref.errors import InputError
from kg_coref.reading.fields import Hints, find_columns, from_fields, text_id
from kg_coref.reading.files import decode, file_id, read_bytes
from kg_coref.reading.layout import tidy
from kg_coref.reading.preparing import clear_language
from kg_coref.reading.sources import Source

MAX_TEXT_BYTES = 32 * 2**20
_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)\n---[ \t]*\n", re.DOTALL)


def prose(data: bytes, name: str, language: str | None) -> str:
    """Text in our languages. Each has its own Windows code page, so a file that is not Unicode is read by language."""
    text = decode(data, name, language)
    if len(text) != len(data) or text.isascii():
        return text
    as_utf8 = data.decode(errors="replace")
    if len(data) - len(as_utf8) > 4 * as_utf8.count("\ufffd"):
        raise InputError(name, "is UTF-8 with damaged bytes")
    return text if language else decode(data, name, clear_language(text))


def text_of(source: Source, hints: Hints, limit: int = MAX_TEXT_BYTES) -> str:
    return prose(read_bytes(source.stream, source.name, limit), source.name, hints.language)


def whole_file(source: Source, hints: Hints, text: str, /, **fields: object) -> Document:
    """The document of a file that holds one."""
    own_id = text_id(text, hints.date) if str(source.path) == "-" else file_id(source.path)
    return from_fields({"id": own_id, "text": text} | fields, hints, source.name)


def read_plain(source: Source, hints: Hints) -> Iterator[Document]:
    yield whole_file(source, hints, tidy(text_of(source, hints)))


def read_markdown(source: Source, hints: Hints) -> Iterator[Document]:
    from markdown_it import MarkdownIt

    text, fields = re.sub(r"\r\n?", "\n", text_of(source, hints)), {}
    if front := _FRONT_MATTER.match(text):
        pairs = [("text", ""), *re.findall(r"^([\w -]{1,60}):[ \t]*(.*\S)", front[1], re.MULTILINE)]
        columns = find_columns((key for key, _ in pairs), hints)
        fields = {name: pairs[at][1].strip("\"'[]") for name, at in columns.items() if name != "text"}
        text = text[front.end() :]
    blocks, tokens = [], MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text)
    for before, token in pairwise(tokens):
        parts = (part for part in token.children or () if part.type not in ("image", "html_inline"))
        block = "".join("\n" if part.type.endswith("break") else part.content for part in parts)
        blocks.append(token.content if token.type == "code_block" else block)  # an indented paragraph
        if before.type == "heading_open" and before.tag == "h1":
            fields.setdefault("title", block)
    yield whole_file(source, hints, tidy("\n\n".join(blocks)), **fields)
