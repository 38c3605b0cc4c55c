"""One episode: its calls run in order, and at most one of them is graded."""

import asyncio
import time
from dataclasses import dataclass
from typing import Any

from fs_review.core.episode import ERROR_PREFIX
from fs_review.serving.calls import Outcome, not_run, output, run_call, run_unparsed_call
from fs_review.serving.limits import Limits
from fs_review.serving.memory import Memory
from fs_review.serving.tasks import Lease, Tasks
from fs_review.serving.telemetry import Telemetry

# A client whose connection breaks asks for the result again by its ID.
_KEPT_RESULTS = 16
# With the client's two connections.
_SESSION_SIZE = 16 * 1024


@dataclass(frozen=True, slots=True)
class Services:
    """What all episodes share."""

    limits: Limits
    memory: Memory
    tasks: Tasks
    telemetry: Telemetry


@dataclass(frozen=True, slots=True)
class Call:
    name: str
    body: bytes
    # None if the body is too large to parse on the event loop.
    arguments: dict[str, Any] | None = None
    # Why the arguments could not be read at all.
    fault: str | None = None


# The text of an error event stands in for an outcome when the fault is ours.
Result = asyncio.Future[Outcome | str]


class Episode:
    """It holds its task and its memory until it is closed and no work is left in flight."""

    def __init__(self, sid: str, lease: Lease, services: Services) -> None:
        self.sid = sid
        self.lease = lease
        self.opened = self.last_seen = time.monotonic()
        self.finished = False
        self.in_flight = 0
        self._services = services
        self._calls = 0
        self._closed_as: str | None = None
        self._turn = asyncio.Lock()
        self._results: dict[str, Result] = {}
        self._size = 0
        self._charge(_SESSION_SIZE)

    async def build(self) -> None:
        self.in_flight += 1
        try:
            await self._services.tasks.build(self.lease)
        finally:
            self._end_work()

    def start(self, call_id: str, call: Call) -> Result:
        """Run a call to its end, whether or not its client stays to hear the result."""
        self.in_flight += 1
        result = asyncio.create_task(self._run_in_turn(call_id, call))
        self._results[call_id] = result
        return result

    def resume(self, call_id: str) -> Result | None:
        return self._results.get(call_id)

    def close(self, outcome: str) -> None:
        self._closed_as = outcome
        self._let_go_if_done()

    async def _run_in_turn(self, call_id: str, call: Call) -> Outcome | str:
        try:
            async with self._turn:
                was_finished = self.finished
                outcome = await self._run_or_report(call)
            if was_finished:
                # Refusals must not push out the grade.
                del self._results[call_id]
            else:
                self._keep(outcome)
            return outcome
        finally:
            self._end_work()

    async def _run_or_report(self, call: Call) -> Outcome | str:
        try:
            return await self._run(call)
        except Exception as error:
            spec = self.lease.spec.to_json()
            return self._services.telemetry.fault(error, session=self.sid, spec=spec)

    async def _run(self, call: Call) -> Outcome:
        telemetry, most = self._services.telemetry, self._services.limits.max_calls
        submit = self.lease.summary.tools[0].name
        if self.finished:
            telemetry.refusals.labels("episode_finished").inc()
            if not self._is_known(call):
                return _unknown_tool(call)
            return not_run(
                "episode_finished",
                f"{call.name!r} was not run: the episode has finished (a tool returned "
                "finished=True), so no further tool calls are accepted.",
            )
        self._calls += 1
        if self._calls <= most or call.name == submit:
            outcome = await self._outcome(call)
            if outcome.reward is not None:
                return self._finish("graded", outcome)
            if self._calls <= most:
                return outcome
        # The prompt does not state the limit, so the model is told before it costs anything.
        telemetry.refusals.labels("calls").inc()
        spent = f"{ERROR_PREFIX}this episode has used its {most} tool calls."
        if self._calls == most + 1:
            return output(f"{spent} Call {submit} with valid arguments now, or score 0.")
        ending = output(f"{spent} The episode is over.", 0.0, {"ended_by": "call_limit"})
        return self._finish("call_limit", ending)

    async def _outcome(self, call: Call) -> Outcome:
        limits, task = self._services.limits, self.lease.task
        if call.fault is not None:
            self._services.telemetry.refusals.labels("json_limit").inc()
            return output(f"{ERROR_PREFIX}{call.fault}. Nothing was run or graded; try again.")
        if not self._is_known(call):
            self._services.telemetry.refusals.labels("unknown_tool").inc()
            return _unknown_tool(call)
        if task is not None and call.arguments is not None:
            outcome = run_call(task, call.name, call.arguments, limits)
        else:
            off_loop = self._services.tasks.apply_off_loop
            outcome = await off_loop(self.lease, run_unparsed_call, call.body, limits)
        if outcome.reward is None and call.name == self.lease.summary.tools[0].name:
            self._services.telemetry.refusals.labels("invalid_submission").inc()
        return outcome

    def _is_known(self, call: Call) -> bool:
        return any(tool.name == call.name for tool in self.lease.summary.tools)

    def _finish(self, how: str, outcome: Outcome) -> Outcome:
        assert outcome.reward is not None
        self.finished = True
        seconds = round(time.monotonic() - self.opened, 3)
        facts = {"session": self.sid, "calls": self._calls, "seconds": seconds}
        self._services.telemetry.graded(self.lease.spec, how, outcome.reward, **facts)
        return outcome

    def _keep(self, outcome: Outcome | str) -> None:
        self._charge(_size(outcome))
        done = [call_id for call_id, result in self._results.items() if result.done()]
        for call_id in done[: -(_KEPT_RESULTS - 1)]:
            self._charge(-_size(self._results.pop(call_id).result()))

    def _charge(self, size: int) -> None:
        self._size += size
        self._services.memory.used += size

    def _end_work(self) -> None:
        self.in_flight -= 1
        self.last_seen = time.monotonic()
        self._let_go_if_done()

    def _let_go_if_done(self) -> None:
        if self._closed_as is None or self.in_flight:
            return
        spec = self.lease.spec
        if not self.finished:
            episodes = self._services.telemetry.episodes
            episodes.labels(spec.environment, spec.split, self._closed_as).inc()
        self._charge(-self._size)
        self._services.tasks.release(self.lease)


def _size(outcome: Outcome | str) -> int:
    return len(outcome.result if isinstance(outcome, Outcome) else outcome)


def _unknown_tool(call: Call) -> Outcome:
    return not_run("not_found", f"{call.name!r} is not a valid tool")
