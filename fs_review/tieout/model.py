"""A set of financial statements as printed. The generator and the file readers both fill it.

A line's `terms` say what it sums. Its `role` says what it is to the checks across statements:
each check in checks/ names the roles that it reads.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Literal, NamedTuple

Number = int | Decimal


def size(value: Number) -> Number:
    """`abs`, typed for a Number."""
    return value if value >= 0 else 0 - value


class Period(NamedTuple):
    """`start` is the date of the opening balances, so it equals the prior period's `end`.

    It is None for a balance at one date.
    """

    start: date | None
    end: date


@dataclass(slots=True, eq=False)
class Figure:
    """One printed number, in the units printed."""

    value: Number
    # What it was rounded to, in those units; 0 if it is exact.
    step: Number = 0
    # What one printed unit stands for. Only ratios read it, as shares may have their own unit.
    scale: int = 1
    # False where a reader cannot vouch for the line's role in this one cell. It is still cast.
    placed: bool = True


@dataclass(slots=True, eq=False)
class Word(Figure):
    """A figure that prose spells out: a direction of 1 or -1, or a unit such as 1,000,000."""

    spellings: Mapping[Number, str] = field(default_factory=dict)


# A figure with the sign, 1 or -1, that it takes in a sum.
Term = tuple[int, Figure]


@dataclass(slots=True, eq=False)
class Line:
    """A row: one figure for each column, None where blank. A heading has no figures at all."""

    label: str
    figures: list[Figure | None] = field(default_factory=list)
    role: str | None = None
    # sign × printed value is the role's value. A tax expense printed in brackets has -1.
    sign: int = 1
    terms: list[tuple[int, "Line"]] = field(default_factory=list)
    # Set where the row, not the column, carries the period, as in a statement of equity.
    period: Period | None = None
    indent: int = 0
    # False for shares, per-share amounts and percentages, which are never cross-cast.
    monetary: bool = True
    # The number of the note that it cites. It stands in no column.
    note: Figure | None = None


@dataclass(slots=True, eq=False)
class Column:
    label: str
    period: Period | None = None
    # Appended to each role in the column: "equity.closing" becomes "equity.closing:COMPONENT".
    # The total column has none.
    component: str | None = None
    # (sign, column index) of the columns that this one sums.
    terms: list[tuple[int, int]] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Table:
    title: str
    columns: list[Column]
    lines: list[Line]
    # Printed under the title: units, sign conventions, disclosures.
    caption: str = ""
    # Narrative: each line's label is a sentence, with {0}, {1}… where its figures stand.
    prose: bool = False
    # The number of the note that it is part of.
    note: int | None = None


class Cell(NamedTuple):
    """Where a figure stands, by index."""

    table: int
    line: int
    column: int

    @property
    def id(self) -> str:
        return f"t{self.table}-l{self.line}-c{self.column}"


@dataclass(slots=True, eq=False)
class Statements:
    entity: str
    tables: list[Table]
    # Printed under the entity's name: framework, currency, units.
    caption: str = ""
    negatives: Literal["brackets", "minus"] = "brackets"
    # What a reader saw but could not place, each with the reason. Never shown as a pass.
    unplaced: list[str] = field(default_factory=list)
    # Each balance sheet that a reader saw and could not set against itself, with the reason.
    unbalanced: list[str] = field(default_factory=list)

    def cells(self) -> Iterator[tuple[Cell, Figure]]:
        for table_index, table in enumerate(self.tables):
            for line_index, line in enumerate(table.lines):
                for column_index, figure in enumerate(line.figures):
                    if figure is not None:
                        yield Cell(table_index, line_index, column_index), figure
