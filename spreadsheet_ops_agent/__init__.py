"""The spreadsheet-ops environment as a library: data sets, and a score for a text reply."""

from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

from fs_review.catalog import Catalog
from fs_review.core.errors import InputError, shown
from fs_review.core.extras import require_extra
from fs_review.core.spec import DEFAULT_SEED
from fs_review.core.task import Task
from fs_review.core.validation import whole_number
from fs_review.integrations.examples import PlainEnvironment, example_of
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

    With the `verifiers` extra it is a verifiers environment too. `difficulty` is a level, and
    `scoring` is that of `fs_review.load_task`. A bad argument raises a ValueError that names it.
    """
    train_size = _between("train_size", train_size, _LARGEST_SIZE)
    eval_size = _between("eval_size", eval_size, _LARGEST_SIZE)
    highest = max(split.level or 0 for split in SPREADSHEET_OPS.splits)
    difficulty = _between("difficulty", difficulty, highest)
    catalog = Catalog(seed=seed, scoring=scoring)
    dataset = list(map(example_of, _tasks(catalog, "train", difficulty, train_size)))
    eval_dataset = list(map(example_of, _tasks(catalog, "test", difficulty, eval_size)))
    try:
        from verifiers import SingleTurnEnv  # noqa: F401
    except ImportError as error:
        # A broken install must not pass for an absent one.
        if error.name != "verifiers":
            raise
        return PlainEnvironment(catalog, dataset, eval_dataset)
    from fs_review.integrations.verifiers_env import VerifiersEnvironment

    return VerifiersEnvironment(catalog, dataset, eval_dataset, in_text=True)


def __getattr__(name: str) -> Any:
    if name not in _VERIFIERS_NAMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    require_extra("verifiers", "verifiers")
    from spreadsheet_ops_agent import taskset

    return getattr(taskset, name)


def _between(name: str, value: object, most: int) -> int:
    number = whole_number(name, value, least=1)
    if number > most:
        raise InputError(f"{name} must be a whole number from 1 to {most}, not {shown(value)}")
    return number


def _tasks(catalog: Catalog, use: str, level: int, size: int) -> Iterator[Task]:
    """At the starter level, `train` or `test` comes first and the level's own split follows."""
    starters = catalog.split(SPREADSHEET_OPS.name, use).size if level == STARTER_LEVEL else 0
    for index in range(size):
        if index < starters:
            yield catalog.task(SPREADSHEET_OPS.name, use, index)
        else:
            yield catalog.task(SPREADSHEET_OPS.name, f"{use}-{level}", index - starters)
