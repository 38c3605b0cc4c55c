"""The books as the agent sees them: named tables of text, integers and blanks."""

from collections.abc import Iterable
from operator import attrgetter

from fs_review.reconcile.books import Books
from fs_review.reconcile.terms import RATE_SCALE, Pricing
from fs_review.sandbox.tables import Sheet


def sheets_of(books: Books) -> tuple[Sheet, ...]:
    """Columns that the books do not use are left out."""
    ledger = {"transaction_id": "id", "reference": "reference"}
    settlements = {"settlement_id": "id", "reference": "reference"}
    if books.joins_on_event:
        ledger["event"] = "event"
    if books.settlement_events:
        settlements["event"] = "event"
    if books.has_parts:
        settlements["part"] = "part"
    if any(row.booked_on for row in books.ledger):
        ledger["booked_on"] = "booked_on"
    if any(row.settled_on for row in books.settlements):
        settlements["settled_on"] = "settled_on"
    ledger |= {"amount_minor": "amount", "currency": "currency"}
    gross = "gross_minor" if books.pricing else "amount_minor"
    settlements |= {gross: "amount", "currency": "currency"}
    if books.pricing or books.bank is not None:
        settlements |= {
            "payout_currency": "payout_currency",
            "payout_gross_minor": "payout_gross",
            "fee_minor": "fee",
            "net_minor": "net",
            "payout_id": "payout_id",
        }

    sheets = [_sheet("ledger", ledger, books.ledger)]
    if books.open_items:
        sheets.append(_sheet("open_items", ledger, books.open_items))
    sheets.append(_sheet("settlements", settlements, books.settlements))
    if books.bank is not None:
        header = ("line_id", "posted_on", "description", "payout_id", "amount_minor", "currency")
        sheets.append(Sheet("bank", header, [tuple(line) for line in books.bank]))
    if books.pricing:
        sheets += _pricing_sheets(books.pricing)
    return tuple(sheets)


def _sheet(name: str, fields: dict[str, str], records: Iterable[object]) -> Sheet:
    return Sheet(name, tuple(fields), list(map(attrgetter(*fields.values()), records)))


def _pricing_sheets(pricing: Pricing) -> list[Sheet]:
    return [
        Sheet(
            "currencies",
            ("currency", "decimals", "payout_currency"),
            [(code, *currency) for code, currency in pricing.currencies.items()],
        ),
        Sheet(
            "fees",
            ("event", "currency", "basis_points", "fixed_minor"),
            [(*key, *fee) for key, fee in pricing.fees.items()],
        ),
        Sheet(
            "fx_rates",
            ("currency", "first_day", "last_day", "rate"),
            [
                (code, first, last, f"{rate // RATE_SCALE}.{rate % RATE_SCALE:06d}")
                for code, rates in pricing.rates.items()
                for first, last, rate in rates
            ],
        ),
    ]
