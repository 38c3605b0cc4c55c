"""A task: immutable, picklable, and shared by all of its episodes."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from fs_review.core.episode import ERROR_PREFIX, Episode, Workspace
from fs_review.core.errors import InvalidSubmission, shown
from fs_review.core.grade import Grade
from fs_review.core.spec import Spec
from fs_review.core.tools import Tool


class Task(ABC):
    """`spec`, `prompt`, `answer`, `start`, `grade` and `call` are public. The rest serves hosts."""

    submit_tool: Tool
    # Every other tool.
    working_tools: tuple[Tool, ...] = ()
    # The kind of business that was drawn, for mixes and reports.
    profile: str | None = None

    def __init__(self, spec: Spec) -> None:
        self.identity = spec

    @property
    def spec(self) -> dict[str, Any]:
        """A small JSON object that rebuilds this task and holds no answer."""
        return self.identity.to_json()

    @property
    @abstractmethod
    def prompt(self) -> str:
        """The text that the model gets."""

    @property
    @abstractmethod
    def answer(self) -> dict[str, Any]:
        """Arguments of the submit tool that score 1.0."""

    def start(self, *, limits: Mapping[str, int] = {}) -> Episode:
        """A new attempt. `limits` replaces `max_calls`, or a tool's item limit, by name."""
        return Episode(self.tools, self.workspace(), limits)

    def grade(self, arguments: object) -> Grade:
        """Score the submit tool's arguments. Raises InvalidSubmission if their form is wrong."""
        return self.score(self.submit_tool.validate(arguments))

    def call(self, name: str, arguments: object) -> str:
        """Run a tool that has no state. Bad input gets text that starts with "Error: "."""
        tool = next((tool for tool in self.working_tools if tool.name == name), None)
        if tool is None:
            names = ", ".join(t.name for t in self.working_tools if not t.stateful) or "none"
            return f"{ERROR_PREFIX}no reading tool is named {shown(name)}; this task has {names}."
        if tool.stateful:
            return f"{ERROR_PREFIX}{name} keeps state, so call it on an episode from task.start()."
        try:
            return self.run_tool(name, tool.validate(arguments))
        except InvalidSubmission as error:
            return f"{ERROR_PREFIX}{error}"

    @property
    def tools(self) -> tuple[Tool, ...]:
        return self.submit_tool, *self.working_tools

    @property
    @abstractmethod
    def planted(self) -> tuple[str, ...]:
        """The kind of each thing that there is to find. A clean task has none."""

    @abstractmethod
    def score(self, submission: dict[str, Any]) -> Grade:
        """Grade valid arguments of the submit tool."""

    @abstractmethod
    def workings(self) -> str:
        """Why the key is what it is, for a person to read."""

    def run_tool(self, name: str, arguments: dict[str, Any]) -> str:
        """Run a tool without state on valid arguments. Raise InvalidSubmission to refuse them."""
        raise NotImplementedError(name)

    def workspace(self) -> Workspace:
        """The state of one episode. A task whose tools have state returns its own."""
        return Stateless(self)

    def for_episodes(self) -> "Task":
        """Without what only the page and the baselines read. A server holds thousands of tasks."""
        return self

    def free_data(self) -> Mapping[str, str]:
        """Tables that the agent may read at no cost, as CSV by name."""
        return {}

    def view(self) -> dict[str, Any]:
        """What the page shows. It is sent before grading, so holds nothing of the key.

        `script` names the page's module that lays the rest out. "plain" needs no more.
        """
        return {"script": "plain", "rules": self.prompt}


class Stateless:
    def __init__(self, task: Task) -> None:
        self.run_tool = task.run_tool
        self.score = task.score

    def close(self) -> None:
        """There is nothing to free."""
