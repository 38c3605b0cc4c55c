"""Any environment for TRL's GRPOTrainer, with no server. `grpo_inputs` is public."""

from dataclasses import dataclass
from typing import Any

from fs_review.catalog import Catalog, Folder
from fs_review.core.spec import DEFAULT_SEED
from fs_review.core.task import Task
from fs_review.core.tools import Tool
from fs_review.integrations.extras import require_extra
from fs_review.integrations.grpo_rollouts import RolloutFactory, score
from fs_review.integrations.sources import open_catalog, shared_task

__all__ = ["grpo_inputs"]


def grpo_inputs(
    environment: str,
    split: str,
    *,
    seed: int = DEFAULT_SEED,
    scoring: str | None = None,
    budget: float | None = None,
    tasks: Folder | None = None,
) -> dict[str, Any]:
    """GRPOTrainer's `train_dataset`, `environment_factory` and `reward_funcs`, as keywords.

    The arguments are those of `fs_review.load_task`, and a bad one raises a ValueError.
    """
    require_extra("trl", "trl")
    from datasets import Dataset

    catalog = open_catalog(environment, seed=seed, scoring=scoring, budget=budget, tasks=tasks)
    size = catalog.split(environment, split).size
    # TRL appends the text that `reset` returns, so no task is built before it is played.
    rows = {"prompt": [[{"role": "user", "content": ""}]] * size, "index": range(size)}
    return {
        "train_dataset": Dataset.from_dict(rows),
        "environment_factory": rollout_factory(catalog, environment, split),
        "reward_funcs": score,
    }


@dataclass(frozen=True)
class _SplitTasks:
    catalog: Catalog
    environment: str
    split: str

    def __call__(self, index: int) -> Task:
        return shared_task(self.catalog, self.environment, self.split, index)


def rollout_factory(catalog: Catalog, environment: str, split: str) -> RolloutFactory:
    task_at = _SplitTasks(catalog, environment, split)
    # Generated tasks of a split all have the same tools; imported ones need not.
    indexes = range(len(catalog.split(environment, split).stored) or 1)
    tools: dict[str, Tool] = {tool.name: tool for i in indexes for tool in task_at(i).tools}
    return RolloutFactory(task_at, tuple(tools.values()))
