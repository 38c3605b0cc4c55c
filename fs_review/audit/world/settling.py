"""Payments and remittances, and the opening balances that the year's events call for.

The company pays what its own books say, and customers pay round sums on account. So no
settlement gives away the true amount of an invoice.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fs_review.audit.world import accounts as to
from fs_review.audit.world.company import Company
from fs_review.audit.world.events import LUCK_BITS, Entry, Event
from fs_review.audit.world.kinds import postings
from fs_review.audit.world.office import Office
from fs_review.core.seeding import Stream

# The sign of each kind's effect on a site's stock.
STOCK_MOVES = {"purchase": 1, "accrual": 1, "stock_in": 1, "issue": -1, "scrap": -1}
# For each account that is settled: the payment's memo, and the days between two runs.
_RUNS = {
    to.RECEIVABLES: ("", 28),
    to.PAYABLES: ("supplier", 28),
    to.WAGES_PAYABLE: ("payroll", 7),
    to.SALES_TAX: ("sales tax", 28),
}


class Opening(NamedTuple):
    balances: dict[str, int]
    # In kg, by site and item.
    stock: dict[tuple[str, str], int]


def settle(
    company: Company, stream: Stream, kept: list[Entry]
) -> tuple[dict[str, list[Event]], Opening]:
    """The settlements by kind, and the opening position."""
    owed: dict[tuple[str, str], list[tuple[int, int]]] = defaultdict(list)
    year: Counter[str] = Counter()
    for entry in kept:
        for account, amount in postings(entry, company):
            year[account] += amount
            if account in _RUNS:
                by_party = account in (to.RECEIVABLES, to.PAYABLES)
                debt = amount if account == to.RECEIVABLES else -amount
                owed[account, entry.party if by_party else entry.site].append((entry.dated, debt))

    settler = _Settler(company, stream)
    events: dict[str, list[Event]] = {"payment": [], "remittance": []}
    for (account, holder), debts in owed.items():
        for event in settler.settle(account, holder, sorted(debts)):
            events[event.entry.kind].append(event)
    stock = _opening_stock(kept, stream)
    balances = dict(settler.brought_forward) | _fixed_assets(company)
    balances[to.INVENTORY] = sum(
        weight * company.items[item].standard_cost_minor for (_, item), weight in stock.items()
    )
    balances[to.DEPOT] = -year[to.DEPOT] * stream.between(150, 200) // 100
    balances[to.BANK] = -year[to.SALES] * stream.between(12, 16) // 100
    net_assets = sum(balances.values())
    balances[to.CAPITAL] = -(net_assets // 3_000_000) * 1_000_000
    balances[to.RETAINED_EARNINGS] = -net_assets - balances[to.CAPITAL]
    return events, Opening(balances, stock)


class _Settler:
    def __init__(self, company: Company, stream: Stream) -> None:
        self.company = company
        self.stream = stream
        self.keying = Office(company, stream).keying
        self.brought_forward: Counter[str] = Counter()

    def settle(self, account: str, holder: str, debts: list[tuple[int, int]]) -> Iterator[Event]:
        """`holder` is a party or a site, and `debts` are days and amounts in order."""
        company, stream = self.company, self.stream
        memo, interval = _RUNS[account]
        party = company.parties.get(holder)
        # Payroll waits for the last timesheet to be keyed.
        credit_days = party.credit_days - interval // 2 if party else 14
        due = max(0, sum(amount for _, amount in debts) * credit_days // 400)
        self.brought_forward[account] += due if account == to.RECEIVABLES else -due
        debts.reverse()
        for day in range(
            company.first_day + stream.below(interval), company.last_day - 3, interval
        ):
            while debts and debts[-1][0] <= day - credit_days:
                due += debts.pop()[1]
            paid = due if memo else due * stream.between(80, 100) // 1_000_000 * 10_000
            if paid <= 0:
                continue
            due -= paid
            while not company.is_open(day):
                day += 1
            name = party.party if party else ""
            keying = self.keying(day, party.home_site if party else holder, name)
            entry = Entry(
                "payment" if memo else "remittance", *keying, name, amount=paid, memo=memo
            )
            yield Event(entry, 0, stream.bits(LUCK_BITS))


def _opening_stock(kept: Iterable[Entry], stream: Stream) -> dict[tuple[str, str], int]:
    """Enough that no bin runs out, in the books or in truth."""
    held: Counter[tuple[str, str]] = Counter()
    lowest: Counter[tuple[str, str]] = Counter()
    handled: Counter[tuple[str, str]] = Counter()
    moves = (each for each in kept if each.kind in STOCK_MOVES)
    for entry in sorted(moves, key=lambda entry: entry.dated):
        place = entry.site, entry.item
        held[place] += STOCK_MOVES[entry.kind] * entry.quantity
        lowest[place] = min(lowest[place], held[place])
        handled[place] += entry.quantity
    return {
        place: handled[place] // 50 + stream.between(600, 900) - lowest[place]
        for place in sorted(held)
    }


def _fixed_assets(company: Company) -> dict[str, int]:
    assets = company.assets.values()
    used = (each.cost_minor * (company.first_day - each.acquired_on) // 4000 for each in assets)
    return {
        to.MACHINERY: sum(each.cost_minor for each in assets),
        to.ACCUMULATED_DEPRECIATION: -sum(used),
    }
