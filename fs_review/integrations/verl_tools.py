"""Carries the calls of verl's tool agent to an episode. Import it only if verl is there."""

import weakref
from asyncio import Lock, to_thread
from typing import Any

from verl.tools.base_tool import BaseTool
from verl.tools.schemas import ToolResponse

from fs_review.core.episode import Episode
from fs_review.integrations.replies import grade_of
from fs_review.integrations.verl import OUTCOME, task_of


class _Rollout:
    def __init__(self) -> None:
        # verl starts a turn's calls together, and they must run in order.
        self.turn = Lock()
        self.episode: Episode | None = None

    def close(self) -> None:
        if self.episode is not None:
            self.episode.close()


# verl creates and releases a tool for each call, so an episode lasts as long as the agent's data.
_ROLLOUTS: weakref.WeakKeyDictionary[Any, _Rollout] = weakref.WeakKeyDictionary()


class EpisodeTool(BaseTool):  # type: ignore[misc]
    async def execute(
        self, instance_id: str, parameters: object, *, agent_data: Any, **_: object
    ) -> tuple[Any, float, dict[str, Any]]:
        if (rollout := _ROLLOUTS.get(agent_data)) is None:
            rollout = _ROLLOUTS[agent_data] = _Rollout()
            weakref.finalize(agent_data, rollout.close)
        try:
            async with rollout.turn:
                if rollout.episode is None:
                    spec, folder = agent_data.tools_kwargs["spec"], self.config.get("tasks")
                    rollout.episode = (await to_thread(task_of, spec, folder)).start()
                step = await to_thread(rollout.episode.call, self.name, parameters)
                grade = grade_of(rollout.episode)
        except Exception as error:
            # verl shows an exception to the model and goes on, so the reward function raises it.
            agent_data.extra_fields[OUTCOME] = {"fault": f"the environment failed: {error!r}"}
            raise
        if "fault" not in agent_data.extra_fields.get(OUTCOME, {}):
            well_formed = "invalid" not in grade.details
            agent_data.extra_fields[OUTCOME] = {"reward": grade.reward, "well_formed": well_formed}
        return ToolResponse(text=step.text), 0.0, {}
