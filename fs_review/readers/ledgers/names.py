"""IDs and references, which stay text, exactly as written."""

import re
from collections.abc import Collection, Sequence
from datetime import date
from typing import cast

from fs_review.core.errors import InputError, shown
from fs_review.readers.ledgers.body import SPREADSHEET_ERROR, Body
from fs_review.readers.ledgers.columns import Columns, unclear_reference
from fs_review.readers.ledgers.header import Header
from fs_review.readers.tables import Cell, cell_text

# A spreadsheet keeps 15 digits of a number, and shows a long one like 2.19E+26.
_DESTROYED = re.compile(r"\d(?:[.,]\d+)?[eE]\+\d\d+")
# What exporters write so that a spreadsheet keeps an ID as text.
_PROTECTED = re.compile(r'="(.*)"')


def read_names(header: Header, body: Body, column: int) -> list[str]:
    cells = body.cells[column]
    if set(map(type, cells)) == {str}:
        whole = "".join(cast(Sequence[str], cells))
        if whole.isascii() and not any(sign in whole for sign in "+=#\0"):
            return list(map(str.strip, cast(Sequence[str], cells)))
    texts = [cell_text(cell) for cell in cells]
    for row, (cell, text) in enumerate(zip(cells, texts, strict=True)):
        if isinstance(cell, str) and "+" not in text and text[:1] not in ("=", "#"):
            continue
        if protected := _PROTECTED.fullmatch(text):
            texts[row] = protected[1]
        elif why := _why_lost(cell, text):
            raise InputError(f"{header.place(body.lines[row], column)}: {why}")
    return texts


def _why_lost(cell: Cell, text: str) -> str | None:
    again = "export the file again, and keep the column as text"
    if _DESTROYED.fullmatch(text) or (isinstance(cell, float | int) and abs(cell) >= 1e15):
        return f"{shown(text)} is an ID whose last digits a spreadsheet has destroyed; {again}"
    if isinstance(cell, date):
        return f"a spreadsheet has turned this ID into the date {text}; {again}"
    return f"it holds the spreadsheet error {text}" if SPREADSHEET_ERROR.fullmatch(text) else None


def read_references(
    header: Header, columns: Columns, body: Body, known: Collection[str]
) -> tuple[list[int], list[str]]:
    def holds_known(column: int) -> bool:
        return any(cell_text(cell) in known for cell in body.cells[column])

    chosen = columns.references
    by_evidence = bool(columns.other_references) and not any(map(holds_known, chosen))
    if by_evidence:
        chosen = list(filter(holds_known, columns.other_references)) or chosen
    if not chosen:
        why = "no column that may be the reference holds any of the ledger's references"
        raise unclear_reference(header, columns.other_references, why)
    names = [read_names(header, body, column) for column in chosen]
    if len(chosen) == 1:
        return chosen, names[0]
    references = []
    for line, cells in zip(body.lines, zip(*names, strict=True), strict=True):
        found = {cell for cell in cells if cell in known} if by_evidence else set()
        if len(found) > 1:
            why = f"on line {line}, several columns hold references of the ledger"
            raise unclear_reference(header, chosen, f"{why}, so the reference column is unclear")
        references.append(found.pop() if found else next(filter(None, cells), ""))
    return chosen, references
