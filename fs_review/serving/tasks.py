"""Built tasks: shared by the sessions that use them, then kept for reuse in a bounded cache.

A quick task lives in the server's process. A slow one lives in a worker, and the server holds
only its prompt and tools.
"""

import asyncio
from collections import Counter, OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from fs_review.catalog import Catalog
from fs_review.core.spec import Spec
from fs_review.core.task import Task
from fs_review.core.tools import Tool
from fs_review.serving.bodies import encode
from fs_review.serving.calls import text_block
from fs_review.serving.limits import MIB, Limits
from fs_review.serving.memory import Memory
from fs_review.serving.sizes import size_by_prompt, size_by_sampling
from fs_review.serving.worker import on_kept_task, on_passing_task
from fs_review.serving.workers import Worker

T = TypeVar("T")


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
        self.task: Task | None = None
        self.size = 0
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
        # Each process builds one task at a time, so the memory limit is checked before each.
        self._builders = {builder: asyncio.Lock() for builder in (None, *self._workers)}
        self._builds_due: Counter[Worker | None] = Counter()
        self._turn = 0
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
            return await self.spare_worker.run(
                "call", on_passing_task, lease.spec, function, *arguments
            )
        return await lease.worker.run("call", on_kept_task, lease.spec, function, *arguments)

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
        """The caller holds the lease meanwhile. Raises Refusal if memory fills up first."""
        if lease.built:
            return
        async with lease.building:
            if not lease.built:
                lease.summary = await self._summarise(lease)
                lease.size = lease.summary.size
                self._memory.used += lease.size
                lease.built = True
                self._on_build()

    def release(self, lease: Lease) -> None:
        lease.users -= 1
        if lease.users:
            return
        del self._in_use[lease.spec]
        if not lease.built:
            return
        self._memory.used -= lease.size
        self._cached[lease.spec] = lease
        self.cached_size += lease.size
        while self.cached_size > self._cache_limit:
            spec, oldest = self._cached.popitem(last=False)
            self.cached_size -= oldest.size
            if oldest.worker is not None:
                oldest.worker.forget(spec)

    async def stop(self) -> None:
        for worker in (*self._workers, self.spare_worker):
            await worker.stop()

    async def _summarise(self, lease: Lease) -> Summary:
        worker = lease.worker
        self._builds_due[worker] += 1
        try:
            async with self._builders[worker]:
                self._memory.require_room()
                if worker is not None:
                    return await worker.run("build", on_kept_task, lease.spec, _portable_summary)
                # One build in each turn of the loop, so a burst of sessions holds up no ping.
                await asyncio.sleep(0)
                lease.task = task = self.catalog.build(lease.spec)
                return _summary(task, (task.submit_tool, *task.working_tools), size_by_prompt(task))
        finally:
            self._builds_due[worker] -= 1

    def _idlest_worker(self) -> Worker:
        self._turn = (self._turn + 1) % len(self._workers)
        in_turn = self._workers[self._turn :] + self._workers[: self._turn]
        return min(in_turn, key=lambda worker: worker.jobs + self._builds_due[worker])


def _is_slow(spec: Spec) -> bool:
    return spec.level == 5 or (spec.id is not None and spec.split not in ("train", "test"))


def _summary(task: Task, tools: tuple[Tool, ...], size: int) -> Summary:
    prompt = encode([text_block(task.prompt)])
    return Summary(prompt, tools, size + len(prompt))


def _portable_summary(task: Task) -> Summary:
    # A tool that has been used carries its compiled validator, which does not pickle.
    tools = (task.submit_tool, *task.working_tools)
    copies = tuple(Tool(tool.name, tool.description, tool.schema) for tool in tools)
    return _summary(task, copies, size_by_sampling(task))
