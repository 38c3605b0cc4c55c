"""The two public ways to get a task."""

from dataclasses import replace

from fs_review.catalog import Catalog, Folder
from fs_review.core.spec import DEFAULT_SEED, Spec
from fs_review.core.task import Task


def load_task(
    environment: str,
    split: str,
    index: int,
    *,
    seed: int = DEFAULT_SEED,
    scoring: str | None = None,
    budget: float | None = None,
    tasks: Folder | None = None,
) -> Task:
    """Build a task. `tasks` is a folder of imported tasks, which adds a split of its name.

    Raises ValueError for an argument that names no task.
    """
    catalog = Catalog(seed=seed, scoring=scoring, budget=budget, task_folders=_listed(tasks))
    # A catalog applies its budget only where there are hours. Here it was meant for this task.
    return catalog.build(replace(catalog.spec(environment, split, index), budget=catalog.budget))


def task_from_spec(spec: object, *, tasks: Folder | None = None) -> Task:
    """Rebuild the task that `spec` came from. Raises ValueError if it names none."""
    return Catalog(task_folders=_listed(tasks)).build(Spec.from_json(spec))


def _listed(folder: Folder | None) -> list[Folder]:
    return [] if folder is None else [folder]
