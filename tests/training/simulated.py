"""Simulated runs whose true mean is known. Tasks differ in difficulty, so episodes cluster."""

import random
from typing import NamedTuple

from fs_review.training.intervals import gap_between, mean_of, share_of


class Shape(NamedTuple):
    tasks: int
    # The rollouts of a task are one of these.
    rollouts: tuple[int, ...]
    # Of the beta distribution of the tasks' hit rates.
    alpha: float
    beta: float
    # A reward is the share found of this many defects.
    defects: int = 1


SHAPES = {
    "100 tasks x 8": Shape(100, (8,), 1, 1),
    "20 tasks x 8": Shape(20, (8,), 0.7, 1),
    "200 tasks x 1": Shape(200, (1,), 1, 2),
    "weak policy, 60 tasks x 8": Shape(60, (8,), 0.3, 3),
    "strong policy, 100 tasks x 4": Shape(100, (4,), 5, 0.3),
    "partial rewards, 40 tasks x 4": Shape(40, (4,), 2, 2, defects=5),
    "uneven groups, 60 tasks x 1 to 32": Shape(60, (1, 2, 4, 8, 32), 1, 1),
}


def played(shape, rates, draws):
    """The rewards of each task."""
    return [
        [
            sum(draws.random() < rate for _ in range(shape.defects)) / shape.defects
            for _ in range(draws.choice(shape.rollouts))
        ]
        for rate in rates
    ]


def coverage(shape, runs):
    """Of a mean, of its gap from a policy 0.8 as good on other tasks, and on the same tasks."""
    draws, truth = random.Random(1), shape.alpha / (shape.alpha + shape.beta)
    covered = dict.fromkeys(("mean", "gap", "paired"), 0)

    def share(groups):
        return share_of(lambda: ((len(group), sum(group)) for group in groups))

    for _ in range(runs):
        rates, others = (
            [draws.betavariate(shape.alpha, shape.beta) for _ in range(shape.tasks)] for _ in "ab"
        )
        ours = played(shape, rates, draws)
        same, apart = (played(shape, [0.8 * r for r in each], draws) for each in (rates, others))
        pairs = [(1, sum(a) / len(a) - sum(b) / len(b)) for a, b in zip(ours, same, strict=True)]
        for name, estimate, true in (
            ("mean", share(ours), truth),
            ("gap", gap_between(share(ours), share(apart)), 0.2 * truth),
            ("paired", mean_of(pairs.__iter__), 0.2 * truth),
        ):
            covered[name] += estimate.low <= true <= estimate.high
    return {name: count / runs for name, count in covered.items()}
