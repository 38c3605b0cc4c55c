"""Rows rewritten from a file's own conventions to the engine's: one signed row for each event."""

import re
from collections.abc import Mapping, Sequence

from fs_review.readers.ledgers import words
from fs_review.readers.ledgers.body import Body, Skipped
from fs_review.readers.ledgers.columns import Columns
from fs_review.readers.ledgers.currencies import currency_code
from fs_review.readers.tables import Cell, cell_text
from fs_review.reconcile import books

Rows = list[books.Settlement]
_WHEN_POSITIVE = {books.CHARGEBACK: books.REVERSAL, books.RESERVE_HOLD: books.RESERVE_RELEASE}


def sign_by_type(rows: Rows, types: Sequence[Cell], notes: list[str]) -> None:
    """A plain file may write a refund as a positive amount, and leave its type to say so."""
    if sum(row.amount for row in rows if row.event == books.PAYMENT) < 0:
        # These are a buyer's books, where a refund is money in.
        return
    outgoing = {
        cell for cell in set(types) if re.fullmatch(words.OUTGOING, words.squeezed(cell_text(cell)))
    }
    paid_out = {(row.reference, row.event, -row.amount) for row in rows if row.amount < 0}
    signed = {event for _, event, _ in paid_out}
    turned = []
    for at, row in enumerate(rows):
        is_out = row.event == books.CHARGEBACK or types[at] in outgoing
        if row.event == books.REFUND and (row.reference, books.REFUND, row.amount) in paid_out:
            rows[at] = row._replace(event=words.REFUND_REVERSAL)
        elif row.amount > 0 and (row.event == books.REFUND or (is_out and row.event not in signed)):
            rows[at] = row._replace(amount=-row.amount)
            turned.append(row.line)
    if turned:
        notes.append(f"Positive amounts are money out where their type says so ({first(turned)}).")


def charge_described(description: str) -> str:
    """Stripe wraps the description of a refund round that of its charge."""
    found = re.fullmatch(r"REFUND FOR (?:CHARGE|PAYMENT) \((.+)\)", description)
    return found[1] if found else description


def name_reversals(rows: Rows) -> None:
    for at, row in enumerate(rows):
        if row.event in _WHEN_POSITIVE and row.amount > 0:
            rows[at] = row._replace(event=_WHEN_POSITIVE[row.event])


def number_parts(rows: Rows, columns: Columns, body: Body) -> None:
    """Instalments, and separate captures of one payment, are parts of one settlement."""
    if columns.part is not None:
        texts = [cell_text(cell).partition("/")[0] or "1" for cell in body.cells[columns.part]]
        # A column named "part" numbers them only if it counts from 1.
        if "1" in texts and all(re.fullmatch("[1-9][0-9]?", text) for text in set(texts)):
            rows[:] = [row._replace(part=int(text)) for row, text in zip(rows, texts, strict=True)]
            return
    types = () if columns.type is None else body.cells[columns.type]
    keys = {cell: words.squeezed(cell_text(cell)) for cell in set(types)}
    in_parts = {cell for cell, key in keys.items() if re.fullmatch(words.IN_PARTS, key)}
    parts: dict[tuple[object, ...], dict[object, int]] = {}
    for at, cell in enumerate(types):
        if cell in in_parts or columns.capture is not None or keys[cell] == "capture":
            row = rows[at]
            capture = row.amount if columns.capture is None else body.cells[columns.capture][at]
            known = parts.setdefault((row.reference, row.event, columns.capture and row.id), {})
            part = known.setdefault((at,) if cell in in_parts else capture, len(known) + 1)
            rows[at] = row if part == 1 else row._replace(part=part)


def net_of_uncaptured(rows: Rows, skipped: list[Skipped]) -> Rows:
    rest = {row.reference: row for row in rows if row.event == words.UNCAPTURED and row.reference}
    netted = set()
    for at, row in enumerate(rows if rest else ()):
        if row.event == books.PAYMENT and (part := rest.pop(row.reference, None)):
            rows[at] = row._replace(amount=row.amount + part.amount)
            netted.add(part)
            skipped.append(Skipped(part.line, "never captured, and taken off its charge", part[:2]))
    return [row for row in rows if row not in netted] if netted else rows


def own_rows(rows: Rows, amounts: Sequence[int], event: str, notes: list[str]) -> Rows:
    """Rows for refunds or fees that stand in a column, where they are written with either sign."""
    sign = -1 if sum(amounts) > 0 else 1
    made = [
        row._replace(id=f"{row.id or row.line}/{event}", amount=sign * amount, event=event, part=1)
        for row, amount in zip(rows, amounts, strict=True)
        if amount
    ]
    if lines := [row.line for row in made]:
        notes.append(f"Each {event} in a column counts as a row of its own ({first(lines)}).")
    return made


def booked_currencies(
    rows: Rows, paid: Sequence[Cell], booked: Mapping[str, str]
) -> dict[int, str]:
    """The rows that were converted from the currency in which the ledger has them."""
    return {
        at: code
        for at, row in enumerate(rows)
        if (code := booked.get(row.reference, row.currency)) != row.currency
        and code == currency_code(cell_text(paid[at]))
    }


def restate(rows: Rows, codes: Mapping[int, str], sizes: list[int], notes: list[str]) -> None:
    for (at, code), size in zip(codes.items(), map(abs, sizes), strict=True):
        rows[at] = rows[at]._replace(amount=size if rows[at].amount > 0 else -size, currency=code)
    if lines := [rows[at].line for at in codes]:
        notes.append(
            f"The original amount is read where the ledger has its currency ({first(lines)})."
        )


def first(lines: Sequence[int]) -> str:
    return f"{len(lines):,}, the first on line {lines[0]}"
