"""A year of events, and the first weeks of the next. Settling the accounts comes later."""

from collections.abc import Iterator
from itertools import count, islice

from fs_review.audit.world.company import RATE_SCALE, Company, Party
from fs_review.audit.world.days import month_of, on, weekday
from fs_review.audit.world.draws import scatter, skewed
from fs_review.audit.world.events import (
    LUCK_BITS,
    QUOTE_SCALE,
    Entry,
    Event,
    measured,
    with_figures,
)
from fs_review.audit.world.kinds import KINDS
from fs_review.audit.world.office import Office
from fs_review.core.seeding import Stream

# Entries in a thousand. Wages, depreciation and settlements follow from the master files.
_VOLUMES = {
    "purchase": 235,
    "accrual": 6,
    "expense": 25,
    "sale": 250,
    "credit_note": 10,
    "service": 14,
    "issue": 120,
    "scrap": 10,
    "stock_in": 14,
    "bonus": 4,
    "works": 16,
    "receipt": 25,
    "bank_charge": 8,
}
# Each cycle's share of all entries, in a thousand, about.
CYCLE_VOLUMES = {
    "purchases": 268,
    "sales": 274,
    "inventory": 144,
    "payroll": 154,
    "fixed assets": 56,
    "cash": 104,
}
# How often, in percent, sound books show what a fault would: the rarer memo, a second equal
# invoice, a gap in the numbers.
RARER_MEMO_PERCENT = 15
REPEAT_PERCENT = 10
CANCELLED_PERCENT = 8

_SIZE_SPREAD = 6000
_OVERHEADS = ("freight", "utilities", "cleaning", "equipment hire", "testing", "security")
_CREDITS = ("damaged in transit", "off specification", "late delivery")
_CHARGES = ("card fees", "facility fee", "wire fees", "lockbox fees")


def trade(company: Company, stream: Stream, entries: int, noise_bp: int) -> dict[str, list[Event]]:
    """Events by kind, in the order keyed. `noise_bp` is the spread of prices and quantities."""
    return _Year(company, stream, entries, noise_bp).events()


