"""The server's end of a worker process.

Slow work in a thread would share the interpreter lock with the event loop. The standard process
pool will not do either: it cannot send a job to the process that holds its task, and a process
of it runs one job at a time.
"""

import asyncio
import itertools
import os
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from fs_review.catalog import Catalog
from fs_review.core.spec import Spec
from fs_review.serving.worker import LENGTH, Job, Lane, Reply, adopt, forget, framed

T = TypeVar("T")

_PROGRAM = "from fs_review.serving.worker import main; main()"


class WorkerLost(Exception):
    """The process ended with a job in hand."""


class Worker:
    """One process, started when first needed. Functions, arguments and results must pickle."""

    def __init__(self, catalog: Catalog) -> None:
        self.jobs = 0
        self._catalog = catalog
        self._process: Process | None = None
        self._reader: asyncio.Task[None] | None = None
        self._starting = asyncio.Lock()
        self._numbers = itertools.count(1)
        self._awaited: dict[int, asyncio.Future[Reply]] = {}

    async def run(self, lane: Lane, function: Callable[..., T], *arguments: Any) -> T:
        job = Job(next(self._numbers), lane, function, arguments)
        self.jobs += 1
        try:
            reply = await self._attempt(job)
            if isinstance(reply.error, WorkerLost):
                # A job changes nothing, and the next process rebuilds any task from its spec.
                reply = await self._attempt(job)
        finally:
            self.jobs -= 1
        if reply.error is not None:
            raise reply.error
        value: T = reply.value
        return value

    def forget(self, spec: Spec) -> None:
        self._send(Job(0, "at_once", forget, (spec,)))

    async def stop(self) -> None:
        if self._process is not None and self._reader is not None:
            assert self._process.stdin is not None
            self._process.stdin.close()
            await self._reader

    async def _attempt(self, job: Job) -> Reply:
        async with self._starting:
            if self._process is None:
                await self._start()
        self._send(job)
        self._awaited[job.number] = asyncio.get_running_loop().create_future()
        return await self._awaited[job.number]

    async def _start(self) -> None:
        variables = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        self._process = await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-c", _PROGRAM, stdin=PIPE, stdout=PIPE, env=variables
        )
        self._reader = asyncio.create_task(self._read_replies(self._process))
        self._send(Job(0, "at_once", adopt, (self._catalog,)))

    def _send(self, job: Job) -> None:
        # If the process has just ended, the reader is about to fail whatever is awaited.
        if self._process and self._process.stdin and not self._process.stdin.is_closing():
            self._process.stdin.write(framed(job))

    async def _read_replies(self, process: Process) -> None:
        assert process.stdout is not None
        try:
            with suppress(asyncio.IncompleteReadError, ConnectionError):
                while True:
                    (length,) = LENGTH.unpack(await process.stdout.readexactly(LENGTH.size))
                    self._deliver(pickle.loads(await process.stdout.readexactly(length)))
        finally:
            self._process = None
            for number in list(self._awaited):
                self._deliver(Reply(number, None, WorkerLost()))
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()

    def _deliver(self, reply: Reply) -> None:
        awaited = self._awaited.pop(reply.number)
        if not awaited.cancelled():
            awaited.set_result(reply)
