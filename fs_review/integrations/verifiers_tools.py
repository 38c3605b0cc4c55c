"""The tool server that `verifiers.v1` starts for each rollout. It holds that rollout's episode."""

from asyncio import to_thread
from typing import Any

import verifiers.v1 as vf

from fs_review.core.errors import EnvironmentFault
from fs_review.core.task import Task
from fs_review.integrations.replies import grade_of
from fs_review.loading import task_from_spec


def task_of(data: Any) -> Task:
    return task_from_spec(data.spec, tasks=data.tasks)


class Outcome(vf.State):  # type: ignore[misc]
    """What the tool server tells the scorer. The model never sees it."""

    finished: bool = False
    reward: float = 0.0
    well_formed: bool = False
    fault: str | None = None


class EpisodeTools(vf.Toolset[vf.ToolsetConfig, Outcome]):  # type: ignore[misc]
    TOOL_PREFIX = None

    async def setup_task(self, task: Any) -> None:
        self.episode = task_of(task).start()

    @vf.tool  # type: ignore[untyped-decorator]
    async def carry(self, name: str, arguments: dict[str, Any]) -> str:
        try:
            step = await to_thread(self.episode.call, name, arguments)
        except EnvironmentFault as error:
            # Raised here, it would only be shown to the model, and the rollout would score 0.
            self.state.finished, self.state.fault = True, str(error)
            return ""
        grade = grade_of(self.episode)
        self.state.finished, self.state.reward = step.finished, grade.reward
        self.state.well_formed = "invalid" not in grade.details
        return step.text

    def register(self, mcp: Any) -> None:
        """MCP would take each schema from a signature, and refuse bad arguments itself."""
        super().register(mcp)
        list_tools, call_tool = mcp.list_tools, mcp.call_tool

        async def listed() -> list[Any]:
            (carrier,) = await list_tools()
            fields = ("name", "description", "input_schema")
            return [
                type(carrier)(**{field: getattr(tool, field) for field in fields})
                for tool in self.episode.tools
            ]

        async def carried(name: str, arguments: dict[str, Any], context: Any = None) -> Any:
            return await call_tool("carry", {"name": name, "arguments": arguments}, context)

        mcp.list_tools, mcp.call_tool = listed, carried


if __name__ == "__main__":
    EpisodeTools.run()
