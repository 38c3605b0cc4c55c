"""An episode played in this process, under the server's rules and in its words."""

from typing import Any

from fs_review.core.episode import ERROR_PREFIX
from fs_review.core.errors import InvalidSubmission
from fs_review.core.grade import Grade
from fs_review.core.task import Task

MOST_CALLS = 500


class EnvironmentFault(RuntimeError):
    """A bug of ours. Harnesses pass OSErrors and the like to the model, but not this."""


class Episode:
    """Its calls come one at a time, and at most one of them is graded."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.finished = False
        # The graded arguments and their grade, once there are any.
        self.graded: tuple[dict[str, Any], Grade] | None = None
        self._calls = 0
        self._fault: Exception | None = None

    @property
    def reward(self) -> float:
        """0 without a valid submission. Raises after a fault, even one that a harness caught."""
        self._raise_any_fault()
        return self.graded[1].reward if self.graded else 0.0

    def call(self, name: str, arguments: dict[str, Any]) -> str:
        """The text that the model gets back. It never depends on the key."""
        self._raise_any_fault()
        try:
            return self._within_limit(name, arguments)
        except Exception as error:
            self._fault = error
            raise self._as_fault(error) from error

    def _within_limit(self, name: str, arguments: dict[str, Any]) -> str:
        if self.finished:
            return f"{ERROR_PREFIX}the episode is over, so this call was not run."
        submit = self.task.submit_tool.name
        self._calls += 1
        if self._calls <= MOST_CALLS or name == submit:
            text = self._submit(arguments) if name == submit else self.task.call(name, arguments)
            if self.finished or self._calls <= MOST_CALLS:
                return text
        spent = f"{ERROR_PREFIX}this episode has used its {MOST_CALLS} tool calls."
        if self._calls == MOST_CALLS + 1:
            return f"{spent} Call {submit} with valid arguments now, or score 0."
        self.finished = True
        return f"{spent} The episode is over."

    def _submit(self, arguments: dict[str, Any]) -> str:
        try:
            self.graded = arguments, self.task.grade(arguments)
        except InvalidSubmission as error:
            fault, name = str(error).rstrip("."), self.task.submit_tool.name
            return f"{ERROR_PREFIX}{fault}. Nothing was graded; call {name} again."
        self.finished = True
        return "Submission received. The episode is over."

    def _raise_any_fault(self) -> None:
        if self._fault is not None:
            raise self._as_fault(self._fault) from self._fault

    def _as_fault(self, error: Exception) -> EnvironmentFault:
        return EnvironmentFault(f"task {self.task.spec} failed: {error!r}")
