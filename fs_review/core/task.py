"""What a task is to its users, and what an environment gives to the code that hosts it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from fs_review.core.errors import InvalidSubmission, shown
from fs_review.core.grade import Grade
from fs_review.core.spec import Spec
from fs_review.core.tools import Tool

# Tool output that reports a fault of the caller starts with this.
ERROR_PREFIX = "Error: "


class Task(ABC):
    """One task of either environment. It has no episode state, so it can be shared."""

    @property
    @abstractmethod
    def spec(self) -> dict[str, Any]:
        """A small JSON object that rebuilds this task and holds no answer."""

    @property
    @abstractmethod
    def prompt(self) -> str:
        """The text that the model gets."""

    @property
    @abstractmethod
    def answer(self) -> dict[str, Any]:
        """Arguments of the submit tool that score 1.0."""

    @abstractmethod
    def grade(self, arguments: object) -> Grade:
        """Score the submit tool's arguments. Raises InvalidSubmission if their form is wrong."""

    @abstractmethod
    def call(self, name: str, arguments: object) -> str:
        """Run one of level 5's reading tools. Bad input gets text that starts with "Error: "."""


class HostedTask(Task):
    """A task with the parts that the server and the harness adapters also need."""

    submit_tool: Tool
    reading_tools: tuple[Tool, ...] = ()

    def __init__(self, spec: Spec) -> None:
        self.identity = spec

    @property
    def spec(self) -> dict[str, Any]:
        return self.identity.to_json()

    def call(self, name: str, arguments: object) -> str:
        tool = next((tool for tool in self.reading_tools if tool.name == name), None)
        if tool is None:
            names = ", ".join(tool.name for tool in self.reading_tools) or "none"
            return f"{ERROR_PREFIX}no reading tool is named {shown(name)}; this task has {names}."
        try:
            return self.run_tool(name, tool.validate(arguments))
        except InvalidSubmission as error:
            return f"{ERROR_PREFIX}{error}"

    def run_tool(self, name: str, arguments: dict[str, Any]) -> str:
        """Run a reading tool on valid arguments. Raise InvalidSubmission to refuse them."""
        raise NotImplementedError(name)

    @abstractmethod
    def workings(self) -> str:
        """Why the key is what it is, for a person to read."""


# A way to answer that `fs-review baselines` scores: it returns the submit tool's arguments.
Policy = Callable[[Any], dict[str, Any]]


@dataclass(frozen=True)
class Environment:
    name: str
    submit_tool: Tool
    # Version of the generator behind new specs. Every earlier one must still build.
    generator: int
    # Sizes of `train` and `test` where they are generated; empty where they are fixed sets.
    starter_sizes: Mapping[str, int]
    # Whether specs carry a choice of scoring.
    has_scorings: bool
    generate: Callable[[Spec], HostedTask]
    # Opens the "task" object of an imported task file.
    open_stored: Callable[[Spec, dict[str, Any]], HostedTask]
    policies: Mapping[str, Policy]
