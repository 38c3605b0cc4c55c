"""Episodes as lines of JSON, in the format of the server's log."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, Field

from fs_review.core.errors import InputError, shown
from fs_review.core.validation import validated

FORMAT = 1
_LONGEST_LINE = 2**22


class KindCounts(BaseModel):
    planted: int = Field(ge=0, le=10**9)
    found: float = Field(ge=0, le=10**9)


class LoggedEpisode(BaseModel):
    """None stands for what a log does not say."""

    time: datetime
    spec: dict[str, str | int | float | None]
    reward: Annotated[float, Field(ge=0, le=1, strict=True)] = 0.0
    # `graded`, or how it ended without a grade.
    outcome: str
    by_kind: dict[str, KindCounts] | None = None
    malformed: int | None = None
    prompted: bool = True


class Gap(NamedTuple):
    """Something in a log that the figures leave out, or that the log itself lacks."""

    what: Literal["cut off", "unreadable", "unplayed", "fault", "older", "no kinds", "unfinished"]
    line: int | None = None


def log_line(
    spec: dict[str, Any],
    reward: float,
    details: Mapping[str, Any] | None,
    planted: tuple[str, ...],
    malformed: int,
) -> str:
    """For a trainer that plays without a server. `details` are those of a grade, if any."""
    unfound = {kind: {"planted": n, "found": 0} for kind, n in Counter(planted).items()}
    return json.dumps(
        {
            "format": FORMAT,
            "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
            "event": "episode" if details else "abandoned",
            "outcome": "graded" if details else "abandoned",
            **({"reward": reward} if details else {}),
            "spec": spec,
            "by_kind": details["by_kind"] if details else unfound,
            "malformed": malformed,
        }
    )


def read_log(path: Path) -> Iterator[LoggedEpisode | Gap]:
    try:
        with path.open("rb") as file:
            lines = iter(lambda: file.readline(_LONGEST_LINE), b"")
            for number, line in enumerate(lines, 1):
                if line.strip():
                    yield from _read_line(path, number, line)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _read_line(path: Path, number: int, line: bytes) -> Iterator[LoggedEpisode | Gap]:
    try:
        event = json.loads(line)
    except (ValueError, RecursionError):
        is_last = not line.endswith(b"\n") and len(line) < _LONGEST_LINE
        yield Gap("cut off" if is_last else "unreadable", number)
        return
    if not isinstance(event, dict) or not {"format", "event"} <= event.keys():
        yield Gap("unreadable", number)
    elif event["format"] != FORMAT:
        found = shown(event["format"])
        raise InputError(f"{path} line {number} has format {found}; this release reads {FORMAT}")
    elif event["event"] == "fault":
        yield Gap("fault", number)
    elif event["event"] not in ("episode", "abandoned"):
        yield Gap("unreadable", number)
    else:
        if event["event"] == "episode" and "reward" not in event:
            raise InputError(f"{path} line {number} lacks reward")
        episode = validated(LoggedEpisode, event, f"{path} line {number}")
        # A session that the server ended, or that only listed the tools, says nothing of a policy.
        played = episode.prompted or event.get("calls")
        if event["event"] == "abandoned" and (
            not played or episode.outcome in ("stopped", "fault")
        ):
            yield Gap("unplayed", number)
            return
        if episode.by_kind is None:
            yield Gap("older", number)
        yield episode
