"""A short way to lay out a table line by line."""

from collections.abc import Iterable, Sequence

from fs_review.core.money import divide_rounded
from fs_review.tieout.model import Column, Figure, Line, Period, Table

Amounts = Sequence[int | None]


class TableBuilder:
    """Takes exact amounts and prints them in multiples of `divisor`, each rounded on its own.

    An amount is given as its role's value, and `sign` turns it into what is printed.
    """

    def __init__(
        self, title: str, columns: list[Column], prefix: str, divisor: int = 1, caption: str = ""
    ) -> None:
        self.table = Table(title, columns, [], caption)
        self._prefix = prefix
        self._divisor = divisor
        self._exact: dict[Line, Amounts] = {}

    def heading(self, label: str) -> None:
        self.table.lines.append(Line(label))

    def figures(self, amounts: Amounts) -> list[Figure | None]:
        if (divisor := self._divisor) == 1:
            return [None if amount is None else Figure(amount) for amount in amounts]
        return [
            None if amount is None else Figure(divide_rounded(amount, divisor), 1)
            for amount in amounts
        ]

    def ratio(self, label: str, figures: list[Figure | None], role: str, indent: int = 1) -> None:
        line = Line(label, figures, self._prefix + role, indent=indent, monetary=False)
        self.table.lines.append(line)

    def line(
        self,
        label: str,
        amounts: Amounts,
        role: str | None = None,
        *,
        sign: int = 1,
        indent: int = 1,
        period: Period | None = None,
        terms: Iterable[tuple[int, Line]] = (),
    ) -> Line:
        if sign < 0:
            amounts = [None if amount is None else -amount for amount in amounts]
        figures = self.figures(amounts)
        line = Line(label, figures, role and self._prefix + role, sign, list(terms), period, indent)
        self._exact[line] = amounts
        self.table.lines.append(line)
        return line

    def total(
        self,
        label: str,
        add: Iterable[Line],
        role: str | None = None,
        *,
        less: Iterable[Line] = (),
        sign: int = 1,
        indent: int = 0,
        period: Period | None = None,
    ) -> Line:
        """A line that sums the exact amounts behind other lines."""
        sums, terms = [0] * len(self.table.columns), []
        for side, lines in ((1, add), (-1, less)):
            for line in lines:
                direction = side * line.sign
                terms.append((direction * sign, line))
                for index, amount in enumerate(self._exact[line]):
                    if amount:
                        sums[index] += direction * amount
        return self.line(label, sums, role, sign=sign, indent=indent, period=period, terms=terms)


def added(lines: Iterable[Line]) -> list[tuple[int, Line]]:
    return [(1, line) for line in lines]
