"""The rows below a header: which are data, and why each of the others is not."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import NamedTuple

from fs_review.errors import InputError, shown
from fs_review.readers.ledgers.columns import Columns
from fs_review.readers.ledgers.currencies import currency_code
from fs_review.readers.ledgers.header import Header
from fs_review.readers.ledgers.layouts import squeezed
from fs_review.readers.tables import Cell, Row, cell_text
from fs_review.readers.tables.numbers import is_nil, read_number

TOTAL = "a total or balance"
_TOTAL_WORDS = re.compile(
    r"(?:(?:grand|sub|net|page|report)[ -]?)?(?:totals?|sum|summe|gesamt\w*|totale|totaal)"
    r"(?: .*|:)?|(?:(?:opening|closing|beginning|ending|starting|final) )?(?:balance|saldo|solde)"
    r"(?: .*|:)?|\S+ total:?|合計|合计",
    re.IGNORECASE,
)
# What is left of 1,234.50 or 12,50 when a comma without quotes cuts it.
_REST_OF_NUMBER = re.compile(r"\d{2,3}(\.\d+)?\)?")


class Skipped(NamedTuple):
    line: int
    reason: str
    cells: Sequence[Cell]


@dataclass(frozen=True, slots=True)
class Body:
    lines: list[int]
    # The cells of each column in use, by its index.
    cells: dict[int, Sequence[Cell]]
    skipped: list[Skipped]


def read_body(header: Header, columns: Columns, rows: Iterable[Row]) -> Body:
    used = columns.used()
    pick = _getter(used)
    judge = _Judge(header, columns)
    lines, picked, skipped = [], [], []
    width = len(header.names)
    for line, cells in rows:
        if len(cells) != width or not judge.is_plainly_data(cells):
            if not any(map(cell_text, cells)):
                continue
            reason = judge.why_not_data(line, cells + [""] * (width - len(cells)))
            if reason:
                skipped.append(Skipped(line, reason, cells))
                continue
            cells = cells + [""] * (width - len(cells))
        lines.append(line)
        picked.append(pick(cells))
    if not lines:
        raise InputError(f"{header.sheet.place(header.line)}: no rows of data follow this header")
    cells_by_column = {column: [row[at] for row in picked] for at, column in enumerate(used)}
    return Body(lines, dict(cells_by_column), skipped)


def _getter(columns: Sequence[int]) -> Callable[[Sequence[Cell]], tuple[Cell, ...]]:
    # With one index, itemgetter would return no tuple.
    return itemgetter(*columns, columns[0])


class _Judge:
    def __init__(self, header: Header, columns: Columns) -> None:
        self._header = header
        self._columns = columns
        self._keys = [squeezed(name) for name in header.names]
        self._naming = [at for at in (columns.id, *columns.references) if at is not None]
        self._vital = _getter([*self._naming, *columns.currencies[:1]] or [0])
        self._first = next(column for column, name in enumerate(header.names) if name)
        self._amount = columns.figures[0]
        self._is_simple = not (columns.voids or header.layout.record_type) and all(
            header.names[at] for at in range(self._amount, len(header.names))[:2]
        )
        self._currency = columns.currencies[0] if columns.currencies else None
        self._codes: set[Cell] = set()

    def is_plainly_data(self, cells: list[Cell]) -> bool:
        """The quick test that nearly every row of a large file passes."""
        first = cells[self._first]
        return (
            self._is_simple
            and "" not in self._vital(cells)
            and (self._currency is None or cells[self._currency] in self._codes)
            and cells[self._amount] != self._header.names[self._amount]
            and not (isinstance(first, str) and _TOTAL_WORDS.fullmatch(first.strip()))
        )

    def why_not_data(self, line: int, cells: list[Cell]) -> str | None:
        """None for a row that may be data. If its cells are then unreadable, reading stops."""
        header, columns = self._header, self._columns
        texts = [cell_text(cell) for cell in cells]
        record = header.layout.record_type
        if record and re.fullmatch("[A-Z]{2}", texts[0]) and texts[0] != record:
            return "a header or footer record"
        if self._repeats_header(texts):
            return "the header again"
        if self._is_total(texts):
            return TOTAL
        if self._is_note(texts):
            return "a note"
        self._refuse_shifted_cells(line, texts)
        for column, values in columns.voids:
            if values.fullmatch(squeezed(texts[column])):
                return f"moved no money ({header.names[column]} is {texts[column]})"
        if self._currency is not None and currency_code(texts[self._currency]):
            self._codes.add(cells[self._currency])
        return None

    def _repeats_header(self, texts: list[str]) -> bool:
        return all(squeezed(texts[at]) == self._keys[at] for at in self._columns.figures)

    def _is_total(self, texts: list[str]) -> bool:
        """A label such as "Total" with nothing but figures and currencies beside it."""
        label = next(
            (at for at, text in enumerate(texts) if text and _TOTAL_WORDS.fullmatch(text)), None
        )
        if label is None:
            return False
        others = {at: text for at, text in enumerate(texts) if text and at != label}
        if any(at in others for at in self._naming) and " " in texts[label]:
            # "Total Energies" may be a customer.
            return False
        if label not in self._naming and any(at in others for at in self._naming):
            return False
        return all(
            read_number(text) or is_nil(text) or currency_code(text) or text.endswith(" rows")
            for text in others.values()
        )

    def _is_note(self, texts: list[str]) -> bool:
        """Words where a row should be: no amount, no currency, and no ID at its start."""
        columns = self._columns
        if any(read_number(texts[at]) for at in columns.figures):
            return False
        filled = {at: text for at, text in enumerate(texts) if text}
        if filled.keys() <= set(columns.figures):
            # A row of units.
            return all(len(text) <= 5 and not text.startswith("#") for text in filled.values())
        if any(currency_code(texts[at]) for at in columns.currencies if at != self._first):
            return False
        start = next(iter(filled.values()))
        is_wordy = re.search(r"^#\s|[^\W\d]{2}[ :]|\s[^\W\d]{2}", start) or not re.search(
            r"\d", start
        )
        return bool(is_wordy) and (len(filled) <= 2 or not any(map(filled.get, columns.figures)))

    def _refuse_shifted_cells(self, line: int, texts: list[str]) -> None:
        header = self._header
        if header.sheet.separator is None:
            return
        names = header.names
        for column in self._columns.figures if header.sheet.separator == "," else ():
            spills = len(texts) > len(names) or names[column + 1 : column + 2] == [""]
            rest = texts[column + 1] if column + 1 < len(texts) else ""
            is_cut = texts[column][-1:].isdigit() and "." not in texts[column]
            if spills and is_cut and _REST_OF_NUMBER.fullmatch(rest):
                raise InputError(
                    f"{header.place(line, column)}: {shown(f'{texts[column]},{rest}')} looks like"
                    " one number cut at its comma; put it in quotes"
                )
        if any(texts[len(names) :]):
            raise InputError(
                f"{header.sheet.place(line)} has {len(texts)} cells, and the header has"
                f" {len(names)}; put quotes round any cell that holds {header.sheet.separator!r}"
            )
