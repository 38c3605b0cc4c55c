"""Numbers as people write them. A decimal mark is decided for a column, never for one cell."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from decimal import Decimal
from math import isfinite
from typing import Literal, NamedTuple

from fs_review.core.errors import InputError, shown
from fs_review.readers.tables.sheet import Cell, cell_text, stored_number
from fs_review.readers.tables.xlsx_package import UNSAVED_FORMULA

Mark = Literal[".", ","]
MARKS: dict[str, Mark] = {"point": ".", "comma": ","}
LARGEST_NUMBER = 10**18

_DASHES = str.maketrans(dict.fromkeys("−‐‑‒–—―", "-") | dict.fromkeys("’‘ʼ`", "'"))
_UNIT = r"[A-Z]{0,3}[$€£¥₹₩₪₺₽₫₱₦฿]|(?!CR\b|DR\b)[A-Z]{3}|(?i:usd|eur|gbp|kr\.?|fr\.|zł|kč)|[円元R]"
_WRITTEN = re.compile(
    rf"""(?P<before>[-+( ]*)(?P<prefix>{_UNIT})?(?P<between>[-+( ]*)
    (?P<digits>\d(?:[\d.,' ]*\d)?[.,]?|[.,]\d+)(?:(?<=[.,])--?)?
    (?:[eE](?P<power>[-+]?\d\d?))?
    (?P<after>[-+) ]*)(?P<suffix>{_UNIT}|%)?(?P<last>[-+) ]*)(?P<side>(?i:CR|DR)\.?)?""",
    re.VERBOSE | re.ASCII,
)
_NIL = re.compile(rf"(?:{_UNIT})? *-+ *(?:{_UNIT}|%)?")
# Groups of three, or India's groups of two before the last three.
_GROUPED = (
    r"\d*|[1-9]\d{{0,2}}(?P<group>[{0}' ])(?:(?:\d{{3}}(?P=group))*|(?:\d\d(?P=group))+)\d{{3}}"
)
_READINGS: dict[Mark, re.Pattern[str]] = {
    ".": re.compile(rf"(?P<whole>{_GROUPED.format(',')})(?:\.(?P<fraction>\d*))?"),
    ",": re.compile(rf"(?P<whole>{_GROUPED.format('.')})(?:,(?P<fraction>\d*))?"),
}
_NEGATIVE_BY_SIGNS = {"": False, "+": False, "-": True, "()": True, "(-)": True}


class Written(NamedTuple):
    """A number under each decimal mark; None under a mark with which it makes no sense."""

    point: Decimal | None
    comma: Decimal | None
    # A currency's sign or code, or "%".
    unit: str = ""

    def value(self, mark: Mark) -> Decimal | None:
        return self.point if mark == "." else self.comma

    @property
    def only_mark(self) -> Mark | None:
        return "." if self.comma is None else "," if self.point is None else None

    @property
    def is_ambiguous(self) -> bool:
        return self.only_mark is None and self.point != self.comma


def is_nil(cell: Cell) -> bool:
    """A dash, as accountants write for nothing."""
    return isinstance(cell, str) and bool(_NIL.fullmatch(_plain(cell)))


def read_number(cell: Cell) -> Written | None:
    if isinstance(cell, float | int) and not isinstance(cell, bool):
        if not isfinite(cell) or abs(cell) >= LARGEST_NUMBER:
            return None
        value = stored_number(cell)
        return Written(value, value)
    if not isinstance(cell, str) or len(cell) > 80:
        return None
    found = _WRITTEN.fullmatch(_plain(cell))
    if found is None or (found["prefix"] and found["suffix"] == "%"):
        return None
    signs = "".join(found.group("before", "between", "after", "last")).replace(" ", "")
    negative = _NEGATIVE_BY_SIGNS.get(signs)
    if negative is None or (signs and found["side"]):
        return None
    negative = negative or (found["side"] or "").upper().startswith("D")
    point, comma = (_value(found, mark, negative) for mark in _READINGS)
    if point is None and comma is None:
        return None
    unit = (
        found["suffix"] if found["prefix"] in (None, "$") and found["suffix"] else found["prefix"]
    )
    return Written(point, comma, unit or "")


def decide_mark(
    numbers: Iterable[tuple[int, Cell, Written]],
    place: Callable[[int], str],
    option: str,
    otherwise: Mark | None = None,
) -> Mark | None:
    """The decimal mark of one column, from (line, cell, number); None if it makes no difference.

    `otherwise` is for a column in which no cell decides.
    """
    deciding: dict[Mark, tuple[int, Cell]] = {}
    doubtful = None
    for line, cell, number in numbers:
        if mark := number.only_mark:
            deciding.setdefault(mark, (line, cell))
        elif doubtful is None and number.is_ambiguous:
            doubtful = line, cell, number
    if len(deciding) > 1:
        (first_line, first), (line, cell) = deciding.values()
        raise InputError(
            f"{place(line)}: {shown(cell)} has another decimal mark than {shown(first)} on line"
            f" {first_line}; write the whole column one way"
        )
    if deciding:
        return next(iter(deciding))
    if doubtful is None or otherwise:
        return otherwise
    line, cell, number = doubtful
    raise InputError(
        f"{place(line)}: {shown(cell)} is {number.point} with a decimal point and {number.comma}"
        f" with a decimal comma, and nothing in the column decides; give {option} point or"
        f" {option} comma"
    )


def why_no_number(cell: Cell) -> str:
    text = cell_text(cell)
    if text == UNSAVED_FORMULA:
        return "its formula has no saved value; open the workbook in a spreadsheet and save it"
    if re.fullmatch(r"#[A-Z/0]+[!?]?", text):
        return f"it holds the spreadsheet error {text}"
    if isinstance(cell, float) or text.lstrip("-").replace(".", "", 1).isdecimal():
        return f"{shown(text)} is past the limit of 18 digits"
    return f"{shown(text)} is not a number"


def _plain(text: str) -> str:
    text = cell_text(text)
    if not text.isascii():
        # Superscripts mark footnotes, and must not become digits.
        text = "".join(
            "?" if unicodedata.category(letter) == "No" else letter for letter in text
        ).translate(_DASHES)
        text = unicodedata.normalize("NFKC", text)
    return text.removeprefix("'")


def _value(found: re.Match[str], mark: Mark, negative: bool) -> Decimal | None:
    parts = _READINGS[mark].fullmatch(found["digits"])
    if parts is None or (found["power"] and parts["group"]):
        return None
    whole = parts["whole"].replace(parts["group"], "") if parts["group"] else parts["whole"]
    fraction = parts["fraction"] or ""
    value = Decimal(f"{whole or 0}.{fraction}e{found['power'] or 0}")
    if value >= LARGEST_NUMBER:
        return None
    if len(fraction) > 8:
        # A program printed a float in full, as in 19.990000000000002.
        value = stored_number(float(value))
    return -value if negative else value
