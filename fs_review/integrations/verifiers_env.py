"""Episodes in the classes of verifiers 0.3. Import it only if that is there."""

from asyncio import to_thread
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import verifiers as vf
from datasets import Dataset

from fs_review.catalog import Catalog
from fs_review.core.episode import Episode
from fs_review.core.task import Task
from fs_review.integrations.examples import Example, ScoresReplies
from fs_review.integrations.replies import grade_of, grade_reply, respond

State = dict[str, Any]


def reward(state: State) -> float:
    return float(state["graded"]["reward"])


def well_formed(state: State) -> float:
    return float("invalid" not in state["grade"])


def exact(state: State) -> float:
    return float(state["graded"]["reward"] == 1)


class _Rubric(vf.Rubric):  # type: ignore[misc]
    """Grades ahead of the reward functions, because verifiers turns their exceptions into 0."""

    def __init__(self, task_of: Callable[[State], Task]) -> None:
        super().__init__(funcs=[reward, well_formed, exact], weights=[1.0, 0.0, 0.0])
        self._task_of = task_of

    async def score_rollout(self, state: State) -> None:
        await to_thread(self._attach_grade, state)
        await super().score_rollout(state)

    async def score_group(self, states: list[State]) -> None:
        for state in states:
            await to_thread(self._attach_grade, state)
        await super().score_group(states)

    def _attach_grade(self, state: State) -> None:
        # A caller may bring a completion that was not played here.
        if "graded" not in state:
            task, cut_off = self._task_of(state), bool(state.get("is_truncated"))
            state["graded"] = asdict(grade_reply(task, state["completion"], cut_off=cut_off))
        state["grade"] = state["graded"]["details"]


class VerifiersEnvironment(ScoresReplies, vf.SingleTurnEnv):  # type: ignore[misc]
    """With `in_text`, a task that needs no other tool is answered in text, and gets no tools."""

    def __init__(
        self,
        catalog: Catalog,
        dataset: list[Example],
        eval_dataset: list[Example],
        *,
        in_text: bool = False,
    ) -> None:
        super().__init__(
            dataset=Dataset.from_list(dataset) if dataset else None,
            eval_dataset=Dataset.from_list(eval_dataset),
            rubric=_Rubric(self.task_of),
        )
        self.catalog = catalog
        self.in_text = in_text
        # The episode has its own limit.
        self.max_turns = -1

    async def setup_state(self, state: State) -> None:
        task = await to_thread(self.task_of, state)
        if "spec" not in state["info"]:
            state["prompt"] = [*state["prompt"][:-1], vf.UserMessage(content=task.prompt)]
        if task.working_tools or not self.in_text:
            state["tool_defs"] = [
                vf.Tool(name=tool.name, description=tool.description, parameters=tool.input_schema)
                for tool in task.tools
            ]
        state["episode"] = task.start()

    async def add_trajectory_step(self, state: State, trajectory_step: dict[str, Any]) -> None:
        """Plays each reply as it comes, so that one in the last turn allowed still counts."""
        await super().add_trajectory_step(state, trajectory_step)
        state["answers"] = []
        if not trajectory_step["is_truncated"]:
            reply, in_text = trajectory_step["completion"][-1], not state["tool_defs"]
            state["answers"] = await to_thread(respond, state["episode"], reply, in_text=in_text)

    @vf.stop  # type: ignore[untyped-decorator]
    async def reply_is_final(self, state: State) -> bool:
        return state.get("answers") == []

    async def env_response(self, messages: list[Any], state: State, **_: object) -> list[Any]:
        kinds = {"user": vf.UserMessage, "tool": vf.ToolMessage}
        return [kinds[answer["role"]](**answer) for answer in state["answers"]]

    @vf.cleanup  # type: ignore[untyped-decorator]
    async def close_episode(self, state: State) -> None:
        episode: Episode | None = state.pop("episode", None)
        if episode is not None:
            episode.close()
            state["graded"] = asdict(grade_of(episode))
