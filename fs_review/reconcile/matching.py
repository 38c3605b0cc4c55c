"""The reconciliation engine, for generated books and real ones. It runs in linear time."""

import gc
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from fs_review.reconcile.books import (
    ACCOUNT_EVENTS,
    DISPUTES,
    BankLine,
    Books,
    LedgerRow,
    Settlement,
)
from fs_review.reconcile.joining import join
from fs_review.reconcile.report import (
    FAULTS,
    MATCHED,
    ORPHAN,
    PAYOUT,
    UNRECORDED,
    Evidence,
    Report,
    ReportRow,
    Total,
)
from fs_review.reconcile.rules import rules_in_force

_MANY_ROWS = 50_000


class Outcome(NamedTuple):
    row: LedgerRow
    status: str
    settlements: Sequence[Settlement]
    # Why the row is not matched, with amounts in minor units.
    reason: str = ""

    @property
    def settlement_id(self) -> str | None:
        if self.status != MATCHED:
            return None
        if len(self.settlements) == 1:
            return self.settlements[0].id
        return min(self.settlements, key=lambda settlement: settlement.part).id


class BrokenPayout(NamedTuple):
    id: str
    bank_lines: list[BankLine]
    reason: str


@dataclass(frozen=True, slots=True)
class Reconciliation:
    """Each settlement is in exactly one outcome, or in `orphans`, or in `account_movements`."""

    # One for each ledger row, then one for each open item.
    outcomes: list[Outcome]
    # Settlements of no ledger row; `orphan_type` names their exceptions.
    orphans: list[Settlement]
    # Fees, reserves, payouts and the like, which are never exceptions.
    account_movements: list[Settlement]
    broken_payouts: list[BrokenPayout]
    has_shared_references: bool

    def totals(self) -> list[Total]:
        expected: defaultdict[str, int] = defaultdict(int)
        settled: defaultdict[str, int] = defaultdict(int)
        for row, status, _, _ in self.outcomes:
            expected[row.currency] += row.amount
            if status == MATCHED:
                settled[row.currency] += row.amount
        return [Total(code, expected[code], settled[code]) for code in sorted(expected)]

    def exceptions(self) -> Iterator[Evidence]:
        for row, status, settlements, _ in self.outcomes:
            if status in FAULTS:
                yield Evidence.of(status, [row.id], (settlement.id for settlement in settlements))
        for orphan in self.orphans:
            yield Evidence.of(orphan_type(orphan), [], [orphan.id])
        for payout in self.broken_payouts:
            yield Evidence.of(PAYOUT, [], [payout.id, *(line.id for line in payout.bank_lines)])

    def rows(self) -> Iterator[ReportRow]:
        for outcome in self.outcomes:
            row = outcome.row
            yield ReportRow(row.id, outcome.status, outcome.settlement_id, row.amount)

    def report(self) -> Report:
        """Its IDs are unambiguous only if each sheet's are: see `with_distinct_ids`."""
        return Report(list(self.rows()), self.totals(), list(self.exceptions()))

    def to_json(self) -> dict[str, Any]:
        return self.report().to_json()


def reconcile(books: Books) -> Reconciliation:
    # The collector would walk millions of rows over and over, and none of them is in a cycle.
    if len(books.ledger) < _MANY_ROWS or not gc.isenabled():
        return _reconcile(books)
    gc.disable()
    try:
        return _reconcile(books)
    finally:
        gc.enable()


def _reconcile(books: Books) -> Reconciliation:
    rows = [*books.ledger, *books.open_items]
    joined = join(rows, books)
    checks = [(rule.status, rule.check) for rule in rules_in_force(books)]
    outcomes = []
    for row, found in zip(rows, joined.found, strict=True):
        # Where the one settlement has the row's own money, only the pricing could fault it.
        same = (
            len(found) == 1 and found[0].amount == row.amount and found[0].currency == row.currency
        )
        for status, check in () if same and not books.pricing else checks:
            if reason := check(row, found, books):
                outcomes.append(Outcome(row, status, found, reason))
                break
        else:
            outcomes.append(Outcome(row, MATCHED, found))
    return Reconciliation(
        outcomes,
        [row for row in joined.unclaimed if row.event not in ACCOUNT_EVENTS],
        [row for row in joined.unclaimed if row.event in ACCOUNT_EVENTS],
        _broken_payouts(books),
        joined.has_shared_references,
    )


def orphan_type(settlement: Settlement) -> str:
    return UNRECORDED if settlement.event in DISPUTES else ORPHAN


def _broken_payouts(books: Books) -> list[BrokenPayout]:
    if books.bank is None:
        return []
    owed: Counter[tuple[str, str]] = Counter()
    for settlement in books.settlements:
        owed[settlement.payout_id, settlement.payout_currency] += settlement.net
    banked: Counter[tuple[str, str]] = Counter()
    lines = defaultdict(list)
    for line in books.bank:
        banked[line.payout_id, line.currency] += line.amount
        lines[line.payout_id].append(line)
    gaps = defaultdict(list)
    for key in sorted(owed.keys() | banked.keys()):
        payout_id, currency = key
        if payout_id and owed[key] != banked[key]:
            gaps[payout_id].append(f"net {owed[key]} {currency}, banked {banked[key]}")
    return [BrokenPayout(name, lines[name], "; ".join(gap)) for name, gap in gaps.items()]
