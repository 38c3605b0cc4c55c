"""The grade of a submission, and the F1 arithmetic that both environments use."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple


@dataclass(frozen=True, slots=True)
class Grade:
    """A reward from 0 to 1, with JSON-ready details that explain it and reveal the key."""

    reward: float
    details: dict[str, Any]


class Scores(NamedTuple):
    precision: Fraction
    recall: Fraction
    f1: Fraction


def f1_scores(found: int, missed: int, invented: int) -> Scores:
    """Exact scores. Reporting nothing where there is nothing to find is perfect."""
    if not (found or missed or invented):
        return Scores(Fraction(1), Fraction(1), Fraction(1))
    if not found:
        return Scores(Fraction(0), Fraction(0), Fraction(0))
    return Scores(
        Fraction(found, found + invented),
        Fraction(found, found + missed),
        Fraction(2 * found, 2 * found + missed + invented),
    )
