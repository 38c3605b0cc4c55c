"""Two sides that a rule says must agree, and how far apart they may be."""

from decimal import Decimal
from typing import NamedTuple


class Tie(NamedTuple):
    kind: str
    where: str
    gap: int | Decimal
    allowance: float | Decimal
    always_rounded: bool = False  # Per-share amounts and rates are, even where amounts are exact.

    def is_broken(self, rounded):
        return self.gap > (self.allowance if rounded or self.always_rounded else 0)


def tie(kind, where, left, right):
    """Compare two figures or lists of figures; None if one of them is not printed."""
    left = left if isinstance(left, list) else [left]
    right = right if isinstance(right, list) else [right]
    if None in left or None in right:
        return None
    gap = abs(sum(left) - sum(right))
    if isinstance(gap, Decimal):
        return Tie(kind, where, gap, _last_digit(gap), always_rounded=True)
    return Tie(kind, where, gap, (len(left) + len(right)) / 2)


def ratio(kind, where, printed, numerator, denominator, scale=1):
    """Compare a printed per-share amount or rate with its recomputation, to the same digit."""
    if printed is None or numerator is None or not denominator:
        return None
    last_digit = _last_digit(printed)
    recomputed = (Decimal(numerator) * scale / denominator).quantize(last_digit)
    return Tie(kind, where, abs(printed - recomputed), last_digit, always_rounded=True)


def minus(figure):
    return None if figure is None else -figure


def _last_digit(figure):
    return Decimal(1).scaleb(figure.as_tuple().exponent)
