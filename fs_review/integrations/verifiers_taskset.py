"""Any environment in the classes of `verifiers.v1`. Import it only if that is there."""

from asyncio import to_thread
from collections.abc import Iterator
from typing import Any

import verifiers.v1 as vf

from fs_review.core.errors import EnvironmentFault
from fs_review.core.spec import DEFAULT_SEED
from fs_review.integrations.replies import grade_reply, respond
from fs_review.integrations.sources import default_split
from fs_review.integrations.verifiers_tools import EpisodeTools, Outcome, task_of
from fs_review.loading import open_catalog


class EpisodeConfig(vf.TasksetConfig):  # type: ignore[misc]
    environment: str
    split: str | None = None
    seed: int = DEFAULT_SEED
    scoring: str | None = None
    budget: float | None = None
    tasks: str | None = None
    """A folder of imported tasks, which adds a split of its name."""
    mix: str | None = None
    """A file that defines further splits."""
    in_text: bool = False
    """A task that needs no other tool is answered in text, and gets no tools."""


class EpisodeData(vf.TaskData):  # type: ignore[misc]
    spec: dict[str, Any]
    tasks: str | None = None
    in_text: bool = False


class EpisodeTask(vf.Task[EpisodeData, Outcome]):  # type: ignore[misc]
    def __init__(self, data: EpisodeData, config: Any = None) -> None:
        super().__init__(data, config)
        if data.in_text:
            self.toolsets = _no_toolsets  # type: ignore[method-assign]

    @classmethod
    def toolsets(cls, config: Any) -> list[Any]:
        return [EpisodeTools(vf.ToolsetConfig())]

    @vf.stop  # type: ignore[untyped-decorator]
    async def episode_over(self, trace: vf.Trace) -> bool:
        return bool(trace.state.finished or _was_cut_off(trace))

    @vf.reward  # type: ignore[untyped-decorator]
    async def reward(self, trace: vf.Trace) -> float:
        return (await self._outcome(trace)).reward

    @vf.metric  # type: ignore[untyped-decorator]
    async def form(self, trace: vf.Trace) -> dict[str, float]:
        outcome = await self._outcome(trace)
        return {"well_formed": float(outcome.well_formed), "exact": float(outcome.reward == 1)}

    async def _outcome(self, trace: vf.Trace) -> Outcome:
        outcome: Outcome = trace.state
        if outcome.fault is not None:
            raise EnvironmentFault(outcome.fault)
        if _was_cut_off(trace):
            return Outcome()
        if not self.data.in_text:
            return outcome
        grade = grade_reply(await to_thread(task_of, self.data), trace.last_reply)
        return Outcome(reward=grade.reward, well_formed="invalid" not in grade.details)


def episode_tasks(config: EpisodeConfig) -> Iterator[EpisodeTask]:
    name, settings = config.environment, {"seed", "scoring", "budget", "tasks", "mix"}
    catalog = open_catalog(name, **config.model_dump(include=settings))
    split = catalog.split(name, config.split or default_split(catalog, name))
    for index in range(split.size):
        task = catalog.task(name, split.name, index)
        data = EpisodeData(
            idx=index,
            name=f"{split.name}/{index}",
            prompt=task.prompt,
            spec=task.spec,
            tasks=config.tasks,
            in_text=config.in_text and not task.working_tools,
        )
        yield EpisodeTask(data, config.task)


class EpisodeEnv(vf.SingleAgentEnv):  # type: ignore[misc]
    """Answers a malformed submission in text with its fault, so that the model can correct it."""

    async def run(self, task: EpisodeTask, agents: vf.Agents) -> None:
        async with agents.agent.interaction(task) as interaction:
            segment = await interaction.turn()
            if not task.data.in_text:
                return
            with (await to_thread(task_of, task.data)).start() as episode:
                while not (segment.terminated or _was_cut_off(interaction.trace)):
                    answers = respond(episode, {"content": segment.last_reply}, in_text=True)
                    if not answers:
                        return
                    segment = await interaction.turn(answers)


def _no_toolsets(config: Any) -> list[Any]:
    return []


def _was_cut_off(trace: vf.Trace) -> bool:
    answered = [call for call in trace.calls if call.error is None]
    return bool(answered) and answered[-1].finish_reason == "length"
