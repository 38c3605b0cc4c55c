"""Every bound on what clients can ask of the server. Each field is a flag of `fs-review serve`."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from fs_review.core.episode import MAX_CALLS
from fs_review.core.errors import InputError
from fs_review.core.validation import LARGEST_NUMBER
from fs_review.serving.refusals import Refusal

MIB = 2**20


def _limit(default: int, meaning: str, least: int = 1, most: int = LARGEST_NUMBER) -> Any:
    return field(default=default, metadata={"meaning": meaning, "least": least, "most": most})


@dataclass(frozen=True, slots=True)
class Limits:
    max_body_mib: int = _limit(16, "size of a tool call's body")
    # A valid report is five deep; Python cannot parse much more than the upper bound.
    max_depth: int = _limit(32, "nesting of a JSON body", least=5, most=500)
    max_calls: int = _limit(MAX_CALLS, "tool calls in an episode")
    max_sessions: int = _limit(20_000, "open sessions")
    max_memory_mib: int = _limit(4_096, "estimated memory of open sessions and their tasks")
    max_listed: int = _limit(1_000_000, "task specs in one reply")
    idle_seconds: int = _limit(900, "time without a request before a session is dropped")
    cache_mib: int = _limit(128, "estimated memory of tasks kept for reuse", least=0)
    workers: int = _limit(min(4, os.cpu_count() or 1), "processes that build slow tasks", most=256)
    shutdown_seconds: int = _limit(30, "time that calls in flight get after SIGTERM")
    # The tools' limits on the items in their arguments, by name. These are flags too.
    items: Mapping[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for limit in FIELDS:
            bounds = limit.metadata["least"], limit.metadata["most"]
            _require_between(limit.name, getattr(self, limit.name), *bounds)
        for name, value in self.items.items():
            _require_between(name, value, 1, LARGEST_NUMBER)


FIELDS = [limit for limit in fields(Limits) if limit.metadata]


@dataclass(slots=True)
class Memory:
    """Adds up estimates. The process's real size seldom shrinks, so it would stay full."""

    limit_mib: int
    holders: str
    used: int = 0

    def require_room(self) -> None:
        if self.used >= self.limit_mib * MIB:
            detail = f"{self.holders} fill their limit of {self.limit_mib} MiB; try again later"
            raise Refusal(503, "memory", detail)


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _require_between(name: str, value: int, least: int, most: int) -> None:
    if not least <= value <= most:
        bound = f"at least {least}" if value < least else f"at most {most}"
        raise InputError(f"{flag(name)} must be {bound}, not {value}")
