"""One attempt at a task. Its rules are written here once, and every host carries messages to it."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, Protocol, Self

from fs_review.core.errors import EnvironmentFault, InvalidSubmission, LimitReached, shown
from fs_review.core.grade import Grade
from fs_review.core.tools import Tool

# Tool output that reports a fault of the caller starts with this.
ERROR_PREFIX = "Error: "
MAX_CALLS = 500
# The same for every grade: the key goes in the details, which the model does not see.
GRADED = "Submission received. The episode is over."
_OVER = f"{ERROR_PREFIX}the episode is over, so this call was not run."

StepError = Literal["unknown_tool", "bad_arguments", "limit", "already_finished"]


@dataclass(frozen=True, slots=True)
class Step:
    """The result of a call. The model gets `text`, and nothing else."""

    text: str
    finished: bool = False
    reward: float | None = None
    details: dict[str, Any] | None = None
    error: StepError | None = None
    # A limit ended the episode, and no submission did.
    truncated: bool = False


class Workspace(Protocol):
    """What runs an episode's valid calls. It raises InvalidSubmission to refuse one."""

    def run_tool(self, name: str, arguments: dict[str, Any]) -> str: ...

    def score(self, submission: dict[str, Any]) -> Grade: ...

    def close(self) -> None:
        """It may be called more than once."""


class Episode:
    """Its calls run one at a time, and at most one of them is graded."""

    def __init__(
        self, tools: tuple[Tool, ...], workspace: Workspace, limits: Mapping[str, int]
    ) -> None:
        # The submit tool comes first.
        self.tools = tools
        self.calls = 0
        # Submissions that were sent back for their form.
        self.malformed = 0
        self._workspace = workspace
        self._limits = limits
        self._lock = threading.Lock()
        self._closed = False
        self._last: Step | None = None
        self._submission: dict[str, Any] | None = None
        self._fault: Exception | None = None

    @property
    def result(self) -> Step | None:
        """The step that ended it. Raises after a fault of ours, even one that a harness caught."""
        if self._fault is not None:
            raise EnvironmentFault(f"the environment failed: {self._fault!r}") from self._fault
        return self._last

    @property
    def reward(self) -> float:
        """For a host that has stopped playing: 0 without a graded submission."""
        return (self.result and self.result.reward) or 0.0

    def call(self, name: str, arguments: object) -> Step:
        with self._lock:
            if (last := self.result) is not None:
                return self._after_the_end(last, name, arguments)
            if self._closed:
                return Step(_OVER, True, error="already_finished")
            try:
                step = self._within_limit(name, arguments)
            except Exception as error:
                self._fault = error
                self.close()
                raise EnvironmentFault(f"the environment failed: {error!r}") from error
            if step.finished:
                self._last = step
            # A host may have closed it during the call, which may since have opened a sandbox.
            if step.finished or self._closed:
                self.close()
            return step

    def close(self) -> None:
        """Free what the episode holds, such as a sandbox, and run no more calls."""
        self._closed = True
        self._workspace.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _within_limit(self, name: str, arguments: object) -> Step:
        """No prompt states the limit, so the first call past it gets only a warning."""
        submit, most = self.tools[0].name, self._limits.get("max_calls", MAX_CALLS)
        self.calls += 1
        if self.calls <= most or name == submit:
            step = self._run(name, arguments)
            if step.finished or self.calls <= most:
                return step
        spent = f"{ERROR_PREFIX}this episode has used its {most} tool calls."
        if self.calls == most + 1:
            return Step(
                f"{spent} Call {submit} with valid arguments now, or score 0.", error="limit"
            )
        details = {"ended_by": "call_limit"}
        return Step(f"{spent} The episode is over.", True, 0.0, details, "limit", truncated=True)

    def _run(self, name: str, arguments: object) -> Step:
        tool = next((tool for tool in self.tools if tool.name == name), None)
        if tool is None:
            names = ", ".join(tool.name for tool in self.tools)
            text = f"{ERROR_PREFIX}no tool is named {shown(name)}; this task has {names}."
            return Step(text, error="unknown_tool")
        try:
            valid = tool.validate(arguments, self._limits)
            if tool is not self.tools[0]:
                return Step(self._workspace.run_tool(name, valid))
            grade = self._workspace.score(valid)
        except InvalidSubmission as error:
            text = f"{ERROR_PREFIX}{error}"
            if tool is self.tools[0]:
                self.malformed += 1
                text = f"{text.rstrip('.')}. Nothing was graded; call {name} again."
            return Step(text, error="limit" if isinstance(error, LimitReached) else "bad_arguments")
        self._submission = valid
        return Step(GRADED, True, grade.reward, grade.details)

    def _after_the_end(self, last: Step, name: str, arguments: object) -> Step:
        """A client whose reply was lost sends its submission again, and must get its grade."""
        submit = self.tools[0]
        try:
            if name == submit.name and submit.validate(arguments, self._limits) == self._submission:
                return last
        except InvalidSubmission:
            pass
        return replace(last, text=_OVER, reward=None, details=None, error="already_finished")
