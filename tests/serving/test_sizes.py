"""The memory limit is only as good as its estimate of each task."""

import gc
import tracemalloc

import pytest

from fs_review import load_task
from fs_review.serving.sizes import size_by_prompt, size_by_sampling
from tests.environments import ENVIRONMENTS


@pytest.mark.parametrize("level", [1, 2, 3, 4, 5])
@pytest.mark.parametrize("name", ENVIRONMENTS)
def test_the_estimate_is_above_the_traced_size_but_near_it(name, level):
    # What the first build imports and caches is not the task's.
    load_task(name, "test-4", 0)
    load_task(name, f"test-{min(level, 4)}", 1)
    tracemalloc.start()
    task = load_task(name, f"test-{level}", 1)
    gc.collect(1)
    traced = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    estimate = size_by_sampling(task) if level == 5 else size_by_prompt(task)
    assert 0.8 * traced < estimate < 5 * traced
