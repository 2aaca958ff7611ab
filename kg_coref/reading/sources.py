"""The files under a path, through folders, compression and archives."""

import io
import os
import shutil
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from kg_coref.errors import InputError
from kg_coref.reading.files import DECOMPRESSORS, READ_ERRORS, cause_of

MAX_NESTING = 5  # archives and compressions, one inside another
MAX_EXPANSION, FREE_EXPANSION = 200, 256 * 2**20  # times the file's size, or these bytes if that is more
ARCHIVE_ERRORS = (*READ_ERRORS, zipfile.BadZipFile, tarfile.TarError, NotImplementedError)
_SHORTHANDS = {".tgz": ".tar.gz", ".txz": ".tar.xz", ".tbz2": ".tar.bz2"}
_LITTER = ("__MACOSX", "Thumbs.db", "desktop.ini")


class Source(NamedTuple):
    """An open file. Its stream is good until the next source is asked for."""

    name: str  # for messages
    path: Path  # in an archive, as if that were a folder
    kind: str  # its suffix, under any compression
    stream: io.BufferedReader


class _Allowance:
    """How many more bytes one file on disk may expand to."""

    def __init__(self, name: str, size: int) -> None:
        self._name, self._limit = name, max(FREE_EXPANSION, MAX_EXPANSION * size)
        self.spent = 0

    def metered(self, stream: IO[bytes]) -> io.BufferedReader:
        return cast(io.BufferedReader, io.BufferedReader(_Metered(stream, self)))

    def check(self, more: int = 0) -> None:
        if self.spent + more > self._limit:
            raise InputError(
                self._name, f"expands past the limit of {self._limit // 2**20:,} MiB for a file of its size"
            )


class _Metered(io.RawIOBase):
    def __init__(self, stream: IO[bytes], allowance: _Allowance) -> None:
        self._stream, self._allowance = stream, allowance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(min(len(buffer), 2**20))
        self._allowance.spent += len(data)
        self._allowance.check()
        buffer[: len(data)] = data
        return len(data)


def _is_hidden(name: str) -> bool:
    return (name.startswith((".", "~$")) and name not in (".", "..")) or name in _LITTER


def _holds_no_articles(folder: str, name: str, siblings: set[str]) -> bool:
    """A store, or the pictures and scripts that a browser saves beside a page."""
    page, _, suffix = name.rpartition("_")
    is_page_part = suffix == "files" and not siblings.isdisjoint((f"{page}.html", f"{page}.htm"))
    return is_page_part or all(Path(folder, name, part).is_file() for part in ("store.json", "writer.lock"))


def files_in(path: Path) -> Iterator[Path | InputError]:
    """The path itself, or every file under it that is not hidden, in a stable order."""
    if not path.is_dir():
        yield path
        return
    errors: list[OSError] = []
    seen = set()
    for folder, folders, names in os.walk(path, onerror=errors.append, followlinks=True):
        is_new, siblings = (real := os.path.realpath(folder)) not in seen, set(names)
        seen.add(real)
        folders[:] = sorted(
            f for f in folders if is_new and not (_is_hidden(f) or _holds_no_articles(folder, f, siblings))
        )
        yield from (Path(folder, name) for name in sorted(names) if is_new and not _is_hidden(name))
    yield from (InputError(error.filename, cause_of(error)) for error in errors)


def _zip_members(source: Source, allowance: _Allowance) -> Iterator[tuple[str, IO[bytes]] | InputError]:
    with tempfile.TemporaryFile() as copy:
        if not source.stream.seekable():
            shutil.copyfileobj(source.stream, copy)
        with zipfile.ZipFile(source.stream if source.stream.seekable() else copy) as archive:
            allowance.check(sum(member.file_size for member in archive.infolist()))
            for member in archive.infolist():
                if member.flag_bits & 1:
                    yield InputError(f"{source.name}/{member.filename}", "is locked with a password")
                elif not member.is_dir():
                    yield member.filename, archive.open(member)


def _tar_members(source: Source) -> Iterator[tuple[str, IO[bytes]] | InputError]:
    with tarfile.open(fileobj=source.stream, mode="r|") as archive:
        for member in archive:
            if member.isfile() and (stream := archive.extractfile(member)):
                yield member.name, stream
            elif not member.isdir():
                yield InputError(f"{source.name}/{member.name}", "is a link or a device, which is not followed")


def _unpacked(
    name: str, path: Path, inner: str, stream: io.BufferedReader, allowance: _Allowance, depth: int
) -> Iterator[Source | InputError]:
    """`inner` is the file's name without the compressions that have been taken off."""
    stem, kind = os.path.splitext(inner.lower())
    source = Source(name, path, kind, stream)
    if kind not in (*DECOMPRESSORS, *_SHORTHANDS, ".zip", ".tar"):
        yield source
    elif depth == MAX_NESTING:
        yield InputError(name, f"is packed more than {MAX_NESTING} levels deep")
    elif kind in _SHORTHANDS:
        yield from _unpacked(name, path, stem + _SHORTHANDS[kind], stream, allowance, depth)
    elif kind in DECOMPRESSORS:
        with DECOMPRESSORS[kind](stream, "rb") as packed:
            yield from _unpacked(name, path, stem, allowance.metered(packed), allowance, depth + 1)
    else:
        for member in _zip_members(source, allowance) if kind == ".zip" else _tar_members(source):
            if isinstance(member, InputError):
                yield member
            elif not any(map(_is_hidden, parts := member[0].replace("\0", "").split("/"))):
                inside = path.joinpath(*(part.replace("..", "__") for part in parts))
                metered = allowance.metered(member[1])
                yield from _unpacked(f"{name}/{member[0]}", inside, inside.name, metered, allowance, depth + 1)


def sources(given: Path) -> Iterator[Source | InputError]:
    """ "-" is standard input, which has no kind."""
    if str(given) == "-":
        yield Source("standard input", given, "", cast(io.BufferedReader, sys.stdin.buffer))
        return
    for path in files_in(given):
        try:
            if isinstance(path, InputError):
                raise path
            with path.open("rb") as stream:
                allowance = _Allowance(str(path), os.fstat(stream.fileno()).st_size)
                yield from _unpacked(str(path), path, path.name, stream, allowance, 0)
        except InputError as error:
            yield error
        except ARCHIVE_ERRORS as error:
            yield InputError(str(path), cause_of(error))
