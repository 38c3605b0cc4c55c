"""Each row's signed amount in minor units, and its currency."""

from collections.abc import Iterator, Sequence
from functools import partial

from fs_review.core.errors import InputError, shown
from fs_review.core.money import divide_rounded
from fs_review.readers.ledgers.body import Body
from fs_review.readers.ledgers.columns import Columns
from fs_review.readers.ledgers.conventions import first
from fs_review.readers.ledgers.currencies import currency_code, decimals_of, may_stand_for
from fs_review.readers.ledgers.header import Header, MoneyColumns
from fs_review.readers.ledgers.words import SIGNS, squeezed
from fs_review.readers.tables import Cell, cell_text
from fs_review.readers.tables.number_column import NumberColumn
from fs_review.readers.tables.numbers import (
    MARKS,
    Mark,
    Written,
    decide_mark,
    read_number,
    why_no_number,
)

Factor = tuple[int, int, int]


def read_amounts(
    header: Header, columns: Columns, body: Body, notes: list[str]
) -> tuple[list[int], list[str], Mark]:
    """Also gives the file's decimal mark, and adds the conventions that it met to `notes`."""
    amounts, currencies = [0] * len(body.lines), [""] * len(body.lines)
    waiting: Sequence[int] = range(len(body.lines))
    mark = header.layout.mark
    for source in columns.money:
        blank = _blank_rows([body.cells[column] for column in source.figures], waiting)
        rows = [row for row in waiting if row not in blank] if blank else waiting
        figures = Figures(header, body.only(rows), source.figures, mark)
        codes = figures.currencies(source)
        # A net amount may be finer than its currency, as Adyen's pesos are, and is rounded.
        finer = 1 if source is columns.money[0] else 100
        values = figures.in_minor_units(codes, finer)
        if source.amount is None:
            signed = _credit_less_debit(source, values, figures.body.lines, notes)
        else:
            signed = values[source.amount]
        if finer == 1 and not blank:
            amounts, currencies = signed, codes
        else:
            for row, amount, code in zip(rows, signed, codes, strict=True):
                amounts[row], currencies[row] = divide_rounded(amount, finer), code
        waiting, mark = sorted(blank), figures.mark
    if waiting:
        place = header.place(body.lines[waiting[0]], columns.figures[0])
        raise InputError(f"{place}: the row has no amount; give it one, or delete the row")
    if columns.sign is not None:
        amounts = list(_directed(header, body, amounts, columns.sign))
    return amounts, currencies, mark or "."


