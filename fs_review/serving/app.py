"""Put the server together and run it."""

import signal
import socket
from collections.abc import Callable, Sequence

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from fs_review.catalog import Catalog
from fs_review.core.errors import InputError
from fs_review.serving import page
from fs_review.serving.adapter import adapt
from fs_review.serving.bodies import encode
from fs_review.serving.episodes import Services
from fs_review.serving.front import Front
from fs_review.serving.limits import Limits
from fs_review.serving.listener import BACKLOG
from fs_review.serving.memory import Memory
from fs_review.serving.refusals import Refusal, malformed
from fs_review.serving.routes import Routes
from fs_review.serving.sdk import SdkServer
from fs_review.serving.sessions import Sessions
from fs_review.serving.tasks import Tasks
from fs_review.serving.telemetry import Telemetry
from fs_review.serving.worker import calm_the_collector

_LARGEST_HEAD = 64 * 1024
# Longer than nginx and the OpenReward client keep a connection, so they are first to close it.
_KEEP_ALIVE_SECONDS = 75


def build_app(
    catalog: Catalog, environments: Sequence[str], limits: Limits, api_key: str | None
) -> Front:
    """The first environment is the default."""
    telemetry = Telemetry()
    memory = Memory(limits.max_memory_mib, "open sessions")
    tasks = Tasks(catalog, limits, memory, telemetry.builds.inc)
    services = Services(limits, memory, tasks, telemetry)
    adapters = {name: adapt(catalog, name) for name in environments}
    sdk = SdkServer(list(adapters.values()))
    sessions = Sessions(services, sdk)
    telemetry.gauge("open_sessions", "Open sessions", lambda: len(sessions))
    telemetry.gauge("session_bytes", "Estimated memory of open sessions", lambda: memory.used)
    telemetry.gauge("cache_bytes", "Estimated memory of cached tasks", lambda: tasks.cached_size)

    # Left to itself, FastAPI would export traces to wherever the OTEL_* variables point.
    page_app = FastAPI(
        openapi_url=None, redirect_slashes=False, telemetry={"auto_configure": False}
    )
    page.add_routes(page_app, environments=environments, catalog=catalog, tasks=tasks)
    for error in (Refusal, InputError, RequestValidationError):
        page_app.add_exception_handler(error, _refusal_response)
    return Front(
        services=services,
        sessions=sessions,
        routes=Routes(adapters, services, sessions),
        sdk=sdk,
        page=page_app,
        api_key=api_key,
    )


def run(app: Front, listener: socket.socket, limits: Limits, announce: Callable[[], None]) -> None:
    """Serve until SIGTERM or SIGINT, then let the calls in flight finish."""
    config = uvicorn.Config(
        app,
        http=_BoundedProtocol,
        ws="none",
        lifespan="on",
        interface="asgi3",
        backlog=BACKLOG,
        log_level="error",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=limits.shutdown_seconds,
    )
    server = uvicorn.Server(config)
    # uvicorn raises the signal again when it is done, which would end a clean stop as a failure.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, server.handle_exit)
    calm_the_collector()
    announce()
    server.run([listener])


async def _refusal_response(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        refusal = malformed(error.errors(), within=())
    else:
        refusal = error if isinstance(error, Refusal) else Refusal(400, "bad_request", str(error))
    headers = {name.decode(): value.decode() for name, value in refusal.headers}
    return Response(encode({"detail": refusal.detail}), refusal.status, headers, "application/json")


class _BoundedProtocol(HttpToolsProtocol):
    """httptools alone would buffer a request's line and headers without end."""

    # Bytes received of a head that is not yet complete; None while a body is being read.
    _head_size: int | None = 0

    def data_received(self, data: bytes) -> None:
        if self._head_size is not None:
            self._head_size += len(data)
        super().data_received(data)
        if (self._head_size or 0) > _LARGEST_HEAD and not self.transport.is_closing():
            self.send_400_response(f"The request's headers are over {_LARGEST_HEAD} bytes.")

    def on_headers_complete(self) -> None:
        self._head_size = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._head_size = 0
        super().on_message_complete()
