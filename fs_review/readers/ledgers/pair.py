"""A ledger and a settlement file, made into one set of books."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import itemgetter

from fs_review.readers.ledgers.files import File, read_file
from fs_review.readers.ledgers.settings import Settings
from fs_review.readers.tables.progress import progress
from fs_review.reconcile.books import (
    ACCOUNT_EVENTS,
    Books,
    LedgerRow,
    Settlement,
    make_rows,
    with_distinct_ids,
)

# A LedgerRow's fields are a Settlement's first seven. Files give no dates, so the sixth is blank.
_WITH_EVENT = itemgetter(0, 1, 2, 3, 4, 5, 6)
_WITHOUT_EVENT = itemgetter(0, 1, 2, 3, 5, 5, 6)


@dataclass(frozen=True, slots=True)
class Pair:
    # Their rows have moved to `books` and `ledger_movements`.
    ledger: File
    settlements: File
    books: Books
    # The ledger's own payouts, transfers and fees. No settlement is expected for them.
    ledger_movements: list[LedgerRow]


def read_pair(
    ledger_path: str, settlement_path: str, ledger_settings: Settings, settlement_settings: Settings
) -> Pair:
    ledger = read_file(ledger_path, ledger_settings)
    references = {row.reference for row in ledger.rows if row.reference}
    settled = read_file(settlement_path, settlement_settings, references)
    del references
    booked, settlements = ledger.rows, settled.rows
    if settled.is_plain:
        settlements = _with_booked_transfers(settlements, booked)
        booked = _with_booked_transfers(booked, settled.rows)
    booked = with_distinct_ids(booked)
    sales = [row for row in booked if row.event not in ACCOUNT_EVENTS]
    # An event that one side cannot name must not keep two rows apart.
    typed = all(row.event for rows in (sales, settlements) for row in rows if row.reference)
    records = map(_WITH_EVENT if typed else _WITHOUT_EVENT, progress(sales, "joining", len(sales)))
    books = Books(make_rows(LedgerRow, records), with_distinct_ids(settlements))
    movements = [LedgerRow(*row[:7]) for row in booked if row.event in ACCOUNT_EVENTS]
    return Pair(replace(ledger, rows=[]), replace(settled, rows=[]), books, movements)


def _with_booked_transfers(
    rows: list[Settlement], others: Sequence[Settlement]
) -> list[Settlement]:
    """A bank calls a customer's payment a transfer. One that the other file has is no movement."""
    references = {row.reference for row in rows if row.event == "transfer"} - {""}
    if not references:
        return rows
    shared = references.intersection(row.reference for row in others)
    return [
        row._replace(event="") if row.event == "transfer" and row.reference in shared else row
        for row in rows
    ]
