"""The reward function for `fs-review export --format verl`. It needs no framework.

Run as a module, it prints the configuration of the tools, for tasks that have any.
"""

import json
from collections.abc import Mapping
from functools import cache
from typing import Any

from fs_review.catalog import Catalog
from fs_review.core.episode import GRADED
from fs_review.core.errors import EnvironmentFault
from fs_review.core.spec import Spec
from fs_review.core.task import Task
from fs_review.core.tools import Tool
from fs_review.integrations.replies import grade_reply
from fs_review.integrations.sources import built

__all__ = ["compute_score"]

# The key of `extra_info` under which the tools leave the episode's outcome.
OUTCOME = "fs_review"


def compute_score(
    data_source: str,
    solution_str: str,
    ground_truth: str,
    extra_info: Mapping[str, Any] | None = None,
    tasks: str | None = None,
    **_: object,
) -> dict[str, float]:
    """`tasks` is the folder behind an imported split. Pass it in verl's `reward_kwargs`."""
    extra_info = extra_info or {}
    if (outcome := extra_info.get(OUTCOME)) is None:
        task = task_of(ground_truth, tasks)
        # In verl's tool agent only a call submits. Its text may hold one that was cut off.
        had_tools = task.working_tools and "tool_rewards" in extra_info
        if "tool_selection" in extra_info and not had_tools and _shows_calls(task, solution_str):
            raise EnvironmentFault(
                "this reward manager drops what the tools report, so the episode cannot be scored;"
                " set reward.reward_manager.name to naive, rate_limited or remote"
            )
        grade = grade_reply(task, "" if had_tools else solution_str)
        outcome = {"reward": grade.reward, "well_formed": "invalid" not in grade.details}
    if "fault" in outcome:
        raise EnvironmentFault(outcome["fault"])
    reward = outcome["reward"]
    return {
        "score": reward,
        "acc": float(reward == 1),
        "well_formed": float(outcome["well_formed"]),
    }


def _shows_calls(task: Task, transcript: str) -> bool:
    signs = (GRADED, *(tool.name for tool in task.working_tools))
    return bool(task.working_tools) and any(sign in transcript for sign in signs)


def task_of(spec: str, tasks: str | None) -> Task:
    return built(_catalog(tasks), Spec.from_json(json.loads(spec)))


def tool_configuration(catalog: Catalog) -> dict[str, Any]:
    """Every tool of every environment. A row's `tool_selection` picks its own."""
    tools: dict[str, Tool] = {}
    for name in catalog.environments:
        levels = [s for s in catalog.splits(name) if s.endless and s.name.startswith("train")]
        tools |= {t.name: t for level in levels for t in catalog.task(name, level.name, 0).tools}
    entry = {"class_name": "fs_review.integrations.verl_tools.EpisodeTool"}
    return {
        "tools": [
            entry | {"config": {"type": "native"}, "tool_schema": tool.as_function()}
            for tool in tools.values()
        ]
    }


@cache
def _catalog(tasks: str | None) -> Catalog:
    return Catalog(task_folders=[] if tasks is None else [tasks])


if __name__ == "__main__":
    # JSON is YAML too.
    print(json.dumps(tool_configuration(Catalog()), indent=1))
