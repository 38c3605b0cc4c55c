"""What every request passes first: the key, the body limit, routing and error handling."""

import asyncio
import hmac
import os
import re
import time

from openreward.environments.types import ScoreGroup
from starlette.types import ASGIApp, Receive, Scope, Send

from fs_review.core.errors import InputError, shown
from fs_review.serving.bodies import PastLimit, encode
from fs_review.serving.episodes import Services
from fs_review.serving.exchange import JSON, SMALL_BODY, Disconnected, Exchange
from fs_review.serving.limits import MIB
from fs_review.serving.memory import Memory
from fs_review.serving.refusals import Refusal
from fs_review.serving.routes import Routes
from fs_review.serving.sdk import SdkServer
from fs_review.serving.sessions import Sessions

_OPEN_ROUTES = ("health", "static")
_SDK_SESSION_ROUTES = ("task_tools", "messages", "score_group")
_REQUIRED_SECRETS = re.compile(r"v1/environments/[^/]*/[^/]+/required-secrets")
_LARGEST_BODIES_AT_ONCE = 16


class Front:
    def __init__(
        self,
        *,
        services: Services,
        sessions: Sessions,
        routes: Routes,
        sdk: SdkServer,
        page: ASGIApp,
        api_key: str | None,
    ) -> None:
        self._services = services
        self._sessions = sessions
        self._routes = routes
        self._sdk = sdk
        self._page = page
        self._api_key = os.fsencode(api_key) if api_key else None
        # Apart from the sessions' memory: a full server must still take the reports that free it.
        body_mib = _LARGEST_BODIES_AT_ONCE * services.limits.max_body_mib
        self._bodies = Memory(body_mib, "large request bodies")
        names = {*sdk.root_routes, *sdk.environment_routes, *(name for _, name in routes.handlers)}
        self._route_names = frozenset(names)
        self._latency = {
            name: services.telemetry.latency.labels(name) for name in ("ping", "prompt", "call")
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._live(receive, send)
            return
        start = time.perf_counter()
        exchange = Exchange(scope, receive, send)
        route = self._find_route(exchange)
        try:
            await self._answer(exchange, route)
        except Disconnected:
            pass
        except Refusal as refusal:
            await self._refuse(exchange, refusal)
        except PastLimit as error:
            await self._refuse(exchange, Refusal(400, "json_limit", str(error)))
        except InputError as error:
            await self._refuse(exchange, Refusal(400, "bad_request", str(error)))
        except Exception as error:
            detail = self._services.telemetry.fault(error, route=route)
            if exchange.status is None:
                await exchange.reply(encode({"detail": detail}), JSON, 500)
        finally:
            self._bodies.used -= exchange.charged
        if route not in self._latency:
            self._latency[route] = self._services.telemetry.latency.labels(route)
        self._latency[route].observe(time.perf_counter() - start)

    def _find_route(self, exchange: Exchange) -> str:
        """One of a fixed list of names. It notes the environment, if the path has one."""
        path = exchange.scope["path"].strip("/")
        first, slash, rest = path.partition("/")
        if first in ("", "static"):
            return "static"
        if first == "page":
            return "page"
        if rest in self._sdk.environment_routes:
            exchange.environment = first
            return str(rest)
        if not slash and first in self._route_names:
            return str(first)
        return "required-secrets" if _REQUIRED_SECRETS.fullmatch(path) else "unknown"

    async def _answer(self, exchange: Exchange, route: str) -> None:
        if self._api_key is not None and route not in _OPEN_ROUTES:
            given = exchange.headers.get(b"x-api-key", b"")
            if not hmac.compare_digest(given, self._api_key):
                raise Refusal(401, "api_key", "this server needs its API key in X-API-Key")
        limits = self._services.limits
        largest = limits.max_body_mib * MIB if route == "call" else SMALL_BODY
        await exchange.read_body(largest, self._bodies, limits.idle_seconds)
        if exchange.environment is not None:
            self._routes.adapter(exchange)
        if handler := self._routes.handlers.get((exchange.scope["method"], route)):
            await handler(exchange)
        elif route in ("static", "page"):
            await exchange.pass_to(self._page)
        elif route == "unknown":
            raise Refusal(404, "unknown_route", f"no route is at {shown(exchange.scope['path'])}")
        elif any(name == route for _, name in self._routes.handlers):
            raise Refusal(405, "bad_request", "Method Not Allowed")
        else:
            await self._pass_to_sdk(exchange, route)

    async def _pass_to_sdk(self, exchange: Exchange, route: str) -> None:
        path, headers = f"/{route}", [(b"content-type", JSON)]
        if route in _SDK_SESSION_ROUTES:
            episode = await self._sessions.ready(exchange.sid)
            path = f"/{episode.lease.spec.environment}{path}"
            headers.append((b"x-session-id", episode.sid.encode()))
        elif route in self._sdk.environment_routes:
            path = f"/{self._routes.adapter(exchange).name()}{path}"
        if (exchange.scope["method"], route) == ("POST", "score_group"):
            # The SDK would log a stack trace for a malformed body.
            self._routes.request(exchange, ScoreGroup)
        # The SDK gets no other header and no query: it fails on bytes that are not UTF-8.
        await exchange.pass_to(
            self._sdk.app, path=path, raw_path=path.encode(), query_string=b"", headers=headers
        )

    async def _refuse(self, exchange: Exchange, refusal: Refusal) -> None:
        self._services.telemetry.refusals.labels(refusal.reason).inc()
        await exchange.refuse(refusal)

    async def _live(self, receive: Receive, send: Send) -> None:
        """In place of the SDK's lifespan, whose idle time is fixed."""
        await receive()
        expiry = asyncio.create_task(self._sessions.expire_idle())
        await send({"type": "lifespan.startup.complete"})
        await receive()
        expiry.cancel()
        await self._services.tasks.stop()
        self._services.telemetry.stop()
        await send({"type": "lifespan.shutdown.complete"})
