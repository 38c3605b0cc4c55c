"""The process pool that builds slow tasks. In a thread, a build would slow every request."""

import asyncio
import multiprocessing
import os
import pickle
import signal
import threading
import tracemalloc
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

from fs_review.catalog import Catalog
from fs_review.core.spec import Spec

_ATTEMPTS = 3
# The pool waits for ever on a process that dies while it sends its result.
_LONGEST_SECONDS = 600

_catalog: Catalog


class Builders:
    def __init__(self, catalog: Catalog, processes: int) -> None:
        self._catalog = catalog
        self._processes = processes
        self._pool: ProcessPoolExecutor | None = None

    async def build(self, spec: Spec, attempts: int = _ATTEMPTS) -> tuple[bytes, int]:
        """The pickled task, and the memory that it takes once loaded. A lost job is run again."""
        pool = self._pool = self._pool or ProcessPoolExecutor(
            self._processes, multiprocessing.get_context("spawn"), _adopt, (self._catalog,)
        )
        try:
            async with asyncio.timeout(_LONGEST_SECONDS):
                return await asyncio.wrap_future(pool.submit(_build, spec))
        except (BrokenProcessPool, TimeoutError):
            if self._pool is pool:
                self.stop()
            if attempts == 1:
                raise
        return await self.build(spec, attempts - 1)

    def stop(self) -> None:
        if self._pool is not None:
            self._pool.shutdown(wait=False)
            self._pool = None
        for process in multiprocessing.active_children():
            process.kill()


def packed(task: object) -> tuple[bytes, int]:
    pickled = pickle.dumps(task, pickle.HIGHEST_PROTOCOL)
    tracemalloc.start()
    try:
        pickle.loads(pickled)
        return pickled, tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def _build(spec: Spec) -> tuple[bytes, int]:
    return packed(_catalog.build(spec))


def _adopt(catalog: Catalog) -> None:
    global _catalog
    _catalog = catalog
    # Ctrl-C reaches the whole process group, and the server decides what to stop.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_the_server, daemon=True).start()


def _exit_with_the_server() -> None:
    server = multiprocessing.parent_process()
    assert server is not None
    server.join()
    os._exit(0)
