"""Opening files, and turning their bytes into text."""

import bz2
import gzip
import hashlib
import lzma
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from kg_coref.errors import InputError
from kg_coref.languages import LANGUAGES, setting

DECOMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}
READ_ERRORS = (OSError, EOFError, lzma.LZMAError, zlib.error, UnicodeError)
_LIKELIEST = ("lt", "ru")  # with more code pages to choose from, the guess is often wrong


def kind_of(path: Path) -> str:
    """The file's suffix, under any compression."""
    return (path.with_suffix("") if path.suffix.lower() in DECOMPRESSORS else path).suffix.lower()


def open_bytes(path: Path) -> IO[bytes]:
    stream: IO[bytes] = DECOMPRESSORS.get(path.suffix.lower(), open)(path, "rb")
    return stream


def cause_of(error: Exception) -> str:
    return f"cannot be read: {getattr(error, 'strerror', None) or error}"


def file_id(path: Path) -> str:
    """The file's name and a digest of its folder, so that namesakes differ and no path gets published."""
    path = Path(os.path.realpath(path.parent), path.name)
    return (
        f"{os.fsencode(path.name).decode(errors='replace')}~{hashlib.sha256(os.fsencode(path.parent)).hexdigest()[:8]}"
    )


def decode(data: bytes, source: str, language: str | None = None, declared: str | None = None) -> str:
    """`declared` is the encoding that the file itself names."""
    with suppress(UnicodeError):  # a guess can prefer a code page to valid UTF-8
        if b"\0" not in data:
            return data.decode("utf-8-sig")
    from charset_normalizer import from_bytes

    languages = [language] if language in LANGUAGES else _LIKELIEST
    legacy = [declared] if declared else [setting(str(code), "code_page") for code in languages]
    match = from_bytes(
        data, cp_isolation=["utf_8", "utf_16", *legacy], threshold=1.0, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in (text := str(match)):
        raise InputError(source, f"is not text in UTF-8, UTF-16 or {' or '.join(legacy).replace('cp', 'Windows-')}")
    return text.removeprefix("\ufeff")


def read_bytes(stream: IO[bytes], source: str, limit: int) -> bytes:
    data = stream.read(limit + 1)
    if len(data) > limit:
        raise InputError(source, f"is larger than the limit of {limit // 2**20:,} MiB")
    return data


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A stream that becomes the file only once it is whole, so that a failure never costs the last good one."""
    if path.exists() and not path.is_file():
        with path.open("wb") as stream:
            yield stream
        return
    draft = path.with_name(f".{path.name}.draft")
    try:
        with draft.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
