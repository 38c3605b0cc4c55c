"""An Inspect task that plays against a running server, through inspect-openreward.

export OPENREWARD_SESSION_URL=http://localhost:8080 OPENREWARD_API_URL=http://localhost:8080
inspect eval examples/inspect_server.py -T environment=fs-review -T split=test-3 --model MODEL
"""

import os
from typing import Any

from inspect_ai import Task, task
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import Tool, ToolDef
from inspect_openreward import openreward_dataset, openreward_scorer, openreward_solver
from openreward import OpenReward

FINISHED = "openreward_finished"


@task
def served(environment: str = "fs-review", split: str = "test") -> Task:
    # inspect-openreward makes a client of its own, which takes the address from nowhere else.
    if "OPENREWARD_SESSION_URL" not in os.environ:
        raise SystemExit("set OPENREWARD_SESSION_URL to the server, such as http://localhost:8080")
    hosted = OpenReward().environments.get(environment)
    return Task(
        openreward_dataset(hosted, split),
        solver=openreward_solver(hosted, until_finished()),
        scorer=openreward_scorer(),
        turn_limit=502,
    )


@solver
def until_finished() -> Solver:
    """The default loop goes on after the grade, and one more call would fail the whole run."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        state.tools = [guarded(ToolDef(tool), state) for tool in state.tools]
        return await generate(state)

    return solve


def guarded(tool: ToolDef, state: TaskState) -> Tool:
    async def execute(**kwargs: Any) -> str:
        if state.metadata.get(FINISHED):
            return "Error: the episode is over, so this call was not run."
        text = await tool.tool(**kwargs)
        state.completed = state.metadata.get(FINISHED, False)
        return text

    # Without max_output=0, Inspect cuts a page of a sheet at 16 KB.
    return ToolDef(execute, tool.name, tool.description, tool.parameters, max_output=0).as_tool()
