"""New figures for a real set of statements, which tie exactly as the old ones did.

Every sum and comparison is a linear equation. Solving the equations for their largest figures
leaves the others free. Each free figure has a lever, which moves it together with the figures that
follow from it and leaves every gap as it was, rounding differences included. A figure that follows
is no smaller than the one that moves it, so a thin margin stays a thin margin.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from fs_review.core.seeding import Stream
from fs_review.review.excerpt import copy_of, even_out_digits
from fs_review.tieout.checks import find_ties
from fs_review.tieout.model import Figure, Number, Statements

# Factors in thousandths: one for the company, one for each line, and one for each figure.
WHOLE = 1_000
_COMPANY_FACTORS = ((450, 800), (1_300, 2_400))
_LINE_FACTORS = 700, 1_400
_FIGURE_FACTORS = 880, 1_120
# How far the levers may take any figure, after the company's factor.
_LEAST, _MOST = 500, 1_800
# These move as one, since diluted shares never trail basic ones.
_SHARE_COUNTS = ("income.basic_shares", "income.diluted_shares")

# Coefficients by a figure's position in `Statements.cells()`. The terms of an equation sum to nil.
Equation = dict[int, Fraction]


class _Lever(NamedTuple):
    free: int
    # What one notch adds to each figure, the free one too.
    notch: dict[int, int]


class Redrawn(NamedTuple):
    statements: Statements
    # The company's factor, in thousandths.
    factor: int


class Redrawer:
    """`twins` are pairs of figures, by position, to keep equal although no check compares them."""

    def __init__(self, statements: Statements, twins: Iterable[tuple[int, int]]) -> None:
        self._statements = statements
        cells = list(statements.cells())
        figures = [figure for _, figure in cells]
        position = {figure: index for index, figure in enumerate(figures)}
        # Amounts are held as whole numbers of the finest digit that is printed.
        self._digit = min(map(_last_digit, figures), default=1)
        self._amounts = [int(figure.value / Decimal(self._digit)) for figure in figures]
        self._lines = [(cell.table, cell.line) for cell, _ in cells]
        self._share_counts = {
            index: cell.column
            for index, (cell, _) in enumerate(cells)
            if statements.tables[cell.table].lines[cell.line].role in _SHARE_COUNTS
        }
        ties = find_ties(statements)
        self._ratios = {position[tie.subject] for tie in ties if tie.per}
        sums = [
            [(side * sign, position[figure]) for side, terms in sides for sign, figure in terms]
            for sides in (((1, tie.stated), (-1, tie.expected)) for tie in ties if not tie.per)
        ]
        for one, other in twins:
            sums.append(
                [(1, one), (-1 if figures[one].value == figures[other].value else 1, other)]
            )
        digits = [int(_last_digit(figure) / Decimal(self._digit)) for figure in figures]
        # A nil stays nil. A ratio stays free, so that it can be set to its quotient.
        movable = [i for i, amount in enumerate(self._amounts) if amount or i in self._ratios]
        movable.sort(key=lambda i: (i in self._ratios, digits[i], -abs(self._amounts[i])))
        self._levers = list(_levers(_solve(sums, movable), movable, digits))

    def draw(self, draws: Stream) -> Redrawn | None:
        """None if this draw changed a sign or broke a tie, as rounding can in tiny figures."""
        factor = draws.between(*draws.choice(_COMPANY_FACTORS))
        amounts = list(self._amounts)
        levers = [lever for lever in self._levers if lever.free not in self._ratios]
        for lever in levers:
            wanted = self._amounts[lever.free] * factor // WHOLE
            notches = _notches(lever, wanted - amounts[lever.free])
            if amounts[lever.free] + notches * lever.notch[lever.free]:
                _pull(lever, notches, amounts)
        scaled, factors = list(amounts), self._factors(draws)
        for lever in draws.shuffled(levers):
            wanted = scaled[lever.free] * factors[lever.free] // WHOLE
            notches = _notches(lever, wanted - amounts[lever.free])
            _pull(lever, _within_bounds(lever, notches, amounts, scaled, draws), amounts)
        for index, (old, new) in enumerate(zip(self._amounts, amounts, strict=True)):
            if old and old * new <= 0 and index not in self._ratios:
                return None
        statements = self._printed(amounts)
        return Redrawn(statements, factor) if statements else None

    def _factors(self, draws: Stream) -> list[int]:
        """A line's years share a factor, so that they still look like years of one company."""
        of_line: defaultdict[object, int] = defaultdict(lambda: draws.between(*_LINE_FACTORS))
        of_figure: defaultdict[object, int] = defaultdict(lambda: draws.between(*_FIGURE_FACTORS))
        return [
            of_line["shares"] * of_figure["shares", self._share_counts[index]] // WHOLE
            if index in self._share_counts
            else of_line[line] * of_figure[index] // WHOLE
            for index, line in enumerate(self._lines)
        ]

    def _printed(self, amounts: list[int]) -> Statements | None:
        statements = copy_of(self._statements)
        figures = [figure for _, figure in statements.cells()]
        for figure, old, new in zip(figures, self._amounts, amounts, strict=True):
            self._add(figure, new - old)
        ties = find_ties(statements)
        ratios = {tie.subject: tie for tie in ties if tie.per}
        for lever in self._levers:
            if tie := ratios.get(figures[lever.free]):
                notches = _notches(lever, int(-tie.stated[0][0] * tie.gap() / Decimal(self._digit)))
                for index, step in lever.notch.items():
                    self._add(figures[index], notches * step)
        is_sound = even_out_digits(statements) and not any(tie.is_broken() for tie in ties)
        return statements if is_sound else None

    def _add(self, figure: Figure, digits: int) -> None:
        """The figure keeps its number of decimals."""
        value = figure.value + digits * self._digit
        is_whole = isinstance(figure.value, int)
        figure.value = int(value) if is_whole else Decimal(value).quantize(Decimal(figure.value))


