"""What a sheet is to its readers, and the limits on one."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

LARGEST_FILE = 512 * 2**20
LARGEST_UNZIPPED = 2**30
MOST_ROWS = 2_000_000
# A workbook's sheet is held as one rectangle, empty cells included.
MOST_CELLS = 40_000_000

# Text, or what a workbook stores as a number or a date.
Cell = str | float | int | date | time | timedelta
# The line, or the workbook's row, on which a row starts, and its cells.
Row = tuple[int, list[Cell]]

_INVISIBLE = re.compile(r"[\x00\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


class Look(NamedTuple):
    """How a workbook shows a cell, and the formula behind it."""

    indent: int = 0
    decimals: int = 0
    is_percent: bool = False
    is_bold: bool = False
    is_hidden: bool = False
    formula: str = ""


class Sheet(ABC):
    path: str
    # None in a CSV file.
    name: str | None = None
    hidden: bool = False
    # None in a workbook.
    separator: str | None = None
    # How the file was read, for a person.
    form: str

    @property
    @abstractmethod
    def size(self) -> int:
        """About how many rows there are."""

    @abstractmethod
    def rows(self, *, indented: bool = False) -> Iterator[Row]:
        """Every row, blank ones too. Leading spaces are sure to survive only with `indented`."""

    @cached_property
    def looks(self) -> dict[tuple[int, int], Look]:
        """By row number and column index."""
        return {}

    @property
    def source(self) -> str:
        return self.path if self.name is None else f"{self.path}, sheet {self.name!r}"

    def place(self, line: int, column: int | None = None, header: str = "") -> str:
        row = f"{self.source}, {'line' if self.name is None else 'row'} {line}"
        if column is None:
            return row
        return f"{row}, column {column_letters(column)}" + (f" ({header})" if header else "")


def column_letters(index: int) -> str:
    rest, letter = divmod(index, 26)
    return (column_letters(rest - 1) if rest else "") + chr(ord("A") + letter)


def column_index(letters: str) -> int:
    return sum((ord(x) - 64) * 26**power for power, x in enumerate(letters.upper()[::-1])) - 1


def stored_number(cell: float) -> Decimal:
    """A workbook's number to the 15 digits that spreadsheets keep, so 0.1 + 0.2 is 0.3."""
    return Decimal(f"{cell:.15g}")


def cell_text(cell: Cell) -> str:
    """A cell as a person sees it, without the spaces round it."""
    if isinstance(cell, str):
        if cell.isascii() and "\0" not in cell:
            return cell.strip()
        visible = _INVISIBLE.sub("", cell).replace("\u00a0", " ")
        return unicodedata.normalize("NFC", visible).strip()
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return f"{stored_number(cell):f}"
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    return str(cell)


def one_line(text: str, limit: int = 80) -> str:
    """A user's text, safe to print in a terminal."""
    text = _CONTROL.sub(" ", text)
    return text if len(text) <= limit else f"{text[: limit - 1]}…"
