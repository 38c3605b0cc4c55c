"""What each row's type and status say of it. A row that moved no money is set aside."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from fs_review.core.errors import InputError, shown
from fs_review.readers.ledgers import words
from fs_review.readers.ledgers.body import SPREADSHEET_ERROR, Body
from fs_review.readers.ledgers.columns import DAY_OF_FAILURE, Columns
from fs_review.readers.ledgers.header import Header
from fs_review.readers.ledgers.layouts import PLAIN
from fs_review.readers.tables import Cell, cell_text
from fs_review.readers.tables.numbers import read_number
from fs_review.reconcile.books import ACCOUNT_EVENTS, PAYMENT, REFUND


class Sifted(NamedTuple):
    body: Body
    # Rows that moved no money.
    voids: Body
    # For each row of `body`.
    events: list[str]
    # The types that nothing here knows, by their events.
    unknown_types: dict[str, str]
    # The lines that say that the money was given back.
    given_back: set[int]


def sift(header: Header, columns: Columns, body: Body) -> Sifted:
    events, unknown = _events(header, columns, body)
    # For each row to set aside, the column that says so.
    voids = dict.fromkeys(_rows_with(events, {words.VOID}), columns.type or 0)
    given_back = set(_with_amounts_given_back(columns, body))
    for column in dict.fromkeys((*columns.statuses, *columns.other_statuses)):
        statuses = _statuses(header, column, body.cells[column], is_sure=column in columns.statuses)
        for row in _rows_with(statuses, {words.VOID, words.PENDING, words.GIVEN_BACK}):
            # A ledger expects what is pending, and a payout has left the account while it is.
            may_wait = header.settings.side == "ledger" or events[row] in ACCOUNT_EVENTS
            if statuses[row] == words.GIVEN_BACK:
                given_back.add(body.lines[row])
            elif statuses[row] == words.VOID or not may_wait:
                voids.setdefault(row, column)
        # A row that is set aside already needs no more understanding.
        for row in (row for row in _rows_with(statuses, {None}) if row not in voids):
            raise not_understood(header, column, body.lines[row], body.cells[column][row])
    reasons = {
        row: f"moved no money ({header.names[at]} is {cell_text(body.cells[at][row])})"
        for row, at in voids.items()
    }
    if voids and header.layout is PLAIN and columns.references:
        for row, by in _undone(columns, body, events, voids):
            if row == by:
                del reasons[row]
                events[row] = REFUND if any(events) else ""
            else:
                reasons[row] = f"taken back on line {body.lines[by]}"
    if reasons:
        events = [event for row, event in enumerate(events) if row not in reasons]
    return Sifted(body.without(reasons), body.only(sorted(reasons)), events, unknown, given_back)


def _undone(
    columns: Columns, body: Body, events: list[str], voids: dict[int, int]
) -> Iterator[tuple[int, int]]:
    """Each payment that a row such as "void", or "returned" with a minus, takes back, and that row.

    A payment that was voided and then made again has neither that type nor a minus. A row with a
    minus that takes back only some of a payment is paired with itself: it did move money.
    """
    references, money = body.cells[columns.references[0]], columns.money[0]

    def amount(row: int) -> Decimal:
        signs = ((at, -1 if at == money.debit else 1) for at in money.figures)
        return sum((sign * _size(body.cells[at][row]) for at, sign in signs), Decimal(0))

    # A void beside an authorisation cancels that.
    set_aside, undoing = Counter(references[row] for row in voids), {}
    for row, at in voids.items():
        says_so = re.fullmatch(words.UNDOING, words.squeezed(cell_text(body.cells[at][row])))
        is_own_event = at == columns.type and set_aside[references[row]] == 1
        if (
            says_so
            and events[row] in ("", PAYMENT, words.VOID)
            and (is_own_event or amount(row) < 0)
        ):
            undoing[references[row], abs(amount(row))] = row
    standing = set()
    for row in _rows_with(references, {reference for reference, _ in undoing} - {""}):
        if row in voids or events[row] not in ("", PAYMENT):
            continue
        if (by := undoing.pop((references[row], amount(row)), None)) is not None:
            yield row, by
        elif amount(row) > 0:
            standing.add(references[row])
    yield from (
        (by, by) for by in undoing.values() if references[by] in standing and amount(by) < 0
    )


def _with_amounts_given_back(columns: Columns, body: Body) -> Iterator[int]:
    outcomes = () if columns.dispute_status is None else body.cells[columns.dispute_status]
    for cells in (body.cells[at] for at in columns.given_back):
        for row in _rows_with(cells, {cell for cell in set(cells) if _size(cell)}):
            if not outcomes or cell_text(outcomes[row]).lower() != "won":
                yield body.lines[row]


def _size(cell: Cell) -> Decimal:
    """Near enough to compare the cells of one file, before its decimal mark is known."""
    number = read_number(cell)
    return Decimal((number and (number.point or number.comma)) or 0)


def not_understood(header: Header, column: int, line: int, cell: Cell) -> InputError:
    text, option = shown(cell_text(cell)), header.settings.option
    return InputError(
        f"{header.place(line, column)}: {text} is not understood; give {option('count')} {text} if"
        f" such a row is money paid, or {option('skip')} {text} if it is not"
    )


def _rows_with(values: Sequence[object], wanted: Collection[object]) -> Iterator[int]:
    if not set(values).isdisjoint(wanted):
        yield from (row for row, value in enumerate(values) if value in wanted)


def _statuses(
    header: Header, column: int, cells: Sequence[Cell], *, is_sure: bool
) -> list[str | None]:
    """None for a value that is not understood. Empty where the column holds no statuses."""
    known = header.settings.meanings(words.SETTLED) + header.layout.statuses
    name = words.squeezed(header.names[column])
    if re.fullmatch(DAY_OF_FAILURE, name):
        return [words.VOID if re.search("[1-9]", cell_text(x)) else words.SETTLED for x in cells]
    # A column of yes and no, such as "Captured", says its own name or the opposite.
    if said := words.meaning(known, name.removeprefix("is")):
        known = (
            (words.YES, said),
            (words.NO, words.SETTLED if said == words.VOID else words.PENDING),
            ("", words.SETTLED),
        )
    keys = {cell: words.squeezed(cell_text(cell)) for cell in set(cells)}
    meant = {cell: words.meaning(known, key) for cell, key in keys.items()}
    # "OK" is also a state of the USA, and "Paid" may head amounts or dates.
    has_statuses = all(meant.values()) if said else any(meant[x] for x in keys if keys[x][2:])
    return list(map(meant.__getitem__, cells)) if is_sure or has_statuses else []


def _events(header: Header, columns: Columns, body: Body) -> tuple[list[str], dict[str, str]]:
    if columns.type is None:
        return ["" if columns.refunded is None else PAYMENT] * len(body.lines), {}
    cells = body.cells[columns.type]
    if columns.description is not None:
        cells = [
            f"{cell} {more}" if str(cell).lower() == "adjustment" else cell
            for cell, more in zip(cells, body.cells[columns.description], strict=True)
        ]
    known = header.settings.meanings("") + header.layout.events
    texts = {cell: cell_text(cell) for cell in dict.fromkeys(cells)}
    meant = {cell: words.meaning(known, words.squeezed(text)) for cell, text in texts.items()}
    # Elsewhere a plain file's unknown type may be anything, such as a way to pay.
    names_events = header.layout is not PLAIN or (
        header.settings.side == "settlement"
        and columns.money[0].amount is not None
        and not {PAYMENT, REFUND, words.VOID}.isdisjoint(meant.values())
    )
    events, unknown = {}, {}
    for cell, text in texts.items():
        if SPREADSHEET_ERROR.fullmatch(text):
            place = header.place(body.lines[cells.index(cell)], columns.type)
            raise InputError(f"{place}: it holds the spreadsheet error {text}")
        events[cell] = meant[cell] or ""
        if meant[cell] is None and names_events:
            events[cell] = words.squeezed(text)
            unknown[events[cell]] = text
    return list(map(events.__getitem__, cells)), unknown
