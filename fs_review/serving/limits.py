"""Every bound on what clients can ask of the server. Each field is a flag of `fs-review serve`."""

import os
from dataclasses import dataclass, field, fields
from typing import Any

from fs_review.core.errors import InputError
from fs_review.core.validation import LARGEST_NUMBER

MIB = 2**20


def _limit(default: int, meaning: str, least: int = 1, most: int = LARGEST_NUMBER) -> Any:
    return field(default=default, metadata={"meaning": meaning, "least": least, "most": most})


@dataclass(frozen=True, slots=True)
class Limits:
    max_body_mib: int = _limit(16, "size of a tool call's body")
    # A valid report is five deep; Python cannot parse much more than the upper bound.
    max_depth: int = _limit(32, "nesting of a JSON body", least=5, most=500)
    max_findings: int = _limit(1_000, "findings in a submission")
    max_rows: int = _limit(100_000, "rows, totals or exceptions in a report")
    max_calls: int = _limit(500, "tool calls in an episode")
    max_sessions: int = _limit(20_000, "open sessions")
    max_memory_mib: int = _limit(4_096, "estimated memory of open sessions and their tasks")
    max_listed: int = _limit(1_000_000, "task specs in one reply")
    idle_seconds: int = _limit(900, "time without a request before a session is dropped")
    cache_mib: int = _limit(128, "estimated memory of tasks kept for reuse", least=0)
    workers: int = _limit(
        min(4, os.cpu_count() or 1), "processes for level 5 and imported tasks", most=256
    )
    shutdown_seconds: int = _limit(30, "time that calls in flight get after SIGTERM")

    def __post_init__(self) -> None:
        for limit in fields(self):
            value = getattr(self, limit.name)
            least, most = limit.metadata["least"], limit.metadata["most"]
            if not least <= value <= most:
                bound = f"at least {least}" if value < least else f"at most {most}"
                raise InputError(f"{flag(limit.name)} must be {bound}, not {value}")


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
