"""A tool for Inspect whose arguments reach the episode as the model sent them."""

from collections.abc import Awaitable, Callable
from typing import Any

from inspect_ai.solver import TaskState
from inspect_ai.tool import Tool, ToolDef, ToolParams

from fs_review.core.episode import ERROR_PREFIX
from fs_review.core.schemas import Schema


class _ShownOnly(ToolParams):
    """Inspect shows a model the JSON form of a schema, and checks calls against its Python form.

    That check would send back "36" for 36, or a null ID, which an episode accepts.
    """

    def model_dump(self, *, mode: str = "python", **options: Any) -> dict[str, Any]:
        return super().model_dump(mode=mode, **options) if mode == "json" else {"type": "object"}


def carrying_tool(
    name: str,
    description: str,
    schema: Schema,
    carry: Callable[[dict[str, Any]], Awaitable[str]],
    state: TaskState,
) -> Tool:
    # Inspect passes arguments through unconverted only to a parameter of this name and type.
    async def execute(**kwargs: Any) -> str:
        if state.output.choices and state.output.stop_reason in ("max_tokens", "model_length"):
            state.completed = True
            return f"{ERROR_PREFIX}the reply was cut off, so this call was not run."
        return await carry(kwargs)

    # Inspect refuses a parameter without a description.
    fields = {key: {"description": key} | field for key, field in schema["properties"].items()}
    parameters = _ShownOnly.model_validate(schema | {"properties": fields})
    # The tools bound their own output; Inspect would cut a page of a sheet at 16 KB.
    return ToolDef(execute, name, description, parameters, max_output=0).as_tool()
