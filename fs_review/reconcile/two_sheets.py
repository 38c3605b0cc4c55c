"""The generator of levels 1 to 3: a ledger and a settlement file."""

from typing import NamedTuple

from fs_review.core.seeding import Stream
from fs_review.core.spec import Spec
from fs_review.reconcile.books import Books, LedgerRow, Settlement
from fs_review.reconcile.draws import Ids, Shop, misstated, refunded
from fs_review.reconcile.report import AMOUNT, CURRENCY, DUPLICATE, MATCHED, MISSING

PLANTED_FAULTS = (MISSING, DUPLICATE, CURRENCY, AMOUNT)
_CURRENCIES = ("USD", "EUR", "GBP", "CAD", "AUD", "CHF")


class Level(NamedTuple):
    """Pairs are ranges with both ends included."""

    payments: tuple[int, int]
    refunds: tuple[int, int]
    # Beyond one of each kind.
    extra_faults: tuple[int, int]
    orphans: tuple[int, int]
    currencies: int
    # Percent of faults that break a later rule too, so that the order of the rules decides.
    compound: int


LEVELS = {
    1: Level((11, 15), (1, 3), (0, 0), (1, 1), currencies=1, compound=0),
    2: Level((17, 24), (2, 5), (1, 3), (1, 2), currencies=1, compound=25),
    3: Level((28, 38), (4, 8), (4, 8), (3, 5), currencies=2, compound=45),
}


def generate(spec: Spec, level: Level) -> tuple[Books, dict[str, str]]:
    """The books, and the status that each ledger row was meant to have."""
    trade, faults, order = spec.stream("trade"), spec.stream("faults"), spec.stream("order")
    ids = Ids(spec.stream("ids"))
    shop = Shop(trade, products=6)
    currencies = trade.shuffled(_CURRENCIES)[: level.currencies]
    amounts = [shop.order() for _ in range(trade.between(*level.payments))]
    amounts += [refunded(trade, shop.order()) for _ in range(trade.between(*level.refunds))]
    ledger = [
        LedgerRow(ids.new("txn"), ids.new("ref"), amount, trade.choice(currencies))
        for amount in amounts
    ]

    statuses = [*PLANTED_FAULTS]
    statuses += [faults.choice(PLANTED_FAULTS) for _ in range(faults.between(*level.extra_faults))]
    statuses = faults.shuffled(statuses + [MATCHED] * (len(ledger) - len(statuses)))
    planted = list(zip(ledger, statuses, strict=True))
    settlements = [
        Settlement(ids.new("stl"), row.reference, amount, currency)
        for row, status in planted
        for amount, currency in settled_as(
            faults, row.amount, row.currency, status, faults.chance(level.compound)
        )
    ]

    missing = [row for row, status in planted if status == MISSING]
    for _ in range(faults.between(*level.orphans)):
        # An orphan often has the amount of a ledger row, to tempt a join on amount.
        twin = faults.choice(missing if faults.chance(40) else ledger)
        amount = twin.amount if faults.chance(60) else shop.order()
        settlements.append(Settlement(ids.new("stl"), ids.new("ref"), amount, twin.currency))
    books = Books(order.shuffled(ledger), order.shuffled(settlements))
    return books, {row.id: status for row, status in planted}


def settled_as(
    stream: Stream, amount: int, currency: str, status: str, compound: bool
) -> list[tuple[int, str]]:
    """The amount and currency of each settlement that gives a row this status."""
    right = (amount, currency)
    if status == MATCHED:
        return [right]
    wrong_amount = misstated(stream, amount)
    wrong_currency = stream.choice([code for code in _CURRENCIES if code != currency])
    if status == AMOUNT:
        return [(wrong_amount, currency)]
    if status == CURRENCY:
        return [(wrong_amount if compound else amount, wrong_currency)]
    if status == DUPLICATE:
        odd_copies = (
            [right, right],
            [(wrong_amount, currency)],
            [(amount, wrong_currency)],
        )
        return [right, *(stream.choice(odd_copies) if compound else [right])]
    return []
