"""Both environments as Inspect tasks that need no server. Inspect finds them by an entry point."""

# ruff: noqa: E402

import copy
from typing import Any

from fs_review.integrations.extras import require_extra

require_extra("inspect", "inspect_ai")

from anyio.to_thread import run_sync
from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.scorer import (
    Metric,
    SampleScore,
    Score,
    Scorer,
    Target,
    Value,
    mean,
    metric,
    scorer,
    stderr,
)
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import Tool as InspectTool
from inspect_ai.tool import ToolDef, ToolParams

from fs_review.catalog import Catalog
from fs_review.core.spec import DEFAULT_SEED, Spec
from fs_review.core.tools import Tool
from fs_review.integrations.episode import MOST_CALLS, EnvironmentFault, Episode
from fs_review.integrations.tallies import figures, tally

# The key of the sample's store that holds the score as it stands. The model never sees the store.
_STANDING = "fs_review:standing"


@task
def fs_review(
    split: str = "test",
    seed: int = DEFAULT_SEED,
    scoring: str | None = None,
    tasks: str | None = None,
) -> Task:
    """Report what does not tie out in a set of financial statements."""
    return _inspect_task("fs-review", split, seed, scoring, tasks)


@task
def spreadsheet_ops(
    split: str = "test",
    seed: int = DEFAULT_SEED,
    scoring: str | None = None,
    tasks: str | None = None,
) -> Task:
    """Reconcile a merchant's ledger with a settlement file."""
    return _inspect_task("spreadsheet-ops", split, seed, scoring, tasks)


def _inspect_task(
    environment: str, split: str, seed: int, scoring: str | None, tasks: str | None
) -> Task:
    catalog = Catalog(seed=seed, scoring=scoring, task_folders=[] if tasks is None else [tasks])
    samples = [
        # The prompt replaces this input when the sample starts, so --limit builds no other task.
        Sample(
            f"{environment} {split} {index}",
            id=index,
            metadata={"spec": catalog.spec(environment, split, index).to_json()},
        )
        for index in range(catalog.split(environment, split).size)
    ]
    return Task(
        MemoryDataset(samples, name=split),
        # As a setup step it still runs when --solver replaces the default loop.
        setup=_open_episode(catalog),
        scorer=reward(),
        # Inspect answers calls that break the schema itself, so the episode cannot count them.
        turn_limit=MOST_CALLS + 2,
        version=catalog.environments[environment].generator,
    )


@solver(name="open_episode")
def _open_episode(catalog: Catalog) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        hosted = await run_sync(catalog.build, Spec.from_json(state.metadata["spec"]))
        episode = Episode(hosted)
        state.user_prompt.text = hosted.prompt
        tools = (hosted.submit_tool, *hosted.working_tools)
        state.tools = [_inspect_tool(tool, episode, state) for tool in tools]
        state.store.set(_STANDING, _standing(episode))
        return state

    return solve


def _inspect_tool(tool: Tool, episode: Episode, state: TaskState) -> InspectTool:
    # Inspect passes arguments through unconverted only to a parameter of this name and type.
    async def execute(**kwargs: Any) -> str:
        try:
            text = await run_sync(episode.call, tool.name, kwargs)
            if episode.finished:
                state.store.set(_STANDING, _standing(episode))
                state.completed = True
        except Exception:
            state.store.delete(_STANDING)
            raise
        return text

    schema = copy.deepcopy(tool.schema)
    for name, field in schema["properties"].items():
        # Inspect refuses a parameter without one.
        field.setdefault("description", name)
    # The tools bound their own output; Inspect would cut a page of a sheet at 16 KB.
    return ToolDef(
        execute, tool.name, tool.description, ToolParams(**schema), max_output=0
    ).as_tool()


def _standing(episode: Episode) -> dict[str, Any]:
    details = episode.graded[1].details if episode.graded else None
    return {"reward": episode.reward, "tally": tally(episode), "details": details}


# Inspect's reduction of epochs would keep only the first one's tally.
@metric(scores="unreduced")
def breakdown() -> Metric:
    def compute(scores: list[SampleScore]) -> Value:
        return figures([each.score.metadata["tally"] for each in scores if each.score.metadata])

    return compute


@scorer(metrics=[mean(), stderr(), breakdown()])
def reward() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        standing = state.store.get(_STANDING)
        # With --score-on-error, Inspect also brings the samples that failed.
        if standing is None:
            raise EnvironmentFault("the environment failed, so this sample has no score")
        return Score(
            value=standing["reward"],
            explanation=None if standing["tally"]["submitted"] else "No valid submission.",
            metadata={"tally": standing["tally"], "details": standing["details"]},
        )

    return score
