"""Rows rewritten from a file's own conventions to the engine's: one signed row for each event."""

import re
from collections.abc import Sequence

from fs_review.readers.ledgers.body import Body, Skipped
from fs_review.readers.ledgers.columns import Columns
from fs_review.readers.ledgers.words import (
    IN_PARTS,
    OUTGOING,
    REFUND_REVERSAL,
    UNCAPTURED,
    squeezed,
)
from fs_review.readers.tables import Cell, cell_text
from fs_review.reconcile.books import (
    CHARGEBACK,
    PAYMENT,
    REFUND,
    RESERVE_HOLD,
    RESERVE_RELEASE,
    REVERSAL,
    Settlement,
)

Rows = list[Settlement]
_WHEN_POSITIVE = {CHARGEBACK: REVERSAL, RESERVE_HOLD: RESERVE_RELEASE}


def sign_by_type(rows: Rows, types: Sequence[Cell], notes: list[str]) -> None:
    """A plain file may write a refund as a positive amount, and leave its type to say so."""
    if sum(row.amount for row in rows if row.event == PAYMENT) < 0:
        # These are a buyer's books, where a refund is money in.
        return
    outgoing = {cell for cell in set(types) if re.fullmatch(OUTGOING, squeezed(cell_text(cell)))}
    paid_out = {(row.reference, row.event, -row.amount) for row in rows if row.amount < 0}
    signed = {event for _, event, _ in paid_out}
    turned = []
    for at, row in enumerate(rows):
        is_out = row.event == CHARGEBACK or types[at] in outgoing
        if row.event == REFUND and (row.reference, REFUND, row.amount) in paid_out:
            rows[at] = row._replace(event=REFUND_REVERSAL)
        elif row.amount > 0 and (row.event == REFUND or (is_out and row.event not in signed)):
            rows[at] = row._replace(amount=-row.amount)
            turned.append(row.line)
    if turned:
        notes.append(f"Positive amounts are money out where their type says so ({first(turned)}).")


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
    keys = {cell: squeezed(cell_text(cell)) for cell in set(types)}
    in_parts = {cell for cell, key in keys.items() if re.fullmatch(IN_PARTS, key)}
    parts: dict[tuple[object, ...], dict[object, int]] = {}
    for at, cell in enumerate(types):
        if cell in in_parts or columns.capture is not None or keys[cell] == "capture":
            row = rows[at]
            capture = row.amount if columns.capture is None else body.cells[columns.capture][at]
            known = parts.setdefault((row.reference, row.event, columns.capture and row.id), {})
            part = known.setdefault((at,) if cell in in_parts else capture, len(known) + 1)
            rows[at] = row if part == 1 else row._replace(part=part)


def net_of_uncaptured(rows: Rows, skipped: list[Skipped]) -> Rows:
    rest = {row.reference: row for row in rows if row.event == UNCAPTURED and row.reference}
    netted = set()
    for at, row in enumerate(rows if rest else ()):
        if row.event == PAYMENT and (part := rest.pop(row.reference, None)):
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
    if made:
        lines = [row.line for row in made]
        notes.append(f"Each {event} in a column counts as a row of its own ({first(lines)}).")
    return made


def first(lines: Sequence[int]) -> str:
    return f"{len(lines):,}, the first on line {lines[0]}"
