"""The rows below a header: which are data, and why each of the others is not."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from fs_review.core.errors import InputError, shown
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
_BALANCE_WORDS = re.compile(
    r"(opening|closing|beginning|ending|starting|previous) balance\b.*"
    r"|(balance )?(brought|carried) forward|balance [bc]/?[fd]",
    re.IGNORECASE,
)
_TOTAL_STEMS = ("tota", "sum", "gesamt", "balance", "saldo", "solde", "合")
_BATCH = 512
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
    # The last row, if it has only an amount: it may be a total with no label.
    bare_end: Skipped | None = None

    def only(self, rows: Sequence[int]) -> "Body":
        if len(rows) == len(self.lines):
            return self
        cells = {at: [column[row] for row in rows] for at, column in self.cells.items()}
        return Body([self.lines[row] for row in rows], dict(cells), [])


def read_body(header: Header, columns: Columns, rows: Iterator[Row]) -> Body:
    judge = _Judge(header, columns)
    lines: list[int] = []
    skipped = []
    last: list[Row] = []
    kept: dict[int, list[Cell]] = {column: [] for column in columns.used()}

    # One copy of each code, rather than a million.
    coded = {*columns.currencies, columns.type, columns.direction}
    codes: dict[Cell, Cell] = {}

    def keep(batch: list[Row]) -> None:
        """Rows are tested many at a time, and only a batch in doubt is split and read closely."""
        numbers, cells = zip(*batch, strict=True)
        by_column = list(zip_longest(*cells, header.names, fillvalue=""))
        if not judge.is_plainly_data(by_column):
            if len(batch) > 1:
                step = 1 + len(batch) // 8
                for start in range(0, len(batch), step):
                    keep(batch[start : start + step])
                return
            if not any(map(cell_text, cells[0])):
                return
            if reason := judge.why_not_data(numbers[0], [column[0] for column in by_column]):
                skipped.append(Skipped(numbers[0], reason, cells[0]))
                return
        lines.extend(numbers)
        last[:] = batch[-1:]
        for column, values in kept.items():
            part = by_column[column][:-1]
            values += map(codes.setdefault, part, part) if column in coded else part

    while batch := list(islice(rows, _BATCH)):
        if batch := judge.without_known_voids(batch, skipped):
            keep(batch)
    if not lines:
        raise InputError(f"{header.sheet.place(header.line)}: no rows of data follow this header")
    line, cells = last[0]
    bare_end = Skipped(line, TOTAL, cells) if len(lines) > 2 and judge.is_bare(cells) else None
    return Body(lines, dict(kept), skipped, bare_end)


class _Judge:
    def __init__(self, header: Header, columns: Columns) -> None:
        self._header = header
        self._columns = columns
        self._keys = [squeezed(name) for name in header.names]
        self._naming = [at for at in (columns.id, *columns.references) if at is not None]
        self._first = next(column for column, name in enumerate(header.names) if name)
        # Columns of codes, with the values that rows of data have had so far.
        coded = [*columns.currencies[:1], *(column for column, _ in columns.voids)]
        self._vetted: dict[int, set[Cell]] = {
            column: set() for column in (*coded, *([0] if header.layout.record_type else []))
        }
        # By column, the values that have shown a row to move no money, with the reason given.
        self._voided: dict[int, dict[Cell, str]] = {}

    def without_known_voids(self, batch: list[Row], skipped: list[Skipped]) -> list[Row]:
        """Declined payments are common, and would have every batch split to find them."""
        for at, reasons in self._voided.items():
            voids = [row for row in batch if at < len(row[1]) and row[1][at] in reasons]
            skipped += [Skipped(line, reasons[cells[at]], cells) for line, cells in voids]
            gone = {line for line, _ in voids}
            batch = [row for row in batch if row[0] not in gone]
        return batch

    def is_plainly_data(self, by_column: list[tuple[Cell, ...]]) -> bool:
        """Each column ends with its header."""
        names, amount = self._header.names, self._columns.figures[0]
        keyed = self._naming[0] if self._naming else self._first
        unnamed = [at for at in range(amount + 1, len(by_column)) if not by_column[at][-1]]
        if any(any(by_column[at]) for at in unnamed):
            return False
        if "" in by_column[keyed][:-1] or names[amount] in by_column[amount][:-1]:
            return False
        if not all(vetted.issuperset(by_column[at][:-1]) for at, vetted in self._vetted.items()):
            return False
        cells = chain.from_iterable(by_column[at][:-1] for at in {self._first, keyed})
        starts = "".join(map(str, cells)).lower()
        if not self._columns.currencies:
            # With no currency to show that a row is data, its amount must.
            amounts = zip(*(by_column[at] for at in self._columns.figures), strict=True)
            if not all(any(cell != "" for cell in row) for row in amounts):
                return False
        return not any(word in starts for word in _TOTAL_STEMS)

    def why_not_data(self, line: int, cells: list[Cell]) -> str | None:
        """None for a row that may be data. If its cells are then unreadable, reading stops."""
        header, columns = self._header, self._columns
        texts = [cell_text(cell) for cell in cells]
        record = header.layout.record_type
        if record and re.fullmatch("[A-Z]{2}", texts[0]) and texts[0] != record:
            return "a header or footer record"
        if self._repeats_header(texts):
            return "the header again"
        if self._is_total(texts) or self._is_balance(texts):
            return TOTAL
        if self._is_note(texts):
            return "a note"
        self._refuse_shifted_cells(line, texts)
        for column, values in columns.voids:
            if values.fullmatch(squeezed(texts[column])):
                reason = f"moved no money ({header.names[column]} is {texts[column]})"
                self._voided.setdefault(column, {})[cells[column]] = reason
                return reason
        if all(currency_code(texts[at]) for at in columns.currencies[:1]):
            for column, vetted in self._vetted.items():
                vetted.add(cells[column])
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

    def _is_balance(self, texts: list[str]) -> bool:
        """A bank dates its opening balance, and prints it in a column of running balances."""
        if any(texts[at] for at in self._columns.figures if not is_nil(texts[at])):
            return False
        return any(_BALANCE_WORDS.fullmatch(text) for text in texts)

    def is_bare(self, cells: Sequence[Cell]) -> bool:
        """Nothing but an amount, and perhaps its currency."""
        filled = {at for at, cell in enumerate(cells) if cell_text(cell)}
        return filled <= {*self._columns.figures, *self._columns.currencies}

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
