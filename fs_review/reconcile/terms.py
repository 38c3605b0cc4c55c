"""A processor's terms: when it settles, what it charges, and how it converts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from fs_review.core.money import divide_rounded

RATE_SCALE = 10**6
ONE_DAY = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Calendar:
    as_of: date
    # The N of T+N.
    days_to_settle: int
    holidays: tuple[date, ...] = ()

    def is_business_day(self, day: date) -> bool:
        return day.weekday() < 5 and day not in self.holidays

    def due(self, booked: date) -> date:
        day, left = booked, self.days_to_settle
        while left:
            day += ONE_DAY
            left -= self.is_business_day(day)
        return day


class Currency(NamedTuple):
    decimals: int
    payout_currency: str


class Fee(NamedTuple):
    basis_points: int
    # In minor units of the payout currency.
    fixed: int

    def on(self, amount: int) -> int:
        return divide_rounded(abs(amount) * self.basis_points, 10_000) + self.fixed


class Rate(NamedTuple):
    """Millionths of a major unit of the payout currency for one major unit, between ISO dates."""

    first_day: str
    last_day: str
    millionths: int


NO_FEE = Fee(0, 0)


@dataclass(frozen=True, slots=True)
class Pricing:
    """Covers every currency and settlement date of the books that carry it."""

    currencies: Mapping[str, Currency]
    # By event and the currency of the gross amount.
    fees: Mapping[tuple[str, str], Fee]
    rates: Mapping[str, Sequence[Rate]]

    def fee(self, event: str, currency: str) -> Fee:
        return self.fees.get((event, currency), NO_FEE)

    def rate(self, currency: str, day: str) -> int:
        for first_day, last_day, millionths in self.rates[currency]:
            if first_day <= day <= last_day:
                return millionths
        raise LookupError(f"no {currency} rate covers {day}")

    def payout_gross(self, gross: int, currency: str, day: str) -> int:
        if currency not in self.rates:
            return gross
        return self.convert(gross, currency, self.rate(currency, day))

    def convert(self, gross: int, currency: str, millionths: int) -> int:
        decimals, payout_currency = self.currencies[currency]
        scale = 10 ** self.currencies[payout_currency].decimals
        return divide_rounded(gross * millionths * scale, RATE_SCALE * 10**decimals)
