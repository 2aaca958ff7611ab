"""Running a task on each document of a stream, in order: here, in a process a core, or on a Dask cluster."""

import gc
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, TypeVar

from kg_coref.document import Document
from kg_coref.errors import InputError, KgCorefError, UsageError, needing
from kg_coref.reading.preparing import name_of

T = TypeVar("T")
Task = Callable[[Document, int], T | InputError]  # takes the number of threads that it may use
Submit = Callable[[Document], Any]  # gives a future

_MOST_JOBS = 12  # by default; past this the one writer sets the pace
_AHEAD = 8  # documents queued for each worker
_FEW = 12  # documents, for which starting processes does not pay
_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # or the collector keeps walking the caches of words
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), "1")


def default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_JOBS)


def _follow(parent: int) -> None:
    """A worker leaves Ctrl-C to its parent, and ends with it however that ends."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _processes(task: Task[T], jobs: int) -> Iterator[tuple[Submit, int]]:
    # Unlike multiprocessing's, these do not import the caller's script.
    from loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(jobs, initializer=_follow, initargs=(os.getpid(),), env=_ONE_THREAD)
    try:
        yield (lambda document: pool.submit(task, document, 1)), jobs
    finally:
        pool.shutdown(kill_workers=True)


def _same(task: Task[T]) -> Task[T]:
    return task


def _apply(task: Task[T], document: Document) -> T | InputError:
    return task(document, 1)


@contextmanager
def _cluster(task: Task[T], address: str) -> Iterator[tuple[Submit, int]]:
    with needing("cluster"):
        from distributed import Client
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UsageError(f"{address}: no Dask scheduler answers there") from error
    with client:
        shared = client.submit(_same, task, pure=False)  # sent once, and made again if its worker dies
        threads = sum(client.nthreads().values())
        yield (lambda document: client.submit(_apply, shared, document, pure=False)), max(2, threads)


def _outcome(document: Document, future: Any) -> Any:
    try:
        return future.result()
    except BrokenExecutor as error:
        cause = f"a worker process died near {name_of(document)}, perhaps for lack of memory; try fewer --jobs"
        raise KgCorefError(cause) from error
    except Exception as error:
        if type(error).__module__.partition(".")[0] not in ("distributed", "concurrent"):
            raise
        raise KgCorefError(f"the cluster failed on {name_of(document)}: {error}") from error


def run_all(
    task: Task[T], documents: Iterable[Document | InputError], jobs: int | None = None, scheduler: str | None = None
) -> Generator[T | InputError, None, None]:
    """Errors in `documents` pass through in their places."""
    jobs, remaining = jobs or default_jobs(), iter(documents)
    first = list(islice(remaining, _FEW * (jobs > 1)))
    if not scheduler and len(first) < _FEW:
        yield from (d if isinstance(d, InputError) else task(d, jobs) for d in chain(first, remaining))
        return
    with _cluster(task, scheduler) if scheduler else _processes(task, jobs) as (submit, width):
        pending: deque[tuple[Document, Any] | InputError] = deque()
        for document in chain(first, remaining, [None]):
            if document is not None:
                pending.append(document if isinstance(document, InputError) else (document, submit(document)))
            while len(pending) > width * _AHEAD * (document is not None):
                yield entry if isinstance(entry := pending.popleft(), InputError) else _outcome(*entry)