class Figures:
    """The columns that make up one amount. Any of them may decide the mark for the others."""

    def __init__(self, header: Header, body: Body, columns: list[int], mark: Mark | None) -> None:
        self.body = body
        self.mark = mark
        self._header = header
        self._columns = {column: NumberColumn(body.cells[column]) for column in columns}
        self._numbers: dict[int, dict[str, Written]] = {column: {} for column in columns}
        for column, read in self._columns.items():
            for shape, number in read.numbers.items():
                if number is None or number.unit == "%":
                    place, cell = self._at(read.shapes.index(shape), column)
                    raise InputError(f"{place}: {why_no_number(cell)}")
                self._numbers[column][shape] = number

    def currencies(self, money: MoneyColumns) -> list[str]:
        header, code_column = self._header, money.currency
        if code_column is None:
            codes = [header.given_currency or header.code_in(money)] * len(self.body.lines)
        else:
            cells = self.body.cells[code_column]
            known = {cell: currency_code(cell_text(cell)) or "" for cell in set(cells)}
            codes = list(map(known.__getitem__, cells))
        for column in self._columns:
            codes = self._with_signs(column, codes)
        if "" not in codes:
            return codes
        advice = f"name a column, or a code such as USD, with {header.settings.option('currency')}"
        if code_column is None:
            place, _ = self._at(codes.index(""), next(iter(self._columns)))
            raise InputError(f"{place}: nothing says which currency this is; {advice}")
        place, cell = self._at(codes.index(""), code_column)
        raise InputError(
            f"{place}: {shown(cell_text(cell))} is not a currency code; correct it, or {advice}"
        )

    def in_minor_units(self, codes: list[str], finer: int = 1) -> dict[int, list[int]]:
        settings = self._header.settings
        marks = (number.only_mark for read in self._numbers.values() for number in read.values())
        self.mark = MARKS.get(settings.decimal or "") or next(filter(None, marks), self.mark)
        values = {}
        for column, read in self._columns.items():
            # The first row of each pair of shape and currency.
            pairs = list(zip(read.shapes, codes, strict=True))
            firsts = dict(zip(reversed(pairs), reversed(range(len(pairs))), strict=True))
            rows = sorted(firsts.values())
            mark = self.mark
            if not settings.decimal:
                place = partial(self._header.place, column=column)
                evidence = self._evidence(column, rows, codes)
                mark = decide_mark(evidence, place, settings.option("decimal"), self.mark)
            factors = {
                pairs[row]: self._factor(column, row, codes[row], mark or ".", finer)
                for row in rows
            }
            values[column] = read.whole_numbers(list(map(factors.__getitem__, pairs)))
        return values

    def _with_signs(self, column: int, codes: list[str]) -> list[str]:
        """A sign such as € gives a row its currency, and must not contradict it."""
        units = {shape: number.unit for shape, number in self._numbers[column].items()}
        if not any(units.values()):
            return codes
        pairs = list(zip(map(units.__getitem__, self._columns[column].shapes), codes, strict=True))
        settled = {}
        for unit, code in dict.fromkeys(pairs):
            if unit and code and not may_stand_for(unit, code):
                place, cell = self._at(pairs.index((unit, code)), column)
                raise InputError(f"{place}: {shown(cell)} is not in the row's currency, {code}")
            settled[unit, code] = code or currency_code(unit) or ""
        return list(map(settled.__getitem__, pairs))

    def _evidence(
        self, column: int, rows: list[int], codes: list[str]
    ) -> Iterator[tuple[int, Cell, Written]]:
        for row in rows:
            cell = self.body.cells[column][row]
            if number := read_number(cell):
                if number.is_ambiguous and self._header.scale(column, codes[row]) <= 1:
                    # Yen and minor units have no fractions, so 1,250 can be only one thing.
                    readings = (number.point, number.comma)
                    point, comma = (None if value and value % 1 else value for value in readings)
                    number = Written(point, comma)
                yield self.body.lines[row], cell, number

    def _factor(self, column: int, row: int, code: str, mark: Mark, finer: int) -> Factor:
        read = self._columns[column]
        if factor := read.factor(read.shapes[row], mark, finer * self._header.scale(column, code)):
            return factor
        place, cell = self._at(row, column)
        if self._numbers[column][read.shapes[row]].value(mark) is None:
            name = "point" if mark == "." else "comma"
            raise InputError(f"{place}: {shown(cell)} is no number with a decimal {name}")
        raise InputError(
            f"{place}: {shown(cell_text(cell))} is not a whole number of minor units; {code} has"
            f" {decimals_of(code)} decimals"
        )

    def _at(self, row: int, column: int) -> tuple[str, Cell]:
        return self._header.place(self.body.lines[row], column), self.body.cells[column][row]


def _credit_less_debit(
    source: MoneyColumns, values: dict[int, list[int]], lines: list[int], notes: list[str]
) -> list[int]:
    zeros = [0] * len(lines)
    debits = zeros if source.debit is None else values[source.debit]
    credits = zeros if source.credit is None else values[source.credit]
    sign = -1
    if sum(debit < 0 for debit in debits) > sum(debit > 0 for debit in debits):
        sign = 1
        notes.append("Debits are written as negative numbers, and keep their sign.")
    pairs = list(zip(debits, credits, strict=True))
    if both := [line for line, pair in zip(lines, pairs, strict=True) if all(pair)]:
        notes.append(f"Rows with both a debit and a credit count as the net ({first(both)}).")
    return [credit + sign * debit for debit, credit in pairs]


def _directed(header: Header, body: Body, amounts: list[int], column: int) -> Iterator[int]:
    cells = body.cells[column]
    signs = {cell: SIGNS.get(squeezed(cell_text(cell))) for cell in set(cells)}
    for line, amount, cell in zip(body.lines, amounts, cells, strict=True):
        if (sign := signs[cell]) is None and amount:
            raise InputError(f"{header.place(line, column)}: {shown(cell)} is neither DR nor CR")
        # An amount that has a minus already keeps it.
        yield amount if amount < 0 else amount * (sign or 1)


def _blank_rows(columns: list[Sequence[Cell]], rows: Sequence[int]) -> set[int]:
    for cells in columns:
        rows = [
            row
            for row in rows
            if isinstance(cell := cells[row], str) and not cell.replace("\0", "").strip()
        ]
    return set(rows)
