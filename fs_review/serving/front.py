"""Middleware before the SDK's server: access, limits, routing by name, and admission."""

import asyncio
import re
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from fastapi import FastAPI
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute
from openreward.environments import CreateSession
from pydantic import ValidationError
from starlette.types import Receive, Scope, Send

from fs_review.core.errors import shown
from fs_review.serving import calls
from fs_review.serving.access import Access
from fs_review.serving.bodies import encode, parse
from fs_review.serving.environments import ADMITTED
from fs_review.serving.exchange import SMALL_BODY, Exchange, Reply, SdkRequest
from fs_review.serving.limits import MIB, Memory
from fs_review.serving.naming import Naming
from fs_review.serving.refusals import Refusal, malformed
from fs_review.serving.sessions import Session, Sessions

_OPEN_ROUTES = ("health", "static")
_EXTRA_ROUTES = re.compile(r"(static|page)(?:/.*)?|(metrics)|v1/environments/.*/(required-secrets)")
_SESSION_ROUTES = ("ping", "prompt", "messages", "task_tools", "call", "score_group")
_LISTINGS = ("tasks", "task_range", "task", "num_tasks")
_LARGEST_BODIES_AT_ONCE = 16


class Front:
    def __init__(
        self, sdk: FastAPI, extras: FastAPI, access: Access, naming: Naming, sessions: Sessions
    ) -> None:
        self._sdk = sdk
        self._extras = extras
        self._access = access
        self._naming = naming
        self._sessions = sessions
        self._limits = sessions.limits
        # Apart from the sessions' memory: a full server must still take the reports that free it.
        body_mib = _LARGEST_BODIES_AT_ONCE * self._limits.max_body_mib
        self._bodies = Memory(body_mib, "large request bodies")
        self._turn = asyncio.Lock()
        # A long listing takes seconds, and a mix may build tasks just to find the spec of one.
        self._listers = ThreadPoolExecutor(4, "listing")
        self._finders = ThreadPoolExecutor(64, "finding")
        paths = [route.path for route in sdk.routes if isinstance(route, APIRoute)]
        # Routes that an environment's name comes before, such as "prompt".
        self._named = {path.rpartition("/")[2] for path in paths if "{" in path}
        self._unnamed = {path[1:] for path in paths if "{" not in path}
        self._unnamed |= {"docs", "redoc", "openapi.json"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        start, exchange = time.perf_counter(), Exchange(scope, receive, send)
        route, name = self._route(scope["path"].strip("/"))
        try:
            self._access.require(exchange, needs_key=route not in _OPEN_ROUTES)
            largest = self._limits.max_body_mib * MIB if route == "call" else SMALL_BODY
            await exchange.read_body(largest, self._bodies, self._limits.idle_seconds)
            if route not in ("ping", "health", "metrics"):
                # A burst enters one request at a time, so no turn of the loop holds up a ping.
                async with self._turn:
                    await asyncio.sleep(0)
            await self._answer(exchange, route, name)
        finally:
            self._bodies.used -= exchange.charged
            self._sessions.telemetry.latency.labels(route).observe(time.perf_counter() - start)

    def _route(self, path: str) -> tuple[str, str | None]:
        """One of a fixed list of names, and the environment if the path has one."""
        if extra := _EXTRA_ROUTES.fullmatch(path or "static"):
            return extra[1] or extra[2] or extra[3], None
        if path in self._named or path in self._unnamed:
            return path, None
        name, _, route = path.partition("/")
        return (route, name) if route in self._named else ("unknown", None)

    async def _answer(self, exchange: Exchange, route: str, name: str | None) -> None:
        method, path, sid = exchange.scope["method"], f"/{route}", ""
        if route == "unknown":
            raise Refusal(404, "unknown_route", f"no route is at {shown(exchange.scope['path'])}")
        if route not in self._named and route not in self._unnamed:
            return await exchange.pass_to(self._extras)
        # The name that the client asked for, without its owner.
        deployment = exchange.headers.get(b"x-deployment", b"").decode("latin-1").rpartition("/")[2]
        if route in _SESSION_ROUTES:
            if name is not None:
                self._naming.environment(name)
            session = await self._sessions.ready(sid := exchange.sid)
            if (method, route) == ("POST", "ping"):
                # The SDK's only feeds its own sweep of idle sessions, which ours replaces.
                return await exchange.pass_to(JSONResponse({"status": "ok"}))
            if (method, route) == ("POST", "call"):
                return await calls.call(exchange, session, self._sdk, self._limits.max_depth)
            name = session.spec.environment
        elif (method, route) == ("POST", "create"):
            return await exchange.relay(await self._create(exchange, deployment))
        elif (method, route) == ("POST", "create_session"):
            # In the SDK too, this only makes up an ID, and /delete_session does nothing.
            return await calls.send_new_id(exchange)
        elif (method, route) == ("POST", "delete_session"):
            return await exchange.pass_to(JSONResponse({"sid": exchange.sid}))
        elif route == "delete":
            await self._sessions.settled(sid := exchange.sid)
        if route in self._named:
            name = self._naming.environment(name, deployment)
            path = f"/{name}{path}"
        request = SdkRequest(method, path, sid, exchange.body)
        if method == "POST" and route in (*_LISTINGS, "score_group"):
            fields = parse(exchange.body, self._limits.max_depth)
            if name and isinstance(fields, dict) and isinstance(fields.get("split"), str):
                # The SDK would say only "Invalid split".
                self._naming.catalog.split(name, fields["split"])
        if route in _LISTINGS:
            threads = self._finders if route in ("task", "num_tasks") else self._listers
            listing = threads.submit(lambda: asyncio.run(request.ask(self._sdk)))
            return await exchange.relay(await asyncio.wrap_future(listing))
        return await request.stream(self._sdk, exchange.receive, exchange.send)

    async def _create(self, exchange: Exchange, deployment: str) -> Reply:
        sid, fields = exchange.sid, parse(exchange.body, self._limits.max_depth)
        try:
            request = CreateSession.model_validate(fields, from_attributes=True)
        except ValidationError as error:
            raise malformed(error.errors()) from None
        find = partial(self._naming.spec, request, deployment)
        by_index = request.task_spec is None
        spec = await asyncio.wrap_future(self._finders.submit(find)) if by_index else find()
        return await self._sessions.open(sid, spec, self._register)

    async def _register(self, session: Session) -> Reply:
        ADMITTED.set(session)
        body = encode({"env_name": session.spec.environment, "task_spec": session.spec.to_json()})
        return await SdkRequest("POST", "/create", session.sid, body).ask(self._sdk)
