"""One comparison of printed figures, with its rounding."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from fs_review.core.money import divide_rounded
from fs_review.tieout.model import Figure, Number, Term, size


@dataclass(slots=True, eq=False)
class Tie:
    """`stated` should equal `expected`, or `expected` ÷ `per` × `times` for a ratio.

    It refers to figures and copies no value, so it shows an edit as soon as that is made.
    """

    stated: list[Term]
    expected: list[Term]
    per: Term | None = None
    times: int = 1
    kind: str = ""

    @property
    def subject(self) -> Figure:
        """The figure under test: the total of a sum, or the printed ratio."""
        return self.stated[0][1]

    @property
    def counterpart(self) -> Figure:
        """The first figure that it is compared with."""
        return self.expected[0][1]

    def figures(self) -> list[Figure]:
        terms = self.stated + self.expected
        return [figure for _, figure in ([*terms, self.per] if self.per else terms)]

    def expected_value(self) -> Number:
        if self.per is None:
            return total(self.expected)
        return ratio(self.expected, self.per, self.times, self.subject.step)

    def gap(self) -> Number:
        return total(self.stated) - self.expected_value()

    def tolerance(self) -> Number:
        """Each rounded figure is an interval, and a sum ties when the intervals overlap."""
        if self.per is not None:
            return self.subject.step
        steps = sum([figure.step for figure in self.figures()])
        return Decimal(steps) / 2 if steps else 0

    def is_broken(self) -> bool:
        gap = self.gap()
        return gap != 0 and size(gap) > self.tolerance()


def total(terms: list[Term]) -> Number:
    result: Number = 0
    for sign, figure in terms:
        result += sign * figure.value
    return result


def negated(terms: list[Term]) -> list[Term]:
    return [(-sign, figure) for sign, figure in terms]


def ratio(terms: list[Term], per: Term, times: int, step: Number) -> Number:
    """The quotient, rounded to a multiple of `step`."""
    divisor = per[0] * per[1].value * per[1].scale
    quotient = Fraction(total(terms) * terms[0][1].scale * times) / Fraction(divisor * step)
    return divide_rounded(quotient.numerator, quotient.denominator) * step
