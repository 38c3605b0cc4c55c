"""The routes that the front answers itself: those of every episode, and the long listings."""

import asyncio
import os
import uuid
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, TypeVar

from openreward.environments.types import (
    CreateSession,
    GetTask,
    GetTaskRange,
    ListTasks,
    NumTasks,
    ToolCall,
)
from prometheus_client import CONTENT_TYPE_LATEST
from pydantic import BaseModel, ValidationError

from fs_review.core.errors import InputError, shown
from fs_review.core.spec import Spec
from fs_review.environments import built_in
from fs_review.serving.adapter import Adapter
from fs_review.serving.bodies import PastLimit, encode, parse
from fs_review.serving.calls import Outcome, envelope, parse_envelope
from fs_review.serving.episodes import Call, Result, Services
from fs_review.serving.exchange import (
    EVENT_STREAM,
    JSON,
    SMALL_BODY,
    STREAM_HEADERS,
    Exchange,
    event,
    result_events,
)
from fs_review.serving.refusals import Refusal, malformed
from fs_review.serving.sessions import Sessions

Model = TypeVar("Model", bound=BaseModel)
Handler = Callable[[Exchange], Awaitable[None]]

# The client gives up on a stream that is silent for 30 s.
_HEARTBEAT_SECONDS = 10
_SPECS_IN_ONE_TURN = 500


class Routes:
    def __init__(
        self, adapters: Mapping[str, type[Adapter]], services: Services, sessions: Sessions
    ) -> None:
        self.adapters = adapters
        self._services = services
        self._sessions = sessions
        self.handlers: dict[tuple[str, str], Handler] = {
            ("POST", "create_session"): self._create_session,
            ("POST", "create"): self._create,
            ("POST", "ping"): self._ping,
            ("GET", "prompt"): self._prompt,
            ("POST", "call"): self._call,
            ("POST", "delete"): self._delete,
            ("POST", "delete_session"): self._delete_session,
            ("POST", "tasks"): self._tasks,
            ("POST", "task_range"): self._task_range,
            ("POST", "task"): self._task,
            ("POST", "num_tasks"): self._num_tasks,
            ("GET", "metrics"): self._metrics,
            ("GET", "required-secrets"): self._required_secrets,
        }

    def adapter(self, exchange: Exchange) -> type[Adapter]:
        """The environment that the path names, else X-Deployment's, else the first."""
        name = exchange.environment or _environment_called(_deployment(exchange))
        return self._served(name or next(iter(self.adapters)))

    def request(self, exchange: Exchange, model: type[Model]) -> Model:
        return _validated(model, parse(exchange.body, self._services.limits.max_depth))

    def _served(self, name: str) -> type[Adapter]:
        if name.lower() not in self.adapters:
            raise Refusal(
                404,
                "unknown_environment",
                f"unknown environment {shown(name)}; this server has {', '.join(self.adapters)}",
            )
        return self.adapters[name.lower()]

    async def _create_session(self, exchange: Exchange) -> None:
        events = event(b"task_id", str(uuid.uuid4()).encode()) + event(b"end", b"")
        await exchange.reply(events, EVENT_STREAM, headers=STREAM_HEADERS)

    async def _create(self, exchange: Exchange) -> None:
        sid = exchange.sid
        request = self.request(exchange, CreateSession)
        if request.toolset_name is not None:
            raise InputError("these environments have no sandbox, so they take no toolset")
        name = request.env_name
        # TRL sends the deployment's name here, which need not be an environment's.
        if name is not None and name == _deployment(exchange):
            name = _environment_called(name)
        if request.task_spec is None:
            assert request.split is not None and request.index is not None
            adapter = self.adapter(exchange) if name is None else self._served(name)
            spec = adapter.catalog.spec(adapter.name(), request.split, request.index, listed=True)
        else:
            named = None if name is None else self._served(name)
            spec = Spec.from_json(dict(request.task_spec))
            adapter = named or self._served(spec.environment)
            if spec.environment != adapter.name():
                raise InputError(
                    f"the task spec is for {shown(spec.environment)}, not {adapter.name()}"
                )
        await self._sessions.open(sid, adapter, spec)
        await exchange.reply(encode({"sid": sid}))

    async def _ping(self, exchange: Exchange) -> None:
        self._sessions.touch(exchange.sid)
        await exchange.reply(b'{"status":"ok"}')

    async def _prompt(self, exchange: Exchange) -> None:
        episode = await self._sessions.ready(exchange.sid)
        await exchange.reply(episode.lease.summary.prompt)

    async def _call(self, exchange: Exchange) -> None:
        sid = exchange.sid
        self._sessions.touch(sid)
        call, call_id = await self._read_call(exchange.body)
        episode = await self._sessions.ready(sid)
        if call_id is None:
            call_id = os.urandom(16).hex()
            result: Result | None = episode.start(call_id, call)
            # A quick call is done after one turn of the loop, and goes out in a single write.
            await asyncio.sleep(0)
        else:
            result = episode.resume(call_id)
        if result is None:
            unknown = event(b"error", b"unknown task_id")
            await exchange.reply(unknown, EVENT_STREAM, headers=STREAM_HEADERS)
        else:
            await _stream(exchange, call_id, result)

    async def _delete(self, exchange: Exchange) -> None:
        self._sessions.close(exchange.sid)
        await self._delete_session(exchange)

    async def _delete_session(self, exchange: Exchange) -> None:
        await exchange.reply(encode({"sid": exchange.sid}))

    async def _tasks(self, exchange: Exchange) -> None:
        await self._list(exchange, self.request(exchange, ListTasks).split, slice(None))

    async def _task_range(self, exchange: Exchange) -> None:
        request = self.request(exchange, GetTaskRange)
        await self._list(exchange, request.split, slice(request.start, request.stop))

    async def _task(self, exchange: Exchange) -> None:
        adapter, request = self.adapter(exchange), self.request(exchange, GetTask)
        spec = await adapter.get_task(request.split, request.index)
        await exchange.reply(encode({"task": spec, "env_name": adapter.name()}))

    async def _num_tasks(self, exchange: Exchange) -> None:
        count = await self.adapter(exchange).num_tasks(self.request(exchange, NumTasks).split)
        await exchange.reply(encode({"num_tasks": count}))

    async def _metrics(self, exchange: Exchange) -> None:
        await exchange.reply(self._services.telemetry.exposition(), CONTENT_TYPE_LATEST.encode())

    async def _required_secrets(self, exchange: Exchange) -> None:
        await exchange.reply(b'{"secrets":[]}')

    async def _list(self, exchange: Exchange, split: str, part: slice) -> None:
        adapter, most = self.adapter(exchange), self._services.limits.max_listed
        indexes = range(await adapter.num_tasks(split))[part]
        if len(indexes) > most:
            raise Refusal(
                400, "listing", f"one reply lists at most {most} tasks; use get_task_range"
            )
        await exchange.begin(JSON)
        await exchange.write(b'{"tasks":[')
        for start in range(0, len(indexes), _SPECS_IN_ONE_TURN):
            specs = adapter.specs(split, indexes[start : start + _SPECS_IN_ONE_TURN])
            await exchange.write((b"," if start else b"") + encode(specs)[1:-1])
            await asyncio.sleep(0)
        await exchange.write(b'],"env_name":%b}' % encode(adapter.name()), last=True)

    async def _read_call(self, body: bytes) -> tuple[Call, str | None]:
        """The call, and the ID of an earlier one if it asks for that one's result."""
        depth, parsed = self._services.limits.max_depth, None
        try:
            if len(body) <= SMALL_BODY:
                parsed = parse(body, depth)
                fields = envelope(parsed)
            else:
                worker = self._services.tasks.spare_worker
                fields = await worker.run("call", parse_envelope, body, depth)
        except PastLimit as error:
            # The model wrote these arguments, so it hears of the fault and the episode goes on.
            return Call("", b"", fault=str(error)), None
        request = _validated(ToolCall, fields)
        return Call(request.name, body, parsed["input"] if parsed else None), request.task_id


