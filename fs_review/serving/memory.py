"""The account of what open sessions hold.

It adds up estimates. The process's real size would not do: it seldom shrinks, so a server
that had once been full would go on refusing.
"""

from fs_review.serving.limits import MIB
from fs_review.serving.refusals import Refusal


class Memory:
    def __init__(self, limit_mib: int, holders: str) -> None:
        self._limit_mib = limit_mib
        self._holders = holders
        self.used = 0

    def require_room(self) -> None:
        if self.used >= self._limit_mib * MIB:
            raise Refusal(
                503,
                "memory",
                f"{self._holders} fill their limit of {self._limit_mib} MiB; try again later",
            )
