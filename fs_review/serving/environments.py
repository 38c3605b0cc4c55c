"""The SDK's `Environment` classes, built from the environments' records."""

import json
from collections.abc import Awaitable, Callable, Iterable
from contextvars import ContextVar
from typing import Any, ClassVar

from openreward import environments as sdk
from pydantic import BaseModel

from fs_review.catalog import Catalog
from fs_review.core.episode import Step
from fs_review.core.tools import Tool
from fs_review.serving.refusals import Refusal
from fs_review.serving.sessions import Session

# The session that a /create was admitted as. The SDK's constructor call has no place for it.
ADMITTED: ContextVar[Session] = ContextVar("admitted")


class Arguments(BaseModel, extra="allow"):
    """Anything. The episode validates, and its complaint is ordinary output for the model."""


class Served(sdk.Environment):
    """The class lists an environment's splits and tasks. An instance carries one episode."""

    _catalog: ClassVar[Catalog]
    _name: ClassVar[str]
    _max_listed: ClassVar[int]

    def __init__(self, task_spec: sdk.JSONObject, secrets: dict[str, str]) -> None:
        super().__init__(task_spec, secrets)
        self._session = ADMITTED.get()
        tools = self._session.episode.tools
        for each in tools:
            if hasattr(self, each.name):
                raise ValueError(f"the SDK has its own use for the name of the tool {each.name}")
            setattr(self, each.name, _carrier(self._session, each.name))
        # The SDK lists these before a task's tools, and the class's submit tool is the widest form.
        self.list_tools = lambda: _listing(tools[:1])  # type: ignore[method-assign]

    @classmethod
    def name(cls) -> str:
        return cls._name

    @classmethod
    def list_splits(cls) -> list[sdk.Split]:
        return [sdk.Split(name=s.name, type=s.type) for s in cls._catalog.splits(cls._name)]

    @classmethod
    async def list_tasks(cls, split: str) -> list[sdk.JSONObject]:
        return await cls.get_task_range(split)

    @classmethod
    async def num_tasks(cls, split: str) -> int:
        return cls._catalog.split(cls._name, split).size

    @classmethod
    async def get_task(cls, split: str, index: int) -> sdk.JSONObject:
        return cls._catalog.spec(cls._name, split, index, listed=True).to_json()

    @classmethod
    async def get_task_range(
        cls, split: str, start: int | None = None, stop: int | None = None
    ) -> list[sdk.JSONObject]:
        indexes = range(await cls.num_tasks(split))[start:stop]
        if len(indexes) > cls._max_listed:
            detail = f"one reply lists at most {cls._max_listed} tasks; use get_task_range"
            raise Refusal(400, "listing", detail)
        return [await cls.get_task(split, index) for index in indexes]

    @classmethod
    def list_tools(cls) -> sdk.ListToolsOutput:  # type: ignore[override]
        return _listing([cls._catalog.environment(cls._name).submit_tool])

    async def list_task_tools(self) -> sdk.ListToolsOutput:  # type: ignore[override]
        return _listing(self._session.episode.tools[1:])

    async def get_prompt(self) -> list[sdk.TextBlock]:
        self._session.prompted = True
        return [sdk.TextBlock(text=self._session.task.prompt)]

    async def setup(self) -> None:
        """The task is built before /create succeeds. Left as it is, this would take a thread."""

    async def teardown(self) -> None:
        await self._session.close()


def environment_class(catalog: Catalog, name: str, max_listed: int) -> type[sdk.Environment]:
    settings = {"_catalog": catalog, "_name": name, "_max_listed": max_listed}
    return type("Served", (Served,), settings)


def output_of(step: Step) -> sdk.ToolOutput:
    # These may quote a lone surrogate from the arguments, which the SDK cannot send.
    plain = json.dumps([step.text, step.details], ensure_ascii=False).encode(errors="replace")
    text, details = json.loads(plain)
    blocks, finished = [sdk.TextBlock(text=text)], step.finished
    return sdk.ToolOutput(blocks=blocks, metadata=details, reward=step.reward, finished=finished)


def _carrier(session: Session, name: str) -> Callable[[Arguments], Awaitable[Any]]:
    @sdk.tool(shared=False, exclusive=True)
    async def carry(arguments: Arguments) -> sdk.ToolOutput:
        return output_of(await session.call(name, arguments.model_extra))

    return carry


def _listing(tools: Iterable[Tool]) -> sdk.ListToolsOutput:
    specs = [
        sdk.ToolSpec(name=each.name, description=each.description, input_schema=each.input_schema)
        for each in tools
    ]
    types = list(sdk.SUPPORTED_MESSAGE_BLOCK_TYPES)
    return sdk.ListToolsOutput(tools=specs, supports_score_group=False, message_block_types=types)