def _deployment(exchange: Exchange) -> str:
    """The name that the client asked for, without its owner."""
    return exchange.headers.get(b"x-deployment", b"").decode("latin-1").rpartition("/")[2]


def _environment_called(deployment: str) -> str | None:
    """A deployment can have any name, and TRL sends "env" when it is given none."""
    name = deployment.lower().replace("_", "-")
    return name if name in (each.name for each in built_in()) else None


def _validated(model: type[Model], value: Any) -> Model:
    try:
        return model.model_validate(value, from_attributes=True)
    except ValidationError as error:
        faults = error.errors(include_url=False, include_context=False, include_input=False)
        raise malformed(faults) from None


async def _stream(exchange: Exchange, call_id: str, result: Result) -> None:
    opening = event(b"task_id", call_id.encode())
    if result.done():
        await exchange.reply(opening + _events(result), EVENT_STREAM, headers=STREAM_HEADERS)
        return
    await exchange.begin(EVENT_STREAM, headers=STREAM_HEADERS)
    await exchange.write(opening)
    while (await asyncio.wait([result], timeout=_HEARTBEAT_SECONDS))[1]:
        await exchange.write(b": ping\r\n\r\n")
    await exchange.write(_events(result), last=True)


def _events(result: Result) -> bytes:
    outcome = result.result()
    if isinstance(outcome, Outcome):
        return result_events(outcome.result)
    return event(b"error", outcome.encode())
