"""Weighs every mechanism, group and run of days against the free data and the evidence."""

import heapq
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, combinations
from math import exp, log
from typing import NamedTuple

from fs_review.audit.faults.circumstances import Circumstance
from fs_review.audit.faults.groups import NARROWING_COLUMNS, PLAIN_COLUMNS, Register
from fs_review.audit.levels import Level
from fs_review.audit.policies.casebook import Casebook
from fs_review.audit.policies.signals import NEVER, Signal, signals_of

# How many of a group's entries, either side of a known one, a fault may reach.
_REACH = 900
_SMALLEST_GROUP = 6
# For an entry whose documents show the mechanism. It could still belong to another such fault.
_PROVED_SUPPORT = 7.0
_PLAIN_PRIOR = 0.1


class Hypothesis(NamedTuple):
    """A group that a fault could follow, and the log of its prior chance to start at one entry."""

    members: list[int]
    prior: float


class Suspect(NamedTuple):
    # Negative, so that a heap gives the likeliest first.
    doubt: float
    order: int
    signal: Signal
    hypothesis: Hypothesis
    run: list[int]


class Suspects:
    """The best run of each mechanism in each group, likeliest first."""

    def __init__(self, casebook: Casebook, level: Level) -> None:
        self.signals: dict[str, list[Signal]] = {}
        self.hypotheses: dict[str, list[Hypothesis]] = {}
        self._dismissed: set[tuple[int, ...]] = set()
        for kind, names in casebook.by_kind().items():
            own = [each for each in level.mechanisms if each.kind == kind]
            if signals := signals_of(own, names, casebook):
                suited = [each for each in level.circumstances if each.suits(kind)]
                register = Register(signals[0].entries, casebook.company)
                self.signals[kind] = signals
                self.hypotheses[kind] = _hypotheses(register, suited, level.paired_percent)
        pairs = (
            (signal, hypothesis)
            for kind, signals in self.signals.items()
            for signal in signals
            for hypothesis in self.hypotheses[kind]
        )
        self._heap = sorted(_suspect(order, *pair) for order, pair in enumerate(pairs))

    def likeliest(self) -> Suspect | None:
        """Explaining a run weakens its rivals, so the top is weighed again until it stays there."""
        while self._heap:
            top = self._heap[0]
            fresh = _suspect(top.order, top.signal, top.hypothesis)
            if (fresh.order, *fresh.run) in self._dismissed or not any(
                map(top.signal.size, fresh.run)
            ):
                heapq.heappop(self._heap)
                continue
            heapq.heapreplace(self._heap, fresh)
            if self._heap[0] is fresh:
                return fresh
        return None

    def dismiss(self, suspect: Suspect) -> None:
        """Its group can still come up with another run."""
        self._dismissed.add((suspect.order, *suspect.run))


class Belief:
    """For a run known to include one entry: the chance that each other entry is in it too."""

    def __init__(self, signal: Signal, anchor: int, hypotheses: Iterable[Hypothesis]) -> None:
        self.signal = signal
        self._anchor = anchor
        self._support = list(signal.support)
        self._sides: list[tuple[float, list[int], list[int]]] = []
        for members, prior in hypotheses:
            at = bisect_left(members, anchor)
            if members[at : at + 1] == [anchor]:
                before = members[max(0, at - _REACH) : at][::-1]
                self._sides.append((prior, before, members[at + 1 : at + 1 + _REACH]))
        # The log of the evidence for the run, and the chances.
        self.weight, self.chances = self._weigh()

    def learn(self, position: int, *, is_in: bool, against: float = NEVER) -> None:
        self._support[position] = _PROVED_SUPPORT if is_in else against
        self.weight, self.chances = self._weigh()

    def _weigh(self) -> tuple[float, dict[int, float]]:
        """Given its group, a run's two ends are independent."""
        weighed = []
        for prior, *sides in self._sides:
            ends = [self._ends(side) for side in sides]
            weighed.append((prior + sum(weight for weight, _ in ends), sides, ends))
        chances: dict[int, float] = defaultdict(float)
        best = max((weight for weight, _, _ in weighed), default=0)
        total = sum(exp(weight - best) for weight, _, _ in weighed)
        for weight, sides, ends in weighed:
            share = exp(weight - best) / total
            for side, (_, reaches) in zip(sides, ends, strict=True):
                for position, reach in zip(side, reaches, strict=True):
                    if share * reach < 0.003:
                        break
                    chances[position] += share * reach
        return best, {**chances, self._anchor: 1.0}

    def _ends(self, side: list[int]) -> tuple[float, list[float]]:
        """The log of the weight of all ends on this side, and the chance of reaching each entry."""
        sums = list(accumulate((self._support[position] for position in side), initial=0.0))
        best = max(sums)
        beyond = list(accumulate(exp(each - best) for each in reversed(sums)))[::-1]
        return best + log(beyond[0]), [weight / beyond[0] for weight in beyond[1:]]


def _hypotheses(
    register: Register, circumstances: Sequence[Circumstance], paired_percent: int
) -> list[Hypothesis]:
    plain = [register.groups((), columns) for columns in PLAIN_COLUMNS]
    single = [
        register.groups((each,), columns) for each in circumstances for columns in NARROWING_COLUMNS
    ]
    pairs = [register.groups(pair) for pair in combinations(circumstances, 2) if paired_percent]
    derived = 1 - _PLAIN_PRIOR if circumstances else 0
    families = [
        (plain, 1 - derived),
        (single, derived * (1 - paired_percent / 100)),
        (pairs, derived * paired_percent / 100),
    ]
    return [
        Hypothesis(group.members, log(share / len(family) / len(groups) / len(group.members)))
        for family, share in families
        for groups in family
        for group in groups
        if len(group.members) >= _SMALLEST_GROUP
    ]


def _suspect(order: int, signal: Signal, hypothesis: Hypothesis) -> Suspect:
    """The run with the greatest sum of support."""
    support = signal.support
    best = total = 0.0
    first = start = end = 0
    for at, position in enumerate(hypothesis.members):
        total += support[position]
        if total <= 0:
            total, start = 0.0, at + 1
        elif total > best:
            best, first, end = total, start, at + 1
    run = hypothesis.members[first:end]
    # A long run's ends can each lie in many places, and all of those count for it.
    score = best + hypothesis.prior + log(1 + len(run) / (1 + best))
    return Suspect(-score, order, signal, hypothesis, run)
