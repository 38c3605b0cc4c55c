"""One ledger or settlement file, as rows that the engine takes."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import repeat
from typing import cast

from fs_review.core.errors import InputError, shown
from fs_review.readers.ledgers.amounts import Figures, read_amounts
from fs_review.readers.ledgers.body import TOTAL, Body, Skipped, read_body
from fs_review.readers.ledgers.columns import Columns, find_columns, unclear_reference
from fs_review.readers.ledgers.currencies import decimals_of, format_amount
from fs_review.readers.ledgers.header import Header, find_table
from fs_review.readers.ledgers.layouts import PLAIN, VOID, squeezed
from fs_review.readers.ledgers.settings import Settings
from fs_review.readers.tables import Cell, cell_text, open_sheets
from fs_review.readers.tables.numbers import Mark, read_number
from fs_review.readers.tables.progress import progress
from fs_review.readers.tables.sheet import one_line
from fs_review.reconcile.books import (
    PAYMENT,
    REFUND,
    RESERVE_HOLD,
    RESERVE_RELEASE,
    Settlement,
    make_rows,
)

# A spreadsheet keeps 15 digits of a number, and shows a long one like 2.19E+26.
_DESTROYED = re.compile(r"\d(?:[.,]\d+)?[eE]\+\d\d+")
_ERROR = re.compile(r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NO SAVED VALUE)")
# What exporters write so that a spreadsheet keeps an ID as text.
_PROTECTED = re.compile(r'="(.*)"')
_PRICING_DEFAULTS = Settlement("", "", 0, "")[Settlement._fields.index("part") + 1 :]


@dataclass(frozen=True, slots=True)
class File:
    path: str
    is_plain: bool
    # How it was read: its layout, form and columns.
    description: str
    rows: list[Settlement]
    # Every line with content that is neither the header nor in `rows`.
    skipped: list[Skipped]
    notes: list[str]


def read_file(path: str, settings: Settings, known_references: Collection[str] = ()) -> File:
    """`known_references` are the other file's, for where the reference column is unclear."""
    sheets = open_sheets(path, settings.encoding, settings.option("encoding"))
    if not sheets:
        raise InputError(f"{path} has no worksheets")
    table = find_table(sheets, settings)
    header = table.header
    columns = find_columns(table)
    body = read_body(header, columns, progress(table.rows, f"reading {path}", header.sheet.size))
    body = _without_bare_total(header, columns, body)
    notes: list[str] = []
    amounts, currencies, mark = read_amounts(header, columns, body, notes)
    chosen, references = _references(header, columns, body, known_references)
    blanks = [""] * len(body.lines)
    records = zip(
        blanks if columns.id is None else _names(header, body, columns.id),
        references,
        amounts,
        currencies,
        _events(header, columns, body, amounts),
        blanks,
        body.lines,
        _parts(columns, body),
        *(repeat(default, len(blanks)) for default in _PRICING_DEFAULTS),
        strict=True,
    )
    rows = make_rows(Settlement, progress(records, f"converting {path}", len(blanks)))
    skipped = [
        Skipped(line, "above the header", cells)
        for line, cells in table.above
        if any(map(cell_text, cells))
    ]
    skipped += body.skipped
    skipped += [Skipped(row.line, "moved no money", row[:2]) for row in rows if row.event == VOID]
    rows = [row for row in rows if row.event != VOID]
    if columns.refunded is not None:
        refunded = Figures(header, body, [columns.refunded], mark).in_minor_units(currencies)
        rows = _with_refunds(rows, refunded[columns.refunded], notes)
    if columns.type is not None and header.layout is PLAIN:
        notes += _unsigned_refunds(rows)
    notes += _stated_totals(header, columns, skipped, rows, mark)
    if others := [shown(sheet.name) for sheet in sheets if sheet is not header.sheet]:
        notes.append(f"Sheets not read: {', '.join(others)}.")
    description = _description(header, columns, chosen)
    return File(path, header.layout is PLAIN, description, rows, sorted(skipped), notes)


