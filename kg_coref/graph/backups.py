"""A whole store as one file: gzipped N-Quads, with the store's settings in a comment on the first line."""

import gzip
import json
import zlib
from pathlib import Path

from pyoxigraph import RdfFormat, Store

from kg_coref.errors import InputError, StoreError
from kg_coref.graph.storage import Storage, check_format
from kg_coref.reading.files import cause_of, replacing

_MARK = b"# kg-coref backup "


def back_up(storage: Storage, target: Path) -> None:
    """Of the latest commit, so a writer may go on meanwhile."""
    snapshot = storage.newest()
    with replacing(target) as file, gzip.GzipFile("", "wb", 3, file) as stream:
        stream.write(_MARK + json.dumps(storage.settings()).encode() + b"\n")
        snapshot.store.dump(stream, RdfFormat.N_QUADS)  # type: ignore[arg-type]


def restore(source: Path, folder: Path) -> None:
    """Into a folder that holds no documents yet. If it fails, that is still so."""
    if Storage(folder).snapshots.numbers():
        raise StoreError(f"{folder}: is a store already; restore into a new folder")
    try:
        with gzip.open(source) as stream:
            header = stream.readline(2**24)
            if not header.startswith(_MARK):
                raise InputError(str(source), "is not a backup of a store")
            settings = check_format(json.loads(header.removeprefix(_MARK)), source)
            storage = Storage(folder, settings["base"])
            with storage.locked():
                store: Store = storage.working_copy()
                try:
                    store.bulk_load(stream, RdfFormat.N_QUADS)  # type: ignore[arg-type]
                    storage.save_settings(settings)
                    storage.snapshots.publish(store, 1, {})
                finally:
                    del store
                    storage.discard_work()
                    if not storage.snapshots.numbers():
                        storage.forget_settings()
    except (OSError, EOFError, zlib.error, SyntaxError, ValueError) as error:
        raise InputError(str(source), cause_of(error)) from error
