"""The one adapter from an environment of the catalog to the SDK's `Environment`."""

import json
from collections.abc import Iterable
from typing import Any, ClassVar

from openreward.environments import Environment
from openreward.environments.types import (
    SUPPORTED_MESSAGE_BLOCK_TYPES,
    ListToolsOutput,
    Split,
    TextBlock,
    ToolSpec,
)

from fs_review.catalog import Catalog
from fs_review.core.tools import Tool
from fs_review.serving.tasks import Summary


class Adapter(Environment):
    """The class lists an environment's splits and tasks; an instance shows one built task."""

    catalog: ClassVar[Catalog]
    environment: ClassVar[str]

    def __init__(self, task_spec: dict[str, Any], summary: Summary) -> None:
        super().__init__(task_spec)
        self._summary = summary

    @classmethod
    def name(cls) -> str:
        return cls.environment

    @classmethod
    def list_splits(cls) -> list[Split]:
        splits = cls.catalog.splits(cls.environment)
        return [Split(name=split.name, type=split.type) for split in splits]

    @classmethod
    def list_tasks(cls, split: str) -> list[dict[str, Any]]:
        return cls.specs(split, range(cls.catalog.split(cls.environment, split).size))

    @classmethod
    async def num_tasks(cls, split: str) -> int:
        return cls.catalog.split(cls.environment, split).size

    @classmethod
    async def get_task(cls, split: str, index: int) -> dict[str, Any]:
        return cls.specs(split, [index])[0]

    @classmethod
    def specs(cls, split: str, indexes: Iterable[int]) -> list[dict[str, Any]]:
        return [cls.catalog.spec(cls.environment, split, i, listed=True).to_json() for i in indexes]

    @classmethod
    def list_tools(cls) -> ListToolsOutput:  # type: ignore[override]
        return _listing([cls.catalog.environments[cls.environment].submit_tool])

    async def list_task_tools(self) -> ListToolsOutput:  # type: ignore[override]
        return _listing(self._summary.tools[1:])

    async def get_prompt(self) -> list[TextBlock]:
        return [TextBlock(**block) for block in json.loads(self._summary.prompt)]


def adapt(catalog: Catalog, environment: str) -> type[Adapter]:
    return type("Adapter", (Adapter,), {"catalog": catalog, "environment": environment})


def _listing(tools: Iterable[Tool]) -> ListToolsOutput:
    return ListToolsOutput(
        tools=[
            ToolSpec(name=tool.name, description=tool.description, input_schema=tool.input_schema)
            for tool in tools
        ],
        supports_score_group=False,
        message_block_types=list(SUPPORTED_MESSAGE_BLOCK_TYPES),
    )
