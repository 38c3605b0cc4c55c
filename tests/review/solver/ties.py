"""Two sides that a rule says must agree, and how far apart they may be."""

from decimal import Decimal
from typing import NamedTuple


class Tie(NamedTuple):
    kind: str
    where: str
    gap: int | Decimal
    figures: int = 0
    last_digit: Decimal | None = None  # Set for a per-share amount or a rate.

    def is_broken(self, rounded):
        if self.last_digit is not None:
            return self.gap > self.last_digit
        return 2 * self.gap > (self.figures if rounded else 0)


def tie(kind, where, left, right):
    """Compare two figures or lists of figures; None if one of them is not printed."""
    left = left if isinstance(left, list) else [left]
    right = right if isinstance(right, list) else [right]
    if None in left or None in right:
        return None
    return Tie(kind, where, abs(sum(left) - sum(right)), len(left) + len(right))


def ratio(kind, where, printed, numerator, denominator, scale=1):
    """Compare a printed per-share amount or rate with its recomputation, to the same digit."""
    if printed is None or numerator is None or not denominator:
        return None
    last_digit = Decimal(1).scaleb(printed.as_tuple().exponent)
    recomputed = (Decimal(numerator) * scale / denominator).quantize(last_digit)
    return Tie(kind, where, abs(printed - recomputed), last_digit=last_digit)


def minus(figure):
    return None if figure is None else -figure
