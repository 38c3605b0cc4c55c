"""Each environment as an Inspect task that needs no server. An entry point leads Inspect here."""

# ruff: noqa: E402

from collections.abc import Callable
from functools import partial
from typing import Any

from fs_review.core.extras import require_extra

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

from fs_review.catalog import Catalog
from fs_review.core.environment import Environment
from fs_review.core.episode import MAX_CALLS, Episode
from fs_review.core.errors import EnvironmentFault
from fs_review.core.spec import DEFAULT_SEED
from fs_review.environments import built_in
from fs_review.integrations.inspect_tools import carrying_tool
from fs_review.integrations.sources import default_split, shared_task
from fs_review.integrations.tallies import figures, graded_details, tally
from fs_review.loading import open_catalog

# The key of the sample's store that holds the score as it stands. The model never sees the store.
_STANDING = "fs_review:standing"


def inspect_task(catalog: Catalog, environment: str, split: str | None = None) -> Task:
    split = split or default_split(catalog, environment)
    # The prompt replaces this input when the sample starts, so --limit builds no other task.
    samples = [
        Sample(f"{environment} {split} {index}", id=index)
        for index in range(catalog.split(environment, split).size)
    ]
    episodes: dict[str, Episode] = {}

    async def close_episode(state: TaskState) -> None:
        if (episode := episodes.pop(state.uuid, None)) is not None:
            episode.close()

    return Task(
        MemoryDataset(samples, name=split),
        # As a setup step it still runs when --solver replaces the default loop.
        setup=_open_episode(catalog, environment, split, episodes),
        cleanup=close_episode,
        scorer=reward(),
        # Inspect answers unknown tools and broken JSON itself, so the episode cannot count them.
        turn_limit=MAX_CALLS + 2,
        version=catalog.environments[environment].generator,
    )


@solver(name="open_episode")
def _open_episode(
    catalog: Catalog, environment: str, split: str, episodes: dict[str, Episode]
) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        hosted = await run_sync(shared_task, catalog, environment, split, int(state.sample_id))
        episode = episodes[state.uuid] = hosted.start()

        def note_standing() -> None:
            counted = tally(catalog.environments[environment], hosted, episode)
            details = graded_details(episode)
            state.store.set(
                _STANDING, {"reward": episode.reward, "tally": counted, "details": details}
            )

        async def carry(name: str, arguments: dict[str, Any]) -> str:
            try:
                step = await run_sync(episode.call, name, arguments)
                note_standing()
            except Exception:
                state.store.delete(_STANDING)
                raise
            if step.finished:
                state.completed = True
            return step.text

        state.metadata["spec"] = hosted.spec
        state.user_prompt.text = hosted.prompt
        state.tools = [
            carrying_tool(t.name, t.description, t.input_schema, partial(carry, t.name), state)
            for t in episode.tools
        ]
        note_standing()
        return state

    return solve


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


def _registered(environment: Environment) -> Callable[..., Task]:
    def create(
        split: str | None = None,
        seed: int = DEFAULT_SEED,
        scoring: str | None = None,
        budget: float | None = None,
        tasks: str | None = None,
        mix: str | None = None,
    ) -> Task:
        name = environment.name
        catalog = open_catalog(
            name, seed=seed, scoring=scoring, budget=budget, tasks=tasks, mix=mix
        )
        return inspect_task(catalog, name, split)

    create.__name__, create.__doc__ = environment.name.replace("-", "_"), environment.summary
    return task(create)


globals().update({each.__name__: each for each in map(_registered, built_in())})
