"""Estimates of the memory that a built task takes. They err on the high side."""

import gc
import sys
from types import FunctionType, ModuleType

from fs_review.core.task import Task
from fs_review.core.tools import Tool

_SAMPLE = 24
_SHARED_BY_ALL = (type, ModuleType, FunctionType, Tool)


def size_by_prompt(task: Task) -> int:
    """Costs nothing, and holds for a task whose prompt prints all of it."""
    return 8_192 + 10 * len(task.prompt)


def size_by_sampling(task: Task) -> int:
    """Walks the task's objects, and takes an even sample of each long collection."""
    seen: set[int] = set()
    total = 0.0
    pending: list[tuple[object, float]] = [(task, 1.0)]
    while pending:
        item, weight = pending.pop()
        if id(item) in seen or isinstance(item, _SHARED_BY_ALL):
            continue
        seen.add(id(item))
        total += weight * sys.getsizeof(item)
        if parts := gc.get_referents(item):
            # An odd step meets both the keys and the values of a dict.
            sample = parts[:: len(parts) // _SAMPLE | 1]
            pending += [(part, weight * len(parts) / len(sample)) for part in sample]
    return int(total)
