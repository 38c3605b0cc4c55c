"""Sums down and across one table. What a total sums follows from labels and layout alone."""

from .tables import printed
from .ties import minus, tie

CASH_SECTIONS = ("operating", "investing", "financing")
NOTES_WITH_A_TOTAL = ("cash note", "receivables", "inventory", "maturities", "tax", "tax rate")
BALANCE_SHEET_SIDES = {
    "total assets": {"assets"},
    "total liabilities": {"liabilities"},
    "parent's equity": {"equity"},
    "total equity": {"equity"},
    "liabilities and equity": {"liabilities", "mezzanine", "equity"},
}


def cast(title, table, total, parts):
    for column in table.columns:
        where = f"{title}: {total.name}, {column}"
        yield tie("casting_error", where, total.cells.get(column, 0), printed(parts, column))


def income_statement(report):
    table = report["income"]
    running, expenses = [], []  # The last revenue or profit figure, and the lines since.
    seen_revenue = False
    for row in table.rows:
        if seen_revenue and row.name != "interest income" and _is_expense(row):
            row = _signed(row, -report.expense_sign)
        if row.name == "total expenses":
            yield from cast("income statement", table, row, expenses)
            expenses = [row]
        elif not row.indented:
            yield from cast("income statement", table, row, running + expenses)
            running, expenses = [row], []
        else:
            (expenses if seen_revenue else running).append(row)
        seen_revenue = seen_revenue or row.name == "revenue"
        if row.name == "net income":
            return


def _is_expense(row):
    return row.indented or row.name == "total expenses"


def _signed(row, sign):
    return row._replace(cells={column: sign * cell for column, cell in row.cells.items()})


def comprehensive_income(report):
    table = report["comprehensive"]
    lines = [row for row in table.rows if row.indented]
    totals = [row for row in table.rows if not row.indented]
    for row in totals[1:]:
        yield from cast(
            "comprehensive income", table, row, lines if row.name == "oci" else totals[:-1]
        )


def balance_sheet(report):
    table = report["balance"]
    sums, claims = balance_sheet_layout(table)
    for total, parts in sums:
        yield from cast("balance sheet", table, total, parts)
    for year in table.columns:
        assets, net_assets = table.get("total assets", year), table.get("net assets", year)
        net = [assets, minus(table.get("total liabilities", year))]
        yield tie("casting_error", f"balance sheet: net assets, {year}", net_assets, net)
        kind = "unbalanced_balance_sheet"
        yield tie(kind, f"liabilities + equity, {year}", assets, printed(claims, year))
        yield tie(kind, f"printed total, {year}", assets, table.get("liabilities and equity", year))
        yield tie(kind, f"net assets, {year}", net_assets, table.get("total equity", year))


def balance_sheet_layout(table):
    """Each total with the rows that it sums, and the rows that make up liabilities and equity."""
    sums, unsummed, side = [], [], "assets"
    for row in table.rows:
        if row.name == "net assets":
            continue
        if row.heading:
            side = "mezzanine" if "mezzanine" in row.heading else row.heading.split()[-1]
        if not row.indented:
            sides = BALANCE_SHEET_SIDES.get(row.name)
            parts = [
                (its_side, part)
                for its_side, part in unsummed
                if (its_side in sides if sides else part.heading == row.heading)
            ]
            sums.append((row, [part for _, part in parts]))
            if row.name == "liabilities and equity":
                continue
            unsummed = [entry for entry in unsummed if entry not in parts]
        unsummed.append((side, row))
        # Without headings, the order is assets, liabilities, equity.
        side = {"total assets": "liabilities", "total liabilities": "equity"}.get(row.name, side)
    return sums, [row for side, row in unsummed if side != "assets"]


def cash_flow_sections(report):
    table = report["cash flows"]
    lines = []
    for row in table.rows:
        if row.name in CASH_SECTIONS and not row.indented:
            yield from cast("cash flows", table, row, lines)
            lines = []
        else:
            lines.append(row)


def note_totals(report):
    for name in NOTES_WITH_A_TOTAL:
        lines = []
        for row in report[name].rows:
            if row.indented:
                lines.append(row)
            elif lines:
                yield from cast(name, report[name], row, lines)
                lines = []


def carrying_amounts(report):
    table = report["fixed assets"]
    for row in table.rows:
        if row.name == "carrying amount":
            cost, depreciation = (
                r for r in table.rows if (r.name, r.year) == ("balance", row.year)
            )
            yield from cast(
                f"fixed assets {row.year}", table, row, [cost, _signed(depreciation, -1)]
            )


def segment_profits(report):
    table = report["segments"]
    for row in table.rows:
        if row.name == "operating profit":
            lines = [line for line in table.rows if line.indented and line.year == row.year]
            yield from cast(f"segments {row.year}", table, row, lines)


def cross_casts(report):
    for name in ("equity", "fixed assets", "segments"):
        table = report[name]
        for index, row in enumerate(table.rows):
            parts = []
            for column in table.columns:
                if column in ("parent's equity", "total equity", "total"):
                    where = f"{name}: row {index} ({row.name}), {column}"
                    yield tie("cross_casting_error", where, row.cells.get(column, 0), parts)
                    parts = []
                parts += printed([row], column)


RULES = (
    income_statement,
    comprehensive_income,
    balance_sheet,
    cash_flow_sections,
    note_totals,
    carrying_amounts,
    segment_profits,
    cross_casts,
)
