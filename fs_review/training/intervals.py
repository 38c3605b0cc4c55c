"""95% intervals for means of episodes. Episodes of one task are alike, so each task counts once."""

from collections.abc import Callable, Iterable
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

# Gives each task's weight and total, afresh at each call, so that they need not fit in memory.
Clusters = Callable[[], Iterable[tuple[float, float]]]

# Student's t at 1 to 4 degrees of freedom, where the series in `_t` is too coarse.
_FIRST_T = (12.706, 4.303, 3.182, 2.776)


class Estimate(NamedTuple):
    """One task gives no interval."""

    mean: float
    low: float | None
    high: float | None
    tasks: int
    variance: float

    def to_json(self) -> dict[str, float | None]:
        return {"mean": self.mean, "low": self.low, "high": self.high}


def mean_of(clusters: Clusters) -> Estimate:
    """Of values of any range, with Student's interval."""
    tasks, weight, total = 0, 0.0, 0.0
    for own_weight, own_total in clusters():
        tasks, weight, total = tasks + 1, weight + own_weight, total + own_total
    mean = total / weight
    if tasks < 2:
        return Estimate(mean, None, None, tasks, 0.0)
    # A heavy task pulls the mean toward itself, and so hides part of its own error.
    squares = sum((t - w * mean) ** 2 / (1 - w / weight) for w, t in clusters())
    variance = squares / weight**2
    half = _t(tasks - 1) * sqrt(variance)
    return Estimate(mean, mean - half, mean + half, tasks, variance)


def share_of(clusters: Clusters) -> Estimate:
    """Of values from 0 to 1. Wilson's interval holds near either end, where Student's fails."""
    plain = mean_of(clusters)
    if plain.low is None:
        return plain
    mean = min(1.0, max(0.0, plain.mean))
    # The number of independent passes and fails that would be as informative.
    size = mean * (1 - mean) / plain.variance if plain.variance > 1e-20 else plain.tasks
    pull = _t(plain.tasks - 1) ** 2 / size
    middle = (mean + pull / 2) / (1 + pull)
    half = sqrt(pull * mean * (1 - mean) + pull**2 / 4) / (1 + pull)
    return plain._replace(low=max(0.0, middle - half), high=min(1.0, middle + half))


def gap_between(first: Estimate, second: Estimate) -> Estimate:
    """Of shares on different tasks, by Newcombe's method, which joins their own intervals."""
    gap, tasks = first.mean - second.mean, first.tasks + second.tasks
    variance = first.variance + second.variance
    if first.low is None or first.high is None or second.low is None or second.high is None:
        return Estimate(gap, None, None, tasks, variance)
    below = sqrt((first.mean - first.low) ** 2 + (second.high - second.mean) ** 2)
    above = sqrt((first.high - first.mean) ** 2 + (second.mean - second.low) ** 2)
    return Estimate(gap, gap - below, gap + above, tasks, variance)


def _t(degrees: int) -> float:
    if degrees <= len(_FIRST_T):
        return _FIRST_T[degrees - 1]
    z = NormalDist().inv_cdf(0.975)
    terms = (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96
    third = (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384
    return z + sum(term / degrees**power for power, term in enumerate((*terms, third), 1))
