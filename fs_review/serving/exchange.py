"""A request whose body has been read, and the ways to pass it on to the SDK's application."""

import asyncio
import re
from dataclasses import dataclass

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fs_review.serving.limits import Memory
from fs_review.serving.refusals import Refusal

# Only a tool call may be larger.
SMALL_BODY = 256 * 1024
_SESSION_ID = re.compile(rb"[ -~]{1,128}")

Reply = list[Message]


class Exchange:
    def __init__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self.scope = scope
        self.receive = receive
        self.send = send
        self.headers: dict[bytes, bytes] = dict(scope["headers"])
        self.body = b""
        self.charged = 0

    @property
    def sid(self) -> str:
        sid = self.headers.get(b"x-session-id", b"").strip()
        if not sid:
            raise Refusal(400, "bad_request", "X-Session-ID header is required")
        if not _SESSION_ID.fullmatch(sid):
            raise Refusal(400, "bad_request", "X-Session-ID must be 1 to 128 ASCII characters")
        return sid.decode()

    async def read_body(self, limit: int, memory: Memory, seconds: int) -> None:
        """A large one is `charged` to `memory`, until the caller takes that back."""
        size, body = int(self.headers.get(b"content-length", b"0")), bytearray()
        more = size > 0 or b"transfer-encoding" in self.headers
        deadline = asyncio.get_running_loop().time() + seconds
        while more and max(size, len(body)) <= limit:
            try:
                # A client that vanished in mid-upload would hold its share of memory for ever.
                async with asyncio.timeout_at(deadline):
                    message = await self.receive()
            except TimeoutError:
                raise Refusal(408, "body_time", f"the body took over {seconds} s") from None
            if message["type"] != "http.request":
                raise Refusal(400, "bad_request", "the client left before it had sent its body")
            body += message["body"]
            more = message["more_body"]
            if len(body) > SMALL_BODY:
                memory.used += len(body) - self.charged
                self.charged = len(body)
                memory.require_room()
        if max(size, len(body)) > limit:
            raise Refusal(413, "body_size", f"this route takes a body of at most {limit} bytes")
        self.body = bytes(body)

    async def pass_to(self, app: ASGIApp) -> None:
        await app(self.scope, _after_body(self.body, self.receive), self.send)

    async def relay(self, reply: Reply) -> None:
        for message in reply:
            await self.send(message)


@dataclass(frozen=True, slots=True)
class SdkRequest:
    """The SDK gets no other header and no query: it fails on bytes that are not UTF-8."""

    method: str
    path: str
    sid: str = ""
    body: bytes = b""

    async def stream(self, app: ASGIApp, receive: Receive, send: Send) -> None:
        """`receive` only tells of a client that has left."""
        headers = [(b"content-type", b"application/json"), (b"x-session-id", self.sid.encode())]
        scope = {"type": "http", "method": self.method, "path": self.path, "headers": headers}
        await app(scope | {"query_string": b""}, _after_body(self.body, receive), send)

    async def ask(self, app: ASGIApp) -> Reply:
        """The whole reply, with no client at the other end."""
        reply: Reply = []

        async def keep(message: Message) -> None:
            reply.append(message)

        await self.stream(app, asyncio.Future, keep)
        return reply


def _after_body(body: bytes, receive: Receive) -> Receive:
    unread = [{"type": "http.request", "body": body}]

    async def receive_body_first() -> Message:
        return unread.pop() if unread else await receive()

    return receive_body_first
