"""A ledger and a settlement file, made into one set of books."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from operator import attrgetter, itemgetter

from fs_review.readers.ledgers.files import File, read_file
from fs_review.readers.ledgers.settings import Settings
from fs_review.readers.tables.progress import progress
from fs_review.reconcile.books import (
    ACCOUNT_EVENTS,
    ACCOUNT_FEE,
    PAYOUT,
    TRANSFER,
    Books,
    LedgerRow,
    Settlement,
    make_rows,
    with_distinct_ids,
)

# A LedgerRow's fields are a Settlement's first seven. Files give no dates, so the sixth is blank.
_WITH_EVENT = itemgetter(0, 1, 2, 3, 4, 5, 6)
_WITHOUT_EVENT = itemgetter(0, 1, 2, 3, 5, 5, 6)
Rows = list[Settlement]


@dataclass(frozen=True, slots=True)
class Pair:
    # Their rows have moved to `books` and `ledger_movements`.
    ledger: File
    settlements: File
    books: Books
    # The ledger's payouts, transfers and fees that have no reference, and agree in amount.
    ledger_movements: list[LedgerRow]

    @property
    def doubts(self) -> list[str]:
        files = (self.ledger, self.settlements)
        return [f"{file.path}, line {at}: {why}" for file in files for at, why in file.doubts]


def read_pair(
    ledger_path: str, settlement_path: str, ledger_settings: Settings, settlement_settings: Settings
) -> Pair:
    ledger = read_file(ledger_path, ledger_settings, other_sheet=settlement_settings.sheet)
    settled = read_file(settlement_path, settlement_settings, ledger.rows, ledger_settings.sheet)
    booked, settlements = with_distinct_ids(ledger.rows), with_distinct_ids(settled.rows)
    agreed: Rows = []
    typed = False
    if ledger.has_events or settled.has_events:
        agreed = _agreed(booked, settlements)
        booked = [row for row in booked if row not in gone] if (gone := set(agreed)) else booked
        if settled.is_plain:
            settlements = _with_receipts(settlements)
        if not (typed := _events_agree(booked, settlements)):
            settlements = _with_booked_movements(settlements, booked)
    records = map(_WITH_EVENT if typed else _WITHOUT_EVENT, booked)
    books = Books(make_rows(LedgerRow, progress(records, "joining", len(booked))), settlements)
    movements = [LedgerRow(*row[:7]) for row in agreed]
    return Pair(replace(ledger, rows=[]), replace(settled, rows=[]), books, movements)


def _agreed(booked: Rows, settlements: Rows) -> Rows:
    """With no reference, a movement is found by its amount, or by the sum of all of its kind."""
    ours = [row for row in booked if not row.reference and row.event in ACCOUNT_EVENTS]
    taken = {(row.reference, row.event) for row in booked if row.reference} if ours else set()
    theirs = [
        row
        for row in settlements
        if ours and row.event in ACCOUNT_EVENTS and (row.reference, row.event) not in taken
    ]

    def kind(row: Settlement) -> Hashable:
        return PAYOUT if row.event == TRANSFER else row.event, row.currency

    owed, paid = (_grouped(rows, kind) for rows in (ours, theirs))
    left = Counter((kind(row), row.amount) for row in theirs)
    agreed = []
    for key, rows in owed.items():
        ties = sum(row.amount for row in rows) == sum(row.amount for row in paid[key])
        for row in rows:
            left[key, row.amount] -= 1
            agreed += [row] if ties or left[key, row.amount] >= 0 else []
    return agreed


def _with_receipts(rows: Rows) -> Rows:
    """A bank calls a customer's payment a transfer."""
    return [
        row._replace(event="")
        if row.event == TRANSFER and row.reference and row.amount > 0
        else row
        for row in rows
    ]


def _events_agree(booked: Rows, settlements: Rows) -> bool:
    """An event that one side cannot name, or files under another, must not keep two rows apart."""
    if not all(row.event for rows in (booked, settlements) for row in rows if row.reference):
        return False
    for rows, others in ((booked, settlements), (settlements, booked)):
        if loose := {row.reference for row in rows if row.event in (TRANSFER, ACCOUNT_FEE, PAYOUT)}:
            ours, theirs = (
                _grouped([row for row in side if row.reference in loose], attrgetter("reference"))
                for side in (rows, others)
            )
            for reference in (loose - {""}) & theirs.keys():
                events = {row.event for row in ours[reference]}
                if events.isdisjoint(row.event for row in theirs[reference]):
                    return False
    return True


def _with_booked_movements(settlements: Rows, booked: Rows) -> Rows:
    """Without events, a movement joins nothing. One that the ledger has must join its row."""
    wanted = {row.reference for row in settlements if row.event in ACCOUNT_EVENTS} - {""}
    ledger = _grouped([row for row in booked if row.reference in wanted], attrgetter("reference"))

    def is_booked(movement: Settlement, row: Settlement) -> bool:
        may_be = (PAYOUT, TRANSFER, ACCOUNT_FEE) if row.amount == movement.amount else (PAYOUT,)
        same_way = (row.amount < 0) == (movement.amount < 0)
        return row.event == movement.event or (same_way and movement.event in (TRANSFER, *may_be))

    return [
        row._replace(event="")
        if row.event in ACCOUNT_EVENTS and any(is_booked(row, x) for x in ledger[row.reference])
        else row
        for row in settlements
    ]


def _grouped(rows: Rows, key: Callable[[Settlement], Hashable]) -> defaultdict[Hashable, Rows]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups
