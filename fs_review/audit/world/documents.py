"""The documents behind an event. They are drawn from what happened, and never from the books."""

from collections.abc import Callable
from typing import Any

from fs_review.audit.world.company import Company
from fs_review.audit.world.days import iso
from fs_review.audit.world.draws import WHOLE
from fs_review.audit.world.events import Event, piecework_of, rescaled

Document = dict[str, Any]

# How a document puts what an entry's memo stands for.
PARTICULARS = {
    "annual plan": "cover for twelve months, starting with this one",
    "call-out": "one call-out, finished",
    "from depot": "sent from the depot",
    "count surplus": "found at a bin count",
    "repair": "worn parts replaced; machine restored to its former condition",
    "improvement": "new attachment fitted; capacity raised",
    "on account": "paid against the customer's account",
    "counter sale": "seconds sold over the counter",
}
_TITLES = {
    "purchase": "goods received note",
    "accrual": "goods received note, not yet invoiced",
    "expense": "supplier's invoice",
    "sale": "dispatch note",
    "credit_note": "approved credit",
    "service": "service invoice",
    "issue": "stores ticket",
    "scrap": "scrap ticket",
    "stock_in": "stores receipt",
    "wage": "timesheet",
    "bonus": "bonus award letter",
    "works": "contractor's invoice",
    "depreciation": "meter reading",
    "receipt": "cashier's receipt",
    "remittance": "bank credit advice",
    "payment": "bank debit advice",
    "bank_charge": "bank charge advice",
}


def documents(event: Event, company: Company) -> list[Document]:
    """The first one records the event itself, and is the one that bears a series number."""
    entry = event.entry
    first = {
        "document": _TITLES[entry.kind],
        "number": entry.document or f"{100_000 + (event.luck >> 24) % 900_000}",
        "date": iso(entry.dated),
        "site": entry.site,
        "party": entry.party,
        "item": entry.item,
        "order_ref": entry.order_ref,
        "particulars": PARTICULARS.get(entry.memo, entry.memo),
    }
    figures, *others = _FIGURES.get(entry.kind, _weight if entry.quantity else _sum)(event, company)
    return [{name: value for name, value in first.items() if value} | figures, *others]


def _sum(event: Event, _: Company) -> list[Document]:
    return [{"amount_minor": event.entry.amount}]


def _weight(event: Event, company: Company) -> list[Document]:
    net, tare = event.entry.quantity, company.items[event.entry.item].tare_bp
    return [{"gross_kg": rescaled(net, WHOLE + tare, WHOLE, event.luck), "net_kg": net}]


def _delivery(event: Event, company: Company) -> list[Document]:
    party = company.parties[event.entry.party]
    priced = {
        "document": "supplier's invoice" if party.role == "supplier" else "signed contract note",
        "party": party.name,
        "order_ref": event.entry.order_ref,
        "order_date": iso(event.entry.ordered_on),
        "currency": party.currency,
        "net_kg": event.entry.quantity,
        "price_per_100_kg_minor": event.measure,
        "discount_bp": party.discount_bp,
        "carriage_bp": party.carriage_bp,
    }
    return [*_weight(event, company), priced]


def _timesheet(event: Event, company: Company) -> list[Document]:
    entry = event.entry
    time = {
        "first_day": iso(entry.ordered_on),
        "minutes_worked": event.measure,
        "piecework_minor": piecework_of(event.luck),
    }
    terms = {
        "document": "pay terms on file",
        "hourly_rate_minor": company.list_price(entry.item, entry.ordered_on),
        "shift_premium_bp": company.staff[entry.party].shift_premium_bp,
    }
    return [time, terms]


def _meter(event: Event, company: Company) -> list[Document]:
    asset = company.assets[event.entry.item]
    card = {
        "document": "asset card",
        "cost_minor": asset.cost_minor,
        "residual_bp": asset.residual_bp,
        "life_seconds": asset.life_seconds,
    }
    return [{"first_day": iso(event.entry.ordered_on), "seconds_run": event.measure}, card]


_FIGURES: dict[str, Callable[[Event, Company], list[Document]]] = {
    "purchase": _delivery,
    "sale": _delivery,
    "wage": _timesheet,
    "depreciation": _meter,
}
