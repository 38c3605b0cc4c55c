"""A worked solution of a task, as the chat that an agent would have had."""

from typing import Any

from fs_review.core.environment import Environment
from fs_review.core.episode import Episode, Step
from fs_review.core.errors import EnvironmentFault, InputError
from fs_review.core.task import Task

Message = dict[str, Any]


class _Recorded(Episode):
    def __init__(self, task: Task) -> None:
        super().__init__(task.tools, task.workspace(), {})
        self.messages: list[Message] = [{"role": "user", "content": task.prompt}]

    def call(self, name: str, arguments: object) -> Step:
        step = super().call(name, arguments)
        if step.error:
            raise EnvironmentFault(f"the solver's call of {name} was refused: {step.text}")
        call_id = f"call_{self.calls}"
        call = {
            "id": call_id,
            "type": "function",
            "function": {"name": name, "arguments": arguments},
        }
        self.messages += [
            {"role": "assistant", "content": "", "tool_calls": [call]},
            {"role": "tool", "tool_call_id": call_id, "name": name, "content": step.text},
        ]
        return step


def worked_solution(environment: Environment, task: Task) -> dict[str, Any]:
    """`messages` and `tools` as chat templates take them, and the reward that the play earned."""
    if environment.solver is None:
        raise InputError(f"{environment.name} has no solver, so it has no worked solutions")
    with _Recorded(task) as episode:
        episode.call(task.submit_tool.name, environment.solver(task, episode))
    *earlier, submission, _receipt = episode.messages
    if environment.explain:
        submission["content"] = environment.explain(task)
    return {
        "spec": task.spec,
        "reward": episode.reward,
        "messages": [*earlier, submission],
        "tools": [tool.as_function() for tool in task.tools],
    }
