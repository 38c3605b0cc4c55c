"""The ways in which a process can book an event wrongly.

A mechanism turns an event into the one that was booked. Applied to the truth as well, it makes
an innocent event with the very same trace: a real price rise, a real backlog, a cancelled form.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from fs_review.audit.world.company import Company
from fs_review.audit.world.days import month_before, month_of
from fs_review.audit.world.draws import WHOLE
from fs_review.audit.world.events import Entry, Event, measured, rescaled, with_figures

# Booked over true, as a numerator and a denominator. It follows from the free data, so the rest
# of a fault's entries can be corrected without their documents.
Ratio = Callable[[Entry, Company], tuple[int, int]]
Figure = Literal["unit_price", "quantity", "amount"]

_TRACES = {
    "unit_price": "unit prices that lean one way from the list price on the party's terms",
    "quantity": "weights that lean one way from the planned ones",
    "amount": "amounts that lean one way from what the planned working or running time would give",
}


@dataclass(frozen=True)
class _Mechanism:
    name: str
    kind: str
    words: str


@dataclass(frozen=True)
class Rescaling(_Mechanism):
    figure: Figure
    ratio: Ratio

    @property
    def trace(self) -> str:
        return _TRACES[self.figure]

    def distort(self, event: Event, company: Company) -> Event:
        entry = event.entry
        ratio = self.ratio(entry, company)
        if self.figure == "quantity":
            quantity = rescaled(entry.quantity, *ratio, event.luck)
            return event._replace(entry=with_figures(entry, quantity, entry.unit_price))
        return measured(event, rescaled(event.measure, *ratio, event.luck), company)


@dataclass(frozen=True)
class Backdating(_Mechanism):
    days: int
    trace = "long gaps between the entry's date and its keying, around the year end"

    def distort(self, event: Event, _: Company) -> Event:
        return event._replace(entry=event.entry._replace(dated=event.entry.dated - self.days))


@dataclass(frozen=True)
class Misposting(_Mechanism):
    true_memo: str
    booked_memo: str
    trace = "an unbroken run of entries with the rarer memo"

    def distort(self, event: Event, _: Company) -> Event:
        return event._replace(entry=event.entry._replace(memo=self.booked_memo))


@dataclass(frozen=True)
class Omission(_Mechanism):
    trace = "more gaps than usual in a run of document numbers"

    def distort(self, event: Event, _: Company) -> Event:
        return event._replace(copies=0)


@dataclass(frozen=True)
class Duplication(_Mechanism):
    trace = "an unbroken run of entries that each have an equal twin"

    def distort(self, event: Event, _: Company) -> Event:
        return event._replace(copies=2)


Mechanism = Rescaling | Backdating | Misposting | Omission | Duplication


def _stale_list(entry: Entry, company: Company) -> tuple[int, int]:
    current = company.list_price(entry.item, entry.ordered_on)
    return company.list_price(entry.item, entry.ordered_on, -1), current


def _next_list(entry: Entry, company: Company) -> tuple[int, int]:
    current = company.list_price(entry.item, entry.ordered_on)
    return company.list_price(entry.item, entry.ordered_on, 1), current


def _no_discount(entry: Entry, company: Company) -> tuple[int, int]:
    return WHOLE, WHOLE - company.parties[entry.party].discount_bp


def _no_carriage(entry: Entry, company: Company) -> tuple[int, int]:
    return WHOLE, WHOLE + company.parties[entry.party].carriage_bp


def _last_months_rate(entry: Entry, company: Company) -> tuple[int, int]:
    currency, day = company.parties[entry.party].currency, entry.ordered_on
    return company.rate(currency, month_before(day)), company.rate(currency, month_of(day))


def _with_tax(entry: Entry, company: Company) -> tuple[int, int]:
    return WHOLE + company.sites[entry.site].sales_tax_bp, WHOLE


def _with_tare(entry: Entry, company: Company) -> tuple[int, int]:
    return WHOLE + company.items[entry.item].tare_bp, WHOLE


def _no_premium(entry: Entry, company: Company) -> tuple[int, int]:
    return WHOLE, WHOLE + company.staff[entry.party].shift_premium_bp


def _no_residual(entry: Entry, company: Company) -> tuple[int, int]:
    return WHOLE, WHOLE - company.assets[entry.item].residual_bp


def _inverse(ratio: Ratio) -> Ratio:
    """Applying a term twice errs by the inverse of leaving it out."""
    return lambda entry, company: ratio(entry, company)[::-1]


def _always(numerator: int, denominator: int) -> Ratio:
    return lambda *_: (numerator, denominator)


def _price(name: str, kind: str, words: str, ratio: Ratio) -> Rescaling:
    return Rescaling(name, kind, words, "unit_price", ratio)


def _weight(name: str, kind: str, words: str, ratio: Ratio) -> Rescaling:
    return Rescaling(name, kind, words, "quantity", ratio)


def _amount(name: str, kind: str, words: str, ratio: Ratio) -> Rescaling:
    return Rescaling(name, kind, words, "amount", ratio)


_STALE = "Prices were built on the list before the one in force"
_GROSS = "The gross weight was booked in place of the net"
_TARE_TWICE = "The tare was taken off a weight that was net already"

# Those of purchases and sales that a single document explains.
PLAIN_MECHANISMS: tuple[Mechanism, ...] = (
    _price("rebate_not_taken", "purchase", "The supplier's discount was not taken", _no_discount),
    _price("carriage_left_out", "purchase", "Carriage was left out of the cost", _no_carriage),
    _weight("received_at_gross_weight", "purchase", _GROSS, _with_tare),
    _price("discount_not_applied", "sale", "The discount was not applied", _no_discount),
    _price("carriage_not_billed", "sale", "Carriage was not billed", _no_carriage),
    _price("tax_in_price", "sale", "The price was keyed with sales tax in it", _with_tax),
)

MECHANISMS: tuple[Mechanism, ...] = (
    *PLAIN_MECHANISMS,
    _price("stale_purchase_prices", "purchase", _STALE, _stale_list),
    _price(
        "rebate_taken_twice", "purchase", "The discount was taken twice", _inverse(_no_discount)
    ),
    _price(
        "wrong_months_rate",
        "purchase",
        "The month before's exchange rate was used",
        _last_months_rate,
    ),
    Duplication("invoice_entered_twice", "expense", "Invoices were entered through two channels"),
    Omission("goods_not_accrued", "accrual", "Goods were received and never accrued"),
    _price("stale_selling_prices", "sale", _STALE, _stale_list),
    Backdating("sales_backdated", "sale", "Dispatches were dated a week early", 7),
    Omission("credit_notes_held_back", "credit_note", "Approved credits were never booked"),
    Misposting(
        "service_earned_at_once",
        "service",
        "Annual plans were earned at once",
        "annual plan",
        "call-out",
    ),
    _weight("issued_at_gross_weight", "issue", _GROSS, _with_tare),
    _weight("wrong_sack_size", "issue", "Each 25 kg issued was booked as 24", _always(24, 25)),
    Omission("scrap_not_written_off", "scrap", "Scrap was never written off"),
    Misposting(
        "transfer_counted_twice",
        "stock_in",
        "Stock from the depot was booked as found, so that both places still count it",
        "from depot",
        "count surplus",
    ),
    _amount("raise_applied_late", "wage", "Pay was at the rate before the raise", _stale_list),
    _amount("shift_premium_left_out", "wage", "The shift premium was left out", _no_premium),
    Misposting("repairs_capitalised", "works", "Repairs were capitalised", "repair", "improvement"),
    _amount("wrong_useful_life", "depreciation", "A life 6% too long was used", _always(100, 106)),
    Backdating("receipts_backdated", "receipt", "Receipts were dated a week early", 7),
    Misposting(
        "receipts_posted_as_sales",
        "receipt",
        "Customers' payments on account were posted as sales",
        "on account",
        "counter sale",
    ),
    Omission("bank_charges_not_booked", "bank_charge", "Bank charges were never booked"),
)

TRANSFER_MECHANISMS: tuple[Mechanism, ...] = (
    _price("carriage_added_twice", "purchase", "Carriage was added twice", _inverse(_no_carriage)),
    _price(
        "unearned_prompt_discount",
        "purchase",
        "A prompt-payment discount of 4% was taken, which no contract offers",
        _always(96, 100),
    ),
    _weight("received_less_tare_twice", "purchase", _TARE_TWICE, _inverse(_with_tare)),
    Backdating("purchases_backdated", "purchase", "Deliveries were dated a week early", 7),
    _price(
        "discount_applied_twice", "sale", "The discount was applied twice", _inverse(_no_discount)
    ),
    _price("next_prices_used_early", "sale", "Prices were built on the next list", _next_list),
    _weight("billed_at_gross_weight", "sale", _GROSS, _with_tare),
    _weight("issued_less_tare_twice", "issue", _TARE_TWICE, _inverse(_with_tare)),
    _amount("breaks_paid", "wage", "Each 7.5 hours worked were paid as 8", _always(16, 15)),
    _amount("shift_premium_twice", "wage", "The premium was added twice", _inverse(_no_premium)),
    Omission("bonus_not_accrued", "bonus", "Bonuses were awarded and never accrued"),
    _amount("residual_ignored", "depreciation", "The residual value was ignored", _no_residual),
)
