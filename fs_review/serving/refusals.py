"""A request that the server turns down."""

from collections.abc import Iterable, Mapping
from typing import Any

_MOST_FAULTS = 8
_LONGEST_NAME = 80
# With the second header, the OpenReward client keeps trying for ten minutes, not three times.
_WAIT = {"Retry-After": "5", "X-Backend-State": "starting"}


class Refusal(Exception):
    """`reason` labels the metric; `detail` goes to the client."""

    def __init__(self, status: int, reason: str, detail: object) -> None:
        super().__init__(detail)
        self.status = status
        self.reason = reason
        self.detail = detail
        self.headers = _WAIT if status == 503 else {}


def malformed(faults: Iterable[Mapping[str, Any]], within: tuple[str, ...] = ("body",)) -> Refusal:
    """FastAPI's 422 without its echo of the input, which may be huge or no valid JSON."""
    detail = [
        {
            "type": fault["type"],
            "loc": [*within, *(_shortened(part) for part in fault["loc"])],
            "msg": fault["msg"],
        }
        for fault in list(faults)[:_MOST_FAULTS]
    ]
    return Refusal(422, "malformed", detail)


def _shortened(part: str | int) -> str | int:
    return part[:_LONGEST_NAME] if isinstance(part, str) else part
