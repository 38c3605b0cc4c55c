"""The books as the agent sees them: named tables of text, integers and blanks."""

import csv
import io
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

from fs_review.reconcile.books import Books
from fs_review.reconcile.terms import RATE_SCALE, Pricing

Cell = str | int


class Sheet(NamedTuple):
    """A column holds only text or only integers. A blank cell is ""."""

    name: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def to_csv(self) -> str:
        return csv_text([self.header, *self.rows])

    def column(self, name: str) -> list[Cell]:
        position = self.header.index(name)
        return [row[position] for row in self.rows]

    def column_types(self) -> list[str]:
        first = self.rows[0] if self.rows else [""] * len(self.header)
        return ["INTEGER" if isinstance(cell, int) else "TEXT" for cell in first]


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    rows = list(rows)
    text = _written(rows, csv.QUOTE_MINIMAL)
    # Before Python 3.13, a lone carriage return gets no quotes under this line ending.
    return _written(rows, csv.QUOTE_ALL) if "\r" in text else text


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


def _written(rows: list[Sequence[object]], quoting: int) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n", quoting=quoting).writerows(rows)  # type: ignore[arg-type]
    return buffer.getvalue()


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
