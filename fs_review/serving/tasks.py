"""Built tasks: shared by the sessions that use them, then kept for reuse in a bounded cache."""

import asyncio
import pickle
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import TypeVar

from fs_review.catalog import Catalog
from fs_review.core.spec import Spec
from fs_review.core.task import Task
from fs_review.serving.builders import Builders
from fs_review.serving.limits import MIB, Limits, Memory

T = TypeVar("T")


@dataclass(slots=True)
class _Entry:
    task: Task | None = None
    size: int = 0
    users: int = 0
    building: asyncio.Lock = field(default_factory=asyncio.Lock)


class Tasks:
    def __init__(self, catalog: Catalog, limits: Limits, on_build: Callable[[], None]) -> None:
        self.catalog = catalog
        self.memory = Memory(limits.max_memory_mib, "open sessions")
        self.builders = Builders(catalog, limits.workers)
        self.cached_size = 0
        self._on_build = on_build
        self._cache_limit = limits.cache_mib * MIB
        self._in_use: dict[Spec, _Entry] = {}
        self._cached: OrderedDict[Spec, _Entry] = OrderedDict()
        # The pool gets no queue, so that the memory limit is checked just before each build.
        self._free_builders = asyncio.Semaphore(limits.workers)
        self._threads = ThreadPoolExecutor(2, "task")

    async def apply(self, spec: Spec, function: Callable[[Task], T]) -> T:
        """`function(task)`, off the event loop. A quick task is built again, to have it whole."""
        if not self.catalog.split(spec.environment, spec.split).slow:
            job = self._threads.submit(lambda: function(self.catalog.build(spec)))
            return await asyncio.wrap_future(job)
        task = await self.acquire(spec)
        try:
            return await asyncio.wrap_future(self._threads.submit(function, task))
        finally:
            self.release(spec)

    async def acquire(self, spec: Spec) -> Task:
        """Raises InputError for a spec that names no task, and Refusal if memory is full.

        A task in use is never refused: the rollouts of a group may be waiting for each other.
        """
        self.catalog.require(key := replace(spec, mix=None))
        if (entry := self._in_use.get(key)) is None:
            self.memory.require_room()
            entry = self._in_use[key] = self._cached.pop(key, _Entry())
            self.cached_size -= entry.size
            self.memory.used += entry.size
        entry.users += 1
        try:
            async with entry.building:
                if entry.task is None:
                    entry.task, entry.size = await self._build(key)
                    self.memory.used += entry.size
                    self._on_build()
        except BaseException:
            self.release(key)
            raise
        return entry.task

    def release(self, spec: Spec) -> None:
        entry = self._in_use[key := replace(spec, mix=None)]
        entry.users -= 1
        if entry.users:
            return
        del self._in_use[key]
        self.memory.used -= entry.size
        if 0 < entry.size <= self._cache_limit:
            self._cached[key] = entry
            self.cached_size += entry.size
        while self.cached_size > self._cache_limit:
            self.cached_size -= self._cached.popitem(last=False)[1].size

    async def _build(self, spec: Spec) -> tuple[Task, int]:
        if not self.catalog.split(spec.environment, spec.split).slow:
            task = self.catalog.build(spec).for_episodes()
            return task, size_by_prompt(task)
        async with self._free_builders:
            self.memory.require_room()
            pickled, size = await self.builders.build(spec)
            return await asyncio.wrap_future(self._threads.submit(pickle.loads, pickled)), size


def size_by_prompt(task: Task) -> int:
    """Costs nothing, and errs on the high side for a task whose prompt prints all of it."""
    return 8_192 + 10 * len(task.prompt)
