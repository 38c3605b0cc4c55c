"""Processes for slow work. A thread would share the interpreter lock with the event loop."""

import asyncio
import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from typing import Any, TypeVar

from fs_review.catalog import Catalog
from fs_review.spec import Spec
from fs_review.task import HostedTask

T = TypeVar("T")

# State of a worker process.
_catalog: Catalog
_kept: dict[Spec, HostedTask] = {}


class Worker:
    """One process, started when first needed. Functions and their results must pickle."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._pool: ProcessPoolExecutor | None = None
        self.jobs = 0

    async def run(self, function: Callable[..., T], *arguments: Any) -> T:
        self.jobs += 1
        try:
            with suppress(BrokenProcessPool):
                return await self._attempt(function, arguments)
            # The process was killed. Jobs change nothing, and its successor rebuilds any task.
            return await self._attempt(function, arguments)
        finally:
            self.jobs -= 1

    def forget(self, spec: Spec) -> None:
        if self._pool is not None:
            with suppress(BrokenProcessPool):
                self._pool.submit(_forget, spec)

    def stop(self) -> None:
        if self._pool is not None:
            self._pool.shutdown(cancel_futures=True)

    async def _attempt(self, function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
        if self._pool is None:
            self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _prepare)
            # As an argument of the initializer, a large catalog would block until it was read.
            self._pool.submit(_adopt, self._catalog)
        pool = self._pool
        try:
            return await asyncio.wrap_future(pool.submit(function, *arguments))
        except BrokenProcessPool:
            if self._pool is pool:
                self._pool = None
                pool.shutdown(wait=False)
            raise


def on_kept_task(spec: Spec, function: Callable[..., T], *arguments: Any) -> T:
    if spec not in _kept:
        _kept[spec] = _catalog.build(spec)
    return function(_kept[spec], *arguments)


def on_passing_task(spec: Spec, function: Callable[..., T], *arguments: Any) -> T:
    return function(_catalog.build(spec), *arguments)


def calm_the_collector() -> None:
    """Kept tasks are many long-lived objects, which each full collection would walk."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000, 20, 20)


def _prepare() -> None:
    # A signal to the whole process group must not cut short the calls that the server awaits.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)
    threading.Thread(target=_exit_with_server, daemon=True).start()


def _exit_with_server() -> None:
    server = multiprocessing.parent_process()
    assert server is not None
    server.join()
    os._exit(1)


def _adopt(catalog: Catalog) -> None:
    global _catalog
    _catalog = catalog
    calm_the_collector()


def _forget(spec: Spec) -> None:
    _kept.pop(spec, None)
