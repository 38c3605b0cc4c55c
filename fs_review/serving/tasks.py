"""Built tasks: shared by the sessions that use them, then kept for reuse in a bounded cache.

A quick task lives in the server's process. A slow one lives in a worker, and the server holds
only its prompt and tools.
"""

import asyncio
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from fs_review.catalog import Catalog
from fs_review.serving.bodies import encode
from fs_review.serving.calls import text_block
from fs_review.serving.limits import MIB, Limits
from fs_review.serving.memory import Memory
from fs_review.serving.sizes import estimated_size
from fs_review.serving.workers import Worker, on_kept_task, on_passing_task
from fs_review.spec import Spec
from fs_review.task import HostedTask
from fs_review.tools import Tool

T = TypeVar("T")

# Charged until the build tells better, so that a burst of sessions cannot all pass the limit.
_UNBUILT_QUICK_SIZE = 64 * 1024
_UNBUILT_SLOW_SIZE = 8 * MIB


@dataclass(frozen=True, slots=True)
class Summary:
    """What the server needs of a task, wherever the task lives."""

    # The body of the reply to /prompt.
    prompt: bytes
    # The submit tool comes first.
    tools: tuple[Tool, ...]
    size: int


class Lease:
    """The use of one task by any number of sessions. `summary` is there once it is built."""

    summary: Summary

    def __init__(self, spec: Spec, worker: Worker | None) -> None:
        self.spec = spec
        self.worker = worker
        self.task: HostedTask | None = None
        self.size = _UNBUILT_SLOW_SIZE if worker else _UNBUILT_QUICK_SIZE
        self.users = 0
        self.built = False
        self.building = asyncio.Lock()


class Tasks:
    def __init__(
        self, catalog: Catalog, limits: Limits, memory: Memory, on_build: Callable[[], None]
    ) -> None:
        self.catalog = catalog
        self._on_build = on_build
        self.cached_size = 0
        self._cache_limit = limits.cache_mib * MIB
        self._memory = memory
        self._in_use: dict[Spec, Lease] = {}
        self._cached: OrderedDict[Spec, Lease] = OrderedDict()
        self._workers = [Worker(catalog) for _ in range(limits.workers)]
        self._turn = 0
        self._loop_builder = asyncio.Lock()
        # For large bodies, which must not queue behind builds and queries.
        self.spare_worker = Worker(catalog)

    async def apply(self, spec: Spec, function: Callable[..., T], *arguments: Any) -> T:
        """`function(task, *arguments)`, where the task lives. All three may have to pickle."""
        lease = self.acquire(spec)
        try:
            await self.build(lease)
            if lease.task is not None:
                return function(lease.task, *arguments)
            return await self.apply_off_loop(lease, function, *arguments)
        finally:
            self.release(lease)

    async def apply_off_loop(self, lease: Lease, function: Callable[..., T], *arguments: Any) -> T:
        if lease.worker is None:
            return await self.spare_worker.run(on_passing_task, lease.spec, function, *arguments)
        # The session may close meanwhile, and a task evicted too soon would be kept for ever.
        lease.users += 1
        try:
            return await lease.worker.run(on_kept_task, lease.spec, function, *arguments)
        finally:
            self.release(lease)

    def acquire(self, spec: Spec) -> Lease:
        """Raises InputError for a spec that names no task, and Refusal if memory is full."""
        self.catalog.require(spec)
        self._memory.require_room()
        lease = self._in_use.get(spec)
        if lease is None:
            if lease := self._cached.pop(spec, None):
                self.cached_size -= lease.size
            else:
                lease = Lease(spec, self._idlest_worker() if _is_slow(spec) else None)
            self._in_use[spec] = lease
            self._memory.used += lease.size
        lease.users += 1
        return lease

    async def build(self, lease: Lease) -> None:
        """The caller must hold the lease until this returns."""
        if lease.built:
            return
        async with lease.building:
            if not lease.built:
                lease.summary = await self._summarise(lease)
                self._memory.used += lease.summary.size - lease.size
                lease.size = lease.summary.size
                lease.built = True
                self._on_build()

    def release(self, lease: Lease) -> None:
        lease.users -= 1
        if lease.users:
            return
        del self._in_use[lease.spec]
        self._memory.used -= lease.size
        self._cached[lease.spec] = lease
        self.cached_size += lease.size
        while self.cached_size > self._cache_limit:
            spec, oldest = self._cached.popitem(last=False)
            self.cached_size -= oldest.size
            if oldest.worker is not None:
                oldest.worker.forget(spec)

    def stop(self) -> None:
        for worker in (*self._workers, self.spare_worker):
            worker.stop()

    async def _summarise(self, lease: Lease) -> Summary:
        if lease.worker is not None:
            return await self.apply_off_loop(lease, _portable_summary)
        # One build for each turn of the loop: a burst of new sessions leaves room for the rest.
        async with self._loop_builder:
            await asyncio.sleep(0)
            lease.task = self.catalog.build(lease.spec)
        return _summary(lease.task, (lease.task.submit_tool, *lease.task.reading_tools))

    def _idlest_worker(self) -> Worker:
        self._turn = (self._turn + 1) % len(self._workers)
        in_turn = self._workers[self._turn :] + self._workers[: self._turn]
        return min(in_turn, key=lambda worker: worker.jobs)


def _is_slow(spec: Spec) -> bool:
    return spec.level == 5 or (spec.id is not None and spec.split not in ("train", "test"))


def _summary(task: HostedTask, tools: tuple[Tool, ...]) -> Summary:
    prompt = encode([text_block(task.prompt)])
    return Summary(prompt, tools, estimated_size(task) + len(prompt))


def _portable_summary(task: HostedTask) -> Summary:
    # A tool that has been used carries its compiled validator, which does not pickle.
    tools = (task.submit_tool, *task.reading_tools)
    return _summary(task, tuple(Tool(tool.name, tool.description, tool.schema) for tool in tools))
