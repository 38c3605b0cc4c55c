"""Where a harness gets its tasks."""

from functools import lru_cache

from fs_review.catalog import Catalog
from fs_review.core.spec import Spec
from fs_review.core.task import Task


def default_split(catalog: Catalog, environment: str) -> str:
    """`test` if it is generated, and otherwise the middle level's. A few fixed sets say little."""
    splits = catalog.splits(environment)
    if any(split.name == "test" and not split.stored for split in splits):
        return "test"
    levels = [split.name for split in splits if split.endless and split.name.startswith("test")]
    return levels[(len(levels) - 1) // 2]


def shared_task(catalog: Catalog, environment: str, split: str, index: int) -> Task:
    return built(catalog, catalog.spec(environment, split, index))


# The rollouts of a group ask for the same task, at about the same time.
@lru_cache(maxsize=8)
def built(catalog: Catalog, spec: Spec) -> Task:
    return catalog.build(spec)
