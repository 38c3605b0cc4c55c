"""The master files. Each record is a row of the table of its name, so none of this is hidden."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from fs_review.audit.world.days import SATURDAY, day_of, weekday
from fs_review.audit.world.industries import Industry

HOME_CURRENCY = "USD"
RATE_SCALE = 1_000_000
CHANNELS = ("manual", "upload", "interface")


class Site(NamedTuple):
    site: str
    state: str
    sales_tax_bp: int


class Party(NamedTuple):
    party: str
    name: str
    role: str
    state: str
    currency: str
    discount_bp: int
    carriage_bp: int
    credit_days: int
    parent: str
    home_site: str
    usual_channel: str
    account_clerk: str
    opened_on: int


class Item(NamedTuple):
    item: str
    name: str
    role: str
    standard_cost_minor: int
    pack_kg: int
    tare_bp: int
    main_supplier: str


class Price(NamedTuple):
    item: str
    first_day: int
    price_minor: int


class Staff(NamedTuple):
    staff: str
    role: str
    site: str
    grade: str
    shift_premium_bp: int
    approval_limit_minor: int
    supervisor: str
    hired_on: int


class Absence(NamedTuple):
    staff: str
    first_day: int
    last_day: int


class Asset(NamedTuple):
    asset: str
    name: str
    site: str
    cost_minor: int
    residual_bp: int
    life_seconds: int
    acquired_on: int


class Change(NamedTuple):
    record: str
    changed_on: int
    field: str


class Occasion(NamedTuple):
    """A holiday, which has no site, or a site's stocktake."""

    day: int
    occasion: str
    site: str


class Rate(NamedTuple):
    currency: str
    month: str
    usd_per_million: int


@dataclass(frozen=True)
class Company:
    name: str
    industry: Industry
    year: int
    sites: dict[str, Site]
    parties: dict[str, Party]
    items: dict[str, Item]
    # By item or pay grade, oldest first.
    prices: dict[str, list[Price]]
    staff: dict[str, Staff]
    absences: list[Absence]
    assets: dict[str, Asset]
    changes: list[Change]
    calendar: list[Occasion]
    rates: dict[tuple[str, str], Rate]

    @cached_property
    def first_day(self) -> int:
        return day_of(self.year, 1, 1)

    @cached_property
    def year_end(self) -> int:
        return day_of(self.year, 12, 31)

    @cached_property
    def last_day(self) -> int:
        """The books run on into the next year."""
        return self.year_end + 21

    def is_open(self, day: int) -> bool:
        """The bank keeps the same days."""
        return weekday(day) < SATURDAY and ("", day) not in self.occasions

    def list_price(self, item: str, day: int, revisions_later: int = 0) -> int:
        """The price in force on that day, or the one some revisions from it."""
        history = self.prices[item]
        current = bisect_right(self._revision_days[item], day) - 1
        return history[min(max(current + revisions_later, 0), len(history) - 1)].price_minor

    def rate(self, currency: str, month: str) -> int:
        if currency == HOME_CURRENCY:
            return RATE_SCALE
        return self.rates[currency, month].usd_per_million

    @cached_property
    def away(self) -> frozenset[tuple[str, int]]:
        """Each member of staff and day of absence."""
        return frozenset(
            (staff, day) for staff, first, last in self.absences for day in range(first, last + 1)
        )

    @cached_property
    def occasions(self) -> frozenset[tuple[str, int]]:
        """Each site and day of a stocktake, and "" with each holiday."""
        return frozenset((each.site, each.day) for each in self.calendar)

    @cached_property
    def change_days(self) -> dict[str, list[int]]:
        days = defaultdict(list)
        for change in self.changes:
            days[change.record].append(change.changed_on)
        return dict(days)

    @cached_property
    def parents(self) -> frozenset[str]:
        return frozenset(party.parent for party in self.parties.values())

    @cached_property
    def _revision_days(self) -> dict[str, list[int]]:
        return {item: [each.first_day for each in rows] for item, rows in self.prices.items()}
