"""The bridge from expected to settled, and on to the settlement file's own total."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from fs_review.readers.ledgers.pair import Pair
from fs_review.reconcile.books import LedgerRow, Settlement
from fs_review.reconcile.matching import Reconciliation, orphan_type
from fs_review.reconcile.report import EXCEPTION_TYPES, FAULTS, MATCHED

_MOVEMENTS = {
    "payout": "payouts",
    "transfer": "transfers",
    "conversion": "currency conversions",
    "account_fee": "account fees",
    "reserve_hold": "reserves held",
    "reserve_release": "reserves released",
}


@dataclass(slots=True)
class Step:
    """A subtotal, or an amount that leads from one subtotal to the next."""

    label: str = ""
    is_subtotal: bool = False
    ledger_rows: int = 0
    settlement_rows: int = 0
    amount: int = 0


def bridges(pair: Pair, result: Reconciliation) -> dict[str, list[Step]]:
    """For each currency. Every row of either file is in one step that is no subtotal, or is
    matched."""
    steps: defaultdict[tuple[str, str], Step] = defaultdict(Step)

    def book(key: str, rows: Iterable[LedgerRow], sign: int = 1) -> None:
        for code, amounts in _by_currency(rows).items():
            steps[code, key].ledger_rows += len(amounts)
            steps[code, key].amount += sign * sum(amounts)

    def settle(key: str, rows: Iterable[Settlement]) -> None:
        for code, amounts in _by_currency(rows).items():
            steps[code, key].settlement_rows += len(amounts)
            steps[code, key].amount += sum(amounts)

    if pair.ledger_movements:
        book("ledger", (*pair.books.ledger, *pair.ledger_movements))
        book("ledger movements", pair.ledger_movements, -1)
    book("expected", pair.books.ledger)
    matched = [outcome for outcome in result.outcomes if outcome.status == MATCHED]
    book("settled", (outcome.row for outcome in matched), 0)
    settle("settled", (row for outcome in matched for row in outcome.settlements))
    for row, status, settlements, _ in result.outcomes:
        if status != MATCHED:
            book(f"booked {status}", [row], -1)
            settle(status, settlements)
    for orphan in result.orphans:
        settle(orphan_type(orphan), [orphan])
    for movement in result.account_movements:
        settle(movement.event, [movement])
    settle("file", pair.books.settlements)

    order = [
        ("ledger", "Ledger file", bool(pair.ledger_movements)),
        ("ledger movements", "less its payouts, transfers and fees", False),
        ("expected", "Expected", True),
        *((f"booked {status}", f"less booked, {status}", False) for status in FAULTS),
        ("settled", "Settled", True),
        *((kind, f"plus received, {kind}", False) for kind in EXCEPTION_TYPES),
        *((event, f"plus {name}", False) for event, name in _MOVEMENTS.items()),
        ("file", "Settlement file", True),
    ]
    bridged: dict[str, list[Step]] = {code: [] for code, _ in sorted(steps)}
    for code, listed in bridged.items():
        for key, label, is_subtotal in order:
            if is_subtotal or (code, key) in steps:
                step = steps[code, key]
                step.label, step.is_subtotal = label, is_subtotal
                listed.append(step)
    return bridged


def _by_currency(rows: Iterable[LedgerRow | Settlement]) -> dict[str, list[int]]:
    amounts = defaultdict(list)
    for row in rows:
        amounts[row.currency].append(row.amount)
    return amounts
