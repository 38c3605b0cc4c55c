"""Finding a file's sheet, its header row and the column of each role."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import chain, islice
from typing import NamedTuple

from fs_review.core.errors import InputError, shown
from fs_review.readers.ledgers.currencies import currency_code, decimals_of
from fs_review.readers.ledgers.layouts import MINOR_UNITS, PLAIN, PROCESSORS, Layout, Units
from fs_review.readers.ledgers.settings import Settings
from fs_review.readers.ledgers.words import squeezed
from fs_review.readers.tables import Row, Sheet, cell_text
from fs_review.readers.tables.numbers import read_number
from fs_review.readers.tables.sheet import column_letters, one_line

_SEARCHED_ROWS = 200
_USUAL_CODES = "usd|eur|gbp|jpy|cad|aud|chf|nzd|sek|nok|dkk|pln|inr|sgd|hkd|cny|mxn|brl|zar"
# As in "Amount (EUR)", "Debit €" and "amount_usd".
_UNIT_IN_HEADER = re.compile(
    r"(.+?)(?: ?[(\[（] ?([A-Za-z]{3}|[A-Z]{0,2}[$€£¥₹]) ?[)\]）]| ?([$€£¥₹])"
    rf"|[ _]((?i:{_USUAL_CODES})))"
)


class MoneyColumns(NamedTuple):
    amount: int | None
    debit: int | None
    credit: int | None
    currency: int | None

    @property
    def figures(self) -> list[int]:
        return [column for column in self[:3] if column is not None]


class Header:
    """One row, read as if it were the header."""

    def __init__(self, sheet: Sheet, row: Row, settings: Settings) -> None:
        self.sheet = sheet
        self.settings = settings
        self.line = row[0]
        self.names = [cell_text(cell) for cell in row[1]]
        self._keys = [squeezed(name) for name in self.names]
        self.layout: Layout = next(
            (one for one in PROCESSORS if all(self.matching([key]) for key in one.signature)), PLAIN
        )
        self._units = {}
        for column, name in enumerate(self.names):
            if self.layout is PLAIN and (found := _UNIT_IN_HEADER.fullmatch(name)):
                self._keys[column] = squeezed(found[1])
                self._units[column] = found[2] or found[3] or found[4]

    def matching(self, patterns: Iterable[str]) -> list[int]:
        """Every column that a pattern finds, in the order of the patterns."""
        found = (
            column
            for pattern in patterns
            for column, key in enumerate(self._keys)
            if key and re.fullmatch(pattern, key)
        )
        return list(dict.fromkeys(found))

    def column(self, role: str, patterns: Sequence[str]) -> int | None:
        """The column that the user named for this role, or else the layout's."""
        if isinstance(name := getattr(self.settings, role, None), str):
            return self.named(role, name)
        for pattern in patterns:
            if found := self.matching([pattern]):
                return self._only(found, role) if hasattr(self.settings, role) else found[0]
        return None

    def named(self, role: str, name: str) -> int:
        if found := self._called(name):
            return self._only(found, role)
        letters = [column_letters(column) for column in range(len(self.names))]
        if name in letters:
            return letters.index(name)
        raise InputError(
            f"{self.sheet.place(self.line)}: {self.settings.option(role)} names the column"
            f" {shown(name)}, but the columns are {self.listed()}"
        )

    def money(self) -> list[MoneyColumns]:
        settings = self.settings
        found = []
        for source in self.layout.money:
            amount = debit = credit = None
            if not (settings.debit or settings.credit):
                amount = self.column("amount", source.amount)
            if amount is None:
                debit = self.column("debit", source.debit)
                credit = self.column("credit", source.credit)
            if amount is None and debit is None and credit is None:
                amount = self.column("amount", source.total)
            currency = None if self.given_currency else self.column("currency", source.currency)
            columns = MoneyColumns(amount, debit, credit, currency)
            if not settings.currency and re.fullmatch(_USUAL_CODES, self.code_in(columns).lower()):
                # "Amount (EUR)" is in euros, whatever currency the row was paid in.
                columns = columns._replace(currency=None)
            found += [columns] if columns.figures else []
        if not found:
            raise InputError(
                f"{self.sheet.place(self.line)}: none of the columns {self.listed()} is known as"
                f" the amount; name it with {settings.option('amount')}, or name two with"
                f" {settings.option('debit')} and {settings.option('credit')}"
            )
        return found[:1] if settings.amount or settings.debit or settings.credit else found

    @property
    def given_currency(self) -> str | None:
        name = self.settings.currency
        return currency_code(name) if name and not self._called(name) else None

    def code_in(self, money: MoneyColumns) -> str:
        """The currency that the columns' own headers name, or ""."""
        codes = (currency_code(self._units.get(column, "")) for column in money.figures)
        return next(filter(None, codes), "")

    def units(self, column: int) -> Units:
        named = re.search(f"{MINOR_UNITS}$", self._keys[column])
        return self.settings.units or self.layout.units or ("minor" if named else "major")

    def scale(self, column: int, code: str) -> Fraction:
        """The minor units of ISO 4217 in one of the column's units."""
        minor = self.layout.decimals.get(code, decimals_of(code))
        decimals = {"major": 0, "hundredths": 2, "minor": minor}[self.units(column)]
        return Fraction(10 ** decimals_of(code), 10**decimals)

    def place(self, line: int, column: int) -> str:
        return self.sheet.place(line, column, one_line(self.names[column]))

    def listed(self, columns: Iterable[int] | None = None) -> str:
        names = self.names if columns is None else [self.names[column] for column in columns]
        return ", ".join([shown(name) for name in names if name][:40])

    def has_amount(self) -> bool:
        settings = self.settings
        if named := [name for name in (settings.amount, settings.debit, settings.credit) if name]:
            return any(map(self._called, named))
        source = self.layout.money[0]
        return bool(self.matching((*source.amount, *source.debit, *source.credit)))

    def has_reference(self) -> bool:
        return bool(self.matching((*self.layout.reference, *self.layout.other_references)))

    def score(self) -> tuple[int, int]:
        """How much the row looks like a header: the roles that it names, then its words."""
        settings, layout = self.settings, self.layout
        named = (settings.id, settings.currency, settings.type, *settings.reference)
        roles = (layout.id[:3], layout.money[0].currency, layout.type, ["date"])
        words = sum(bool(name) and not re.search(r"\d", name) for name in self.names)
        known = 2 * self.has_amount() + self.has_reference()
        known += sum(bool(self.matching(role)) for role in roles)
        known += sum(bool(name and self._called(name)) for name in named)
        return (known if words > 1 else 0), words

    def _called(self, name: str) -> list[int]:
        exact = [column for column, text in enumerate(self.names) if text == name]
        key = squeezed(name)
        return exact or [at for at, text in enumerate(self.names) if key and squeezed(text) == key]

    def _only(self, columns: list[int], role: str) -> int:
        if len(columns) > 1:
            choices = " or ".join(
                f"{column_letters(at)} ({shown(self.names[at])})" for at in columns
            )
            raise InputError(
                f"{self.sheet.place(self.line)}: the {role} could be column {choices}; give its"
                f" letter with {self.settings.option(role)}"
            )
        return columns[0]


