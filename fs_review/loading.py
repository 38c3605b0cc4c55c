"""The two public ways to get a task."""

from functools import lru_cache

from fs_review.catalog import Catalog, Folder
from fs_review.core.spec import DEFAULT_SEED, Spec, require_scoring, require_whole_number
from fs_review.core.task import Task


def load_task(
    environment: str,
    split: str,
    index: int,
    *,
    seed: int = DEFAULT_SEED,
    scoring: str | None = None,
    tasks: Folder | None = None,
) -> Task:
    """Build a task. `tasks` is a folder of imported tasks, which adds a split of its name.

    Raises ValueError for an argument that names no task.
    """
    return _catalog(seed, scoring, tasks).task(environment, split, index)


def task_from_spec(spec: object, *, tasks: Folder | None = None) -> Task:
    """Rebuild the task that `spec` came from. Raises ValueError if it names none."""
    return _catalog(DEFAULT_SEED, None, tasks).build(Spec.from_json(spec))


def _catalog(seed: int, scoring: str | None, tasks: Folder | None) -> Catalog:
    if tasks is not None:
        return Catalog(seed=seed, scoring=scoring, task_folders=[tasks])
    # Checked before the cache, which would answer an unhashable value with a TypeError.
    require_whole_number("seed", seed)
    require_scoring(scoring)
    return _built_in_catalog(seed, scoring)


@lru_cache(maxsize=16)
def _built_in_catalog(seed: int, scoring: str | None) -> Catalog:
    return Catalog(seed=seed, scoring=scoring)
