"""A printed table, parsed."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from .vocabulary import line_name

YEAR = re.compile(r"\b\d{4}\b")


class Row(NamedTuple):
    name: str
    indented: bool  # Lines are indented; totals and balances are not.
    heading: str  # The nearest heading above, in lower case.
    year: int | None  # The year that its label or its heading names.
    cells: dict  # By column; a blank cell is left out.


@dataclass
class Table:
    """A column is known by its year if it has one, and otherwise by its name."""

    caption: str = ""
    columns: list = field(default_factory=list)
    rows: list = field(default_factory=list)

    def __post_init__(self):
        self._first_named = {row.name: row for row in reversed(self.rows)}

    def __contains__(self, name):
        return name in self._first_named

    def get(self, name, column):
        """The figure as printed: nil if blank, None if there is no such row or column."""
        if name not in self or column not in self.columns:
            return None
        return self._first_named[name].cells.get(column, 0)


def printed(rows, column):
    return [row.cells[column] for row in rows if column in row.cells]


def parse_table(lines):
    caption = " ".join(line for line in lines if not line.startswith("|"))
    header, _, *body = (line.split("|")[1:-1] for line in lines if line.startswith("|"))
    columns = [_year(text) or line_name(text.strip()) for text in header[1:]]
    rows, heading = [], ""
    for padded, *texts in body:
        label = padded.strip()
        if label.endswith(":"):
            heading = label[:-1].lower()
            continue
        cells = {
            column: parse_figure(text)
            for column, text in zip(columns, map(str.strip, texts), strict=True)
            if text
        }
        year = _year(label) or _year(heading)
        rows.append(Row(line_name(label), padded.startswith("  "), heading, year, cells))
    return Table(caption, columns, rows)


def parse_figure(text):
    digits = text.strip("()-").replace(",", "")
    size = Decimal(digits) if "." in digits else int(digits)
    return -size if text[0] in "(-" else size


def _year(text):
    found = YEAR.search(text)
    return int(found[0]) if found else None
