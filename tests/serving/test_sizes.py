"""The memory limit is only as good as its estimate of each task."""

import gc
import tracemalloc

import pytest

from fs_review.catalog import Catalog
from fs_review.serving.builders import packed
from fs_review.serving.tasks import size_by_prompt

CATALOG = Catalog()
SPLITS = [
    (name, split)
    for name in CATALOG.environments
    for split in CATALOG.splits(name)
    # Tracing an audit's build would take minutes, and every slow task is measured the same way.
    if split.type == "test" and not (split.slow and CATALOG.environments[name].has_budget)
]


@pytest.mark.parametrize(("name", "split"), SPLITS, ids=lambda each: getattr(each, "name", each))
def test_the_estimate_is_above_the_traced_size_but_near_it(name, split):
    # What the first build imports and caches is not the task's.
    CATALOG.task(name, split.name, 1)
    tracemalloc.start()
    task = CATALOG.task(name, split.name, 1).for_episodes()
    gc.collect()
    traced = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    estimate = packed(task)[1] if split.slow else size_by_prompt(task)
    assert traced < estimate < 6 * traced
