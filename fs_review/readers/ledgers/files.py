"""One ledger or settlement file, as rows that the engine takes."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import islice, repeat
from typing import cast

from fs_review.core.errors import InputError, shown
from fs_review.readers.ledgers import conventions
from fs_review.readers.ledgers.amounts import Figures, read_amounts
from fs_review.readers.ledgers.body import (
    SPREADSHEET_ERROR,
    TOTAL,
    Body,
    Skipped,
    looks_like_data,
    read_body,
)
from fs_review.readers.ledgers.columns import Columns, find_columns, unclear_reference
from fs_review.readers.ledgers.conventions import Rows, first
from fs_review.readers.ledgers.currencies import currency_code
from fs_review.readers.ledgers.header import Header, MoneyColumns, find_table
from fs_review.readers.ledgers.layouts import PLAIN
from fs_review.readers.ledgers.meanings import Sifted, not_understood, sift
from fs_review.readers.ledgers.settings import Settings
from fs_review.readers.ledgers.totals import unreached_totals
from fs_review.readers.tables import Cell, cell_text, open_sheets
from fs_review.readers.tables.numbers import Mark
from fs_review.readers.tables.progress import progress
from fs_review.readers.tables.sheet import one_line
from fs_review.reconcile.books import ACCOUNT_FEE, REFUND, Settlement, make_rows

# A spreadsheet keeps 15 digits of a number, and shows a long one like 2.19E+26.
_DESTROYED = re.compile(r"\d(?:[.,]\d+)?[eE]\+\d\d+")
# What exporters write so that a spreadsheet keeps an ID as text.
_PROTECTED = re.compile(r'="(.*)"')
_LATER_FIELDS = Settlement("", "", 0, "")[Settlement._fields.index("line") + 1 :]


@dataclass(frozen=True, slots=True)
class File:
    path: str
    is_plain: bool
    has_events: bool
    # How it was read: its layout, form and columns.
    description: str
    rows: Rows
    # Every line with content that is neither the header nor in `rows`.
    skipped: list[Skipped]
    notes: list[str]
    # Money that the file mentions and its rows do not account for.
    doubts: list[tuple[int, str]]


def read_file(
    path: str, settings: Settings, ledger: Sequence[Settlement] = (), other_sheet: str | None = None
) -> File:
    """A settlement file is read beside its `ledger`, which decides between columns."""
    sheets = open_sheets(path, settings.encoding, settings.option("encoding"))
    if not sheets:
        raise InputError(f"{path} has no worksheets")
    table = find_table(sheets, settings, other_sheet)
    header, columns = table.header, find_columns(table)
    lines = progress(table.rows, f"reading {path}", header.sheet.size)
    body = read_body(header, columns, table.above, lines)
    file = None
    if body.ends_bare:
        # A last row with only an amount is a total if it is the sum of the others.
        file = _read(header, columns, body.without({len(body.lines) - 1: TOTAL}), ledger)
    if file is None or body.lines[-1] in dict(file.doubts):
        file = _read(header, columns, body, ledger)
    for line, cells in table.above:
        if looks_like_data(columns, cells):
            file.doubts.append((line, "it looks like a row of data, and is above the header"))
    for sheet in (sheet for sheet in sheets if sheet is not header.sheet):
        file.notes.append(f"Sheet {shown(sheet.name)} is not read.")
        start = (cells for _, cells in islice(sheet.rows(), 1) if not settings.sheet)
        if any(looks_like_data(columns, cells) for cells in start):
            file.doubts.append((1, f"sheet {shown(sheet.name)} has more rows, with no header"))
    return file


def _read(header: Header, columns: Columns, body: Body, ledger: Sequence[Settlement]) -> File:
    sifted = sift(header, columns, body)
    body, is_plain = sifted.body, header.layout is PLAIN
    notes: list[str] = []
    amounts, currencies, mark = read_amounts(header, columns, body, notes)
    is_needed = columns.other_references or columns.original or sifted.unknown_types
    booked = {row.reference: row.currency for row in ledger if row.reference} if is_needed else {}
    chosen, references = _references(header, columns, body, booked)
    ids = [""] * len(amounts) if columns.id is None else _names(header, body, columns.id)
    fields = (ids, references, amounts, currencies, sifted.events, repeat(""), body.lines)
    records = zip(*fields, *map(repeat, _LATER_FIELDS), strict=False)
    rows = make_rows(Settlement, progress(records, f"converting {header.sheet.path}", len(ids)))
    doubts = list(unreached_totals(header, columns, body, rows, sifted.voids, mark))

    in_columns = {REFUND: columns.refunded}
    if columns.fee is not None and any(row.event == ACCOUNT_FEE for row in ledger):
        in_columns[ACCOUNT_FEE] = columns.fee
    more = []
    for event, column in in_columns.items():
        if column is not None:
            values = Figures(header, body, [column], mark).in_minor_units(currencies)[column]
            more += conventions.own_rows(rows, values, event, notes)
    if columns.original:
        _in_booked_currency(header, columns.original, body, rows, booked, mark, notes)
    if header.settings.side == "settlement":
        conventions.number_parts(rows, columns, body)
    if columns.type is not None:
        notes += _unknown_types(header, columns.type, sifted, rows, booked)
        if is_plain and columns.money[0].amount is not None and columns.sign is None:
            conventions.sign_by_type(rows, body.cells[columns.type], notes)
        conventions.name_reversals(rows)
        rows = conventions.net_of_uncaptured(rows, body.skipped)
    rows += more
    if (
        sifted.given_back
        and header.settings.side == "settlement"
        and (is_plain or columns.type is None)
    ):
        doubts += _unlisted_refunds(rows, sifted.given_back)
    has_events = columns.type is not None or any(x is not None for x in in_columns.values())
    description = _description(header, columns, chosen)
    skipped = sorted(body.skipped)
    return File(header.sheet.path, is_plain, has_events, description, rows, skipped, notes, doubts)


def _in_booked_currency(
    header: Header,
    original: MoneyColumns,
    body: Body,
    rows: Rows,
    booked: Mapping[str, str],
    mark: Mark,
    notes: list[str],
) -> None:
    """A ledger may hold what the customer paid, and the file that beside what it became."""
    assert original.amount is not None and original.currency is not None
    paid_in = body.cells[original.currency]
    changed = [
        at
        for at, row in enumerate(rows)
        if (code := booked.get(row.reference, row.currency)) != row.currency
        and code == currency_code(cell_text(paid_in[at]))
    ]
    codes = [booked[rows[at].reference] for at in changed]
    values = Figures(header, body.only(changed), original.figures, mark).in_minor_units(codes)
    for at, size, code in zip(changed, map(abs, values[original.amount]), codes, strict=True):
        rows[at] = rows[at]._replace(amount=size if rows[at].amount > 0 else -size, currency=code)
    if changed:
        name, lines = header.names[original.amount], [rows[at].line for at in changed]
        notes.append(f"{name} is read where the ledger is in its currency ({first(lines)}).")


def _unknown_types(
    header: Header, column: int, sifted: Sifted, rows: Rows, booked: Collection[str]
) -> Iterator[str]:
    """Such a row is an orphan. Where it might settle a ledger row, only the user can say."""
    for row in rows if sifted.unknown_types else ():
        if row.event in sifted.unknown_types and row.reference in booked:
            raise not_understood(header, column, row.line, sifted.unknown_types[row.event])
    if names := ", ".join(map(shown, sifted.unknown_types.values())):
        yield f"Types that are not known: {names}."


def _unlisted_refunds(rows: Rows, given_back: set[int]) -> Iterator[tuple[int, str]]:
    refunded = {row.reference for row in rows if row.amount < 0}
    for row in rows:
        if row.line in given_back and row.reference not in refunded:
            yield row.line, "its status says that the money went back, and no row shows that"


def _names(header: Header, body: Body, column: int) -> list[str]:
    """IDs and references stay text, exactly as written."""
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
    return (
        f"it holds the spreadsheet error {text}" if re.fullmatch(SPREADSHEET_ERROR, text) else None
    )


def _references(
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
    names = [_names(header, body, column) for column in chosen]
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


def _description(header: Header, columns: Columns, references: list[int]) -> str:
    def names(indexes: Iterable[int | None], joint: str = " or ") -> str:
        return joint.join(one_line(header.names[at], 50) for at in indexes if at is not None)

    money = columns.money[0]
    amount = names([money.amount]) or " − ".join(
        names([column]) or "0" for column in (money.credit, money.debit)
    )
    units = header.units(money.figures[0])
    roles = {
        "ID": names([columns.id]) or "the line number",
        "reference": names(references),
        "amount": amount + {"major": "", "minor": " in minor units"}.get(units, " in hundredths"),
        "sign": names([columns.sign]),
        "currency": names([money.currency]),
        "type": names([columns.type]),
        "status": names(columns.statuses),
    }
    listed = "; ".join(f"{role}: {name}" for role, name in roles.items() if name)
    return f"{header.layout.name} ({header.sheet.form})\n{listed}"
