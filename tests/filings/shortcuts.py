"""Ways to answer an imported task with no accounting: from its siblings, or from its source.

Each guesses what every figure should be, and reports the figures furthest from the guess. It is
told what it could only partly learn: which tasks are siblings, how many defects there are, and the
kind that goes with any right difference.
"""

from itertools import pairwise
from statistics import median


def figures(statements):
    return [float(figure.value) for _, figure in statements.cells()]


def shape(statements):
    return tuple(cell for cell, _ in statements.cells())


def as_printed(own, others):
    return [median(column) for column in zip(*others, strict=True)]


def by_ratio(own, others):
    """Each of the others is first scaled to this task, which undoes any common factor."""
    factors = [median(a / b for a, b in zip(own, other, strict=True) if b) for other in others]
    scaled = [[factor * b for b in other] for factor, other in zip(factors, others, strict=True)]
    return as_printed(own, scaled)


def reward(task, guess, others):
    own = figures(task.statements)
    steps = [float(figure.step or 1) for _, figure in task.statements.cells()]
    # Per-share amounts do not grow with the rest, and would crowd out the true misses.
    finest = 0.1 if guess is by_ratio else 0
    misses = [
        (abs(a - b) / max(abs(a), abs(b)), abs(a - b), step)
        for a, b, step in zip(own, guess(own, others), steps, strict=True)
        if abs(a - b) > 3 * step and step >= finest
    ]
    gaps = []
    for _, gap, step in sorted(misses, reverse=True):
        if len(gaps) < len(task.defects) and all(abs(gap - other) > 3 * step for other in gaps):
            gaps.append(gap)
    breaks = [broken for defect in task.defects for broken in defect.breaks]

    def finding(gap):
        near = (b for b in breaks if abs(float(b.difference) - gap) <= float(b.tolerance) + 1e-9)
        return {"kind": next(near, breaks[0]).kind, "difference": gap}

    return task.grade({"findings": list(map(finding, gaps))}).reward


def rewards(tasks, selections):
    """By shortcut, for each task of one source. `selections` are its statements, unchanged."""
    sources = {shape(each): [figures(each)] for each in selections}
    printed = [(task, shape(task.statements), figures(task.statements)) for task in tasks]
    for task, form, _ in printed:
        siblings = [values for other, its, values in printed if its == form and other is not task]
        yield {
            "vote on figures": reward(task, as_printed, siblings),
            "vote on ratios": reward(task, by_ratio, siblings),
            "lookup of figures": reward(task, as_printed, sources[form]),
            "lookup of ratios": reward(task, by_ratio, sources[form]),
        }


def survivors(task, source):
    """Of the figures with three digits or more: whether each is the source's, and its ratio to the
    next such figure, to within 0.1%."""
    cells = zip(source.cells(), figures(task.statements), strict=True)
    pairs = [(float(f.value), new) for (_, f), new in cells if abs(f.value) >= 100 * (f.step or 1)]
    for (old, new), (next_old, next_new) in pairwise(pairs):
        if abs(old) != abs(next_old):
            yield old == new, abs(new / next_new * next_old / old - 1) < 0.001
