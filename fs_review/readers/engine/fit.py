"""How well a guessed sum fits printed figures.

Floats only rank guesses here. Whether a sum is broken is decided later, exactly, by the checks.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from math import log10
from typing import NamedTuple

from fs_review.tieout.model import Figure, Line

# (value, rounding step) at each place where the sum is tested, None where blank.
Series = Sequence[tuple[float, float] | None]
Signs = tuple[int, ...]

FLOAT_NOISE = 1e-13


class Fit(NamedTuple):
    # Places where the sum ties on something other than nils, and places where it does not tie.
    tied: int
    failed: int
    # Roughly how many digits agree, over all places: each makes chance ten times less likely.
    digits: float
    # The gaps as shares of the amounts, summed over the places that fail.
    miss: float


def series(figures: Iterable[Figure | None]) -> Series:
    return [(float(figure.value), float(figure.step)) if figure else None for figure in figures]


def fit_lines(total: Line, terms: Sequence[tuple[int, Line]], columns: Sequence[int] = ()) -> Fit:
    """In those columns, or in all."""
    stated, *parts = (
        series([line.figures[at] for at in columns] or line.figures)
        for line in (total, *(part for _, part in terms))
    )
    return fit(stated, parts, tuple(sign for sign, _ in terms))


def fit(total: Series, parts: Sequence[Series], signs: Signs, grain: float = 1) -> Fit:
    """`grain` is the last digit that exact figures use: round ones agree more easily."""
    tied = failed = 0
    digits = miss = 0.0
    for place, stated in enumerate(total):
        if stated is None or not any(part[place] for part in parts):
            continue
        gap, steps = stated
        size = abs(gap)
        for sign, part in zip(signs, parts, strict=True):
            if term := part[place]:
                gap -= sign * term[0]
                steps += term[1]
                size = max(size, abs(term[0]))
        gap = abs(gap)
        if gap > steps / 2 + size * FLOAT_NOISE:
            failed += 1
            miss += min(1.0, gap / size)
        elif size:
            tied += 1
            digits += max(0.0, log10(2 * size / (2 * gap + (stated[1] or grain))))
    return Fit(tied, failed, digits, miss)


def flipped(signs: Signs, among: Sequence[int], most: int) -> Iterator[tuple[Signs, int]]:
    """Each way to reverse up to `most` of the signs at those positions, with how many it took."""
    for count in range(most + 1):
        for chosen in combinations(among, count):
            changed = list(signs)
            for position in chosen:
                changed[position] *= -1
            yield tuple(changed), count


def tying_flips(total: Series, parts: Sequence[Series], signs: Signs, count: int) -> list[Signs]:
    """The ways to reverse exactly `count` signs after which the sum ties somewhere."""
    found: dict[tuple[int, ...], None] = {}
    for place, stated in enumerate(total):
        if stated is None:
            continue
        terms = [part[place] or (0.0, 0.0) for part in parts]
        values = [sign * value for sign, (value, _) in zip(signs, terms, strict=True)]
        # Reversing a term moves the sum by twice its value.
        wanted = (sum(values) - stated[0]) / 2
        slack = (stated[1] + sum(step for _, step in terms)) / 4
        slack += max(map(abs, values)) * FLOAT_NOISE
        low, high = wanted - slack, wanted + slack
        sums = map(sum, combinations(values, count))
        choices = zip(combinations(range(len(parts)), count), sums, strict=True)
        found.update((chosen, None) for chosen, moved in choices if low <= moved <= high)
    return [tuple(-s if i in chosen else s for i, s in enumerate(signs)) for chosen in found]
