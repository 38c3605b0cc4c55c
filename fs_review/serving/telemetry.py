"""Prometheus metrics, and the events that go to the log."""

import traceback
from collections.abc import Callable

import prometheus_client as prometheus
from prometheus_client import Counter, Gauge, Histogram

from fs_review.core.spec import Spec
from fs_review.serving.log import Log
from fs_review.serving.refusals import Refusal

_LATENCIES = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)
_REWARDS = tuple(tenths / 10 for tenths in range(11))


class Telemetry:
    """Every label comes from a fixed list, so no client can add a series."""

    def __init__(self, stdout: int) -> None:
        prometheus.disable_created_metrics()  # type: ignore[no-untyped-call]
        self._registry = registry = prometheus.CollectorRegistry()
        prometheus.ProcessCollector(registry=registry)
        by_split = ["environment", "split"]

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(f"fs_review_{name}", meaning, labels, registry=registry)

        def histogram(name: str, meaning: str, by: list[str], ends: tuple[float, ...]) -> Histogram:
            return Histogram(f"fs_review_{name}", meaning, by, buckets=ends, registry=registry)

        self.episodes = counter("episodes", "Episodes ended", *by_split, "outcome")
        self.refusals = counter("refusals", "Requests and tool calls turned down", "reason")
        self.builds = counter("task_builds", "Tasks built, not found in the cache")
        self._faults = counter("faults", "Exceptions in the server or an environment")
        self._rewards = histogram("reward", "Rewards given", by_split, _REWARDS)
        self.latency = histogram("request_seconds", "Time to answer", ["route"], _LATENCIES)
        self.log = Log(stdout, counter("log_lines_dropped", "Log lines that were lost").inc)

    def gauge(self, name: str, meaning: str, read: Callable[[], float]) -> None:
        Gauge(f"fs_review_{name}", meaning, registry=self._registry).set_function(read)

    def exposition(self) -> bytes:
        return prometheus.generate_latest(self._registry)

    def ended(self, spec: Spec, outcome: str, reward: float | None, **facts: object) -> None:
        """An episode without a reward is an event of its own, which a reader of rewards skips."""
        self.episodes.labels(spec.environment, spec.split, outcome).inc()
        if reward is None:
            self.log.write("abandoned", outcome=outcome, spec=spec.to_json(), **facts)
        else:
            self._rewards.labels(spec.environment, spec.split).observe(reward)
            self.log.write("episode", outcome=outcome, reward=reward, spec=spec.to_json(), **facts)

    def fault(self, error: BaseException, **facts: object) -> Refusal:
        """Log a bug of ours. The client learns only its type: more could hold a key or a path."""
        self._faults.inc()
        self.log.write("fault", **facts, traceback="".join(traceback.format_exception(error)))
        detail = f"internal error ({type(error).__name__}); see the server's log"
        return Refusal(500, "fault", detail)
