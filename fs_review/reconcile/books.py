"""The records to be reconciled, whether generated or read from a user's files.

Amounts are signed integers in minor units, dates are ISO text, and a blank cell is "".
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple, TypeVar

from fs_review.reconcile.terms import Calendar, Pricing

PAYMENT = "payment"
REFUND = "refund"
CHARGEBACK = "chargeback"
REVERSAL = "chargeback_reversal"
DISPUTES = (CHARGEBACK, REVERSAL)
ACCOUNT_FEE = "account_fee"
RESERVE_HOLD = "reserve_hold"
RESERVE_RELEASE = "reserve_release"
PAYOUT = "payout"
TRANSFER = "transfer"
CONVERSION = "conversion"
ADJUSTMENT = "account_adjustment"
# Movements on the merchant's account with the processor. They have no sale behind them.
ACCOUNT_EVENTS = (
    ACCOUNT_FEE,
    RESERVE_HOLD,
    RESERVE_RELEASE,
    PAYOUT,
    TRANSFER,
    CONVERSION,
    ADJUSTMENT,
)


class LedgerRow(NamedTuple):
    id: str
    reference: str
    amount: int
    currency: str
    # One of the names above where one fits. Any other text is an event of its own.
    event: str = ""
    booked_on: str = ""
    # Where the row stands in a user's file.
    line: int = 0


class Settlement(NamedTuple):
    id: str
    reference: str
    # Gross, in `currency`.
    amount: int
    currency: str
    event: str = ""
    settled_on: str = ""
    line: int = 0
    part: int = 1
    # The next three are in `payout_currency`, and are checked only against a Pricing.
    payout_currency: str = ""
    payout_gross: int = 0
    fee: int = 0
    net: int = 0
    payout_id: str = ""


class BankLine(NamedTuple):
    id: str
    posted_on: str
    description: str
    payout_id: str
    amount: int
    currency: str


@dataclass(frozen=True)
class Books:
    """A rule applies only where the books hold what it needs, so two sheets are enough."""

    ledger: Sequence[LedgerRow]
    settlements: Sequence[Settlement]
    # Ledger rows of the prior period that had not settled by its end.
    open_items: Sequence[LedgerRow] = ()
    bank: Sequence[BankLine] | None = None
    calendar: Calendar | None = None
    pricing: Pricing | None = None

    @cached_property
    def settlement_events(self) -> frozenset[str]:
        return frozenset(row.event for row in self.settlements) - {""}

    @cached_property
    def joins_on_event(self) -> bool:
        return bool(self.settlement_events) and any(row.event for row in self.ledger)

    @cached_property
    def has_parts(self) -> bool:
        return any(row.part != 1 for row in self.settlements)


Row = TypeVar("Row", LedgerRow, Settlement)


def make_rows(kind: type[Row], records: Iterable[tuple[object, ...]]) -> list[Row]:
    """From tuples that have every field, at a third of the cost of calling the class."""
    return list(map(partial(tuple.__new__, kind), records))


def with_distinct_ids(rows: Sequence[Row]) -> list[Row]:
    """The rows under IDs that a report can cite: a repeat of `a` is `a#2`, a blank is `line-7`."""
    given = {row.id for row in rows}
    if len(given) == len(rows) and "" not in given:
        return list(rows)
    seen = {""}
    copies: Counter[str] = Counter()
    renamed = []
    for position, row in enumerate(rows, 1):
        if row.id in seen:
            name = stem = row.id or f"line-{row.line or position}"
            while name in given:
                copies[stem] += 1
                name = f"{stem}#{copies[stem] + 1}"
            given.add(name)
            row = row._replace(id=name)
        else:
            seen.add(row.id)
        renamed.append(row)
    return renamed
