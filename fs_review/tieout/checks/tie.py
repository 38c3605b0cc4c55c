"""One comparison of printed figures, with its rounding."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from fs_review.core.money import divide_rounded
from fs_review.tieout.model import Figure, Number, Term, size

# Amounts this many times apart differ by a unit, and not in their digits.
_UNITS_APART = 300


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


class UnsignedRatio(Tie):
    """A percentage in prose, where a word gives the direction."""

    __slots__ = ()

    def expected_value(self) -> Number:
        return size(super().expected_value())


@dataclass(slots=True, eq=False, kw_only=True)
class Quotation(Tie):
    """An unsigned amount in prose, in a unit of its own. The gap is in the tables' units."""

    unit: Figure

    def figures(self) -> list[Figure]:
        return [*Tie.figures(self), self.unit]

    def expected_value(self) -> Number:
        return size(total(self.expected))

    def has_right_unit(self) -> bool:
        return self._factor() == Decimal(self.unit.value) / self.counterpart.scale

    def quoted(self) -> Number:
        return self.subject.value * self._factor()

    def gap(self) -> Number:
        return self.quoted() - self.expected_value()

    def tolerance(self) -> Number:
        steps = sum([figure.step for _, figure in self.expected])
        return (self.subject.step * self._factor() + steps) / 2

    def _factor(self) -> Decimal:
        """A wrong unit is a defect of its own, so the digits are read in the one that fits."""
        factor = Decimal(self.unit.value) / self.counterpart.scale
        quoted, true = self.subject.value * factor, self.expected_value()
        if quoted > _UNITS_APART * true:
            return factor / 1000
        return factor * 1000 if true > _UNITS_APART * quoted else factor


@dataclass(slots=True, eq=False, kw_only=True)
class Assertion(Tie):
    """A word or a note number, which is right or wrong. Its gap is the amount that it is about."""

    holds: Callable[[], bool]
    # Where prose quotes that amount, a reader may take it from there, as it is rounded.
    quotation: Quotation | None = None

    def tolerance(self) -> Number:
        return self.quotation.tolerance() if self.quotation else Tie.tolerance(self)

    def gap(self) -> Number:
        return 0 if self.holds() else size(total(self.expected))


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
