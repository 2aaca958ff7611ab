"""Checks that every document passes before it is analysed, wherever it came from."""

import re
import unicodedata
from dataclasses import replace
from typing import Any

from kg_coref.document import Document
from kg_coref.errors import InputError
from kg_coref.languages import LANGUAGES, setting

MAX_CHARACTERS, MAX_ID_CHARACTERS = 3_000_000, 2000
_TEXTS = ("id", "text", "language", "title", "url", "source", "author", "section")
_SAMPLE = 3000  # characters
_FOREIGN_MARGIN = 25  # log-odds by which another language must lead ours
_SHORTEST_JUDGED = 40  # characters; a few words can look like any language


def language_code(name: str) -> str | None:
    """Also from forms such as "LT", "pt-BR" and "Lithuanian"."""
    code = re.split("[-_]", name.lower())[0]
    return code if code in LANGUAGES else next((c for c in LANGUAGES if setting(c, "name").lower() == code), None)


def name_of(document: Document) -> str:
    """How a message names a document."""
    shown = document.id[:60].encode(errors="replace").decode()
    if not document.origin:
        return shown or "a document"
    return document.origin if "~" in shown else f"{document.origin} (id {shown})"


def _rank(text: str) -> tuple[list[tuple[str, float]], bool]:
    """Languages with their log-odds, likeliest first, and whether the text is long enough to trust them."""
    import py3langid

    sample = " ".join(text[:_SAMPLE].replace("\u00ad", "").split())
    return py3langid.rank(sample.lower() if sample.isupper() else sample), len(sample) >= _SHORTEST_JUDGED


def clear_language(text: str) -> str | None:
    """Ours that leads the others of ours by far."""
    ranked, is_long = _rank(text)
    (best, score), (_, second) = [entry for entry in ranked if entry[0] in LANGUAGES][:2]
    return best if is_long and score - second > _FOREIGN_MARGIN else None


def _detect(document: Document) -> str:
    ranked, is_long = _rank(document.text)
    ours, score = next((code, score) for code, score in ranked if code in LANGUAGES)
    if is_long and ranked[0][1] - score > _FOREIGN_MARGIN:
        raise InputError(
            name_of(document),
            f"its language seems to be {ranked[0][0]!r}, not one of {', '.join(LANGUAGES)}; state it if it is",
        )
    return ours


def checked(document: Document) -> Document:
    """The document in NFC, with the code of any language that it states. Raises InputError if it cannot be used."""
    if not document.id or len(document.id) > MAX_ID_CHARACTERS:
        raise InputError(name_of(document), f"an id must have 1 to {MAX_ID_CHARACTERS:,} characters")
    if len(document.text) > MAX_CHARACTERS:
        raise InputError(name_of(document), f"has {len(document.text):,} characters; the limit is {MAX_CHARACTERS:,}")
    try:
        "".join(getattr(document, key) or "" for key in _TEXTS).encode()
    except UnicodeError as error:
        raise InputError(name_of(document), "has half of a surrogate pair, which is no character") from error
    composed: dict[str, Any] = {
        key: unicodedata.normalize("NFC", value)
        for key in ("text", "title", "source", "author", "section")
        if (value := getattr(document, key))
    }
    document = replace(document, **composed)
    if document.language is None:
        return document
    if (code := language_code(document.language)) is None:
        raise InputError(name_of(document), f"its language is {document.language!r}, not one of {', '.join(LANGUAGES)}")
    return replace(document, language=code)


def with_language(document: Document) -> Document:
    """A checked document, with its language detected if need be. Raises InputError if that is none of ours."""
    return document if document.language or not document.text.strip() else replace(document, language=_detect(document))


def prepare(document: Document) -> Document:
    return with_language(checked(document))
