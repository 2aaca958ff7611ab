"""The workers that run the network over a stream of documents."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from itertools import chain, islice
from pathlib import Path

from kg_coref.analysis.analyser import analyse
from kg_coref.analysis.runtime import SHIPPED_MODEL, OnnxModel
from kg_coref.document import Analysis, Document
from kg_coref.errors import InputError
from kg_coref.languages import LANGUAGES
from kg_coref.reading.preparing import prepare

_MOST_JOBS = 8  # by default; past this the Python stages, which share one core, set the pace
_AHEAD = 4  # documents queued for each worker

_model = cache(OnnxModel)


def default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_JOBS)


def analyse_all(
    documents: Iterable[Document | InputError],
    convention: str = "news",
    jobs: int | None = None,
    model: Path | None = None,
) -> Iterator[Analysis | InputError]:
    """The network's analysis of each document, or the reason that there is none, in input order.

    Workers are threads that share one copy of the model: ONNX Runtime releases the interpreter while it computes.
    """
    jobs, remaining = jobs or default_jobs(), iter(documents)
    first = list(islice(remaining, 2))
    if not first:
        return
    network = _model(model or SHIPPED_MODEL, jobs if len(first) == 1 else 1)
    network.style(convention)

    def submit(document: Document | InputError) -> Future[Analysis] | InputError:
        if isinstance(document, InputError):
            return document
        try:
            ready = prepare(document)
        except InputError as error:
            return error
        return pool.submit(analyse, network, ready, ready.language or LANGUAGES[0], convention)

    def result(entry: Future[Analysis] | InputError) -> Analysis | InputError:
        return entry if isinstance(entry, InputError) else entry.result()

    pool, pending = ThreadPoolExecutor(jobs), deque[Future[Analysis] | InputError]()
    try:
        for document in chain(first, remaining):
            pending.append(submit(document))
            if len(pending) > jobs * _AHEAD * (jobs > 1):
                yield result(pending.popleft())
        while pending:
            yield result(pending.popleft())
    finally:
        pool.shutdown(cancel_futures=True)