class _Year:
    def __init__(self, company: Company, stream: Stream, entries: int, noise_bp: int) -> None:
        self.company = company
        self.stream = stream
        self.noise = noise_bp
        self.counts = {kind: max(3, entries * share // 1000) for kind, share in _VOLUMES.items()}
        self.keying = Office(company, stream).keying
        self.sites = list(company.sites)
        self.days = [
            day
            for day in range(company.first_day, company.last_day + 1)
            if company.is_open(day)
            for _ in range(int(company.industry.seasons[on(day).month - 1]))
        ]
        self.closing_days = [day for day in self.days if 0 <= company.year_end - day < 70]

    def events(self) -> dict[str, list[Event]]:
        purchases = list(islice(self._purchases(), self.counts["purchase"]))
        sales = list(islice(self._sales(), self.counts["sale"]))
        events = {
            "purchase": purchases,
            "sale": sales,
            "wage": list(self._wages()),
            "depreciation": list(self._depreciation()),
        }
        # These follow the materials bought and the customers served, so volumes stay in step.
        for kind in ("accrual", "issue", "scrap", "stock_in"):
            bought = (self.stream.choice(purchases).entry for _ in range(self.counts[kind]))
            events[kind] = [self._stock_move(kind, like) for like in bought]
        for kind in ("credit_note", "service", "receipt"):
            sold = (self.stream.choice(sales).entry for _ in range(self.counts[kind]))
            events[kind] = [self._customer_event(kind, like) for like in sold]
        events |= {
            "expense": list(self._expenses()),
            "works": list(self._works()),
            "bonus": list(self._bonuses()),
            "bank_charge": list(self._bank_charges()),
        }
        return {kind: self._filed(kind, each) for kind, each in events.items()}

    def _filed(self, kind: str, events: list[Event]) -> list[Event]:
        """Notes are printed with the order, so their numbers say nothing of the day of delivery."""
        if series := KINDS[kind].series:
            events.sort(key=lambda event: event.entry.ordered_on or event.entry.dated)
            numbers = (n for n in count(1) if not self.stream.chance(CANCELLED_PERCENT))
            events = [
                Event(entry._replace(document=f"{series}{number:05d}"), *rest)
                for (entry, *rest), number in zip(events, numbers, strict=False)
            ]
        events.sort(key=lambda event: (event.entry.entered_on, event.entry.entered_second))
        # No two share a second, so that the books show which came first.
        for position in range(1, len(events)):
            before, entry = events[position - 1].entry, events[position].entry
            if (
                entry.entered_second <= before.entered_second
                and entry.entered_on == before.entered_on
            ):
                later = entry._replace(entered_second=before.entered_second + 1)
                events[position] = events[position]._replace(entry=later)
        return events

    def _event(self, entry: Entry, copies: int = 1) -> Event:
        return Event(entry, 0, self.stream.bits(LUCK_BITS), copies)

    def _in_role(self, role: str) -> list[Party]:
        return [party for party in self.company.parties.values() if party.role == role]

    def _items(self, role: str) -> list[str]:
        items = (item.item for item in self.company.items.values() if item.role == role)
        return skewed(self.stream.shuffled(items))

    def _site_for(self, party: Party) -> str:
        return party.home_site if self.stream.chance(82) else self.stream.choice(self.sites)

    def _purchases(self) -> Iterator[Event]:
        stream, company = self.stream, self.company
        materials, suppliers = self._items("material"), self._in_role("supplier")
        others = {item: [stream.choice(suppliers) for _ in range(2)] for item in company.items}
        for reference in count(1):
            item = stream.choice(materials)
            main = company.parties[company.items[item].main_supplier]
            party = main if stream.chance(82) else stream.choice(others[item])
            yield from self._deliveries("purchase", f"PO{reference:05d}", party, item, 210)

    def _sales(self) -> Iterator[Event]:
        stream = self.stream
        products = self._items("product")
        customers = self._in_role("customer")
        usual = {each.party: [stream.choice(products) for _ in range(3)] for each in customers}
        customers = skewed(stream.shuffled(customers))
        for reference in count(1):
            party = stream.choice(customers)
            item = stream.choice(usual[party.party] if stream.chance(92) else products)
            yield from self._deliveries("sale", f"SO{reference:05d}", party, item, 175)

    def _deliveries(
        self, kind: str, reference: str, party: Party, item: str, usual_kg: int
    ) -> Iterator[Event]:
        """Each delivery of an order is weighed and priced on its own."""
        stream, company = self.stream, self.company
        site, day = self._site_for(party), stream.choice(self.days)
        ordered_on = day - stream.between(8, 28)
        rate = company.rate(party.currency, month_of(ordered_on))
        listed = company.list_price(item, ordered_on) * QUOTE_SCALE * RATE_SCALE // rate
        pack = company.items[item].pack_kg
        for _ in range(stream.between(2, 3) if stream.chance(11) else 1):
            while not company.is_open(day):
                day += 1
            if day > company.last_day:
                return
            planned = max(50, scatter(stream, usual_kg, _SIZE_SPREAD))
            if stream.chance(85):
                planned -= planned % pack
            keying = self.keying(day, site, party.party)
            weight = scatter(stream, planned, self.noise)
            entry = Entry(kind, *keying, party.party, item, reference, ordered_on, planned, weight)
            yield measured(self._event(entry), scatter(stream, listed, self.noise), company)
            day += stream.between(3, 12)

    def _stock_move(self, kind: str, like: Entry) -> Event:
        stream = self.stream
        day = stream.choice(self.closing_days if kind == "accrual" else self.days)
        party = like.party if kind == "accrual" else ""
        entry = Entry(kind, *self.keying(day, like.site, party), party, like.item)
        weight = scatter(stream, 130, _SIZE_SPREAD)
        if kind == "issue":
            planned = max(50, scatter(stream, 410, _SIZE_SPREAD))
            entry = entry._replace(ordered_on=day - stream.below(8), planned_quantity=planned)
            weight = scatter(stream, planned, self.noise)
        elif kind == "stock_in":
            entry = entry._replace(memo=self._memo("from depot", "count surplus"))
        cost = self.company.items[like.item].standard_cost_minor
        return self._event(with_figures(entry, weight, cost))

    def _memo(self, usual: str, rarer: str) -> str:
        return rarer if self.stream.chance(RARER_MEMO_PERCENT) else usual

    def _sum(self, kind: str, day: int, site: str, party: str, usual: int, memo: str) -> Entry:
        amount = scatter(self.stream, usual, 5000)
        return Entry(kind, *self.keying(day, site, party), party, amount=amount, memo=memo)

    def _customer_event(self, kind: str, like: Entry) -> Event:
        day = self.stream.choice(self.days)
        if kind == "credit_note":
            usual, memo = 70_000, self.stream.choice(_CREDITS)
        elif kind == "service":
            usual, memo = 180_000, self._memo("annual plan", "call-out")
        else:
            usual, memo = 110_000, self._memo("on account", "counter sale")
        return self._event(self._sum(kind, day, like.site, like.party, usual, memo))

    def _expenses(self) -> Iterator[Event]:
        stream, vendors = self.stream, self._in_role("vendor")
        for _ in range(self.counts["expense"]):
            vendor = stream.below(len(vendors))
            party, memo = vendors[vendor], _OVERHEADS[vendor % len(_OVERHEADS)]
            day, site = stream.choice(self.days), self._site_for(party)
            entry = self._sum("expense", day, site, party.party, 110_000, memo)
            yield self._event(entry, 2 if stream.chance(REPEAT_PERCENT) else 1)

    def _works(self) -> Iterator[Event]:
        stream = self.stream
        contractors, assets = self._in_role("contractor"), list(self.company.assets.values())
        for _ in range(self.counts["works"]):
            asset, party = stream.choice(assets), stream.choice(contractors).party
            memo = self._memo("repair", "improvement")
            entry = self._sum("works", stream.choice(self.days), asset.site, party, 100_000, memo)
            yield self._event(entry._replace(item=asset.asset))

    def _bank_charges(self) -> Iterator[Event]:
        stream = self.stream
        for _ in range(self.counts["bank_charge"]):
            day, site = stream.choice(self.days), stream.choice(self.sites)
            yield self._event(
                self._sum("bank_charge", day, site, "", 55_000, stream.choice(_CHARGES))
            )

    def _bonuses(self) -> Iterator[Event]:
        operators = [each for each in self.company.staff.values() if each.role == "operator"]
        for each in self.stream.shuffled(operators)[: self.counts["bonus"]]:
            day = self.stream.choice(self.closing_days)
            entry = self._sum("bonus", day, each.site, each.staff, 800, "")
            yield self._event(entry._replace(amount=100 * entry.amount))

    def _wages(self) -> Iterator[Event]:
        stream, company = self.stream, self.company
        first_sunday = company.first_day + 6 - weekday(company.first_day)
        for each in company.staff.values():
            if each.role != "operator":
                continue
            hours = stream.choice((80, 80, 80, 72, 60))
            for day in range(first_sunday + 7 * stream.below(2), company.last_day + 1, 14):
                keying = self.keying(day, each.site)
                entry = Entry("wage", *keying, each.staff, each.grade, "", day - 13, hours)
                yield measured(self._event(entry), scatter(stream, 60 * hours, self.noise), company)

    def _depreciation(self) -> Iterator[Event]:
        stream, company = self.stream, self.company
        for asset in company.assets.values():
            planned = 10_000 * (asset.life_seconds // stream.between(1_100_000, 1_400_000))
            for day in range(company.first_day + stream.below(30), company.last_day + 1, 30):
                keying = self.keying(day, asset.site)
                entry = Entry("depreciation", *keying, "", asset.asset, "", day - 29, planned)
                yield measured(self._event(entry), scatter(stream, planned, self.noise), company)
