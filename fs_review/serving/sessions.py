"""What the server keeps beside each of the SDK's sessions: its episode, and what the log needs."""

import asyncio
import time
from collections import Counter, deque
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from starlette.types import ASGIApp

from fs_review.core.episode import Episode, Step
from fs_review.core.errors import InputError
from fs_review.core.spec import Spec
from fs_review.core.task import Task
from fs_review.serving.exchange import Reply, SdkRequest
from fs_review.serving.limits import Limits
from fs_review.serving.refusals import Refusal
from fs_review.serving.tasks import Tasks
from fs_review.serving.telemetry import Telemetry

# With the client's two connections.
_SESSION_SIZE = 32 * 1024
_RESUMABLE_CALLS = 64
# A tool or a grade may wait on a subprocess. A thread starts only when all the others are busy.
_THREADS = 1_024
_REFUSALS = {"already_finished": "episode_finished"}
_UNKNOWN = (
    "Active environment not found: the session was deleted, lay idle for over {} s, "
    "or belongs to another server process"
)

Register = Callable[["Session"], Coroutine[Any, Any, Reply]]


class Session:
    """`task` and `episode` are there from the success of `opening` until it is closed."""

    task: Task
    episode: Episode

    def __init__(self, sid: str, spec: Spec, sessions: "Sessions", register: Register) -> None:
        self.sid = sid
        self.spec = spec
        self.prompted = False
        self.call_ids: deque[str] = deque(maxlen=_RESUMABLE_CALLS)
        self.last_seen = self._opened = time.monotonic()
        self._sessions = sessions
        self._telemetry = sessions.telemetry
        self._turn = asyncio.Lock()
        self._malformed = 0
        self._logged = False
        # Its result is the SDK's reply to /create, which a retry gets too.
        self.opening = asyncio.create_task(self._open(register))

    @property
    def idle(self) -> bool:
        waited = time.monotonic() - self.last_seen
        busy = self._turn.locked() or not self.opening.done()
        return waited > self._sessions.limits.idle_seconds and not busy

    async def call(self, name: str, arguments: object) -> Step:
        """Raises a Refusal, whose text is safe to send, for a fault of ours."""
        async with self._turn:
            if not hasattr(self, "episode"):
                raise Refusal(404, "unknown_session", "the session was deleted")
            submits = name == self.episode.tools[0].name
            threads = self._sessions.grading if submits else self._sessions.tools
            try:
                step = await asyncio.wrap_future(threads.submit(self.episode.call, name, arguments))
                self._note(step, submits)
            except Exception as error:
                self._logged = True
                raise self._fault(error.__cause__ or error) from None
            self.last_seen = time.monotonic()
        return step

    async def close(self) -> None:
        """A call in flight ends first, so that its grade is logged and its sandbox is freed."""
        outcome = "expired" if self.idle else "abandoned"
        self._sessions.forget(self)
        async with self._turn:
            # An episode that has ended has closed itself.
            episode = None if self._logged else self.episode
            self.log(outcome)
            self._sessions.tasks.release(self.spec)
            # The SDK's streams may refer to a session for long after, and a task can be large.
            del self.task, self.episode
        if episode is not None:
            await asyncio.wrap_future(self._sessions.grading.submit(episode.close))

    def log(self, outcome: str, last: Step | None = None) -> None:
        """Each episode has one line."""
        if self._logged:
            return
        self._logged = True
        by_kind = (last.details or {}).get("by_kind") if last else None
        if by_kind is None:
            planted = Counter(self.task.planted)
            by_kind = {kind: {"planted": count, "found": 0} for kind, count in planted.items()}
        seconds = round(time.monotonic() - self._opened, 3)
        facts = {"session": self.sid, "calls": self.episode.calls, "seconds": seconds}
        facts |= {"by_kind": by_kind, "malformed": self._malformed, "prompted": self.prompted}
        self._telemetry.ended(self.spec, outcome, last.reward if last else None, **facts)

    def _note(self, step: Step, submits: bool) -> None:
        if submits and step.error in ("bad_arguments", "limit"):
            self._malformed += 1
            self._telemetry.refusals.labels("invalid_submission").inc()
        elif step.error:
            self._telemetry.refusals.labels(_REFUSALS.get(step.error, step.error)).inc()
        if step.finished:
            self.log("call_limit" if step.truncated else "graded", step)

    async def _open(self, register: Register) -> Reply:
        limits, tasks = self._sessions.limits, self._sessions.tasks
        try:
            self.task = await tasks.acquire(self.spec)
            self.episode = self.task.start(limits={"max_calls": limits.max_calls, **limits.items})
            reply = await register(self)
            if reply[0]["status"] != 200:
                raise RuntimeError(f"the SDK refused the session: {reply}")
        except Exception as error:
            self._sessions.forget(self)
            if hasattr(self, "task"):
                tasks.release(self.spec)
            spec = self.spec
            self._telemetry.episodes.labels(spec.environment, spec.split, "unopened").inc()
            if isinstance(error, Refusal | InputError):
                raise
            raise self._fault(error) from None
        self.last_seen = self._opened = time.monotonic()
        return reply

    def _fault(self, error: BaseException) -> Refusal:
        return self._telemetry.fault(error, session=self.sid, spec=self.spec.to_json())


