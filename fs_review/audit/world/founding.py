"""Draws a company's master files, in proportion to the number of entries that it will make."""

from itertools import product

from fs_review.audit.world.company import (
    CHANNELS,
    HOME_CURRENCY,
    Absence,
    Asset,
    Change,
    Company,
    Item,
    Occasion,
    Party,
    Price,
    Rate,
    Site,
    Staff,
)
from fs_review.audit.world.days import SATURDAY, day_of, month_of, weekday
from fs_review.audit.world.draws import WHOLE, scatter
from fs_review.audit.world.industries import Industry
from fs_review.core.seeding import Stream

_STARTS = """
    Alder Amber Ash Birch Bram Cedar Clay Cold Crane Elm Fair Fern Flint Glen Gray Hazel High
    Iron Lark Maple Marsh Mill North Oak Pine Red Rock Rush Silver Stone Thorn West Willow
    Wren
"""
_ENDS = """
    bank bridge brook bury cliff combe crest croft dale field ford gate grove haven holt hurst
    land ley mead mont moor point port ridge shaw side stead ton vale view water well wick
    wood
"""
_STATES = ("GA", "IL", "IN", "MI", "MO", "NC", "OH", "PA", "TN", "TX", "VA", "WI")
# Dollars for a million units, about.
_CURRENCIES = {"EUR": 1_100_000, "GBP": 1_280_000, "CAD": 750_000}
_HOLIDAYS = ((1, 1), (6, 19), (7, 4), (11, 11), (12, 25))
_GRADES = {"G1": 1900, "G2": 2150, "G3": 2400, "G4": 2750}
_TRADES = {
    "supplier": ("Materials", "Commodities", "Trading", "Supply"),
    "vendor": ("Services", "Facilities", "Logistics"),
    "contractor": ("Machinery", "Mechanical", "Millwrights"),
}
# For each role: its prefix, the fewest, and the entries of the whole company for each one more.
_PARTY_COUNTS = {
    "supplier": ("S", 6, 750),
    "customer": ("C", 8, 230),
    "vendor": ("V", 4, 2500),
    "contractor": ("K", 3, 5000),
}
_ENTRIES_PER_OPERATOR = 185
_ENTRIES_PER_ASSET = 320


def found_company(
    stream: Stream, industry: Industry, entries: int, sites: int, *, foreign: bool
) -> Company:
    return _Founder(stream, industry, entries).company(sites, foreign)


