"""The two public ways to get a task, and the settings that every harness shares with them."""

from fs_review.catalog import Catalog, Folder
from fs_review.core.errors import InputError
from fs_review.core.spec import DEFAULT_SEED, Spec
from fs_review.core.task import Task
from fs_review.training.mixes import add_mixes


def load_task(
    environment: str,
    split: str,
    index: int,
    *,
    seed: int = DEFAULT_SEED,
    scoring: str | None = None,
    budget: float | None = None,
    tasks: Folder | None = None,
    mix: Folder | None = None,
) -> Task:
    """Build a task. `tasks` is a folder of imported tasks, which adds a split of its name.

    `mix` is a file that defines further splits. Raises ValueError for an argument that names no
    task.
    """
    catalog = open_catalog(
        environment, seed=seed, scoring=scoring, budget=budget, tasks=tasks, mix=mix
    )
    return catalog.task(environment, split, index)


def task_from_spec(spec: object, *, tasks: Folder | None = None) -> Task:
    """Rebuild the task that `spec` came from. Raises ValueError if it names none."""
    return Catalog(task_folders=_listed(tasks)).build(Spec.from_json(spec))


def open_catalog(
    environment: str,
    *,
    seed: int = DEFAULT_SEED,
    scoring: str | None = None,
    budget: float | None = None,
    tasks: Folder | None = None,
    mix: Folder | None = None,
) -> Catalog:
    catalog = Catalog(seed=seed, scoring=scoring, budget=budget, task_folders=_listed(tasks))
    # A catalog applies its budget only where there are hours. Here it was meant for these tasks.
    if not catalog.environment(environment).has_budget and budget is not None:
        raise InputError(f"{environment} has no hours, so it takes no budget")
    if mix is not None:
        add_mixes(catalog, mix)
    return catalog


def _listed(folder: Folder | None) -> list[Folder]:
    return [] if folder is None else [folder]
