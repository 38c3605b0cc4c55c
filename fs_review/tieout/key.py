"""The answer key: the checks that each defect broke, with their workings."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from fs_review.tieout.checks import Tie
from fs_review.tieout.checks.tie import Assertion, Quotation, total
from fs_review.tieout.model import Cell, Figure, Number, Statements, Term, size
from fs_review.tieout.text import format_number, line_text


@dataclass(frozen=True, slots=True)
class Break:
    """A broken tie. It holds no figure object, so it can be stored."""

    kind: str
    difference: Number
    tolerance: Number
    workings: str
    # `Cell.id` of the figures under test, and of those that they were compared with.
    stated_cells: tuple[str, ...]
    expected_cells: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "difference": json_number(self.difference),
            "tolerance": json_number(self.tolerance),
            "workings": self.workings,
            "stated_cells": list(self.stated_cells),
            "expected_cells": list(self.expected_cells),
        }


@dataclass(frozen=True, slots=True)
class Defect:
    """A defect is the set of checks that it breaks. The first gives it its kind."""

    breaks: tuple[Break, ...]
    # How the error was made, where that is known.
    cause: str = ""

    @property
    def kind(self) -> str:
        return self.breaks[0].kind


def json_number(value: Number) -> int | float:
    return int(value) if value == int(value) else float(value)


class Workings:
    """Words for the figures and ties of one set of statements."""

    def __init__(self, statements: Statements) -> None:
        self._statements = statements

    @cached_property
    def cells(self) -> dict[Figure, Cell]:
        return {figure: cell for cell, figure in self._statements.cells()}

    def place(self, figure: Figure, beside: Figure | None = None) -> str:
        """Where a figure stands, leaving out what it shares with the one `beside` it."""
        cell = self.cells[figure]
        table = self._statements.tables[cell.table]
        label = line_text(table, table.lines[cell.line]) or "(no label)"
        column = table.columns[cell.column].label
        if (period := table.lines[cell.line].period) and not any(map(str.isdigit, label)):
            label += f" of {period.end.year}"
        other = self.cells[beside] if beside else None
        if other is None or other.table != cell.table:
            return f"{label} [{table.title}, {column}]"
        return label if other.column == cell.column else f"{label} [{column}]"

    def broken(self, tie: Tie) -> Break:
        gap = size(tie.gap())
        return Break(
            tie.kind,
            gap,
            tie.tolerance(),
            self._asserted(tie) if isinstance(tie, Assertion) else self._compared(tie),
            self._ids(tie.stated),
            self._ids([*tie.expected, tie.per] if tie.per else tie.expected),
        )

    def _asserted(self, tie: Assertion) -> str:
        amount = self._sum(tie.expected, None)
        if len(tie.expected) > 1:
            amount += f" = {format_number(total(tie.expected))}"
        if tie.subject in self.cells:
            return f"{self.place(tie.subject)} misstates {amount}"
        return f"{amount} cites note {tie.subject.value}, which is about something else"

    def _compared(self, tie: Tie) -> str:
        first = tie.subject
        stated = self._sum(tie.stated, None)
        if len(tie.stated) > 1 or tie.stated[0][0] < 0:
            stated += f" = {format_number(total(tie.stated))}"
        if isinstance(tie, Quotation):
            stated += f" = {format_number(tie.quoted())} in the tables' units"
        expected = self._sum(tie.expected, first)
        if tie.per:
            expected += f" ÷ {self._sum([tie.per], first)}"
            expected += f" × {tie.times}" if tie.times != 1 else ""
        if tie.per or len(tie.expected) > 1 or tie.expected[0][0] < 0:
            expected += f" = {format_number(tie.expected_value())}"
        return f"{stated}, against {expected}: a gap of {format_number(size(tie.gap()))}"

    def _ids(self, terms: list[Term]) -> tuple[str, ...]:
        return tuple(self.cells[figure].id for _, figure in terms if figure in self.cells)

    def _sum(self, terms: list[Term], beside: Figure | None) -> str:
        parts = (
            f"{'+' if sign > 0 else '−'} {self.place(figure, beside)}"
            f" {format_number(figure.value, 'brackets')}"
            for sign, figure in terms
            if figure in self.cells
        )
        return " ".join(parts).removeprefix("+ ") or "nil, as the line is left out"