@dataclass(frozen=True, slots=True)
class Table:
    header: Header
    above: list[Row]
    # The first rows below the header. `rows` yields them too.
    sample: list[Row]
    rows: Iterator[Row]
    # The first row of each other sheet that might have held the file.
    other_starts: dict[str | None, Row] = field(default_factory=dict)

    def lists_references_and_figures(self) -> bool:
        figures = (read_number(cell) for _, cells in self.sample for cell in cells)
        return self.header.has_reference() and any(figures)


def find_table(sheets: Sequence[Sheet], settings: Settings, other_sheet: str | None) -> Table:
    """`other_sheet` is the one named for the other file, which may be the same workbook."""
    path, option = sheets[0].path, settings.option("sheet")
    if settings.sheet is not None:
        wanted = settings.sheet.casefold()
        chosen = [sheet for sheet in sheets if (sheet.name or "").casefold() == wanted]
        if not chosen:
            has = f"its sheets are {_names(sheets)}" if sheets[0].name else "it is no workbook"
            raise InputError(f"{path} has no sheet {shown(settings.sheet)} for {option}; {has}")
    else:
        other_side = "ledger" if settings.side == "settlement" else "settlement"
        others = (other_side, _stem(other_sheet))
        chosen = [sheet for sheet in sheets if _stem(sheet.name) not in others] or list(sheets)
    tables = [table for sheet in chosen if (table := _table(sheet, settings))]
    if not tables:
        raise InputError(f"{path} has no rows")
    starts = {table.header.sheet.name: next(table.header.sheet.rows()) for table in tables}
    tables = [
        table
        for table in tables
        if table.header.has_amount() or table.lists_references_and_figures()
    ] or tables
    best = max(tables, key=lambda table: table.header.score())
    if own := [table for table in tables if _stem(table.header.sheet.name) == settings.side]:
        # The name decides only against sheets that hold no such rows.
        best = own[0]
        least = min(3, best.header.score()[0])
        tables = [
            one
            for one in tables
            if one.header.score()[0] >= least or one.lists_references_and_figures()
        ]
    if len(tables) > 1 and best.header.has_amount():
        names = _names(table.header.sheet for table in tables)
        raise InputError(f"{path} has amounts on the sheets {names}; choose one with {option}")
    best.other_starts.update(x for x in starts.items() if x[0] != best.header.sheet.name)
    return best


def _stem(sheet_name: str | None) -> str:
    return re.sub("(?<=.)s$", "", squeezed(sheet_name or ""))


def _table(sheet: Sheet, settings: Settings) -> Table | None:
    rows = sheet.rows()
    first = list(islice(rows, _SEARCHED_ROWS))
    headers = {at: Header(sheet, row, settings) for at, row in enumerate(first) if any(row[1])}
    if not headers:
        return None
    scores = {at: header.score() for at, header in headers.items()}
    # Data rows come after the header, so among equals the first is it.
    best = max(scores, key=lambda at: (scores[at][0], scores[at][1] * (not scores[at][0])))
    sample = first[best + 1 :]
    return Table(headers[best], first[:best], sample, chain(sample, rows))


def _names(sheets: Iterable[Sheet]) -> str:
    return ", ".join(shown(sheet.name) for sheet in sheets)
