"""Middleware on /call. tests/serving/test_sdk_faults.py shows each fault that it mends."""

import re
from typing import Any
from uuid import uuid4

from fastapi import Response
from openreward.environments import RunToolError, RunToolSuccess
from starlette.types import ASGIApp, Message

from fs_review.core.episode import ERROR_PREFIX, Step
from fs_review.serving.bodies import PastLimit, parse
from fs_review.serving.environments import output_of
from fs_review.serving.exchange import Exchange, SdkRequest
from fs_review.serving.refusals import Refusal
from fs_review.serving.sessions import Session

_EVENT = re.compile(rb"event: (task_id|chunk|end)\r\ndata: (.*)\r\n\r\n")
# The client reads lines of up to 128 KiB.
_CHUNK = 16 * 1024


async def call(exchange: Exchange, session: Session, sdk: ASGIApp, max_depth: int) -> None:
    try:
        request = parse(exchange.body, max_depth)
    except PastLimit as error:
        return await _reply(exchange, await _unreadable(session, error))
    resumed = request.get("task_id") if isinstance(request, dict) else None
    if isinstance(resumed, str) and resumed not in session.call_ids:
        # The SDK would give any session the result, which may hold a key.
        return await _reply(exchange, _event("error", "unknown task_id"))
    chunks: list[str] = []

    async def mend(message: Message) -> None:
        event = _EVENT.fullmatch(message.get("body", b""))
        if event is None:
            await exchange.send(message)
        elif event[1] == b"task_id":
            session.call_ids.append(event[2].decode())
            await exchange.send(message)
        else:
            chunks.append(event[2].decode())
            if event[1] == b"end":
                events = await _final_events(session, request, "".join(chunks))
                await exchange.send({**message, "body": events})

    passed = SdkRequest("POST", f"/{session.spec.environment}/call", session.sid, exchange.body)
    return await passed.stream(sdk, exchange.receive, mend)


async def send_new_id(exchange: Exchange) -> None:
    await _reply(exchange, _event("task_id", str(uuid4())) + _event("end", ""))


def result_events(result: str) -> bytes:
    """Compact JSON as `chunk` events and a last `end` event."""
    starts = range(0, len(result), _CHUNK)
    return b"".join(
        _event("end" if start == starts[-1] else "chunk", _guarded(result[start : start + _CHUNK]))
        for start in starts
    )


async def _final_events(session: Session, request: dict[str, Any], result: str) -> bytes:
    if result.startswith('{"ok":true'):
        return result_events(result)
    # The SDK refused the call itself. But an unknown tool counts as a call, and a submission that
    # is sent again, after its reply was lost, gets its grade.
    try:
        return _step_events(await session.call(request["name"], request["input"]))
    except Refusal as fault:
        return _event("error", str(fault))


async def _unreadable(session: Session, error: PastLimit) -> bytes:
    """The model wrote these arguments, so it hears of the fault. It counts as a call of no tool."""
    step = await session.call("", {})
    if step.error == "unknown_tool":
        step = Step(f"{ERROR_PREFIX}{error}. Nothing was run or graded; try again.")
    return _step_events(step)


def _step_events(step: Step) -> bytes:
    result: RunToolError | RunToolSuccess
    if step.error == "unknown_tool":
        result = RunToolError(reason="not_found", error=step.text)
    elif step.error == "already_finished":
        result = RunToolError(reason="episode_finished", error=step.text)
    else:
        result = RunToolSuccess(output=output_of(step))
    return result_events(result.model_dump_json())


async def _reply(exchange: Exchange, events: bytes) -> None:
    headers = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}
    await exchange.pass_to(Response(events, headers=headers, media_type="text/event-stream"))


def _event(name: str, data: str) -> bytes:
    return f"event: {name}\r\ndata: {data}\r\n\r\n".encode()


def _guarded(chunk: str) -> str:
    # Clients strip the white space around a chunk. Here it is inside a string, so can be escaped.
    if chunk[0].isspace():
        chunk = f"\\u{ord(chunk[0]):04x}{chunk[1:]}"
    return f"{chunk[:-1]}\\u{ord(chunk[-1]):04x}" if chunk[-1].isspace() else chunk
