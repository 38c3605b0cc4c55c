"""The spreadsheet-ops environment as a library: data sets, and a score for a text reply."""

from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

from fs_review.catalog import Catalog
from fs_review.core.errors import InputError, shown
from fs_review.core.spec import DEFAULT_SEED
from fs_review.core.task import Task
from fs_review.integrations.extras import require_extra
from fs_review.integrations.single_turn import examples, single_turn_environment
from fs_review.reconcile.environment import SPREADSHEET_OPS, STARTER_LEVEL

# `verifiers.v1` finds these through `__all__`. They are imported on first use.
_VERIFIERS_NAMES = ("NullHarness", "SpreadsheetOpsEnv", "SpreadsheetOpsTaskset")

__all__ = ["load_environment"]
if find_spec("verifiers") is not None:
    __all__ += _VERIFIERS_NAMES

# The data sets are held in memory.
_LARGEST_SIZE = 200_000


def load_environment(
    train_size: int = 96,
    eval_size: int = 24,
    seed: int = DEFAULT_SEED,
    difficulty: int = STARTER_LEVEL,
    scoring: str | None = None,
) -> Any:
    """An object with `dataset`, `eval_dataset`, `score(reply, example)` and `grade(...)`.

    With the `verifiers` extra it is a verifiers environment too. `difficulty` is a level from
    1 to 4, and `scoring` is "standard" or "balanced"; level 4 is always balanced. A bad argument
    raises a ValueError that names it.
    """
    _require_between("train_size", train_size, _LARGEST_SIZE)
    _require_between("eval_size", eval_size, _LARGEST_SIZE)
    _require_between("difficulty", difficulty, 4)
    catalog = Catalog(seed=seed, scoring=scoring)
    return single_turn_environment(
        examples(_tasks(catalog, "train", difficulty, train_size)),
        examples(_tasks(catalog, "test", difficulty, eval_size)),
    )


def __getattr__(name: str) -> Any:
    if name not in _VERIFIERS_NAMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    require_extra("verifiers", "verifiers")
    from fs_review.integrations import verifiers_taskset

    return getattr(verifiers_taskset, name)


def _require_between(name: str, value: object, most: int) -> None:
    if type(value) is not int or not 1 <= value <= most:
        raise InputError(f"{name} must be a whole number from 1 to {most}, not {shown(value)}")


def _tasks(catalog: Catalog, use: str, level: int, size: int) -> Iterator[Task]:
    """At the starter level, `train` or `test` comes first and the level's own split follows."""
    starters = catalog.split(SPREADSHEET_OPS.name, use).size if level == STARTER_LEVEL else 0
    for index in range(size):
        if index < starters:
            yield catalog.task(SPREADSHEET_OPS.name, use, index)
        else:
            yield catalog.task(SPREADSHEET_OPS.name, f"{use}-{level}", index - starters)
