"""Where a harness gets its tasks."""

from functools import lru_cache

from fs_review.catalog import Catalog, Folder
from fs_review.core.errors import InputError
from fs_review.core.task import Task


def open_catalog(
    environment: str,
    *,
    seed: int,
    scoring: str | None = None,
    budget: float | None = None,
    tasks: Folder | None = None,
) -> Catalog:
    """From the settings that every harness takes, which are those of `load_task`."""
    folders = [] if tasks is None else [tasks]
    catalog = Catalog(seed=seed, scoring=scoring, budget=budget, task_folders=folders)
    if not catalog.environment(environment).has_budget and budget is not None:
        raise InputError(f"{environment} has no hours, so it takes no budget")
    return catalog


def default_split(catalog: Catalog, environment: str) -> str:
    """`test` if it is generated, and otherwise the middle level's. A few fixed sets say little."""
    splits = catalog.splits(environment)
    if any(split.name == "test" and not split.stored for split in splits):
        return "test"
    levels = [split.name for split in splits if split.endless and split.name.startswith("test")]
    return levels[(len(levels) - 1) // 2]


# The rollouts of a group ask for the same task, at about the same time.
@lru_cache(maxsize=8)
def shared_task(catalog: Catalog, environment: str, split: str, index: int) -> Task:
    return catalog.task(environment, split, index)
