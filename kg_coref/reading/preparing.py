"""Checks that every document passes before it is analysed, wherever it came from."""

import re
import unicodedata
from dataclasses import astuple, replace

from kg_coref.document import Document
from kg_coref.errors import InputError
from kg_coref.languages import LANGUAGES, load_language

MAX_CHARACTERS, MAX_ID_CHARACTERS = 3_000_000, 2000
_SAMPLE = 3000  # characters
_FOREIGN_MARGIN = 25  # log-odds by which another language must lead ours
_SHORTEST_JUDGED = 40  # characters; a few words can look like any language


def language_code(name: str) -> str | None:
    """Also from forms such as "LT", "pt-BR" and "Lithuanian"."""
    code = re.split("[-_]", name.lower())[0]
    return code if code in LANGUAGES else next((c for c in LANGUAGES if load_language(c).name.lower() == code), None)


def name_of(document: Document) -> str:
    """How a message names a document."""
    shown = document.id[:60].encode(errors="replace").decode()
    if not document.origin:
        return shown or "a document"
    return document.origin if "~" in shown else f"{document.origin} (id {shown})"


def _detect(document: Document) -> str:
    import py3langid

    sample = " ".join(document.text[:_SAMPLE].split())
    ranked = py3langid.rank(sample)
    ours, score = next((code, score) for code, score in ranked if code in LANGUAGES)
    if len(sample) >= _SHORTEST_JUDGED and ranked[0][1] - score > _FOREIGN_MARGIN:
        raise InputError(
            name_of(document),
            f"its language seems to be {ranked[0][0]!r}, not one of {', '.join(LANGUAGES)}; state it if it is",
        )
    return str(ours)


def prepare(document: Document) -> Document:
    """The document in NFC, with its language. Raises InputError if it cannot be analysed."""
    if not document.id or len(document.id) > MAX_ID_CHARACTERS:
        raise InputError(name_of(document), f"an id must have 1 to {MAX_ID_CHARACTERS:,} characters")
    if len(document.text) > MAX_CHARACTERS:
        raise InputError(name_of(document), f"has {len(document.text):,} characters; the limit is {MAX_CHARACTERS:,}")
    try:
        "".join(value for value in astuple(replace(document, origin="")) if isinstance(value, str)).encode()
    except UnicodeError as error:
        raise InputError(name_of(document), "has half of a surrogate pair, which is no character") from error
    document = replace(document, text=unicodedata.normalize("NFC", document.text))
    if document.language is None:
        return replace(document, language=_detect(document) if document.text.strip() else None)
    if (code := language_code(document.language)) is None:
        raise InputError(name_of(document), f"its language is {document.language!r}, not one of {', '.join(LANGUAGES)}")
    return replace(document, language=code)
