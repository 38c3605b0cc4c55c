"""An event, the entry that records it, and the arithmetic from its documents to that entry."""

from typing import NamedTuple

from fs_review.audit.world.company import RATE_SCALE, Company
from fs_review.audit.world.days import month_of
from fs_review.audit.world.draws import WHOLE
from fs_review.core.money import divide_rounded

# A quoted price is in hundredths of a minor unit. A coarser one would put sound unit prices on a
# grid, and a faulty one could be told by lying off it.
QUOTE_SCALE = 100
LUCK_BITS = 48


class Entry(NamedTuple):
    """A row of the books. A number that its kind does not have is 0."""

    kind: str
    dated: int
    entered_on: int
    entered_second: int
    site: str
    clerk: str
    channel: str
    party: str = ""
    item: str = ""
    order_ref: str = ""
    ordered_on: int = 0
    planned_quantity: int = 0
    quantity: int = 0
    unit_price: int = 0
    amount: int = 0
    memo: str = ""
    document: str = ""


class Event(NamedTuple):
    entry: Entry
    # What only the documents show: the quoted price, the minutes worked or the seconds run.
    measure: int = 0
    # Random bits for the small details of its documents, so that every reply agrees on them.
    luck: int = 0
    # 0 for a cancelled document, and 2 where a second, equal invoice came with the first.
    copies: int = 1


def net_price(entry: Entry, quote: int, company: Company) -> int:
    party = company.parties[entry.party]
    rate = company.rate(party.currency, month_of(entry.ordered_on))
    terms = (WHOLE - party.discount_bp) * (WHOLE + party.carriage_bp)
    return divide_rounded(quote * terms * rate, QUOTE_SCALE * WHOLE * WHOLE * RATE_SCALE)


def gross_pay(entry: Entry, minutes: int, piecework: int, company: Company) -> int:
    basic = minutes * company.list_price(entry.item, entry.ordered_on) + 60 * piecework
    premium = company.staff[entry.party].shift_premium_bp
    return divide_rounded(basic * (WHOLE + premium), 60 * WHOLE)


def piecework_of(luck: int) -> int:
    return luck % 1000


def depreciation(entry: Entry, seconds: int, company: Company) -> int:
    asset = company.assets[entry.item]
    depreciable = asset.cost_minor * (WHOLE - asset.residual_bp)
    return divide_rounded(depreciable * seconds, asset.life_seconds * WHOLE)


def with_figures(entry: Entry, quantity: int, unit_price: int) -> Entry:
    return entry._replace(quantity=quantity, unit_price=unit_price, amount=quantity * unit_price)


def measured(event: Event, measure: int, company: Company) -> Event:
    """The event with this measure, and with the figures that follow from it."""
    entry = event.entry
    if entry.kind == "wage":
        entry = entry._replace(amount=gross_pay(entry, measure, piecework_of(event.luck), company))
    elif entry.kind == "depreciation":
        entry = entry._replace(amount=depreciation(entry, measure, company))
    else:
        entry = with_figures(entry, entry.quantity, net_price(entry, measure, company))
    return Event(entry, measure, event.luck, event.copies)


def rescaled(value: int, numerator: int, denominator: int, luck: int) -> int:
    """As if `value` had been rounded from a finer one. Plain scaling would skip some integers."""
    fine = 256 * value + luck % 256 - 128
    return divide_rounded(fine * numerator, 256 * denominator)


def second_copy(event: Event) -> Event:
    """The same figures, keyed a little later through another channel."""
    entry = event.entry
    channel = "upload" if entry.channel == "manual" else "manual"
    later = entry._replace(
        entered_second=entry.entered_second + 60 + event.luck % 5400, channel=channel
    )
    return Event(later, event.measure, event.luck + (1 << 24))
