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

from fs_review.integrations.inspect_tools import carrying_tool

FINISHED = "openreward_finished"


@task
def served(environment: str = "fs-review", split: str = "test-3") -> Task:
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
    """Only the server judges the arguments, so that they earn what they earn in any harness."""

    async def carry(arguments: dict[str, Any]) -> str:
        if state.metadata.get(FINISHED):
            return "Error: the episode is over, so this call was not run."
        text = await tool.tool(**arguments)
        state.completed = state.metadata.get(FINISHED, False)
        return text

    schema = closed(tool.parameters.model_dump(mode="json", exclude_none=True))
    return carrying_tool(tool.name, tool.description, schema, carry, state)


def closed(schema: dict[str, Any]) -> dict[str, Any]:
    """The OpenReward client strips `additionalProperties`, which OpenAI's strict mode requires."""
    if "items" in schema:
        return schema | {"items": closed(schema["items"])}
    if "properties" in schema:
        fields = {name: closed(field) for name, field in schema["properties"].items()}
        return schema | {"properties": fields, "additionalProperties": False}
    return schema