class _Founder:
    def __init__(self, stream: Stream, industry: Industry, entries: int) -> None:
        self.stream = stream
        self.industry = industry
        self.entries = entries
        self.year = stream.between(2021, 2025)
        self.start = day_of(self.year, 1, 1)
        self.names = stream.shuffled(map("".join, product(_STARTS.split(), _ENDS.split())))

    def company(self, site_count: int, foreign: bool) -> Company:
        stream = self.stream
        name = f"{self.names.pop()} {self.industry.trade} LLC"
        states = stream.shuffled(_STATES)[:site_count]
        sites = {
            f"{state}1": Site(f"{state}1", state, 25 * stream.between(16, 28)) for state in states
        }
        staff = self._staff(list(sites))
        parties = {
            party.party: party
            for role in _PARTY_COUNTS
            for party in self._parties(role, sites, staff, foreign and role == "supplier")
        }
        suppliers = [each.party for each in parties.values() if each.role == "supplier"]
        items, prices = self._items(suppliers)
        prices |= {grade: self._pay_rates(grade, rate) for grade, rate in _GRADES.items()}
        return Company(
            name,
            self.industry,
            self.year,
            sites,
            parties,
            items,
            prices,
            staff,
            self._absences(staff),
            self._assets(list(sites)),
            self._changes(parties, items),
            self._calendar(list(sites)),
            self._rates() if foreign else {},
        )

    def _long_ago(self) -> int:
        return self.start - self.stream.between(400, 4000)

    def _staff(self, sites: list[str]) -> dict[str, Staff]:
        stream = self.stream
        staff: dict[str, Staff] = {}

        def hire(role: str, site: str, supervisor: str, hired_on: int) -> str:
            name = f"P{len(staff) + 1:04d}"
            if role == "operator":
                premium = 50 * stream.between(6, 16) if stream.chance(75) else 0
                terms = stream.choice(list(_GRADES)), premium, 0
            else:
                terms = "", 0, 50_000 * stream.between(6, 12)
            staff[name] = Staff(name, role, site, *terms, supervisor, hired_on)
            return name

        for site in sites:
            supervisor = hire("supervisor", site, "", self._long_ago())
            hire("clerk", site, supervisor, self._long_ago())
            for _ in range(1 + (self.entries > 20_000)):
                new = stream.chance(50)
                hired_on = self.start - stream.between(5, 60) if new else self._long_ago()
                hire("clerk", site, supervisor, hired_on)
        supervisors = {each.site: each.staff for each in staff.values() if not each.supervisor}
        for _ in range(max(3, self.entries // _ENTRIES_PER_OPERATOR)):
            site = stream.choice(sites)
            hire("operator", site, supervisors[site], self._long_ago())
        return staff

    def _absences(self, staff: dict[str, Staff]) -> list[Absence]:
        """Of the office. Leave is by rota, so someone is always there to cover."""
        office = [each.staff for each in staff.values() if each.role != "operator"]
        absences = []
        for turn, name in enumerate(self.stream.shuffled(office)):
            for quarter in range(4):
                first = self.start + 96 * quarter + 84 * turn // len(office) + self.stream.below(3)
                absences.append(Absence(name, first, first + self.stream.between(6, 11)))
        return sorted(absences)

    def _parties(
        self, role: str, sites: dict[str, Site], staff: dict[str, Staff], foreign: bool
    ) -> list[Party]:
        stream = self.stream
        prefix, fewest, entries_each = _PARTY_COUNTS[role]
        has_terms = role in ("supplier", "customer")
        clerks = [each for each in staff.values() if each.role == "clerk"]
        parties: list[Party] = []
        for number in range(1, fewest + self.entries // entries_each + 1):
            clerk = stream.choice(clerks)
            abroad = foreign and stream.chance(35)
            state = sites[clerk.site].state if stream.chance(85) else stream.choice(_STATES)
            owners = [each.party for each in parties[-20:] if not each.parent]
            trade = stream.choice(_TRADES.get(role, self.industry.buyers))
            parties.append(
                Party(
                    f"{prefix}{number:03d}",
                    f"{self.names.pop()} {trade}",
                    role,
                    "" if abroad else state,
                    stream.choice(list(_CURRENCIES)) if abroad else HOME_CURRENCY,
                    25 * stream.between(10, 26) if has_terms else 0,
                    25 * stream.between(10, 24) if has_terms and stream.chance(80) else 0,
                    stream.choice((30, 30, 45, 60)),
                    stream.choice(owners) if owners and stream.chance(15) else "",
                    clerk.site,
                    stream.choice(CHANNELS),
                    clerk.staff,
                    self.start - stream.between(60, 150) if stream.chance(15) else self._long_ago(),
                )
            )
        return parties

    def _items(self, suppliers: list[str]) -> tuple[dict[str, Item], dict[str, list[Price]]]:
        stream = self.stream
        items, prices = {}, {}
        ranges = (
            ("material", "M", self.industry.materials, 550, (400, 950)),
            ("product", "F", self.industry.products, 1000, (1100, 2200)),
        )
        for role, prefix, names, entries_each, price_range in ranges:
            for number in range(6 + self.entries // entries_each):
                item = f"{prefix}{number + 1:03d}"
                prices[item] = self._price_list(item, stream.between(*price_range))
                bought = role == "material"
                items[item] = Item(
                    item,
                    f"{names[number % len(names)]}, spec {100 + 10 * (number // len(names))}",
                    role,
                    prices[item][2].price_minor if bought else 0,
                    stream.choice((5, 10, 20, 25)),
                    25 * stream.between(12, 26),
                    suppliers[number % len(suppliers)] if bought else "",
                )
        return items, prices

    def _price_list(self, item: str, price: int) -> list[Price]:
        history = []
        day = self.start - self.stream.between(200, 280)
        while day < self.start + 480:
            history.append(Price(item, day, price))
            change = self.stream.between(250, 650) * (1 if self.stream.chance(65) else -1)
            price += price * change // WHOLE
            day += self.stream.between(80, 130)
        return history

    def _pay_rates(self, grade: str, rate: int) -> list[Price]:
        history = []
        for day in (self.start - 550, self.start - 184, self.start + self.stream.between(60, 240)):
            history.append(Price(grade, day, rate))
            rate += rate * self.stream.between(300, 550) // WHOLE
        return history

    def _assets(self, sites: list[str]) -> dict[str, Asset]:
        stream = self.stream
        assets = {}
        for number in range(1, 3 + self.entries // _ENTRIES_PER_ASSET):
            name = f"A{number:03d}"
            assets[name] = Asset(
                name,
                stream.choice(self.industry.machines),
                stream.choice(sites),
                scatter(stream, 1700, 4000) * 10_000,
                100 * stream.between(3, 8),
                1_000_000 * stream.between(90, 150),
                self.start - stream.between(30, 2500),
            )
        return assets

    def _changes(self, parties: dict[str, Party], items: dict[str, Item]) -> list[Change]:
        files = (
            (parties, ("address", "bank details", "contact", "tax number")),
            (items, ("description", "barcode", "storage bin", "safety sheet")),
        )
        return sorted(
            Change(record, self.start + self.stream.below(380), self.stream.choice(fields))
            for records, fields in files
            for record in records
            for _ in range(self.stream.between(2, 5))
        )

    def _calendar(self, sites: list[str]) -> list[Occasion]:
        def first(month: int, day: int, wanted_weekday: int) -> int:
            earliest = day_of(self.year, month, day)
            return earliest + (wanted_weekday - weekday(earliest)) % 7

        # Memorial Day, Labor Day and Thanksgiving move.
        moving = first(5, 25, 0), first(9, 1, 0), first(11, 22, 3)
        fixed = (day_of(self.year, month, day) for month, day in _HOLIDAYS)
        holidays = (*fixed, *moving, day_of(self.year + 1, 1, 1))
        calendar = [Occasion(day, "holiday", "") for day in holidays]
        for site in sites:
            for day in range(self.start + self.stream.between(5, 40), self.start + 380, 42):
                while weekday(day) >= SATURDAY or day in holidays:
                    day += 1
                calendar.append(Occasion(day, "stocktake", site))
        return sorted(calendar)

    def _rates(self) -> dict[tuple[str, str], Rate]:
        months = sorted({month_of(day) for day in range(self.start - 150, self.start + 400)})
        rates = {}
        for currency, usual in _CURRENCIES.items():
            rate = usual
            for month in months:
                rates[currency, month] = Rate(currency, month, rate)
                rises = self.stream.chance(25 if rate > usual else 75)
                rate += rate * self.stream.between(200, 480) * (1 if rises else -1) // WHOLE
        return rates
