"""The free data: the kept books and the master files, as tables."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from fs_review.audit.booking import Booking
from fs_review.audit.world import accounts
from fs_review.audit.world.company import (
    Absence,
    Asset,
    Change,
    Company,
    Item,
    Occasion,
    Party,
    Price,
    Rate,
    Site,
    Staff,
)
from fs_review.audit.world.days import HOUR, from_iso, iso
from fs_review.audit.world.events import Entry
from fs_review.audit.world.kinds import KINDS, postings
from fs_review.audit.world.settling import Opening
from fs_review.sandbox.tables import Cell, Sheet

ENTRY_COLUMNS = (
    *("entry", "kind", "dated", "entered_on", "entered_at", "site", "clerk", "channel"),
    *("party", "item", "order_ref", "ordered_on", "planned_quantity", "quantity"),
    *("unit_price_minor", "amount_minor", "memo", "document"),
)
SUMMARY = "summary"


def books_tables(
    bookings: Sequence[Booking], company: Company, opening: Opening
) -> tuple[list[Sheet], dict[str, int]]:
    """The tables, and the trial balance at the year end."""
    entries: list[Sequence[Cell]] = []
    journal: list[Sequence[Cell]] = []
    closing = Counter(opening.balances)
    out_of_scope: dict[str, Counter[str]] = defaultdict(Counter)
    for name, entry, _, _ in bookings:
        if entry is None:
            continue
        lines = postings(entry, company)
        if name:
            entries.append(_row(name, entry))
            journal += [(name, account, amount) for account, amount in lines if amount]
        if entry.dated <= company.year_end:
            totals = closing if name else out_of_scope[KINDS[entry.kind].cycle]
            for account, amount in lines:
                totals[account] += amount

    for number, (cycle, totals) in enumerate(sorted(out_of_scope.items()), 1):
        summary = Entry(SUMMARY, company.year_end, company.last_day, 12 * HOUR, "", "", "")
        entries.append(_row(f"T{number}", summary._replace(memo=f"{cycle}, for the year")))
        journal += [(f"T{number}", *line) for line in sorted(totals.items())]
        closing.update(totals)

    balances = [
        (account, name, opening.balances.get(account, 0), closing[account])
        for account, name in accounts.NAMES.items()
    ]
    stock = [(*place, weight) for place, weight in opening.stock.items()]
    sheets = [
        Sheet("entries", ENTRY_COLUMNS, entries),
        Sheet("journal", ("entry", "account", "amount_minor"), journal),
        Sheet("trial_balance", ("account", "name", "opening_minor", "closing_minor"), balances),
        Sheet("opening_stock", ("site", "item", "quantity"), stock),
        *_master_files(company),
    ]
    return [sheet for sheet in sheets if sheet.rows], dict(closing)


def entry_from_row(row: Sequence[Any]) -> Entry:
    """From the entries table, where a blank is None."""
    _, kind, dated, entered_on, time, *rest = (cell or "" for cell in row)
    hours, minutes, seconds = map(int, time.split(":"))
    site, clerk, channel, party, item, order, ordered_on, *figures, memo, document = rest
    planned, quantity, unit_price, amount = (int(figure or 0) for figure in figures)
    return Entry(
        kind,
        from_iso(dated),
        from_iso(entered_on),
        HOUR * hours + 60 * minutes + seconds,
        site,
        clerk,
        channel,
        party,
        item,
        order,
        from_iso(ordered_on),
        planned,
        quantity,
        unit_price,
        amount,
        memo,
        document,
    )


def _row(name: str, entry: Entry) -> Sequence[Cell]:
    minute, second = divmod(entry.entered_second, 60)
    return (
        name,
        entry.kind,
        iso(entry.dated),
        iso(entry.entered_on),
        f"{_clock(minute)}:{second:02d}",
        entry.site,
        entry.clerk,
        entry.channel,
        entry.party,
        entry.item,
        entry.order_ref,
        iso(entry.ordered_on),
        entry.planned_quantity or "",
        entry.quantity or "",
        entry.unit_price or "",
        entry.amount or "",
        entry.memo,
        entry.document,
    )


@cache
def _clock(minute: int) -> str:
    return f"{minute // 60:02d}:{minute % 60:02d}"


def _master_files(company: Company) -> list[Sheet]:
    prices = (price for history in company.prices.values() for price in history)
    return [
        _sheet("sites", Site._fields, company.sites.values()),
        _sheet("parties", Party._fields, company.parties.values()),
        _sheet("items", Item._fields, company.items.values()),
        _sheet("prices", Price._fields, prices),
        _sheet("staff", Staff._fields, company.staff.values()),
        _sheet("absences", Absence._fields, company.absences),
        _sheet("assets", Asset._fields, company.assets.values()),
        _sheet("record_changes", Change._fields, company.changes),
        _sheet("calendar", Occasion._fields, company.calendar),
        _sheet("exchange_rates", Rate._fields, company.rates.values()),
    ]


def _sheet(name: str, header: Sequence[str], records: Iterable[Sequence[Any]]) -> Sheet:
    is_day = [column == "day" or column.endswith(("_day", "_on")) for column in header]
    rows = [
        [iso(cell) if day else cell for cell, day in zip(record, is_day, strict=True)]
        for record in records
    ]
    return Sheet(name, header, rows)
