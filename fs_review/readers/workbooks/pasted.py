"""Rows pasted from a web page or a filing, where signs and brackets have cells of their own."""

import re
from collections.abc import Iterable, Sequence

from fs_review.readers.tables import Cell, Row, cell_text
from fs_review.readers.tables.numbers import is_nil, read_number

_APART = frozenset(("$", "€", "£", "¥", ")", "%", ")%", "%)"))


def mended(rows: Iterable[Row]) -> list[Row]:
    """Each number is made whole again, and stands in the column of the numbers above it."""
    found = [(number, cells, _apart(cells) if any(cells) else []) for number, cells in rows]
    if not any(apart for _, _, apart in found):
        return [(number, cells) for number, cells, _ in found]
    joined = [(number, _joined(cells, apart), apart) for number, cells, apart in found]
    closed_up = [
        (number, [cell for at, cell in enumerate(cells) if at not in apart])
        for number, cells, apart in joined
    ]
    usual = _figure_columns(cells for _, cells, apart in joined if not apart)
    # Pasted as text, each sign pushes the rest of its row along.
    is_pushed = not _figure_columns(cells for _, cells, _ in joined) <= usual
    if is_pushed and _figure_columns(cells for _, cells in closed_up) <= usual:
        return closed_up
    return [(number, cells) for number, cells, _ in joined]


def _apart(cells: Sequence[Cell]) -> list[int]:
    """A sign with no number beside it heads a column."""
    texts = ["", *(cell_text(cell) for cell in cells), ""]
    return [
        at
        for at, text in enumerate(texts[1:-1])
        if text in _APART and _is_part(texts[at + 2] if text in "$€£¥" else texts[at], text)
    ]


def _is_part(beside: str, sign: str) -> bool:
    is_year = sign == "%" and re.search(r"(19|20)\d\d$|[^\W\d]", beside)
    return not is_year and (bool(re.search(r"\d", beside)) or is_nil(beside))


def _joined(cells: Sequence[Cell], apart: list[int]) -> list[Cell]:
    whole = list(cells)
    for at in apart:
        if (sign := cell_text(cells[at])) not in "$€£¥":
            # A spreadsheet may have read "(30" as a negative number already.
            before = cell_text(cells[at - 1])
            whole[at - 1] = before + (sign if "(" in before else sign.replace(")", ""))
        whole[at] = ""
    return whole


def _figure_columns(rows: Iterable[Sequence[Cell]]) -> set[int]:
    """Years are left out: a header need not stand right over its figures."""
    return {
        at
        for cells in rows
        for at, cell in enumerate(cells)
        if cell != "" and read_number(cell) and not re.fullmatch(r"(19|20)\d\d", cell_text(cell))
    }
