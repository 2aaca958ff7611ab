"""Opening files, and turning their bytes into text."""

import bz2
import gzip
import hashlib
import lzma
import os
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from kg_coref.errors import InputError

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}
READ_ERRORS = (OSError, EOFError, lzma.LZMAError, zlib.error)
_CODE_PAGES = {"lt": "cp1257", "ru": "cp1251", "pl": "cp1250", "en": "cp1252", "es": "cp1252", "pt": "cp1252"}


def kind_of(path: Path) -> str:
    """The file's suffix, under any compression."""
    return (path.with_suffix("") if path.suffix.lower() in _OPENERS else path).suffix.lower()


def open_bytes(path: Path) -> IO[bytes]:
    stream: IO[bytes] = _OPENERS.get(path.suffix.lower(), open)(path, "rb")
    return stream


def cause_of(error: Exception) -> str:
    return f"cannot be read: {getattr(error, 'strerror', None) or error}"


def file_id(path: Path) -> str:
    """The file's name and a digest of its folder, so that namesakes differ and no path gets published."""
    path = Path(os.path.realpath(path.parent), path.name)
    return (
        f"{os.fsencode(path.name).decode(errors='replace')}~{hashlib.sha256(os.fsencode(path.parent)).hexdigest()[:8]}"
    )


def decode(data: bytes, source: str, language: str | None = None) -> str:
    from charset_normalizer import from_bytes

    legacy = [_CODE_PAGES[language]] if language in _CODE_PAGES else ["cp1257", "cp1251"]
    match = from_bytes(
        data, cp_isolation=["utf_8", "utf_16", *legacy], threshold=1.0, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in (text := str(match)):
        raise InputError(source, f"is not text in UTF-8, UTF-16 or {' or '.join(legacy).replace('cp', 'Windows-')}")
    return text.removeprefix("\ufeff")


def read_text(stream: IO[bytes], source: str, limit: int, language: str | None = None) -> str:
    data = stream.read(limit + 1)
    if len(data) > limit:
        raise InputError(source, f"is larger than the limit of {limit // 2**20} MiB")
    return decode(data, source, language)
