"""Prometheus metrics, and the log: one line of JSON for each event, on stdout."""

import json
import os
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    disable_created_metrics,
    generate_latest,
)

from fs_review.core.spec import Spec

LOG_FORMAT = 1
_MOST_WAITING_LINES = 50_000
_SECONDS_BETWEEN_WRITES = 0.1
_LATENCIES = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)
_REWARDS = tuple(tenths / 10 for tenths in range(11))


class Telemetry:
    """Every label comes from a fixed list, so no client can add a series."""

    def __init__(self) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        by_split = ["environment", "split"]

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(f"fs_review_{name}", meaning, labels, registry=registry)

        def histogram(name: str, meaning: str, by: list[str], ends: tuple[float, ...]) -> Histogram:
            return Histogram(f"fs_review_{name}", meaning, by, buckets=ends, registry=registry)

        self.episodes = counter("episodes", "Episodes ended", *by_split, "outcome")
        self.refusals = counter("refusals", "Requests and tool calls turned down", "reason")
        self.builds = counter("task_builds", "Tasks built, not found in the cache")
        self._faults = counter("faults", "Exceptions in the server or an environment")
        self._dropped = counter("log_lines_dropped", "Log lines lost to a stalled stdout")
        self._rewards = histogram("reward", "Rewards given", by_split, _REWARDS)
        self.latency = histogram("request_seconds", "Time to answer", ["route"], _LATENCIES)
        self._lines: deque[str] = deque()
        self._stopping = threading.Event()
        # A pipe that nobody drains would block the event loop, so a thread does the writing.
        self._writer = threading.Thread(target=self._write_lines, daemon=True)
        self._writer.start()

    def gauge(self, name: str, meaning: str, read: Callable[[], float]) -> None:
        Gauge(f"fs_review_{name}", meaning, registry=self._registry).set_function(read)

    def exposition(self) -> bytes:
        return generate_latest(self._registry)

    def graded(self, spec: Spec, outcome: str, reward: float, **facts: object) -> None:
        self.episodes.labels(spec.environment, spec.split, outcome).inc()
        self._rewards.labels(spec.environment, spec.split).observe(reward)
        self._log("episode", outcome=outcome, reward=reward, spec=spec.to_json(), **facts)

    def fault(self, error: BaseException, **facts: object) -> str:
        """Log a bug of ours. The text returned is all a client learns: more could leak the key."""
        self._faults.inc()
        self._log("fault", **facts, traceback="".join(traceback.format_exception(error)))
        return f"internal error ({type(error).__name__}); see the server's log"

    def stop(self) -> None:
        self._stopping.set()
        self._writer.join(timeout=2)

    def _log(self, event: str, **facts: object) -> None:
        if len(self._lines) >= _MOST_WAITING_LINES:
            self._dropped.inc()
            return
        time = datetime.now(UTC).isoformat(timespec="milliseconds")
        self._lines.append(json.dumps({"format": LOG_FORMAT, "time": time, "event": event} | facts))

    def _write_lines(self) -> None:
        stopping = False
        while not stopping:
            stopping = self._stopping.wait(_SECONDS_BETWEEN_WRITES)
            lines = [self._lines.popleft() for _ in range(len(self._lines))]
            text = "".join(f"{line}\n" for line in lines).encode()
            # Not through sys.stdout: a thread stuck inside its lock would abort the exit.
            with suppress(OSError):
                while text:
                    text = text[os.write(sys.stdout.fileno(), text) :]
