"""Lanes of query workers, so that runaway queries cannot starve ordinary ones."""

import asyncio
import json
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from kg_coref.server.settings import MAX_WAITING_QUERIES, MAX_WAITING_SLOW_QUERIES, QUICK_CPU_SECONDS, Settings

_IDLE_SECONDS = 60  # after which a worker ends, and lets go of its snapshot


class Reply(NamedTuple):
    status: int
    media_type: str  # "" for an error message
    body: bytes


class _Lane:
    def __init__(self, folder: Path, workers: int, waiting: int, niceness: int) -> None:
        self._command = [sys.executable, "-P", "-m", "kg_coref.server.worker", str(folder), str(niceness)]
        self._slots, self._room = asyncio.Semaphore(workers), workers + waiting
        self._idle: list[tuple[asyncio.subprocess.Process, asyncio.TimerHandle]] = []
        self._all: set[asyncio.subprocess.Process] = set()

    async def _take(self) -> asyncio.subprocess.Process:
        while self._idle:
            process, timer = self._idle.pop()
            timer.cancel()
            if process.returncode is None:
                return process
        process = await asyncio.create_subprocess_exec(
            *self._command, stdin=asyncio.subprocess.PIPE, stdout=asyncio.subprocess.PIPE
        )
        self._all = {process, *(other for other in self._all if other.returncode is None)}
        return process

    def _retire(self, process: asyncio.subprocess.Process) -> None:
        self._idle = [entry for entry in self._idle if entry[0] is not process]
        with suppress(ProcessLookupError):
            process.kill()

    async def _exchange(self, request: dict[str, Any]) -> Reply | int:
        process = await self._take()
        assert process.stdin
        assert process.stdout
        try:
            process.stdin.write(json.dumps(request).encode() + b"\n")
            status, media_type, size = json.loads(await process.stdout.readuntil(b"\n"))
            reply = Reply(status, media_type, await process.stdout.readexactly(size))
        except asyncio.IncompleteReadError:
            return -await process.wait()
        except asyncio.CancelledError:
            self._retire(process)
            raise
        self._idle.append((process, asyncio.get_running_loop().call_later(_IDLE_SECONDS, self._retire, process)))
        return reply

    @property
    def is_full(self) -> bool:
        return not self._room

    async def ask(self, request: dict[str, Any]) -> Reply | int:
        """The reply, or the signal that ended the worker."""
        if self.is_full:
            return Reply(503, "", b"too many queries of this size are waiting; try again shortly")
        self._room -= 1
        try:
            async with self._slots:
                return await self._exchange(request)
        finally:
            self._room += 1

    async def close(self) -> None:
        for process in self._all:
            self._retire(process)
            await process.wait()


class QueryPool:
    """One query at a time runs in the open lane, however long it takes. Any other starts in the quick lane, and if it
    outgrows that, again in the slow lane, at low priority.
    """

    def __init__(self, snapshots: Path, settings: Settings) -> None:
        cores, self._settings = min(os.cpu_count() or 1, 16), settings
        self._open = _Lane(snapshots, 1, 0, niceness=0)
        self._quick = _Lane(snapshots, 2 * cores + 2, MAX_WAITING_QUERIES, niceness=0)
        self._slow = _Lane(snapshots, cores, MAX_WAITING_SLOW_QUERIES, niceness=10)

    async def ask(self, query: str, accept: str | None, **options: Any) -> Reply:
        limit = self._settings.timeout
        request = {
            "query": query,
            "accept": accept,
            "options": options,
            "max_bytes": self._settings.max_answer_bytes,
            "seconds": limit,
        }
        lane, seconds = (self._quick, QUICK_CPU_SECONDS) if self._open.is_full else (self._open, 0)
        reply = await lane.ask(request | {"cpu_seconds": seconds})
        if reply == signal.SIGPROF:
            try:
                reply = await asyncio.wait_for(self._slow.ask(request | {"cpu_seconds": 0}), limit)
            except TimeoutError:
                reply = signal.SIGALRM
        if isinstance(reply, Reply):
            return reply
        if reply == signal.SIGALRM:
            return Reply(504, "", f"the query was stopped at the time limit of {limit:g} seconds".encode())
        return Reply(500, "", b"the query was stopped: it ran out of memory, or crashed the query engine")

    async def close(self) -> None:
        await asyncio.gather(self._open.close(), self._quick.close(), self._slow.close())
