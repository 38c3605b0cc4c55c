"""Put the server together and run it."""

import asyncio
import signal
import socket
from collections.abc import Callable, Sequence
from types import FrameType

import uvicorn
from fastapi import FastAPI, Response
from openreward.environments import Server
from prometheus_client import CONTENT_TYPE_LATEST

from fs_review.catalog import Catalog
from fs_review.serving import page
from fs_review.serving.access import LARGEST_HEAD, Access
from fs_review.serving.environments import environment_class
from fs_review.serving.errors import Errors, answer_errors
from fs_review.serving.front import Front
from fs_review.serving.limits import Limits
from fs_review.serving.listener import BACKLOG
from fs_review.serving.naming import Naming
from fs_review.serving.sessions import Sessions
from fs_review.serving.tasks import Tasks
from fs_review.serving.telemetry import Telemetry

# Longer than nginx and the OpenReward client keep a connection, so they are first to close it.
_KEEP_ALIVE_SECONDS = 75


def run(
    catalog: Catalog,
    environments: Sequence[str],
    limits: Limits,
    access: Access,
    *,
    listener: socket.socket,
    log: int,
    announce: Callable[[], None],
) -> bool:
    """Serve until SIGTERM or SIGINT, the first environment by default. True if the log is whole."""
    telemetry = Telemetry(log)
    tasks = Tasks(catalog, limits, telemetry.builds.inc)
    sessions = Sessions(limits, tasks, telemetry)
    telemetry.gauge("open_sessions", "Open sessions", lambda: len(sessions))
    telemetry.gauge("session_bytes", "Estimated memory of open sessions", lambda: tasks.memory.used)
    telemetry.gauge("cache_bytes", "Estimated memory of cached tasks", lambda: tasks.cached_size)

    classes = [environment_class(catalog, name, limits.max_listed) for name in environments]
    sdk = Server(classes, return_errors="none").app
    extras = _extra_routes(environments, sessions)
    for app in (sdk, extras):
        answer_errors(app, telemetry)
    front = Front(sdk, extras, access, Naming(catalog, environments), sessions)
    config = uvicorn.Config(
        Errors(front, telemetry),
        # httptools is faster, but would buffer a request's headers without end.
        http="h11",
        h11_max_incomplete_event_size=LARGEST_HEAD,
        ws="none",
        # The SDK's lifespan only sweeps idle sessions.
        lifespan="off",
        backlog=BACKLOG,
        log_level="error",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=limits.shutdown_seconds,
    )
    server = _PatientServer(config)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, server.handle_exit)

    async def serve() -> None:
        expiry = asyncio.create_task(sessions.expire_idle(sdk))
        await server.serve([listener])
        expiry.cancel()
        sessions.stop()

    announce()
    with asyncio.Runner(loop_factory=config.get_loop_factory()) as runner:
        runner.run(serve())
    telemetry.log.close(limits.shutdown_seconds)
    return not telemetry.log.lost


def _extra_routes(environments: Sequence[str], sessions: Sessions) -> FastAPI:
    # Left to itself, FastAPI would export traces to wherever the OTEL_* variables point.
    app = FastAPI(openapi_url=None, redirect_slashes=False, telemetry={"auto_configure": False})
    page.add_routes(app, environments=environments, sessions=sessions)

    @app.get("/metrics")
    async def metrics() -> Response:
        return Response(sessions.telemetry.exposition(), media_type=CONTENT_TYPE_LATEST)

    @app.get("/v1/environments/{deployment:path}/required-secrets")
    async def required_secrets() -> dict[str, list[str]]:
        return {"secrets": []}

    return app


class _PatientServer(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """The SDK's event streams hook the inherited method, to cut off every call in flight."""
        self.force_exit = self.should_exit and sig == signal.SIGINT
        self.should_exit = True
