"""What an environment declares. Hosts read these records, and name no environment themselves."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from fs_review.core.episode import Episode
from fs_review.core.sources import Source
from fs_review.core.spec import Scoring, Spec
from fs_review.core.task import Task
from fs_review.core.tools import Tool

# A way to play. It may call the episode's tools, and returns the submit tool's arguments.
Policy = Callable[[Task, Episode], dict[str, Any]]
# Reads a figure from a grade's details, or None where the episode says nothing of it.
Metric = Callable[[dict[str, Any]], float | None]


class Mix(Protocol):
    """A selection among the tasks of other splits."""

    sources: tuple["Split", ...]

    def spec(self, index: int) -> Spec:
        """Slow where it has to build tasks to see what they hold."""


@dataclass(frozen=True, slots=True)
class Split:
    name: str
    # 0 in a level's split, where the catalog sets how many tasks are listed.
    size: int = 0
    level: int | None = None
    # A level's split lists `size` tasks, but a spec may name any index.
    endless: bool = False
    # Building or grading a task takes long enough to hold up a server's other work.
    slow: bool = False
    # The scorings to choose from, the default first. Empty where there is no choice.
    scorings: tuple[Scoring, ...] = ()
    # Fixed and imported tasks go by ID, so their specs survive a change of order.
    stored: Mapping[str, Callable[[Spec], Task]] = field(default_factory=dict)
    imported: bool = False
    mix: Mix | None = None

    @property
    def type(self) -> Literal["train", "test"]:
        name = self.mix.sources[0].name if self.mix else self.name
        return "train" if name.startswith("train") else "test"


def level_splits(
    level: int, *, transfer: bool = False, slow: bool = False, scorings: tuple[Scoring, ...] = ()
) -> list[Split]:
    uses = ("train", "test", "transfer") if transfer else ("train", "test")
    return [Split(f"{use}-{level}", 0, level, True, slow, scorings) for use in uses]


@dataclass(frozen=True, kw_only=True, eq=False)
class Environment:
    """Its functions are named at module level, so that it can be sent to another process."""

    name: str
    # One sentence on what the agent does.
    summary: str
    # A few words on each level.
    levels: Mapping[int, str] = field(default_factory=dict)
    # In its widest form. A task's own may offer less.
    submit_tool: Tool
    splits: tuple[Split, ...]
    generate: Callable[[Spec], Task]
    # Version of the generator behind new specs. Every earlier one must still build.
    generator: int = 1
    # Whether a spec's `budget` means anything.
    has_budget: bool = False
    # Opens the "task" object of an imported task file, if the environment has any.
    open_stored: Callable[[Spec, dict[str, Any]], Task] | None = None
    # Reads the source from the "task" object of a file that records none.
    stored_source: Callable[[dict[str, Any]], Source] | None = None
    baselines: Mapping[str, Policy] = field(default_factory=dict)
    metrics: Mapping[str, Metric] = field(default_factory=dict)
    # Every value of its tasks' `planted` and `profile`, by which mixes select.
    kinds: tuple[str, ...] = ()
    profiles: tuple[str, ...] = ()
    # Tells, without building it, that a level's task has nothing to find. None if none is so.
    is_clean: Callable[[Spec], bool] | None = None
    # For worked solutions: the play, and what it says before it submits.
    solver: Policy | None = None
    explain: Callable[[Task], str] | None = None
