"""Tasks from a user's books: each has faults planted, and its own IDs, references and amounts."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import cycle, islice

from fs_review.core.errors import InputError
from fs_review.core.money import divide_rounded
from fs_review.core.seeding import Stream, digest
from fs_review.reconcile.books import (
    ACCOUNT_EVENTS,
    PAYMENT,
    REFUND,
    Books,
    LedgerRow,
    Settlement,
    with_distinct_ids,
)
from fs_review.reconcile.matching import Outcome, Reconciliation, reconcile
from fs_review.reconcile.report import MATCHED
from fs_review.reconcile.two_sheets import PLANTED_FAULTS, settled_as

# Smaller books have their sound rows repeated, to leave room for a fault of each kind.
_FEWEST_SOUND_ROWS = 7
# A model has to write the report out.
_MOST_EXTRA_FAULTS = 30
_MOST_OWN_FAULTS = 30
_COMPOUND_PERCENT = 25
_ATTEMPTS = 50


@dataclass(slots=True)
class _Order:
    """The rows of both files under one reference."""

    has_reference: bool = True
    outcomes: list[Outcome] = field(default_factory=list)
    unclaimed: list[Settlement] = field(default_factory=list)

    @property
    def is_sound(self) -> bool:
        return all(outcome.status == MATCHED for outcome in self.outcomes) and all(
            row.event in ACCOUNT_EVENTS for row in self.unclaimed
        )

    def repaired(self, books: Books) -> "_Order":
        def settled(row: LedgerRow) -> Outcome:
            usual = "" if not books.settlement_events else REFUND if row.amount < 0 else PAYMENT
            event = row.event if books.joins_on_event else usual
            return Outcome(row, MATCHED, [Settlement("", "", row.amount, row.currency, event)])

        outcomes = [x if x.status == MATCHED else settled(x.row) for x in self.outcomes]
        movements = [row for row in self.unclaimed if row.event in ACCOUNT_EVENTS]
        return _Order(True, outcomes, movements)


def variants(books: Books, count: int, seed: int) -> Iterator[Books]:
    """Raises InputError for books in which no fault can be planted."""
    books = Books(with_distinct_ids(books.ledger), with_distinct_ids(books.settlements))
    result = reconcile(books)
    if all(outcome.status != MATCHED for outcome in result.outcomes):
        raise InputError(
            "no ledger row is matched, so the files may not be a pair, or may be read by the wrong"
            " columns; check them with fs-review reconcile"
        )
    orders = _orders(result)
    sound = [order for order in orders if order.is_sound]
    faulty = [(order, order.repaired(books)) for order in orders if not order.is_sound]
    source = digest([books.ledger, books.settlements])

    def draw(stream: Stream) -> Books:
        # The books' own exceptions would be in every sibling, so most are put right in each.
        mixed = stream.shuffled(faulty)
        kept = stream.between(0, min(len(faulty) // 2, len(books.ledger) // 8, _MOST_OWN_FAULTS))
        healthy = _enough([*sound, *(repaired for _, repaired in mixed[kept:])])
        return _variant(stream, books, healthy, [order for order, _ in mixed[:kept]])

    for number in range(count):
        stream = Stream("spreadsheet-ops", "import", source, seed, number)
        drawn = (draw(stream) for _ in range(_ATTEMPTS))
        if not (fair := next(filter(_needs_work, drawn), None)):
            raise InputError("too few rows have references of their own to plant faults in")
        yield fair


def _orders(result: Reconciliation) -> list[_Order]:
    orders: dict[object, _Order] = {}

    def order_of(row: LedgerRow | Settlement) -> _Order:
        return orders.setdefault(row.reference or (type(row), row.id), _Order(bool(row.reference)))

    for outcome in result.outcomes:
        order_of(outcome.row).outcomes.append(outcome)
    for row in (*result.orphans, *result.account_movements):
        order_of(row).unclaimed.append(row)
    return list(orders.values())


def _enough(orders: list[_Order]) -> list[_Order]:
    booked = [order for order in orders if order.outcomes]
    lacking = _FEWEST_SOUND_ROWS - sum(len(order.outcomes) for order in booked)
    return [*orders, *islice(cycle(booked), max(0, lacking))]


def _needs_work(books: Books) -> bool:
    """With four statuses and a gap in the totals, calling every row matched earns under 0.2."""
    result = reconcile(books)
    statuses = {outcome.status for outcome in result.outcomes}
    return len(statuses) >= 4 and any(x.expected_minor != x.settled_minor for x in result.totals())


def _variant(stream: Stream, books: Books, sound: list[_Order], others: list[_Order]) -> Books:
    matched = [outcome for order in sound for outcome in order.outcomes]
    count = len(matched)
    extra = stream.between(0, min(count // 8, _MOST_EXTRA_FAULTS))
    faults = [*PLANTED_FAULTS, *(stream.choice(PLANTED_FAULTS) for _ in range(extra))]
    statuses = iter(stream.shuffled(faults + [MATCHED] * (count - len(faults))))
    # An orphan has the amount of some ledger row, to tempt a join on amount.
    twins = (stream.choice(matched) for _ in range(stream.between(1, 2 + extra // 3)))
    orphans = [_Order(unclaimed=list(twin.settlements[:1])) for twin in twins]

    new_reference, new_transaction, new_settlement = _namers(stream, books)
    ledger, settlements = [], []
    # Equal amounts stay equal, so the books keep their decoys.
    factors: defaultdict[int, int] = defaultdict(lambda: stream.between(6_000, 16_000))
    for order in (*sound, *others, *orphans):
        sizes = [x.row.amount for x in order.outcomes] + [x.amount for x in order.unclaimed]
        factor = factors[max(map(abs, sizes), default=0)]
        reference = new_reference() if order.has_reference else ""
        settled = [(row, _scaled(row, factor), row.currency) for row in order.unclaimed]
        for row, status, parts, _ in order.outcomes:
            hand = [(part, _scaled(part, factor), part.currency) for part in parts]
            amount = sum(x for _, x, _ in hand) if status == MATCHED else _scaled(row, factor)
            # The sound orders come first, and use up the statuses.
            if (planted := next(statuses, MATCHED)) != MATCHED:
                wrong = settled_as(stream, *hand[0][1:], planted, stream.chance(_COMPOUND_PERCENT))
                hand = [(parts[0], *each) for each in wrong] + (hand[1:] if wrong else [])
            ledger.append(LedgerRow(new_transaction(), reference, amount, row.currency, row.event))
            settled += hand
        settlements += [
            Settlement(new_settlement(), reference, amount, currency, row.event, part=row.part)
            for row, amount, currency in settled
        ]
    return Books(stream.shuffled(ledger), stream.shuffled(settlements))


def _scaled(row: LedgerRow | Settlement, factor: int) -> int:
    return divide_rounded(row.amount * factor, 10_000)


def _namers(stream: Stream, books: Books) -> list[Callable[[], str]]:
    """Makers of references, ledger IDs and settlement IDs, in the style of the books' own."""
    used: set[str] = set()
    least = 10 ** max(5, len(str(len(books.ledger) + len(books.settlements))) + 1)

    def namer(names: Sequence[str], plain: str) -> Callable[[], str]:
        start = re.match(r"(?!line-)[A-Za-z]{0,8}[-_#]?", names[0])
        prefix = start[0] if start and all(name.startswith(start[0]) for name in names) else ""
        is_numeric = all(name[len(prefix) :].isdecimal() for name in names)

        def new() -> str:
            while True:
                number = stream.between(least, 10 * least - 1) if is_numeric else stream.bits(48)
                # Without a prefix, a model might write a name as a number.
                name = f"{prefix or plain}{number:{'d' if is_numeric else '012x'}}"
                if name not in used:
                    used.add(name)
                    return name

        return new

    return [
        namer([row.reference for row in books.ledger if row.reference], "ref_"),
        namer([row.id for row in books.ledger], "txn_"),
        namer([row.id for row in books.settlements], "stl_"),
    ]