def _without_bare_total(header: Header, columns: Columns, body: Body) -> Body:
    """A last row with only an amount is a total if it is the sum of the others."""
    end, column = body.bare_end, columns.money[0].amount
    if end is None or column is None or not (stated := read_number(body.cells[column][-1])):
        return body
    above = body.only(range(len(body.lines) - 1))
    amounts, currencies, mark = read_amounts(header, columns, above, [])
    value = stated.value(mark)
    if value is None or round(value * _scale(header, column, currencies[0])) != sum(amounts):
        return body
    return Body(above.lines, above.cells, [*body.skipped, end])


def _scale(header: Header, column: int, code: str) -> int:
    return 1 if header.units(column) == "minor" else int(10 ** decimals_of(code))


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
    return f"it holds the spreadsheet error {text}" if _ERROR.fullmatch(text) else None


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


def _events(header: Header, columns: Columns, body: Body, amounts: list[int]) -> Iterable[str]:
    layout = header.layout
    if columns.type is None:
        return ["" if columns.refunded is None else PAYMENT] * len(amounts)

    def event_of(cell: Cell) -> str:
        key = squeezed(cell_text(cell))
        events = (event for pattern, event in layout.events if re.fullmatch(pattern, key))
        # A plain file's unknown type may be anything, such as a way to pay.
        return next(events, "" if layout is PLAIN else key)

    cells = body.cells[columns.type]
    known = {cell: event_of(cell) for cell in set(cells)}
    return (
        RESERVE_RELEASE if (event := known[cell]) == RESERVE_HOLD and amount > 0 else event
        for cell, amount in zip(cells, amounts, strict=True)
    )


def _parts(columns: Columns, body: Body) -> list[int]:
    """A column named "part" numbers split settlements only if it counts from 1."""
    if columns.part is not None:
        texts = [cell_text(cell) or "1" for cell in body.cells[columns.part]]
        if "1" in texts and all(re.fullmatch("[1-9][0-9]?", text) for text in set(texts)):
            return [int(text) for text in texts]
    return [1] * len(body.lines)


def _with_refunds(
    rows: list[Settlement], refunded: list[int], notes: list[str]
) -> list[Settlement]:
    refunds = [
        row._replace(id=f"{row.id}/refund", amount=-abs(amount), event=REFUND)
        for row, amount in zip(rows, refunded, strict=True)
        if amount
    ]
    if refunds:
        notes.append(f"Refunded amounts count as rows of their own ({len(refunds):,}).")
    return rows + refunds


def _unsigned_refunds(rows: Sequence[Settlement]) -> Iterator[str]:
    refunds = (row for row in rows if row.event == REFUND)
    if (first := next(refunds, None)) and first.amount > 0 and all(x.amount > 0 for x in refunds):
        yield (
            f"Every refund is positive, as on line {first.line}, and is read as money in. If they"
            " are money out, give them a minus sign."
        )


def _stated_totals(
    header: Header,
    columns: Columns,
    skipped: list[Skipped],
    rows: Sequence[Settlement],
    mark: Mark,
) -> Iterator[str]:
    """A footer that disagrees with the rows may mean that some are lost."""
    totals = [entry for entry in skipped if entry.reason == TOTAL]
    column = columns.money[0].amount
    if len(totals) != 1 or column is None or columns.direction is not None:
        return
    line, _, cells = totals[0]
    sums: Counter[str] = Counter()
    for row in rows:
        sums[row.currency] += row.amount
    stated = read_number(cells[column]) if column < len(cells) else None
    if stated and len(sums) == 1 and "balance" not in str(cells).lower():
        ((code, total),) = sums.items()
        scale = _scale(header, column, code)
        if (value := stated.value(mark)) is not None and value * scale != total:
            yield (
                f"Line {line} states a total of {cell_text(cells[column])}, but the rows sum to"
                f" {format_amount(total, code)} {code}."
            )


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
        "sign": names([columns.direction]),
        "currency": names([money.currency]),
        "type": names([columns.type]),
    }
    listed = "; ".join(f"{role}: {name}" for role, name in roles.items() if name)
    return f"{header.layout.name} ({header.sheet.form})\n{listed}"
