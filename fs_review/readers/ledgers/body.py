"""The rows below a header: which are data, and why each of the others is not."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from fs_review.core.errors import InputError, shown
from fs_review.readers.ledgers.columns import Columns
from fs_review.readers.ledgers.currencies import currency_code
from fs_review.readers.ledgers.header import Header
from fs_review.readers.ledgers.words import squeezed
from fs_review.readers.tables import Cell, Row, cell_text
from fs_review.readers.tables.numbers import is_nil, read_number

TOTAL = "a total or balance"
RECORD = "a header or footer record"
SPREADSHEET_ERROR = re.compile(r"#(N/A|NO SAVED VALUE|[A-Z/0_]+[!?]|#+)|Err:\d+")
_TOTAL_WORDS = re.compile(
    r"(?:(?:grand|sub|net|page|report)[ -]?)?(?:totals?|sum|summe|gesamt\w*|totale|totaal)"
    r"(?:[ :].*)?|(?:(?:opening|closing|beginning|ending|starting|final) )?(?:balance|saldo|solde)"
    r"(?: .*|:)?|\S+ total:?|合計|合计",
    re.IGNORECASE,
)
BALANCE_WORDS = re.compile(
    r"(opening|closing|beginning|ending|starting|previous|final) (balance|saldo|solde)\b.*"
    r"|balance:?|balance (at|as|on)\b.*|(saldo|solde)(:| (a[uml]|per|initial|inicial|final)\b.*)?"
    r"|(balance )?(brought|carried) forward|balance [bc]/?[fd]",
    re.IGNORECASE,
)
_AT_EITHER_END = re.compile("(?i)opening|closing|beginning|ending|starting|forward| [bc]/?[fd]$")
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
    # The last row has only an amount, so it may be a total with no label.
    ends_bare: bool = False

    def only(self, rows: Sequence[int]) -> "Body":
        if len(rows) == len(self.lines):
            return self
        cells = {at: [column[row] for row in rows] for at, column in self.cells.items()}
        return Body([self.lines[row] for row in rows], dict(cells), [])

    def without(self, reasons: Mapping[int, str]) -> "Body":
        """These rows join the skipped ones."""
        if not reasons:
            return self
        rest = self.only([row for row in range(len(self.lines)) if row not in reasons])
        columns = [self.cells.get(at) for at in range(max(self.cells) + 1)]
        gone = [
            Skipped(self.lines[row], reason, [cells[row] if cells else "" for cells in columns])
            for row, reason in reasons.items()
        ]
        return Body(rest.lines, rest.cells, self.skipped + gone)


def read_body(header: Header, columns: Columns, above: list[Row], rows: Iterator[Row]) -> Body:
    judge = _Judge(header, columns)
    lines: list[int] = []
    skipped = [
        Skipped(line, TOTAL if _is_stated_total(cells) else "above the header", cells)
        for line, cells in above
        if any(map(cell_text, cells))
    ]
    kept: dict[int, list[Cell]] = {column: [] for column in columns.used}

    # One copy of each code, rather than a million.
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
        judge.previous = cells[-1]
        for column, values in kept.items():
            part = by_column[column][:-1]
            values += map(codes.setdefault, part, part) if column in columns.coded else part

    while batch := list(islice(rows, _BATCH)):
        keep(batch)
    if not lines:
        raise InputError(f"{header.sheet.place(header.line)}: no rows of data follow this header")
    filled = {at for at, cell in enumerate(judge.previous) if cell_text(cell)}
    ends_bare = len(lines) > 2 and filled <= {*columns.figures, *columns.currencies}
    return Body(lines, dict(kept), skipped, ends_bare)


def looks_like_data(columns: Columns, cells: Sequence[Cell]) -> bool:
    """For a row outside the table: it has an amount, a currency and a reference where rows do."""
    texts = [*map(cell_text, cells), *[""] * (max(columns.used) + 1)]
    return (
        any(read_number(texts[at]) for at in columns.figures)
        and all(currency_code(texts[at]) for at in columns.currencies[:1])
        and all(re.search(r"\d", texts[at]) for at in columns.references[:1])
    )


def _is_stated_total(cells: Sequence[Cell]) -> bool:
    label = next(filter(None, map(cell_text, cells))).partition(":")[0]
    of_what = "amount|gross|sales|payments|settled|paid|received"
    return bool(re.fullmatch(rf"(?i)(grand )?total( ({of_what}))?|summe", label))


class _Judge:
    def __init__(self, header: Header, columns: Columns) -> None:
        self._header = header
        self._columns = columns
        self._naming = [at for at in (columns.id, *columns.references) if at is not None]
        self._first = next(column for column, name in enumerate(header.names) if name)
        # The last row of data.
        self.previous: Sequence[Cell] = ()
        # Columns of codes, with the values that rows of data have had so far.
        coded = [*columns.currencies[:1], *([0] if header.layout.record_type else [])]
        self._vetted: dict[int, set[Cell]] = {column: set() for column in coded}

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
            return RECORD
        if all(squeezed(texts[at]) == squeezed(header.names[at]) for at in columns.figures):
            return "the header again"
        if self._is_total(texts) or self._is_balance(texts):
            return TOTAL
        if self._is_line_item(texts):
            return "another item of its order"
        if self._is_note(texts):
            return "a note"
        self._refuse_shifted_cells(line, texts)
        if all(currency_code(texts[at]) for at in columns.currencies[:1]):
            for column, vetted in self._vetted.items():
                vetted.add(cells[column])
        return None

    def _is_total(self, texts: list[str]) -> bool:
        """A label such as "Total" with nothing but figures and currencies beside it."""
        label = next((at for at, text in enumerate(texts) if _TOTAL_WORDS.fullmatch(text)), None)
        if label is None:
            return False
        others = {at: text for at, text in enumerate(texts) if text and at != label}
        # "Total Energies" may be a customer.
        if others.keys() & self._naming and (" " in texts[label] or label not in self._naming):
            return False
        return all(
            read_number(text) or is_nil(text) or currency_code(text) or text.endswith(" rows")
            for text in others.values()
        )

    def _is_balance(self, texts: list[str]) -> bool:
        """A bank dates its opening balance, and may print it in a column of running balances."""
        labels = [text for text in texts if BALANCE_WORDS.fullmatch(text)]
        if any(texts[at] for at in self._columns.figures if not is_nil(texts[at])):
            # "Balance" or "Final balance" may be the rest of what a customer owed.
            is_unnamed = all(texts[at] in ("", *labels) for at in self._naming)
            return is_unnamed and any(map(_AT_EITHER_END.search, labels))
        return bool(labels)

    def _is_line_item(self, texts: list[str]) -> bool:
        """An export of orders gives the amount once, and a row with none to each further item."""
        money = (*self._columns.figures, *self._columns.currencies)
        order = [at for at in self._columns.references[:1] if texts[at] and at < len(self.previous)]
        is_same_order = any(texts[at] == cell_text(self.previous[at]) for at in order)
        has_items = self._header.matching([".*item.*|sku|product.*"])
        return is_same_order and bool(has_items) and not any(texts[at] for at in money)

    def _is_note(self, texts: list[str]) -> bool:
        """Words where a row should be: no amount, no currency, and no ID at its start."""
        columns = self._columns
        if any(read_number(texts[at]) or texts[at][:1] == "#" for at in columns.figures):
            return False
        filled = {at: text for at, text in enumerate(texts) if text}
        if filled.keys() <= set(columns.figures):
            # A row of units.
            return all(len(text) <= 5 for text in filled.values())
        if any(currency_code(texts[at]) for at in columns.currencies if at != self._first):
            return False
        start = next(iter(filled.values()))
        is_wordy = re.search(r"^#\s|[^\W\d]{2}[ :]|\s[^\W\d]{2}|^\D*$", start)
        # Words under the amount's heading are a note only where they start the row.
        return bool(is_wordy) and set(columns.figures).isdisjoint(list(filled)[1:])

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
