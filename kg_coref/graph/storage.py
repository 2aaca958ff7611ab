"""A store's folder: immutable snapshots that anyone may read, and one writer's working copy.

The writer changes a hard-linked copy of the newest snapshot, and commits by publishing that copy as the next one with
an atomic rename. Whatever happens to the writer, readers and later writers see only whole commits.
"""

import fcntl
import json
import os
import shutil
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pyoxigraph import NamedNode, Store

from kg_coref.errors import StoreError, UsageError
from kg_coref.graph.vocabulary import DEFAULT_BASE, Iris
from kg_coref.reading.files import replacing

FORMAT = 1
CHANGES = "changes.json"  # in each snapshot: the documents and individuals that differ from the one before
_SETTINGS, _LOCK, _WORK, _SNAPSHOTS = "store.json", "writer.lock", "work", "snapshots"


def _try_lock(descriptor: int, mode: int) -> bool:
    try:
        fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def check_format(settings: dict[str, Any], where: Path) -> dict[str, Any]:
    if (version := int(settings["format"])) > FORMAT:
        raise StoreError(f"{where}: has format {version}, and this release reads up to {FORMAT}; upgrade kg-coref")
    return settings | {"base": str(settings["base"])}


def clone(source: Path, target: Path) -> Store:
    """A writable copy of a snapshot. Its table files never change, so they are shared where the disk allows."""
    shutil.rmtree(target, ignore_errors=True)
    target.mkdir(parents=True)
    shares = source.stat().st_dev == target.stat().st_dev
    for path in source.iterdir():
        (os.link if shares and path.suffix == ".sst" else shutil.copyfile)(path, target / path.name)
    return Store(target)


class Snapshot:
    """One commit, open for reading. It is not deleted while this object lives."""

    def __init__(self, path: Path) -> None:
        self.path = path
        descriptor = os.open(path, os.O_RDONLY)
        weakref.finalize(self, os.close, descriptor)
        fcntl.flock(descriptor, fcntl.LOCK_SH)
        self.store = Store.read_only(str(path))


class Snapshots:
    """A folder of numbered snapshots."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._open: Snapshot | None = None

    def numbers(self) -> list[int]:
        return sorted(int(name) for name in os.listdir(self.folder) if name.isdigit()) if self.folder.is_dir() else []

    def newest(self) -> Snapshot:
        while numbers := self.numbers():
            path = self.folder / str(numbers[-1])
            try:
                if self._open is None or self._open.path != path:
                    self._open = Snapshot(path)
                return self._open
            except (OSError, RuntimeError) as error:
                if self.numbers()[-1:] == numbers[-1:]:  # otherwise a writer has just replaced it
                    raise StoreError(f"{path}: cannot be opened: {error}") from error
        raise StoreError(f"{self.folder.parent}: nothing has been stored here yet")

    def publish(self, store: Store, number: int, files: dict[str, str]) -> None:
        draft = self.folder / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        self.folder.mkdir(exist_ok=True)
        store.flush()
        store.backup(draft)
        for name, text in files.items():
            with replacing(draft / name) as stream:
                stream.write(text.encode())
        draft.rename(self.folder / str(number))
        descriptor = os.open(self.folder, os.O_RDONLY)
        os.fsync(descriptor)
        os.close(descriptor)
        self.prune()

    def prune(self) -> None:
        self._open = None
        for number in self.numbers()[:-1]:
            path = self.folder / str(number)
            descriptor = os.open(path, os.O_RDONLY)
            if _try_lock(descriptor, fcntl.LOCK_EX):
                shutil.rmtree(path)
            os.close(descriptor)


class Storage:
    def __init__(self, folder: Path, base: str | None = None) -> None:
        self.folder, self._base = folder, base
        self.snapshots = Snapshots(folder / _SNAPSHOTS)
        self.work_path = folder / _WORK

    @property
    def exists(self) -> bool:
        return (self.folder / _SETTINGS).is_file()

    def settings(self) -> dict[str, Any]:
        if not self.exists:
            raise StoreError(f"{self.folder}: there is no store here; `kg-coref ingest` creates one")
        try:
            return check_format(json.loads((self.folder / _SETTINGS).read_bytes()), self.folder)
        except (ValueError, KeyError, TypeError) as error:
            raise StoreError(f"{self.folder / _SETTINGS}: is damaged: {error}") from error

    def save_settings(self, settings: dict[str, Any]) -> None:
        with replacing(self.folder / _SETTINGS) as stream:
            stream.write(json.dumps(settings).encode() + b"\n")

    def forget_settings(self) -> None:
        (self.folder / _SETTINGS).unlink()

    def iris(self) -> Iris:
        base = self.settings()["base"]
        if self._base not in (None, base):
            raise UsageError(f"{self.folder}: its IRIs begin with {base}, which cannot be changed")
        return Iris(base)

    def newest(self) -> Snapshot:
        self.iris()
        return self.snapshots.newest()

    def _check_new(self, base: str) -> None:
        try:
            NamedNode(base)
        except ValueError as error:
            raise UsageError(f"the base {base!r} is not an absolute IRI") from error
        if not base.endswith("/") or "#" in base:
            raise UsageError(f"the base {base!r} must end with / and have no #")
        if self.folder.exists() and set(os.listdir(self.folder)) - {_LOCK, f".{_SETTINGS}.draft"}:
            raise StoreError(f"{self.folder}: is not empty and is not a store; name a new folder")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Be the only writer, creating the store if need be."""
        base = self._base or DEFAULT_BASE
        if not self.exists:
            self._check_new(base)
        self.folder.mkdir(parents=True, exist_ok=True)
        with (self.folder / _LOCK).open("a+") as lock:
            if not _try_lock(lock.fileno(), fcntl.LOCK_EX):
                lock.seek(0)
                raise StoreError(
                    f"{self.folder}: process {lock.read() or '?'} is writing to this store; try again when it ends"
                )
            lock.truncate(0)
            print(f"{os.getpid()} on {os.uname().nodename}", end="", file=lock, flush=True)
            if not self.exists:
                self.save_settings({"format": FORMAT, "base": base})
            yield

    def working_copy(self) -> Store:
        if numbers := self.snapshots.numbers():
            return clone(self.snapshots.folder / str(numbers[-1]), self.work_path)
        self.discard_work()
        return Store(self.work_path)

    def discard_work(self) -> None:
        shutil.rmtree(self.work_path, ignore_errors=True)
