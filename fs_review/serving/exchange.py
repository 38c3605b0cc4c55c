"""One HTTP request and its reply, straight over ASGI, which costs a fraction of a FastAPI route."""

import asyncio
import re
from collections.abc import Iterable

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fs_review.serving.bodies import encode
from fs_review.serving.memory import Memory
from fs_review.serving.refusals import Refusal

Headers = Iterable[tuple[bytes, bytes]]

JSON = b"application/json"
EVENT_STREAM = b"text/event-stream; charset=utf-8"
STREAM_HEADERS = ((b"cache-control", b"no-cache"), (b"x-accel-buffering", b"no"))
# A body up to this size is parsed on the event loop. Only a tool call may be larger.
SMALL_BODY = 256 * 1024
_SESSION_ID = re.compile(rb"[ -~]{1,128}")
# The OpenReward client reads lines of up to 128 KiB.
_CHUNK = 16 * 1024


class Disconnected(Exception):
    """The client left before it had sent its body."""


class Exchange:
    def __init__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self.scope = scope
        self.headers: dict[bytes, bytes] = dict(scope["headers"])
        self.body = b""
        self.status: int | None = None
        # Bytes of a large body that count against the server's memory.
        self.charged = 0
        # The environment that the path names.
        self.environment: str | None = None
        self._receive = receive
        self._send = send

    @property
    def sid(self) -> str:
        sid = self.headers.get(b"x-session-id", b"").strip()
        if not sid:
            raise Refusal(400, "bad_request", "X-Session-ID header is required")
        if not _SESSION_ID.fullmatch(sid):
            raise Refusal(400, "bad_request", "X-Session-ID must be 1 to 128 ASCII characters")
        return sid.decode()

    async def read_body(self, limit: int, memory: Memory, seconds: int) -> None:
        size = int(self.headers.get(b"content-length", b"0"))
        if not size and b"transfer-encoding" not in self.headers:
            return
        try:
            # A client that vanished in mid-upload would hold its share of memory for ever.
            async with asyncio.timeout(seconds):
                await self._read_parts(size, limit, memory)
        except TimeoutError:
            raise Refusal(408, "body_time", f"the body took over {seconds} s to arrive") from None

    async def _read_parts(self, size: int, limit: int, memory: Memory) -> None:
        parts, received, more = [], 0, True
        while more and size <= limit:
            message = await self._receive()
            if message["type"] != "http.request":
                raise Disconnected
            parts.append(message["body"])
            more = message["more_body"]
            received += len(message["body"])
            size = max(size, received)
            if received > SMALL_BODY:
                memory.used += received - self.charged
                self.charged = received
                memory.require_room()
        if size > limit:
            raise Refusal(413, "body_size", f"this route takes a body of at most {limit} bytes")
        self.body = b"".join(parts)

    async def reply(
        self, body: bytes, content_type: bytes = JSON, status: int = 200, headers: Headers = ()
    ) -> None:
        await self.begin(content_type, status, [(b"content-length", b"%d" % len(body)), *headers])
        await self.write(body, last=True)

    async def refuse(self, refusal: Refusal) -> None:
        await self.reply(encode({"detail": refusal.detail}), JSON, refusal.status, refusal.headers)

    async def begin(self, content_type: bytes, status: int = 200, headers: Headers = ()) -> None:
        self.status = status
        all_headers = [(b"content-type", content_type), *headers]
        await self._send({"type": "http.response.start", "status": status, "headers": all_headers})

    async def write(self, part: bytes, last: bool = False) -> None:
        await self._send({"type": "http.response.body", "body": part, "more_body": not last})

    async def pass_to(self, app: ASGIApp, **changes: object) -> None:
        """Let another application answer, with the body that has been read."""
        unread = [{"type": "http.request", "body": self.body, "more_body": False}]

        async def receive() -> Message:
            return unread.pop() if unread else await self._receive()

        async def send(message: Message) -> None:
            self.status = message.get("status", self.status)
            await self._send(message)

        await app({**self.scope, **changes}, receive, send)


def event(name: bytes, data: bytes) -> bytes:
    return b"event: %b\r\ndata: %b\r\n\r\n" % (name, data)


def result_events(result: bytes) -> bytes:
    """Compact ASCII JSON as `chunk` events and a last `end` event."""
    starts = range(0, len(result), _CHUNK)
    return b"".join(
        event(b"end" if start == starts[-1] else b"chunk", _guarded(result[start : start + _CHUNK]))
        for start in starts
    )


def _guarded(chunk: bytes) -> bytes:
    # Clients strip the spaces around a chunk. Here each is inside a string, so it can be escaped.
    if chunk.startswith(b" "):
        chunk = rb"\u0020" + chunk[1:]
    return chunk[:-1] + rb"\u0020" if chunk.endswith(b" ") else chunk
