"""spreadsheet-ops in the classes of `verifiers.v1`. Import it only if that is there."""

from collections.abc import Iterator
from typing import Any

import verifiers.v1 as vf
from verifiers.v1.harnesses.null import NullHarness

from fs_review.catalog import Catalog
from fs_review.core.errors import InputError
from fs_review.core.grade import Grade
from fs_review.core.spec import DEFAULT_SEED
from fs_review.integrations.replies import MOST_REPLIES, correction
from fs_review.integrations.single_turn import grade_example
from fs_review.reconcile.environment import SPREADSHEET_OPS

# Without a harness among a package's exports, verifiers gives the model a shell.
__all__ = ["NullHarness", "SpreadsheetOpsEnv", "SpreadsheetOpsTaskset"]


class SpreadsheetOpsConfig(vf.TasksetConfig):  # type: ignore[misc]
    split: str = "test"
    """train or test, alone or with a level from 1 to 4, as in test-3."""
    seed: int = DEFAULT_SEED
    scoring: str | None = None
    """standard or balanced."""


class SpreadsheetOpsData(vf.TaskData):  # type: ignore[misc]
    spec: dict[str, Any]


class SpreadsheetOpsTask(vf.Task[SpreadsheetOpsData]):  # type: ignore[misc]
    @vf.reward  # type: ignore[untyped-decorator]
    async def reward(self, trace: vf.Trace) -> float:
        return self._grade(trace).reward

    @vf.metric  # type: ignore[untyped-decorator]
    async def form(self, trace: vf.Trace) -> dict[str, float]:
        details = self._grade(trace).details
        return {
            "well_formed": float("invalid" not in details),
            "exact": float(details.get("exact", False)),
        }

    def _grade(self, trace: vf.Trace) -> Grade:
        return grade_example(trace.last_reply, {"info": {"spec": self.data.spec}})


class SpreadsheetOpsTaskset(vf.Taskset[SpreadsheetOpsTask, SpreadsheetOpsConfig]):  # type: ignore[misc]
    def load(self) -> Iterator[SpreadsheetOpsTask]:
        catalog = Catalog(seed=self.config.seed, scoring=self.config.scoring)
        split = catalog.split(SPREADSHEET_OPS.name, self.config.split)
        for index in range(split.size):
            task = catalog.task(SPREADSHEET_OPS.name, split.name, index)
            if task.working_tools:
                raise InputError(f"split {split.name} needs tools; play it in Inspect or a server")
            data = SpreadsheetOpsData(
                idx=index, name=f"{split.name}/{index}", prompt=task.prompt, spec=task.spec
            )
            yield SpreadsheetOpsTask(data, self.config.task)


class SpreadsheetOpsEnv(vf.SingleAgentEnv):  # type: ignore[misc]
    """Answers a malformed report with its fault, so that the model can correct it."""

    async def run(self, task: SpreadsheetOpsTask, agents: vf.Agents) -> None:
        async with agents.agent.interaction(task) as interaction:
            segment = await interaction.turn()
            for _ in range(MOST_REPLIES - 1):
                message = correction(segment.last_reply, SPREADSHEET_OPS.submit_tool)
                if segment.terminated or message is None:
                    break
                segment = await interaction.turn(message)
