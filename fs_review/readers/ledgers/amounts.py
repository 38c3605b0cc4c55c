"""Each row's signed amount in minor units, and its currency."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache

from fs_review.errors import InputError, shown
from fs_review.readers.ledgers.body import Body
from fs_review.readers.ledgers.columns import DIRECTIONS, Columns
from fs_review.readers.ledgers.currencies import currency_code, decimals_of, may_stand_for
from fs_review.readers.ledgers.header import Header, MoneyColumns
from fs_review.readers.ledgers.layouts import squeezed
from fs_review.readers.tables import Cell, cell_text
from fs_review.readers.tables.numbers import (
    MARKS,
    Mark,
    Written,
    decide_mark,
    is_nil,
    read_number,
    why_no_number,
)

_ZERO = Written(Decimal(0), Decimal(0))


class Amounts:
    def __init__(self, header: Header, columns: Columns, body: Body) -> None:
        self._header = header
        self._columns = columns
        self._body = body
        # Conventions that the figures showed, for the summary.
        self.notes: list[str] = []
        self.mark: Mark | None = None

    def read(self) -> tuple[list[int], list[str]]:
        body = self._body
        amounts = [0] * len(body.lines)
        currencies = [""] * len(body.lines)
        waiting: Sequence[int] = range(len(body.lines))
        for source in self._columns.money:
            blank = _blank_rows([body.cells[column] for column in source.figures], waiting)
            rows = [row for row in waiting if row not in blank] if blank else waiting
            for row, amount, code in zip(rows, *self._read_source(source, rows), strict=True):
                amounts[row], currencies[row] = amount, code
            waiting = sorted(blank)
        if waiting:
            place = self._place(waiting[0], self._columns.figures[0])
            raise InputError(f"{place}: the row has no amount; give it one, or delete the row")
        if self._columns.direction is not None:
            amounts = list(self._directed(amounts, self._columns.direction))
        return amounts, currencies

    def other_column(self, column: int, currencies: list[str]) -> list[int]:
        rows = range(len(currencies))
        numbers = {column: self._numbers(column, rows)}
        return self._in_minor_units(numbers, rows, currencies)[column]

    def _read_source(
        self, source: MoneyColumns, rows: Sequence[int]
    ) -> tuple[list[int], list[str]]:
        numbers = {column: self._numbers(column, rows) for column in source.figures}
        codes = self._currencies(source, numbers, rows)
        values = self._in_minor_units(numbers, rows, codes)
        if source.amount is not None:
            return values[source.amount], codes
        zeros = [0] * len(rows)
        debits = zeros if source.debit is None else values[source.debit]
        credits = zeros if source.credit is None else values[source.credit]
        sign = -1
        if sum(debit < 0 for debit in debits) > sum(debit > 0 for debit in debits):
            sign = 1
            self.notes.append("Debits are written as negative numbers, and keep their sign.")
        pairs = list(zip(debits, credits, strict=True))
        if both := [
            self._body.lines[row] for row, pair in zip(rows, pairs, strict=True) if all(pair)
        ]:
            self.notes.append(
                f"{len(both)} with both a debit and a credit, first on line {both[0]}: each counts"
                " as the difference."
            )
        return [credit + sign * debit for debit, credit in pairs], codes

    def _numbers(self, column: int, rows: Sequence[int]) -> dict[Cell, Written]:
        """Each distinct cell is read once."""
        cells = self._body.cells[column]
        numbers = {}
        for cell in dict.fromkeys(cells[row] for row in rows):
            number = read_number(cell)
            if number is None and (is_nil(cell) or not cell_text(cell)):
                number = _ZERO
            if number is None or number.unit == "%":
                place = self._place(next(row for row in rows if cells[row] == cell), column)
                raise InputError(f"{place}: {why_no_number(cell)}")
            numbers[cell] = number
        return numbers

    def _currencies(
        self, source: MoneyColumns, numbers: dict[int, dict[Cell, Written]], rows: Sequence[int]
    ) -> list[str]:
        header, cells = self._header, self._body.cells
        named = (currency_code(header.unit_of(column)) for column in source.figures)
        default = header.given_currency or next(filter(None, named), "")
        if source.currency is None:
            codes = [default] * len(rows)
        else:
            written = cells[source.currency]
            known = {cell: currency_code(cell_text(cell)) or "" for cell in set(written)}
            codes = [known[written[row]] for row in rows]
        for column, read in numbers.items():
            if not any(number.unit for number in read.values()):
                continue
            for at, row in enumerate(rows):
                if unit := read[cells[column][row]].unit:
                    codes[at] = codes[at] or _code_of(unit)
                    if codes[at] and not _fits(unit, codes[at]):
                        raise InputError(
                            f"{self._place(row, column)}: {shown(cells[column][row])} is not in"
                            f" the row's currency, {codes[at]}"
                        )
        if "" in codes:
            row = rows[codes.index("")]
            advice = (
                f"name a column, or a code such as USD, with {header.settings.option('currency')}"
            )
            if source.currency is None:
                place = self._place(row, source.figures[0])
                raise InputError(f"{place}: nothing says which currency this is; {advice}")
            text = cell_text(cells[source.currency][row])
            raise InputError(
                f"{self._place(row, source.currency)}: {shown(text)} is not a currency code;"
                f" correct it, or {advice}"
            )
        return codes

    def _in_minor_units(
        self, numbers: dict[int, dict[Cell, Written]], rows: Sequence[int], codes: list[str]
    ) -> dict[int, list[int]]:
        marks = self._marks(numbers, rows, codes)
        values: dict[int, list[int]] = {}
        for column, read in numbers.items():
            cells = self._body.cells[column]
            scales = {code: 10 ** self._shift(column, code) for code in set(codes)}
            hundredths = self._header.units(column) == "hundredths"
            side = 0 if marks[column] == "." else 1
            amounts = values[column] = []
            for row, code in zip(rows, codes, strict=True):
                value = read[cells[row]][side]
                if not isinstance(value, Decimal):
                    mark = "point" if marks[column] == "." else "comma"
                    raise InputError(
                        f"{self._place(row, column)}: {shown(cells[row])} is no number with a"
                        f" decimal {mark}"
                    )
                scaled = value * scales[code] / 100 if hundredths else value * scales[code]
                if (amount := int(scaled)) != scaled:
                    raise InputError(
                        f"{self._place(row, column)}: {shown(cell_text(cells[row]))} is not a"
                        f" whole number of minor units; {code} has {decimals_of(code)} decimals"
                    )
                amounts.append(amount)
        return values

    def _shift(self, column: int, code: str) -> int:
        return 0 if self._header.units(column) == "minor" else decimals_of(code)

    def _marks(
        self, numbers: dict[int, dict[Cell, Written]], rows: Sequence[int], codes: list[str]
    ) -> dict[int, Mark]:
        """Debit and credit columns are one amount, so either may decide for the other."""
        settings = self._header.settings
        if settings.decimal:
            self.mark = MARKS[settings.decimal]
            return dict.fromkeys(numbers, self.mark)
        shown_marks = {
            column: {number.only_mark for number in read.values()} - {None}
            for column, read in numbers.items()
        }
        beside = next((mark for marks in shown_marks.values() for mark in marks), None)
        self.mark = beside or self.mark or self._header.layout.mark
        marks: dict[int, Mark] = {}
        for column, read in numbers.items():
            if len(shown_marks[column]) == 1:
                marks[column] = shown_marks[column].pop() or "."
                continue
            decided = decide_mark(
                self._evidence(column, read, rows, codes),
                lambda line, column=column: self._header.place(line, column),  # type: ignore[misc]
                settings.option("decimal"),
                self.mark,
            )
            marks[column] = decided or "."
        return marks

    def _evidence(
        self, column: int, read: dict[Cell, Written], rows: Sequence[int], codes: list[str]
    ) -> Iterator[tuple[int, Cell, Written]]:
        telling = {cell for cell, number in read.items() if number.point != number.comma}
        cells = self._body.cells[column]
        for row, code in zip(rows, codes, strict=True) if telling else ():
            if cells[row] in telling:
                number = read[cells[row]]
                if number.is_ambiguous and not self._shift(column, code):
                    # Yen and minor units have no fractions, so 1,250 can be only one thing.
                    point, comma = (None if value % 1 else value for value in number[:2])  # type: ignore[operator]
                    number = Written(point, comma)
                yield self._body.lines[row], cells[row], number

    def _directed(self, amounts: list[int], column: int) -> Iterator[int]:
        cells = self._body.cells[column]
        signs = {cell: DIRECTIONS.get(squeezed(cell_text(cell))) for cell in set(cells)}
        for row, (amount, cell) in enumerate(zip(amounts, cells, strict=True)):
            if (sign := signs[cell]) is None and amount:
                raise InputError(f"{self._place(row, column)}: {shown(cell)} is neither DR nor CR")
            # An amount that has a minus already keeps it.
            yield amount if amount < 0 else amount * (sign or 1)

    def _place(self, row: int, column: int) -> str:
        return self._header.place(self._body.lines[row], column)


_fits = lru_cache(maxsize=256)(may_stand_for)


@lru_cache(maxsize=256)
def _code_of(unit: str) -> str:
    return currency_code(unit) or ""


def _blank_rows(columns: list[Sequence[Cell]], rows: Sequence[int]) -> set[int]:
    is_blank = re.compile(r"[\s\0]*").fullmatch
    for cells in columns:
        rows = [row for row in rows if isinstance(cell := cells[row], str) and is_blank(cell)]
    return set(rows)
