"""Which settlements belong to which ledger row. Row order has no part in it."""

from collections.abc import Sequence
from typing import NamedTuple

from fs_review.reconcile.books import (
    ACCOUNT_EVENTS,
    DISPUTES,
    PAYMENT,
    Books,
    LedgerRow,
    Settlement,
)

SHARED_REFERENCE_WORDING = (
    "A reference is shared when several ledger rows would join on it, or when the ledger has no "
    "events and a settlement that would join on it has an event other than `payment`. Its "
    "settlements are dealt out in three steps. (a) The ledger rows, in character order of ID, "
    "each take one settlement of the same currency and amount, in character order of ID but with "
    "chargebacks and their reversals last. (b) A settlement left over goes to the last row that "
    "took one of the same currency, amount and event. (c) If exactly one row with a negative "
    "amount still has none, it takes the negative settlements left over, other than chargebacks "
    "and their reversals; the same holds for amounts that are not negative. Any settlement still "
    "left belongs to no ledger row."
)

Key = str | tuple[str, str]


class Join(NamedTuple):
    # For each ledger row in turn, its settlements.
    found: list[Sequence[Settlement]]
    unclaimed: list[Settlement]
    has_shared_references: bool


def join(rows: Sequence[LedgerRow], books: Books) -> Join:
    """One hash lookup for each row of each sheet, since lookups are most of a large job's time."""
    by_event = books.joins_on_event
    keys: list[Key] = [(row.reference, row.event) if by_event else row.reference for row in rows]
    # The last row with a key collects its settlements; `sharers` has the earlier rows.
    collector = dict(zip(keys, range(len(rows)), strict=True))
    sharers: dict[int, list[int]] = {}
    if len(collector) < len(rows):
        for position, key in enumerate(keys):
            if (last := collector[key]) != position:
                sharers.setdefault(last, []).append(position)

    collected: list[list[Settlement] | None] = [None] * len(rows)
    unclaimed = []
    for settlement in books.settlements:
        reference, event = settlement.reference, settlement.event
        owner = collector.get((reference, event) if by_event else reference)
        if owner is None or not reference or (not by_event and event in ACCOUNT_EVENTS):
            unclaimed.append(settlement)
            continue
        if hand := collected[owner]:
            hand.append(settlement)
        else:
            collected[owner] = [settlement]
        if event and not by_event and event != PAYMENT:
            sharers.setdefault(owner, [])

    found: list[Sequence[Settlement]] = [hand or () for hand in collected]
    has_shared_references = False
    for last, earlier in sharers.items():
        if pool := collected[last]:
            has_shared_references = True
            positions = sorted([*earlier, last], key=lambda position: rows[position].id)
            hands, left = _deal([rows[position] for position in positions], pool)
            for position, dealt in zip(positions, hands, strict=True):
                found[position] = dealt
            unclaimed += left
    return Join(found, unclaimed, has_shared_references)


def _deal(
    rows: list[LedgerRow], settlements: list[Settlement]
) -> tuple[list[list[Settlement]], list[Settlement]]:
    """The steps of SHARED_REFERENCE_WORDING: each row's settlements, and those left over."""
    piles: dict[tuple[str, int], list[Settlement]] = {}
    for settlement in sorted(settlements, key=lambda s: (s.event in DISPUTES, s.id), reverse=True):
        piles.setdefault((settlement.currency, settlement.amount), []).append(settlement)

    hands: list[list[Settlement]] = []
    last_taker = {}
    for row in rows:
        pile = piles.get((row.currency, row.amount))
        hands.append([pile.pop()] if pile else [])
        if hands[-1]:
            last_taker[row.currency, row.amount, hands[-1][0].event] = hands[-1]

    empty: dict[bool, list[list[Settlement]]] = {True: [], False: []}
    for row, hand in zip(rows, hands, strict=True):
        if not hand:
            empty[row.amount < 0].append(hand)
    left = []
    for pile in piles.values():
        for settlement in reversed(pile):
            takers = empty[settlement.amount < 0]
            if taker := last_taker.get((settlement.currency, settlement.amount, settlement.event)):
                taker.append(settlement)
            elif len(takers) == 1 and settlement.event not in DISPUTES:
                takers[0].append(settlement)
            else:
                left.append(settlement)
    return hands, left
