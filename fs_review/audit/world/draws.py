"""Skewed and noisy draws, in integers."""

from collections.abc import Sequence
from decimal import Context, Decimal
from functools import cache
from statistics import NormalDist
from typing import TypeVar

from fs_review.core.seeding import Stream

T = TypeVar("T")

# Basis points in a whole.
WHOLE = 10_000
_STEPS = 1024
_UNIT = 1 << 20


def scatter(stream: Stream, value: int, spread_bp: int) -> int:
    """A log-normal draw with this median. Interpolation keeps the draws off any grid."""
    step, between = divmod(stream.bits(20), _STEPS)
    table = _quantiles(spread_bp)
    factor = table[step] + (table[step + 1] - table[step]) * between // _STEPS
    return (value * factor + _UNIT // 2) // _UNIT


def skewed(items: Sequence[T]) -> list[T]:
    """A pool to choose from, in which the first items are several times as common as the last."""
    head = max(2, len(items) // 12)
    return [item for rank, item in enumerate(items) for _ in range(40 * head // (head + rank))]


@cache
def _quantiles(spread_bp: int) -> tuple[int, ...]:
    exact = Context(prec=12)
    # Three decimals are the same on every platform.
    scores = (
        round(1000 * NormalDist().inv_cdf((n + 0.5) / (_STEPS + 1))) for n in range(_STEPS + 1)
    )
    powers = (exact.exp(Decimal(f"{score * spread_bp}e-7")) for score in scores)
    return tuple(int(exact.multiply(power, _UNIT)) for power in powers)
