"""A process that answers SPARQL queries, one at a time, over its standard streams.

Oxigraph cannot be interrupted, so the limits are timers whose signals end the process.
"""

import io
import json
import os
import resource
import signal
import sys
from pathlib import Path
from typing import Any

from pyoxigraph import QueryBoolean, QueryResultsFormat, QueryTriples, RdfFormat

from kg_coref.errors import QueryError, StoreError
from kg_coref.graph.sparql import run_query, write_answer
from kg_coref.graph.storage import Snapshots
from kg_coref.server.negotiation import GRAPH_TYPES, RESULT_TYPES, choose_type
from kg_coref.server.settings import WORKER_MEMORY_BYTES


class _TooLargeError(Exception):
    pass


class _Answer(io.BytesIO):
    def __init__(self, limit: int) -> None:
        super().__init__()
        self._limit = limit

    def write(self, data: Any) -> int:
        if self.tell() + len(data) > self._limit:
            raise _TooLargeError
        return super().write(data)


def _answer(snapshots: Snapshots, request: dict[str, Any]) -> tuple[int, str, bytes]:
    """(status, media type, body). The body is built whole before any of it is sent."""
    output = _Answer(request["max_bytes"])
    try:
        answer = run_query(snapshots.newest().store, request["query"], **request["options"])
        types = GRAPH_TYPES if isinstance(answer, QueryTriples) else RESULT_TYPES
        offered = [name for name in types if not (isinstance(answer, QueryBoolean) and name.startswith("text/"))]
        if (
            media_type := choose_type(request["accept"], offered) or choose_type(request["accept"], list(types))
        ) is None:
            return 406, "", f"this answer comes as {', '.join(types)}".encode()
        form = (RdfFormat if isinstance(answer, QueryTriples) else QueryResultsFormat).from_extension(types[media_type])
        assert form is not None
        write_answer(answer, output, form)
    except _TooLargeError:
        return (
            413,
            "",
            f"the answer is larger than {request['max_bytes']:,} bytes; page through it with LIMIT and OFFSET".encode(),
        )
    except (QueryError, RuntimeError) as error:
        return 400, "", str(error).encode()
    except (StoreError, OSError) as error:
        print(error, file=sys.stderr)
        return 500, "", b"the store could not be read"
    return 200, media_type, output.getvalue()


def main(folder: str, niceness: str) -> None:
    os.nice(int(niceness))
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (WORKER_MEMORY_BYTES, WORKER_MEMORY_BYTES))
    snapshots = Snapshots(Path(folder))
    for line in sys.stdin.buffer:
        request = json.loads(line)
        snapshots.newest()  # opening a snapshot is not the query's time
        signal.setitimer(signal.ITIMER_PROF, request["cpu_seconds"])
        signal.setitimer(signal.ITIMER_REAL, request["seconds"])
        status, media_type, body = _answer(snapshots, request)
        for timer in (signal.ITIMER_PROF, signal.ITIMER_REAL):
            signal.setitimer(timer, 0)
        sys.stdout.buffer.writelines([json.dumps([status, media_type, len(body)]).encode() + b"\n", body])
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])
