"""What is fixed about one group: its industry, home, size, and what happened to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from fs_review.core.seeding import Stream
from fs_review.review.annual.industry import Industry
from fs_review.review.books.company import HOMES, NAMES, YEAR_ENDS, Home
from fs_review.review.books.profiles import Range

# Sweden's tax rate is no whole percentage. Australian shares have no par value, and German ones
# have at least a euro.
_HOMES = [home for home in HOMES if home.suffix != "AG" and home.currency not in ("SEK", "AUD")]
# The percentage of groups that have each.
_FEATURES = {
    "acquisition": 75,
    "discontinued": 45,
    "restatement": 40,
    "nci": 65,
    "restricted_cash": 40,
    "investments": 45,
    "other_income": 40,
    "dividends": 90,
    "dividends_payable": 45,
    "capex_payable": 35,
    "buybacks": 55,
    "long_receivables": 35,
    "associates": 80,
    "pension": 80,
    "adjusted_measures": 80,
}
# Only a level that names these has them.
_EXTRAS = ("associates", "pension", "adjusted_measures")


class Scale(NamedTuple):
    name: str
    unit: int
    # What amounts are rounded to.
    step: int
    # Of the groups that print so, in millions a year.
    revenue: Range


THOUSANDS = Scale("thousands", 1000, 1000, (250, 4000))
_MILLIONS = Scale("millions", 10**6, 10**6, (15_000, 90_000))
_TENTHS = Scale("millions", 10**6, 10**5, (2000, 15_000))
# Nine in ten real US filings are in millions.
_US_SCALES = (THOUSANDS, *[_TENTHS] * 3, *[_MILLIONS] * 6)
_IFRS_SCALES = (THOUSANDS, _TENTHS, _MILLIONS)


@dataclass(frozen=True, slots=True)
class Group:
    name: str
    industry: Industry
    home: Home
    year_end: date
    scale: Scale
    opening_revenue: int
    has: frozenset[str]


def found_group(draws: Stream, industry: Industry, *, ifrs: bool, extras: Sequence[str]) -> Group:
    home = draws.choice([home for home in _HOMES if home.ifrs == ifrs])
    scales = _IFRS_SCALES if ifrs else _US_SCALES
    scale = draws.choice([each for each in scales if each.revenue[0] < industry.largest])
    low, high = scale.revenue[0] * 10**6, min(scale.revenue[1], industry.largest) * 10**6
    has = {name for name, percent in _FEATURES.items() if draws.chance(percent)}
    has -= {name for name in _EXTRAS if name not in extras}
    if "dividends" not in has:
        has.discard("dividends_payable")
    return Group(
        f"{draws.choice(NAMES)} {draws.choice(industry.trades.split('|'))} {home.suffix}",
        industry,
        home,
        date(draws.between(2021, 2025), *draws.choice(YEAR_ENDS)),
        scale,
        min(draws.between(low, high), draws.between(low, high)),
        frozenset(has),
    )
