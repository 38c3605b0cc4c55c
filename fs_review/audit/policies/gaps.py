"""Looks for omissions: traces the runs of document numbers that have too many gaps."""

from collections.abc import Sequence
from math import log

from fs_review.audit.faults.mechanisms import Mechanism, Omission
from fs_review.audit.policies.casebook import Casebook
from fs_review.audit.procedures import RUN_LENGTH
from fs_review.audit.world.kinds import KINDS
from fs_review.audit.world.trading import CANCELLED_PERCENT

_GAPS_IN_A_FAULT = 0.42
_FOR_A_GAP = log(100 * _GAPS_IN_A_FAULT / CANCELLED_PERCENT)
_FOR_A_NUMBER = log(100 * (1 - _GAPS_IN_A_FAULT) / (100 - CANCELLED_PERCENT))
_LEAST_SUPPORT = 6.5
# How far past the last unbooked document the next gap is still worth tracing.
_LONGEST_STEP = 9


def trace_gaps(casebook: Casebook, mechanisms: Sequence[Mechanism], keep_hours: int) -> None:
    all_series = [_Series(each.kind, casebook) for each in mechanisms if isinstance(each, Omission)]
    while all_series and casebook.hours - casebook.prices.trace >= keep_hours:
        (support, run), series = max(
            ((each.densest_run(), each) for each in all_series), key=lambda pair: pair[0][0]
        )
        if support < _LEAST_SUPPORT:
            return
        series.follow(run)


class _Series:
    def __init__(self, kind: str, casebook: Casebook) -> None:
        self._kind = kind
        self._casebook = casebook
        entries = casebook.entries.values()
        booked = {int(entry.document[2:]) for entry in entries if entry.kind == kind}
        # An omission may run to the end of the series, where it leaves no gap to see.
        self._numbers = range(1, max(booked, default=0) + 1)
        self._gaps = set(self._numbers) - booked

    def densest_run(self) -> tuple[float, range]:
        best, total, start = (0.0, range(0)), 0.0, 1
        for number in self._numbers:
            total += _FOR_A_GAP if number in self._gaps else _FOR_A_NUMBER
            if total <= 0:
                total, start = 0.0, number + 1
            elif total > best[0]:
                best = total, range(start, number + 1)
        return best

    def follow(self, run: range) -> None:
        """Trace where the gaps are thickest, and go outward for as long as documents turn up."""
        first = max(run, key=lambda start: len(self._gaps & {*range(start, start + RUN_LENGTH)}))
        found = self._trace(first)
        while found and self._casebook.hours >= self._casebook.prices.trace:
            reach = range(min(found) - _LONGEST_STEP, max(found) + _LONGEST_STEP + 1)
            near = [gap for gap in self._gaps if gap in reach or gap in run]
            if not near:
                break
            after = [gap for gap in near if gap > first]
            found += self._trace(min(after) if after else max(1, max(near) - RUN_LENGTH + 1))
        self._gaps -= set(run)

    def _trace(self, first: int) -> list[int]:
        self._gaps -= set(range(first, first + RUN_LENGTH))
        papers = self._casebook.trace(self._kind, f"{KINDS[self._kind].series}{first:05d}")
        return [int(paper["number"][2:]) for paper in papers]
