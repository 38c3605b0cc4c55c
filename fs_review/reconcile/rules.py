"""The status rules, in the order in which they are tried. They make the key and the prompt."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import NamedTuple

from fs_review.reconcile.books import Books, LedgerRow, Settlement
from fs_review.reconcile.report import AMOUNT, CURRENCY, DUPLICATE, FEE, FX, IN_TRANSIT, MISSING

Found = Sequence[Settlement]


class Rule(NamedTuple):
    status: str
    # Why a row with these settlements has this status, or None where it has not.
    check: Callable[[LedgerRow, Found, Books], str | None]
    wording: str
    # Takes the place of `wording` where settlements come in parts.
    wording_with_parts: str = ""
    in_force: Callable[[Books], object] = lambda books: True


def _in_transit(row: LedgerRow, found: Found, books: Books) -> str | None:
    if found or not (books.calendar and row.booked_on):
        return None
    due = books.calendar.due(date.fromisoformat(row.booked_on))
    return f"booked {row.booked_on}, not due until {due}" if due > books.calendar.as_of else None


def _missing(row: LedgerRow, found: Found, books: Books) -> str | None:
    if found:
        return None
    if books.calendar and row.booked_on:
        return f"no settlement, due {books.calendar.due(date.fromisoformat(row.booked_on))}"
    return "no settlement" if row.reference else "no reference to join on"


def _duplicate(row: LedgerRow, found: Found, books: Books) -> str | None:
    if len(found) == 1 or len({settlement.part for settlement in found}) == len(found):
        return None
    return f"{len(found)} settlements" + (", with a part repeated" if books.has_parts else "")


def _wrong_currency(row: LedgerRow, found: Found, books: Books) -> str | None:
    for settlement in found:
        if settlement.currency != row.currency:
            return f"booked in {row.currency}, settled in {settlement.currency}"
    return None


def _wrong_amount(row: LedgerRow, found: Found, books: Books) -> str | None:
    settled = found[0].amount if len(found) == 1 else sum(part.amount for part in found)
    return None if settled == row.amount else f"booked {row.amount}, settled {settled}"


def _wrong_conversion(row: LedgerRow, found: Found, books: Books) -> str | None:
    assert books.pricing
    currency = books.pricing.currencies[row.currency].payout_currency
    for settlement in found:
        due = books.pricing.payout_gross(settlement.amount, row.currency, settlement.settled_on)
        if settlement.payout_gross != due or settlement.payout_currency != currency:
            return (
                f"{settlement.id} converts to {due} {currency}, "
                f"not {settlement.payout_gross} {settlement.payout_currency}"
            )
    return None


def _wrong_fee(row: LedgerRow, found: Found, books: Books) -> str | None:
    assert books.pricing
    schedule = books.pricing.fee(row.event, row.currency)
    for settlement in found:
        fee = schedule.on(settlement.payout_gross)
        if settlement.fee != fee:
            return f"the fee on {settlement.id} should be {fee}, not {settlement.fee}"
        if settlement.net != (net := settlement.payout_gross - fee):
            return f"the net of {settlement.id} should be {net}, not {settlement.net}"
    return None


RULES = (
    Rule(
        IN_TRANSIT,
        _in_transit,
        "it has no settlement, and its due date is after the as-of date",
        in_force=lambda books: books.calendar,
    ),
    Rule(MISSING, _missing, "it has no settlement"),
    Rule(
        DUPLICATE,
        _duplicate,
        "it has more than one settlement, whatever their amounts",
        "two of its settlements have the same part number, whatever their amounts",
    ),
    Rule(
        CURRENCY,
        _wrong_currency,
        "its settlement is in another currency",
        "any of its settlements has another `currency`",
    ),
    Rule(
        AMOUNT,
        _wrong_amount,
        "its settlement has another signed amount, even by one minor unit",
        "the gross amounts of its settlements do not sum to its signed amount",
    ),
    Rule(
        FX,
        _wrong_conversion,
        "any of its settlements has the wrong `payout_currency` or `payout_gross_minor`",
        in_force=lambda books: books.pricing,
    ),
    Rule(
        FEE,
        _wrong_fee,
        "any of its settlements has the wrong `fee_minor` or `net_minor`",
        in_force=lambda books: books.pricing,
    ),
)


def rules_in_force(books: Books) -> list[Rule]:
    return [rule for rule in RULES if rule.in_force(books)]
