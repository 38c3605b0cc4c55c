"""The SDK's `Server`. This is the only module that touches its session tables."""

import asyncio
from collections.abc import Sequence

from fastapi.routing import APIRoute
from openreward.environments import Server

from fs_review.serving.adapter import Adapter


class SdkServer(Server):
    """Answers every route that the front passes on, for sessions that the front has opened."""

    def __init__(self, adapters: Sequence[type[Adapter]]) -> None:
        super().__init__(list(adapters), return_errors="none")
        self._always_ready = asyncio.Event()
        self._always_ready.set()
        paths = [route.path for route in self.app.routes if isinstance(route, APIRoute)]
        # Routes that an environment's name comes before, such as "prompt".
        self.environment_routes = {
            path.removeprefix("/{env_name}/") for path in paths if path.startswith("/{env_name}/")
        }
        self.root_routes = {path[1:] for path in paths if "{" not in path}
        self.root_routes |= {"docs", "redoc", "openapi.json"}

    def add_session(self, sid: str, environment: Adapter) -> None:
        self._active_envs[sid] = environment
        self._ready[sid] = self._always_ready

    def remove_session(self, sid: str) -> None:
        for table in (self._active_envs, self._ready, self._last_ping):
            table.pop(sid, None)
