"""An episode as TRL wants it: an object whose methods are tools. It needs no framework."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from fs_review.core.episode import Episode
from fs_review.core.schemas import Schema
from fs_review.core.task import Task
from fs_review.core.tools import Tool

TaskOfRow = Callable[[dict[str, Any]], Task]

_PYTHON_TYPES = {"string": str, "integer": int, "number": float, "boolean": bool, "object": dict}


class Rollout:
    """TRL reuses an instance for many episodes, and offers its other public methods as tools."""

    task: Task
    episode: Episode

    def __init__(self, task_of: TaskOfRow) -> None:
        self._task_of = task_of

    def reset(self, **row: Any) -> str:
        if hasattr(self, "episode"):
            self.episode.close()
        self.task = self._task_of(row)
        self.episode = self.task.start()
        return self.task.prompt


@dataclass(frozen=True)
class RolloutFactory:
    """It can be pickled, which the class that it makes cannot."""

    task_of: TaskOfRow
    tools: tuple[Tool, ...]

    def __call__(self) -> Rollout:
        return _rollout_class(self.tools)(self.task_of)


def score(environments: Sequence[Rollout], completions: Sequence[Any] | None = None) -> list[float]:
    """Never None, which TRL would leave out of the advantage: silence must cost something."""
    for rollout in environments:
        rollout.episode.close()
    conversations = completions or [None] * len(environments)
    return [
        0.0 if _was_cut_off(rollout.episode, messages) else rollout.episode.reward
        for rollout, messages in zip(environments, conversations, strict=True)
    ]


def _was_cut_off(episode: Episode, messages: object) -> bool:
    """TRL runs the calls of a reply that hit its limit on length, and then drops their results."""
    if episode.result is None or not isinstance(messages, list):
        return False
    return not any(m["role"] == "tool" and m["content"] == episode.result.text for m in messages)


@cache
def _rollout_class(tools: tuple[Tool, ...]) -> type[Rollout]:
    return type("Rollout", (Rollout,), {tool.name: _method(tool) for tool in tools})


def _method(tool: Tool) -> Callable[..., str]:
    """transformers writes the model's schema from a signature and a docstring.

    The method itself takes any arguments, so that the episode's own message answers bad ones.
    """

    def method(self: Rollout, /, **arguments: Any) -> str:
        return self.episode.call(tool.name, arguments).text

    fields, required = tool.input_schema["properties"], tool.schema.get("required", [])
    described = [f"    {name}: {field.get('description', name)}" for name, field in fields.items()]
    method.__name__ = tool.name
    method.__doc__ = "\n".join([tool.description, *(["", "Args:", *described] if fields else [])])
    method.__annotations__ = {name: _python_type(field) for name, field in fields.items()}
    parameters = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            annotation=hint,
            default=inspect.Parameter.empty if name in required else None,
        )
        for name, hint in method.__annotations__.items()
    ]
    receiver = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
    method.__dict__["__signature__"] = inspect.Signature([receiver, *parameters])
    return method


def _python_type(schema: Schema) -> Any:
    if "enum" in schema:
        return Literal[tuple(schema["enum"])]
    if schema["type"] == "array":
        return list[_python_type(schema["items"])]  # type: ignore[misc]
    return _PYTHON_TYPES[schema["type"]]
