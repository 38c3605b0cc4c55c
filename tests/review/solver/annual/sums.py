"""Sums down and across one table."""

import re

from .reading import minus, tie
from .vocabulary import meaning

ROLLS = (
    "allowance",
    "goodwill",
    "intangibles",
    "leased",
    "leases",
    "debt",
    "provisions",
    "associates",
    "pension",
)
ENDS_IN_A_TOTAL = (
    *("revenue", "finance costs", "tax", "discontinued", "shares", "cash note", "receivables"),
    *("inventory", "maturities", "accrued", "share pay", "net debt", "adjusted", "reconciliation"),
)
RUNNING_PROFITS = ("gross profit", "operating profit", "pretax", "continuing", "net income")
INCOME_NOT_EXPENSE = (
    "revenue",
    "revenue line",
    "other income",
    "earned",
    "associates",
    "discontinued",
)


def cells(rows, column, sign=lambda row: 1):
    return [sign(row) * row.cells[column] for row in rows if column in row.cells]


def totals(rows, is_running):
    """Each total with the rows that it sums: its section's, or all that no total has taken."""
    pending = []
    for row in rows:
        if row.cells and (row.closes or is_running(row)):
            section = row.headings.removesuffix(" / ")
            parts = [part for part in pending if part.headings.startswith(section)]
            pending = [part for part in pending if not any(part is each for each in parts)]
            yield row, parts
        if row.cells:
            pending.append(row)


def cast(kind, table, total, parts, sign=lambda row: 1):
    for column in table.columns:
        yield tie(kind, cells([total], column, sign), cells(parts, column, sign), nil=True)


def results(report):
    expense = 1 if "Expenses are negative" in report["income"].caption else -1

    def sign(row):
        gain = row.name in (*RUNNING_PROFITS, *INCOME_NOT_EXPENSE, "parent", "comprehensive")
        return 1 if gain or "other comprehensive" in row.headings else expense

    for name in ("income", "comprehensive"):
        table = report[name]
        rows = [row for row in table.rows if not re.search("attributable|per share", row.headings)]
        running = (*RUNNING_PROFITS, "parent", "comprehensive")
        for total, parts in totals(rows, lambda row: row.name in running):  # noqa: B023
            if parts:
                yield from cast("casting_error", table, total, parts, sign)
        for year in table.columns:
            split = table("comprehensive parent", year) + table("comprehensive nci", year)
            yield tie("profit_attribution_error", split, table("comprehensive", year))
    for year in report.years:
        split = report["income"]("parent", year) + minority_share(report, year)
        yield tie("profit_attribution_error", split, report["income"]("net income", year))


def minority_share(report, year):
    deducted = any(row.label.startswith("Less") for row in report["income"].named("nci"))
    return report.cost("nci", year) if deducted else report["income"]("nci", year)


def balance_sheet(report):
    table, pending = report["balance"], []

    def sign(row):
        owed = re.search("liabilities|creditors", row.headings) or row.name == "total liabilities"
        return -1 if owed and max(row.cells.values()) > 0 else 1

    for total, parts in totals(table.rows, lambda row: row.name == "parent"):
        yield from cast("casting_error", table, total, parts)
    for row in table.rows:
        if not row.cells or " / " in row.headings:
            continue
        parts = []
        if not row.closes and row.name in ("total assets", "less current", "net assets"):
            parts = pending
        elif not row.closes and row.name in ("total liabilities", "claims"):
            skipped = ("total assets", "total equity")[: 1 + (row.name != "claims")]
            parts = [part for part in pending if part.name not in skipped]
        elif row.name == "net current":
            parts = pending[-2:]
        if parts:
            nets = row.name in ("net current", "less current", "net assets")
            yield from cast("casting_error", table, row, parts, sign if nets else lambda row: 1)
        if row.name == "claims":
            for year in table.columns:
                yield tie(
                    "unbalanced_balance_sheet", table("total assets", year), cells(parts, year)
                )
        pending = [part for part in pending if not any(part is each for each in parts)] + [row]
    for year in table.columns:
        assets, equity = table("total assets", year), table("total equity", year)
        yield tie("unbalanced_balance_sheet", assets, table("claims", year))
        yield tie("unbalanced_balance_sheet", table("net assets", year), equity)
        if owed := report.held("total liabilities", year):
            yield tie("unbalanced_balance_sheet", assets, owed + equity)


def cash_flows(report):
    table, rolled = report["cash flows"], ("net change", "closing")
    for total, parts in totals(table.rows, lambda row: row.name in ("generated", *rolled)):
        kind = "cash_rollforward_error" if total.name in rolled else "casting_error"
        yield from cast(kind, table, total, parts)


def notes(report):
    for name in (*ENDS_IN_A_TOTAL, *ROLLS, "acquisition"):
        table = report[name]
        last = table.rows[-1] if name in ENDS_IN_A_TOTAL and table.rows else None

        def is_running(row, last=last):
            return row is last or row.name in ("closing", "subtotal", "price")

        for total, parts in totals(table.rows, is_running):
            kind = "note_rollforward_error" if total.name == "closing" else "casting_error"
            yield from cast(kind, table, total, parts)
    _, *items, total, _ = report["tax rate"].rows
    yield from cast("casting_error", report["tax rate"], total, items)
    segments = report["segments"]
    for total, parts in totals(segments.rows, lambda row: row.name == "revenue"):
        yield from cast("casting_error", segments, total, parts)


def fixed_assets(report):
    table = report["fixed assets"]
    rolled = [row for row in table.rows if row.name != "net"]
    for total, parts in totals(rolled, lambda row: row is rolled[-1]):
        yield from cast("note_rollforward_error", table, total, parts)
    for net in table.named("net"):
        cost, worn = (row for row in table.named("balance") if row.year == net.year)
        for column in table.columns:
            parts = cells([cost], column) + minus(cells([worn], column))
            yield tie("casting_error", cells([net], column), parts)


def equity(report):
    table = report["equity"]
    for total, parts in totals(table.rows, lambda row: row.name == "balance"):
        for column in table.columns if parts else ():
            retained = meaning("equity section", column) == "retained"
            kind = "retained_earnings_mismatch" if retained else "equity_rollforward_error"
            yield tie(kind, cells([total], column), cells(parts, column))


def cross_casts(report):
    for name in ("equity", "fixed assets", "segments", "restatement"):
        table = report[name]
        for row in table.rows:
            parts = []
            for column in table.columns:
                if column == table.columns[-1] or re.search("^Total|combined", column):
                    yield tie("cross_casting_error", cells([row], column), parts, nil=True)
                    parts = []
                parts = parts + cells([row], column)


def opening_balances(report):
    year = report.years[-1]
    for name in ("cash flows", *ROLLS):
        table = report[name]
        yield tie("opening_balance_mismatch", table("opening", year), table("closing", year - 1))


RULES = (
    results,
    balance_sheet,
    cash_flows,
    notes,
    fixed_assets,
    equity,
    cross_casts,
    opening_balances,
)
