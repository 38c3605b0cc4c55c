"""The classes that `verifiers.v1` loads from this package. Import it only if that is there."""

from collections.abc import Iterator

import verifiers.v1 as vf
from verifiers.v1.harnesses.null import NullHarness

from fs_review.integrations.verifiers_taskset import EpisodeConfig, EpisodeTask, episode_tasks
from fs_review.integrations.verifiers_taskset import EpisodeEnv as SpreadsheetOpsEnv
from fs_review.reconcile.environment import SPREADSHEET_OPS

# Without a harness among a package's exports, verifiers gives the model a shell.
__all__ = ["NullHarness", "SpreadsheetOpsEnv", "SpreadsheetOpsTaskset"]


class SpreadsheetOpsConfig(EpisodeConfig):
    environment: str = SPREADSHEET_OPS.name
    in_text: bool = True


class SpreadsheetOpsTaskset(vf.Taskset[EpisodeTask, SpreadsheetOpsConfig]):  # type: ignore[misc]
    def load(self) -> Iterator[EpisodeTask]:
        return episode_tasks(self.config)
