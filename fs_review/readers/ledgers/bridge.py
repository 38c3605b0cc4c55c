"""The bridge from expected to settled, and on to the settlement file's own total."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from fs_review.readers.ledgers.pair import Pair
from fs_review.reconcile.books import ACCOUNT_EVENTS, LedgerRow, Settlement
from fs_review.reconcile.matching import Reconciliation, orphan_type
from fs_review.reconcile.report import EXCEPTION_TYPES, FAULTS, MATCHED


@dataclass(slots=True)
class Step:
    """A subtotal, or an amount that leads from one subtotal to the next."""

    label: str = ""
    is_subtotal: bool = False
    # Of the ledger, and of the settlement file.
    rows: list[int] = field(default_factory=lambda: [0, 0])
    amount: int = 0


def bridges(pair: Pair, result: Reconciliation) -> dict[str, list[Step]]:
    """For each currency. Every row of either file is in one step that is no subtotal, or is
    matched."""
    steps: defaultdict[tuple[str, str], Step] = defaultdict(Step)

    def add(key: str, rows: Sequence[LedgerRow | Settlement], sign: int = 1) -> None:
        amounts = defaultdict(list)
        for row in rows:
            amounts[row.currency].append(row.amount)
        for code, found in amounts.items():
            steps[code, key].amount += sign * sum(found)
            steps[code, key].rows[isinstance(rows[0], Settlement)] += len(found)

    books = pair.books
    if pair.ledger_movements:
        add("ledger", (*books.ledger, *pair.ledger_movements))
        add("ledger movements", pair.ledger_movements, -1)
    for row, status, settlements, _ in result.outcomes:
        if status == MATCHED:
            step = steps[row.currency, "settled"]
            step.amount += row.amount
            step.rows[0] += 1
            step.rows[1] += len(settlements)
        else:
            add(f"booked {status}", [row], -1)
            add(status, settlements)
    for orphan in result.orphans:
        add(orphan_type(orphan), [orphan])
    for movement in result.account_movements:
        add(movement.event, [movement])
    add("expected", books.ledger)
    add("file", books.settlements)

    order = [
        ("ledger", "Ledger file", bool(pair.ledger_movements)),
        ("ledger movements", "less its payouts, transfers and fees", False),
        ("expected", "Expected", True),
        *((f"booked {status}", f"less booked, {status}", False) for status in FAULTS),
        ("settled", "Settled", True),
        *((kind, f"plus received, {kind}", False) for kind in EXCEPTION_TYPES),
        *((event, f"plus movements, {event}", False) for event in ACCOUNT_EVENTS),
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
