"""Either environment for TRL's GRPOTrainer, with no server. `grpo_inputs` is public."""

import inspect
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import Any

from fs_review.catalog import Catalog, Folder
from fs_review.core.spec import DEFAULT_SEED
from fs_review.core.task import Task
from fs_review.core.tools import Tool
from fs_review.integrations.episode import Episode
from fs_review.integrations.extras import require_extra

__all__ = ["grpo_inputs"]

_PYTHON_TYPES = {"string": str, "integer": int, "array": list[dict[str, Any]]}


def grpo_inputs(
    environment: str,
    split: str,
    *,
    seed: int = DEFAULT_SEED,
    scoring: str | None = None,
    tasks: Folder | None = None,
) -> dict[str, Any]:
    """GRPOTrainer's `train_dataset`, `environment_factory` and `reward_funcs`, as keywords.

    The arguments are those of `fs_review.load_task`, and a bad one raises a ValueError.
    """
    require_extra("trl", "trl")
    from datasets import Dataset

    catalog = Catalog(seed=seed, scoring=scoring, task_folders=[] if tasks is None else [tasks])
    size = catalog.split(environment, split).size
    # TRL appends the text that `reset` returns, so no task is built before it is played.
    rows = {"prompt": [[{"role": "user", "content": ""}]] * size, "index": range(size)}
    return {
        "train_dataset": Dataset.from_dict(rows),
        "environment_factory": _rollout_factory(catalog, environment, split),
        "reward_funcs": _reward,
    }


class _Rollout:
    """TRL reuses an instance for many episodes, and offers its other public methods as tools."""

    episode: Episode

    def __init__(self, build: Callable[[int], Task]) -> None:
        self._build = build

    def reset(self, index: int, **_: object) -> str:
        self.episode = Episode(self._build(index))
        return self.episode.task.prompt


def _reward(environments: list[_Rollout], **_: object) -> list[float]:
    """Never None, which TRL would leave out of the advantage: silence must cost something."""
    return [rollout.episode.reward for rollout in environments]


# TRL logs a reward under its function's name.
_reward.__name__ = "score"


def _rollout_factory(catalog: Catalog, environment: str, split: str) -> Callable[[], _Rollout]:
    # The rollouts of a group ask for the same task in a row.
    build = lru_cache(maxsize=1)(partial(catalog.task, environment, split))
    # Generated tasks of a split all have the same tools; imported ones need not.
    indexes = range(len(catalog.split(environment, split).stored) or 1)
    methods = {tool.name: _method(tool) for tool in _tools_of(map(build, indexes))}
    return partial(type("Rollout", (_Rollout,), methods), build)


def _tools_of(tasks: Iterable[Task]) -> set[Tool]:
    return {tool for task in tasks for tool in (task.submit_tool, *task.working_tools)}


def _method(tool: Tool) -> Callable[..., str]:
    """transformers writes the model's schema from a signature and a docstring.

    The method itself takes any arguments, so that the task's own message answers bad ones.
    """

    def method(self: _Rollout, /, **arguments: Any) -> str:
        return self.episode.call(tool.name, arguments)

    fields = tool.schema["properties"]
    described = [f"    {name}: {field.get('description', name)}" for name, field in fields.items()]
    method.__name__ = tool.name
    method.__doc__ = "\n".join([tool.description, *(["", "Args:", *described] if fields else [])])
    method.__annotations__ = {name: _PYTHON_TYPES[field["type"]] for name, field in fields.items()}
    keyword = partial(inspect.Parameter, kind=inspect.Parameter.KEYWORD_ONLY)
    method.__dict__["__signature__"] = inspect.Signature(
        [
            inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY),
            *(keyword(name, annotation=hint) for name, hint in method.__annotations__.items()),
        ]
    )
    return method
