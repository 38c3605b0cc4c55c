"""What is fixed about one company: its name, home, size, habits and look-alikes."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from fs_review.core.seeding import Stream
from fs_review.review.books.profiles import Profile

# Each is right when bridged, and trips anyone who applies the basic identities naively.
LOOK_ALIKES = (
    "restricted_cash",
    "nci",
    "mezzanine",
    "retired_shares",
    "dividends_payable",
    "fx",
    "cumulative_effect",
    "reclassification",
    "capex_payable",
)
_LOOK_ALIKE_PERCENT = 55


class Home(NamedTuple):
    ifrs: bool
    currency: str
    currency_name: str
    suffix: str
    tax_percent: int


HOMES = (
    Home(False, "USD", "US dollars", "Inc.", 21),
    Home(False, "USD", "US dollars", "Corporation", 21),
    Home(False, "USD", "US dollars", "Holdings, Inc.", 21),
    Home(False, "USD", "US dollars", "Company", 21),
    Home(False, "CAD", "Canadian dollars", "Corp.", 26),
    Home(True, "GBP", "pounds sterling", "plc", 25),
    Home(True, "EUR", "euros", "AG", 30),
    Home(True, "EUR", "euros", "N.V.", 25),
    Home(True, "AUD", "Australian dollars", "Limited", 30),
    Home(True, "CHF", "Swiss francs", "SA", 18),
    Home(True, "SEK", "Swedish kronor", "AB", 21),
)
_NAME_STARTS = (
    "Ash Bram Cald Dun Elm Fen Gar Hol Ivel Kel Lang Mar Nor Oak Pen Quar Red Stan Thorn Ulver"
    " Wex Yar"
)
_NAME_ENDS = "brook combe dale field ford gate haven holt mere mont ridge stead vale wick worth"
NAMES = tuple(start + end for start in _NAME_STARTS.split() for end in _NAME_ENDS.split())
YEAR_ENDS = ((12, 31), (12, 31), (12, 31), (3, 31), (6, 30), (9, 30))


@dataclass(frozen=True, slots=True)
class Company:
    name: str
    profile: Profile
    home: Home
    last_year_end: date
    # What the books count in: 1, or 1,000 where they are kept in thousands.
    book_unit: int
    opening_revenue: int
    pays_dividends: bool
    buys_back: bool
    has_oci: bool
    look_alikes: frozenset[str]

    def year_end(self, years_ago: int) -> date:
        return self.last_year_end.replace(year=self.last_year_end.year - years_ago)


def found_company(
    draws: Stream, profiles: Sequence[Profile], *, small: bool, with_look_alikes: bool
) -> Company:
    profile, home = draws.choice(profiles), draws.choice(HOMES)
    low, high = (size * 1_000_000 for size in profile.size)
    # The lesser of two draws makes small companies commoner than large ones.
    revenue = min(draws.between(low, high), draws.between(low, high))
    book_unit = 1
    if small:
        revenue //= draws.between(40, 200)
    elif not with_look_alikes:
        book_unit = draws.choice((1, 1000, 1000))
        revenue //= 1000 if book_unit == 1000 else draws.between(8, 30)
    pays_dividends = draws.chance(profile.dividend_percent)
    ruled_out = {
        "mezzanine": home.ifrs,
        "dividends_payable": not pays_dividends,
        "retired_shares": profile.loss_making,
        "nci": profile.loss_making,
    }
    look_alikes = frozenset(
        name
        for name in (LOOK_ALIKES if with_look_alikes else ())
        if draws.chance(_LOOK_ALIKE_PERCENT) and not ruled_out.get(name)
    )
    treasury = not small and not profile.loss_making and draws.chance(30)
    return Company(
        name=f"{draws.choice(NAMES)} {draws.choice(profile.trades)} {home.suffix}",
        profile=profile,
        home=home,
        last_year_end=date(draws.between(2021, 2025), *draws.choice(YEAR_ENDS)),
        book_unit=book_unit,
        opening_revenue=revenue,
        pays_dividends=pays_dividends,
        buys_back=treasury or "retired_shares" in look_alikes,
        has_oci=with_look_alikes,
        look_alikes=look_alikes,
    )