def _last_digit(figure: Figure) -> Number:
    if figure.step or isinstance(figure.value, int):
        return figure.step or 1
    return Decimal(1).scaleb(min(int(figure.value.as_tuple().exponent), 0))


def _solve(sums: list[list[tuple[int, int]]], order: list[int]) -> dict[int, Equation]:
    """Gauss-Jordan elimination, for as many figures as it can, taking them in that order."""
    equations: list[Equation] = [{} for _ in sums]
    rows_with: dict[int, set[int]] = {figure: set() for figure in order}

    def add(row: int, figure: int, amount: Fraction) -> None:
        if total := equations[row].pop(figure, 0) + amount:
            equations[row][figure] = total
            rows_with[figure].add(row)
        else:
            rows_with[figure].discard(row)

    for row, terms in enumerate(sums):
        for sign, figure in terms:
            if figure in rows_with:
                add(row, figure, Fraction(sign))
    solved: dict[int, int] = {}
    for figure in order:
        if unused := [row for row in rows_with[figure] if row not in solved]:
            pivot = min(unused, key=lambda row: (len(equations[row]), row))
            solved[pivot] = figure
            for row in rows_with[figure] - {pivot}:
                times = equations[row][figure] / equations[pivot][figure]
                for other, coefficient in equations[pivot].items():
                    add(row, other, -times * coefficient)
    return {figure: equations[row] for row, figure in solved.items()}


def _levers(solved: dict[int, Equation], order: list[int], digits: list[int]) -> Iterator[_Lever]:
    moves = {free: {free: Fraction(1)} for free in order if free not in solved}
    for follower, equation in solved.items():
        for free in equation.keys() - {follower}:
            moves[free][follower] = -equation[free] / equation[follower]
    for free, rates in moves.items():
        # The least move that takes each figure a whole number of its own last digits.
        notch = lcm(*((rate / digits[index]).denominator for index, rate in rates.items()))
        yield _Lever(free, {index: int(rate * notch) for index, rate in rates.items()})


def _notches(lever: _Lever, change: int) -> int:
    return round(Fraction(change, lever.notch[lever.free]))


def _pull(lever: _Lever, notches: int, amounts: list[int]) -> None:
    for index, step in lever.notch.items():
        amounts[index] += notches * step


def _within_bounds(
    lever: _Lever, notches: int, amounts: list[int], start: list[int], draws: Stream
) -> int:
    """Those notches if there is room. Otherwise a random part of the room, never its edge."""
    way, room = (1 if notches > 0 else -1), abs(notches)
    for index, step in lever.notch.items():
        now, first = abs(amounts[index]), abs(start[index])
        grows = way * step * start[index] > 0
        slack = first * _MOST // WHOLE - now if grows else now + first * _LEAST // -WHOLE
        room = min(room, max(slack, 0) // abs(step))
    return notches if room == abs(notches) else way * draws.between(room // 2, room)
