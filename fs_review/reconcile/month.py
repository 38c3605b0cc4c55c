"""The generator of levels 4 and 5: a month with a processor, tied to a bank statement."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from fs_review.core.seeding import Stream
from fs_review.core.spec import Spec
from fs_review.reconcile.books import (
    CHARGEBACK,
    PAYMENT,
    REFUND,
    REVERSAL,
    Books,
    LedgerRow,
    Settlement,
)
from fs_review.reconcile.draws import Ids, Shop, refunded
from fs_review.reconcile.payouts import pay_out
from fs_review.reconcile.processor import Processor, in_minor_units
from fs_review.reconcile.report import (
    AMOUNT,
    CURRENCY,
    DUPLICATE,
    FEE,
    FX,
    IN_TRANSIT,
    MATCHED,
    MISSING,
    ORPHAN,
)
from fs_review.reconcile.settling import Settler

# An event can follow only an earlier one of this list.
_EVENTS = (PAYMENT, REFUND, CHARGEBACK, REVERSAL)


class Level(NamedTuple):
    """Pairs are ranges with both ends included."""

    # Ledger rows and open items: a range is drawn first, so that small months are as common.
    sizes: Sequence[tuple[int, int]]
    products: int
    # Of each kind of fault, beyond those that every month has.
    extra_faults: tuple[int, int]
    in_transit: tuple[int, int]
    business_days_per_payout: int
    broken_payouts: tuple[int, int]


LEVELS = {
    4: Level([(52, 72)], 8, (0, 1), (2, 4), business_days_per_payout=5, broken_payouts=(1, 2)),
    5: Level(
        [(2_200, 4_500), (4_500, 9_000), (9_000, 19_000)],
        products=60,
        extra_faults=(2, 7),
        in_transit=(6, 16),
        business_days_per_payout=1,
        broken_payouts=(2, 5),
    ),
}


class Plan(NamedTuple):
    """One event and its fate. What is left empty is drawn as for any other row."""

    status: str
    event: str = ""
    currency: str = ""
    days: Sequence[date] = ()
    split: bool | None = None
    wrong_decimals: bool = False


def generate(spec: Spec, level: Level) -> tuple[Books, dict[str, str]]:
    """The books, and the status that each ledger row was meant to have."""
    processor = Processor(spec.stream("processor"))
    ids = Ids(spec.stream("ids"))
    trade = spec.stream("trade")
    plans = list(_set_pieces(spec.stream("plan"), processor, level))
    size = trade.between(*trade.choice(level.sizes))
    carried_over = Plan(MATCHED, days=processor.open_days)
    plans += [carried_over] * (size // 40)
    plans += [Plan(MATCHED)] * (size - sum(plan.status != ORPHAN for plan in plans))

    settler = Settler(spec.stream("settling"), processor, ids)
    ledger: list[LedgerRow] = []
    open_items: list[LedgerRow] = []
    settlements: list[Settlement] = []
    planted = {}
    for plan, row, day in _book(trade, processor, ids, Shop(trade, level.products), plans):
        split = row.event == PAYMENT and trade.chance(3) if plan.split is None else plan.split
        settlements += settler.settle(row, day, plan.status, split, plan.wrong_decimals)
        if plan.status != ORPHAN:
            (ledger if day >= processor.days[0] else open_items).append(row)
            planted[row.id] = plan.status

    payouts = spec.stream("payouts")
    broken = payouts.between(*level.broken_payouts)
    settlements, bank = pay_out(
        payouts, processor, ids, settlements, level.business_days_per_payout, broken
    )
    order = spec.stream("order")
    books = Books(
        order.shuffled(ledger),
        order.shuffled(settlements),
        order.shuffled(open_items),
        order.shuffled(bank),
        processor.calendar,
        processor.pricing,
    )
    return books, planted


def _set_pieces(stream: Stream, processor: Processor, level: Level) -> Iterator[Plan]:
    """Every month has each topic both right and wrong."""
    due, undue = processor.due_days, processor.undue_days
    # Disputes come some time after the sale.
    later = due[len(due) // 3 :]

    yield Plan(MATCHED, PAYMENT, processor.home)
    yield Plan(FEE, PAYMENT)
    yield Plan(MATCHED, REFUND)
    yield Plan(MATCHED, PAYMENT, split=True)
    yield Plan(stream.choice((AMOUNT, DUPLICATE)), PAYMENT, days=due, split=True)
    for event in (CHARGEBACK, REVERSAL):
        yield Plan(MATCHED, event, days=later)
        yield Plan(ORPHAN, event, days=later)
    for currency in processor.foreign:
        yield Plan(MATCHED, PAYMENT, currency)
    for currency in processor.odd_units:
        yield Plan(AMOUNT, currency=currency, split=False, wrong_decimals=True)

    # The days on either side of the cut-off.
    yield Plan(IN_TRANSIT, days=undue[:1])
    yield Plan(MISSING, days=due[-1:])
    yield Plan(MATCHED, days=undue)
    for _ in range(stream.between(*level.in_transit) - 1):
        yield Plan(IN_TRANSIT, days=undue)
    yield Plan(MATCHED, days=processor.open_days)
    if stream.chance(50):
        yield Plan(MISSING, days=processor.open_days)

    def count(least: int) -> range:
        return range(least + stream.between(*level.extra_faults))

    yield from (Plan(MISSING, days=due) for _ in count(0))
    yield from (Plan(FX, currency=stream.choice(processor.converted)) for _ in count(1))
    for status, least in ((DUPLICATE, 1), (CURRENCY, 1), (AMOUNT, 0), (FEE, 0)):
        yield from (Plan(status) for _ in count(least))
    yield Plan(ORPHAN, PAYMENT)
    yield from (Plan(ORPHAN, stream.choice(_EVENTS[:3]), days=later) for _ in count(0))


def _book(
    stream: Stream, processor: Processor, ids: Ids, shop: Shop, plans: list[Plan]
) -> Iterator[tuple[Plan, LedgerRow, date]]:
    """A row for each plan. Later events follow an earlier row of any status, or an older sale."""
    by_event: dict[str, list[Plan]] = {event: [] for event in _EVENTS}
    for plan in stream.shuffled(plans):
        by_event[plan.event or _any_event(stream)].append(plan)
    currencies = [processor.home] * 4 + processor.foreign
    # Rows that a later event may still follow.
    sales: list[LedgerRow] = []
    disputes: list[LedgerRow] = []
    for event, event_plans in by_event.items():
        for plan in event_plans:
            day = stream.choice(plan.days or processor.days)
            booked_on = day.isoformat()
            parent = None
            if event != PAYMENT:
                parents = disputes if event == REVERSAL else sales
                parent = _take_parent(stream, parents, booked_on, plan.currency)
            if parent:
                reference, currency, amount = parent.reference, parent.currency, abs(parent.amount)
            else:
                reference, currency = ids.new("ref"), plan.currency or stream.choice(currencies)
                amount = shop.order()
                if currency != processor.home:
                    amount = in_minor_units(amount, currency)
            if event == REFUND:
                amount = refunded(stream, amount)
            elif event == CHARGEBACK:
                amount = -amount
            row = LedgerRow(ids.new("txn"), reference, amount, currency, event, booked_on)
            if plan.status != ORPHAN and event in (PAYMENT, CHARGEBACK):
                (sales if event == PAYMENT else disputes).append(row)
            yield plan, row, day


def _any_event(stream: Stream) -> str:
    draw = stream.below(1000)
    return (
        PAYMENT if draw < 900 else REFUND if draw < 990 else CHARGEBACK if draw < 997 else REVERSAL
    )


def _take_parent(
    stream: Stream, rows: list[LedgerRow], before: str, currency: str
) -> LedgerRow | None:
    for _ in range(4 if rows else 0):
        position = stream.below(len(rows))
        row = rows[position]
        if row.booked_on < before and currency in ("", row.currency):
            rows[position] = rows[-1]
            rows.pop()
            return row
    return None
