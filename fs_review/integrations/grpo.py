"""Any environment for TRL's GRPOTrainer, with no server. `grpo_inputs` is public."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from fs_review.catalog import Catalog, Folder
from fs_review.core.environment import Split
from fs_review.core.errors import InputError
from fs_review.core.extras import require_extra
from fs_review.core.spec import DEFAULT_SEED, Spec
from fs_review.core.task import Task
from fs_review.core.tools import Tool
from fs_review.integrations.grpo_rollouts import Rollout, RolloutFactory, score
from fs_review.integrations.sources import built
from fs_review.integrations.tallies import graded_details
from fs_review.loading import open_catalog
from fs_review.training.curriculum import LANES, Curriculum
from fs_review.training.episode_logs import log_line

__all__ = ["grpo_inputs"]

# By split, and by ID in a split of stored tasks.
_Toolsets = dict[tuple[str, str | None], tuple[Tool, ...]]


def grpo_inputs(
    environment: str,
    split: str | Curriculum,
    *,
    seed: int = DEFAULT_SEED,
    scoring: str | None = None,
    budget: float | None = None,
    tasks: Folder | None = None,
    mix: Folder | None = None,
    log: Folder | None = None,
) -> dict[str, Any]:
    """GRPOTrainer's `train_dataset`, `environment_factory` and `reward_funcs`, as keywords.

    The arguments are those of `fs_review.load_task`, and a bad one raises a ValueError. A
    curriculum in place of a split chooses the tasks and is told their rewards. Each episode is
    appended to the file `log`, which `fs-review report` reads.
    """
    require_extra("trl", "trl")
    from datasets import Dataset

    curriculum = split if isinstance(split, Curriculum) else None
    if isinstance(split, Curriculum):
        if split.environment.name != environment:
            raise InputError(f"the curriculum is for {split.environment.name}, not {environment}")
        if (seed, scoring, budget, tasks, mix) != (DEFAULT_SEED, None, None, None, None):
            raise InputError(
                "a curriculum takes no scoring, budget, tasks or mix, and has its seed"
            )
        catalog, sources, size = split.catalog, split.splits, LANES
        choose: Callable[[int], Spec] = partial(_from_curriculum, split)
    else:
        catalog = open_catalog(
            environment, seed=seed, scoring=scoring, budget=budget, tasks=tasks, mix=mix
        )
        chosen = catalog.split(environment, split)
        sources, size = list(chosen.mix.sources if chosen.mix else [chosen]), chosen.size
        choose = partial(catalog.spec, environment, split)

    toolsets = _toolsets(catalog, environment, sources)
    task_of = partial(_task_of, catalog, choose)
    factories = {_label(tools): RolloutFactory(task_of, tools) for tools in toolsets.values()}
    # TRL appends the text that `reset` returns, so no task is built before it is played.
    rows = {"prompt": [[{"role": "user", "content": ""}]] * size, "index": range(size)}
    dataset = Dataset.from_dict(rows)
    if curriculum or len(factories) > 1:
        dataset = dataset.with_transform(_Rows(choose, toolsets))
    return {
        "train_dataset": dataset,
        # Given several, TRL shows each row the tools that its `environment` column names.
        "environment_factory": factories if len(factories) > 1 else factories.popitem()[1],
        "reward_funcs": _Scorer(curriculum, None if log is None else Path(log)),
    }


class _Rows:
    """Gives rows their tasks as they are fetched, which lets a curriculum choose late."""

    def __init__(self, choose: Callable[[int], Spec], toolsets: _Toolsets) -> None:
        self._choose = choose
        self._labels = {key: _label(tools) for key, tools in toolsets.items()}

    def __call__(self, columns: dict[str, list[Any]]) -> dict[str, list[Any]]:
        if "index" not in columns:
            return columns
        specs = [self._choose(index) for index in columns["index"]]
        return columns | {
            "spec": [json.dumps(spec.to_json()) for spec in specs],
            "environment": [self._labels[spec.split, spec.id] for spec in specs],
        }


class _Scorer:
    def __init__(self, curriculum: Curriculum | None, log: Path | None) -> None:
        # TRL logs a reward under its function's name.
        self.__name__ = "score"
        self._curriculum, self._log = curriculum, log

    def __call__(self, environments: Sequence[Rollout], **columns: Any) -> list[float]:
        rewards = score(environments, columns.get("completions"))
        if self._curriculum or self._log:
            self._pass_on(zip(environments, rewards, strict=True))
        return rewards

    def _pass_on(self, played: Iterable[tuple[Rollout, float]]) -> None:
        from accelerate import PartialState
        from accelerate.utils import gather_object

        # A group can span processes, which choose the same task only from the same rewards.
        everyones = gather_object([(r.task.spec, reward, _line(r, reward)) for r, reward in played])
        if self._curriculum:
            for spec, reward, _ in everyones:
                self._curriculum.record(spec, reward)
            self._curriculum.drawn += len({spec["index"] for spec, *_ in everyones})
        if self._log and PartialState().is_main_process:
            self._log.parent.mkdir(parents=True, exist_ok=True)
            with self._log.open("a", encoding="utf-8") as file:
                file.writelines(f"{line}\n" for *_, line in everyones)


def _task_of(catalog: Catalog, choose: Callable[[int], Spec], row: dict[str, Any]) -> Task:
    spec = Spec.from_json(json.loads(row["spec"])) if "spec" in row else choose(row["index"])
    return built(catalog, spec)


def _line(rollout: Rollout, reward: float) -> str:
    task, episode = rollout.task, rollout.episode
    # A grade that was cut off earns nothing, and so finds nothing.
    details = graded_details(episode) if reward == episode.reward else None
    return log_line(task.spec, reward, details, task.planted, episode.malformed)


def _from_curriculum(curriculum: Curriculum, row: int) -> Spec:
    from torch.utils.data import get_worker_info

    if get_worker_info() is not None:
        raise InputError("a curriculum needs dataloader_num_workers=0: a worker's copy never moves")
    return curriculum.choose(row)


def _toolsets(catalog: Catalog, environment: str, splits: Iterable[Split]) -> _Toolsets:
    """Generated tasks of a split all have the same tools; imported ones need not."""
    specs = (
        catalog.spec(environment, split.name, index)
        for split in splits
        for index in range(len(split.stored) or 1)
    )
    return {(spec.split, spec.id): built(catalog, spec).tools for spec in specs}


def _label(tools: tuple[Tool, ...]) -> str:
    """TRL shows only a tool's outermost fields, which tools of one name share."""
    return " ".join(tool.name for tool in tools)
