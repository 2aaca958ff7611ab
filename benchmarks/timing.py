"""What the parts of speed.py share."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

PROGRAMS = Path(sys.executable).parent
COMMAND = PROGRAMS / "kg-coref"


@dataclass
class Bench:
    articles: list
    folder: Path
    size: int

    @property
    def small(self):
        return self.folder / "100"

    @property
    def large(self):
        return self.folder / str(self.size)

    @contextmanager
    def scratch(self):
        with TemporaryDirectory(dir=self.folder) as folder:
            yield Path(folder)


def save(documents, path):
    """As JSON Lines, under ids that no store has."""
    records = (
        {"id": f"new-{at}", "text": d.text, "language": d.language, "date": d.date and str(d.date)}
        for at, d in enumerate(documents)
    )
    path.write_text("\n".join(map(json.dumps, records)))
    return path


def copy_store(source, target):
    def copy(old, new):
        (os.link if old.endswith(".sst") else shutil.copyfile)(old, new)

    shutil.copytree(source, target, copy_function=copy)
    os.sync()
    return target


def seconds(*command):
    started = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    return time.perf_counter() - started


def seconds_and_megabytes(*command):
    """The memory is the peak of the largest process."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(list(map(str, command)), stderr=subprocess.DEVNULL)
    while True:
        with suppress(subprocess.TimeoutExpired, psutil.TimeoutExpired):
            assert not process.wait(0.5), command
            return time.perf_counter() - started, peak / 1e6
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, *(each.memory_info().rss for each in (process, *process.children())))
