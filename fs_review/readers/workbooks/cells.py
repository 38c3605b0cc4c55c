"""The cells of a sheet that hold something, each with how the workbook shows it."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from fs_review.readers.dates import read_period
from fs_review.readers.engine.labels import plain
from fs_review.readers.tables import Cell, cell_text
from fs_review.readers.tables.numbers import Written, is_nil, read_number
from fs_review.readers.tables.sheet import Look

_APART = ("$", "€", "£", "¥", ")", "%", ")%", "%)")
_FOOTNOTE = re.compile(r"(?<=[\d)]) ?(\*+|\[\w{1,2}]|\([a-z]\))$")


class Item(NamedTuple):
    raw: Cell
    text: str
    number: Written | None
    # Where it stands in the sheet, however its table is rearranged.
    row: int
    column: int
    look: Look

    @property
    def is_figure(self) -> bool:
        """A spreadsheet's error counts, so that it is reported where it stands."""
        return bool(self.number or is_nil(self.raw) or re.fullmatch(r"#[A-Z/0 ]+[!?]?", self.text))

    @property
    def is_numeric(self) -> bool:
        """A word in place of a figure, such as "OK", is no part of a sum. A mistyped number is."""
        is_mistyped = re.search(r"\d", self.text) and len(self.text) < 20 and not self.is_period
        return self.is_figure or bool(is_mistyped)

    @property
    def is_percentage(self) -> bool:
        return self.look.is_percent or self.text.rstrip(") ").endswith("%")

    @property
    def is_year(self) -> bool:
        return bool(re.fullmatch(r"(19[7-9]\d|20\d\d)(\.0)?", self.text))

    @property
    def is_period(self) -> bool:
        is_worded = not self.number and len(self.text) < 60 and read_period(self.text).year
        return self.is_year or bool(is_worded or re.fullmatch(r"(?i)y(ea)?r? ?\d\d?", self.text))


@dataclass(eq=False)
class Record:
    """A row with something in it, by column index."""

    number: int
    items: dict[int, Item]
    after_gap: bool = False
    is_header: bool = False

    @cached_property
    def words(self) -> list[str]:
        return [item.text for item in self.items.values() if not item.is_figure]

    @cached_property
    def figures(self) -> list[Item]:
        # "£000" and "000s" head a column.
        return [x for x in self.items.values() if x.is_figure and not re.match(r"\D*000$", x.text)]

    @property
    def key(self) -> str:
        return plain("".join(self.words[:1]))

    @property
    def has_figures(self) -> bool:
        return not self.is_header and bool(self.figures)


def records(cells: dict[tuple[int, int], Cell], looks: dict[tuple[int, int], Look]) -> list[Record]:
    rows: dict[int, dict[int, Item]] = {}
    # In a paste from a web page, signs and brackets have cells of their own.
    apart: dict[int, list[int]] = {}
    for (row, column), cell in sorted(cells.items()):
        text, after = cell_text(cell), cell_text(cells.get((row, column + 1), ""))
        before = rows.get(row, {}).get(column - 1)
        closes = before and not before.is_year and before.is_figure
        if text in _APART and (closes if text in _APART[4:] else re.search(r"[\d—–-]", after)):
            apart.setdefault(row, []).append(column)
        elif not re.fullmatch(r"|[$€£¥]|[-=_]{3,}|```.*|\[\d+](,\[\d+])*", text):
            if after in _APART[4:] and re.search(r"\d$", text) and ("(" in text or "%" in after):
                cell = text = text + (after if "(" in text else "%")
            number = read_number(cell) or read_number(_FOOTNOTE.sub("", text))
            look = looks.get((row, column), Look())
            rows.setdefault(row, {})[column] = Item(cell, text, number, row, column, look)

    def columns(some: dict[int, dict[int, Item]]) -> set[int]:
        return {
            at for items in some.values() for at, x in items.items() if x.number and not x.is_year
        }

    # Pasted as text, each sign pushes the rest of its row along.
    closed_up = {
        row: {at - sum(sign < at for sign in apart[row]): x for at, x in rows[row].items()}
        for row in apart.keys() & rows.keys()
    }
    usual = columns({row: items for row, items in rows.items() if row not in apart})
    if not columns(rows) <= usual and columns(closed_up) <= usual:
        rows |= closed_up
    return [Record(row, items, row > 1 and row - 1 not in rows) for row, items in rows.items()]
