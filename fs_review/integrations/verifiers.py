"""Any environment for verifiers 0.3: `vf-eval fs_review.integrations.verifiers`."""

from typing import Any

from fs_review.catalog import Folder
from fs_review.core.extras import require_extra
from fs_review.core.spec import DEFAULT_SEED
from fs_review.integrations.examples import unbuilt_examples
from fs_review.integrations.sources import default_split
from fs_review.loading import open_catalog

__all__ = ["load_environment"]


def load_environment(
    environment: str,
    split: str | None = None,
    train_split: str | None = None,
    seed: int = DEFAULT_SEED,
    scoring: str | None = None,
    budget: float | None = None,
    tasks: Folder | None = None,
    mix: Folder | None = None,
) -> Any:
    """`split` is evaluated. `train_split` defaults to its `train` twin, where it has one.

    The other arguments are those of `fs_review.load_task`, and a bad one raises a ValueError.
    """
    require_extra("verifiers", "verifiers")
    from fs_review.integrations.verifiers_env import VerifiersEnvironment

    catalog = open_catalog(
        environment, seed=seed, scoring=scoring, budget=budget, tasks=tasks, mix=mix
    )
    split = catalog.split(environment, split or default_split(catalog, environment)).name
    twin = "-".join(["train", *split.split("-")[1:]])
    if train_split is None and any(each.name == twin for each in catalog.splits(environment)):
        train_split = twin
    training = unbuilt_examples(catalog, environment, train_split) if train_split else []
    return VerifiersEnvironment(catalog, training, unbuilt_examples(catalog, environment, split))