class Sessions:
    """How many there may be, and how long an idle one lives."""

    def __init__(self, limits: Limits, tasks: Tasks, telemetry: Telemetry) -> None:
        self.limits = limits
        self.tasks = tasks
        self.telemetry = telemetry
        # Apart, so that no episode's tools hold up another's grade. Neither has a part in a start.
        self.tools = ThreadPoolExecutor(_THREADS, "tool")
        self.grading = ThreadPoolExecutor(_THREADS, "grading")
        self._open: dict[str, Session] = {}

    def __len__(self) -> int:
        return len(self._open)

    async def open(self, sid: str, spec: Spec, register: Register) -> Reply:
        """A client whose reply was lost asks again for the same task, and succeeds again."""
        if sid not in self._open:
            self.tasks.catalog.require(spec)
            self.telemetry.log.require_room()
            if len(self) >= self.limits.max_sessions:
                detail = f"the server has its limit of {len(self)} sessions; try again later"
                raise Refusal(503, "sessions", detail)
            self._open[sid] = Session(sid, spec, self, register)
            self.tasks.memory.used += _SESSION_SIZE
        elif self._open[sid].spec != spec:
            raise Refusal(400, "bad_request", "Session already exists")
        return await self._open[sid].opening

    async def settled(self, sid: str) -> Session | None:
        """The session, if there is one once its /create has been answered."""
        while (session := self._open.get(sid)) and not session.opening.done():
            await asyncio.wait([session.opening])
        return session

    async def ready(self, sid: str) -> Session:
        if (session := await self.settled(sid)) is None:
            raise Refusal(404, "unknown_session", _UNKNOWN.format(self.limits.idle_seconds))
        session.last_seen = time.monotonic()
        return session

    def forget(self, session: Session) -> None:
        del self._open[session.sid]
        self.tasks.memory.used -= _SESSION_SIZE

    async def expire_idle(self, sdk: ASGIApp) -> None:
        """In place of the SDK's own sweep, whose idle time is fixed."""
        while True:
            await asyncio.sleep(min(5, self.limits.idle_seconds / 4))
            for session in list(self._open.values()):
                if session.idle and self._open.get(session.sid) is session:
                    await SdkRequest("POST", "/delete", session.sid).ask(sdk)
                    await asyncio.sleep(0)

    def stop(self) -> None:
        for threads in (self.tools, self.grading):
            threads.shutdown(wait=False, cancel_futures=True)
        for session in self._open.values():
            if hasattr(session, "episode"):
                session.log("stopped")
                session.episode.close()
        self.tasks.builders.stop()
