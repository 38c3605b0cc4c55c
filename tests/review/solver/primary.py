"""Ties among the primary statements, and to last year's published ones."""

from .equity import equity_years
from .ties import minus, ratio, tie
from .vocabulary import line_name

EQUITY_FLOWS = ("share-based pay", "share issues", "buybacks", "nci distributions")


def fall_in(report, name, year):
    """Last year's balance less this year's, as two figures; none if there is no such line."""
    balance = report["balance"]
    return [balance.get(name, year - 1), minus(balance.get(name, year))] if name in balance else []


def parents_income(report, year):
    income = report["income"]
    return income.get("parent's share" if "parent's share" in income else "net income", year)


def cash(report):
    flows, balance, note = report["cash flows"], report["balance"], report["cash note"]
    kind = "cash_mismatch"
    for year in balance.columns:
        held = [balance.get("cash", year)]
        if "includes restricted cash" in flows.caption:
            source = balance if "restricted cash" in balance else note
            held.append(source.get("restricted cash", year))
        closing, next_opening = flows.get("closing", year), flows.get("opening", year + 1)
        yield tie(kind, f"closing cash, {year}", closing, held)
        yield tie(kind, f"opening cash, {year + 1}", next_opening, held)
        bridged = note.get("total cash in the statement of cash flows", year)
        yield tie(kind, f"note against closing cash, {year}", bridged, closing)
        yield tie(kind, f"note against opening cash, {year + 1}", bridged, next_opening)
        yield tie(kind, f"note against the balance sheet, {year}", bridged, held)
        for name in ("cash", "restricted cash"):
            yield tie(kind, f"note's {name}, {year}", note.get(name, year), balance.get(name, year))


def working_capital(report):
    flows, balance = report["cash flows"], report["balance"]
    names = [row.name for row in balance.rows]
    assets = names[: names.index("total assets")]
    for row in flows.rows:
        name = line_name(row.name.removeprefix("change in "))
        if row.name.startswith("change in ") and name in balance:
            for year in flows.columns:
                fall = fall_in(report, name, year)
                inflow = fall if name in assets else [minus(figure) for figure in fall]
                where = f"{name}, {year}"
                yield tie("working_capital_mismatch", where, row.cells.get(year, 0), inflow)


def net_income(report):
    income, kind = report["income"], "net_income_mismatch"
    for year, _, movements, _ in equity_years(report):
        total = income.get("net income", year)
        for name in ("cash flows", "comprehensive"):
            yield tie(kind, f"{name}, {year}", total, report[name].get("net income", year))
        parents = parents_income(report, year)
        shares = (
            ("retained earnings", parents),
            ("parent's equity", parents),
            ("nci", income.get("nci", year)),
            ("nci", [total, -parents]),
            ("total equity", total),
        )
        for column, share in shares:
            yield tie(kind, f"{column}, {year}", share, movements.get("net income", column))
        split = [income.get("parent's share", year), income.get("nci", year)]
        yield tie("profit_attribution_error", str(year), split, total)


def equity_balances(report):
    for year, opening, movements, closing in equity_years(report):
        for date, row in ((year - 1, opening), (year, closing)):
            for column in movements.columns:
                face = report["balance"].get(column, date)
                where = f"{column} at {date}"
                yield tie("equity_balance_mismatch", where, row.cells.get(column, 0), face)


def equity_movements(report):
    flows = report["cash flows"]
    for year, _, movements, _ in equity_years(report):
        for name in EQUITY_FLOWS:
            total = movements.get(name, "total equity")
            yield tie("equity_flow_mismatch", f"{name}, {year}", flows.get(name, year), total)
        oci = report["comprehensive"].get("oci", year)
        yield tie("oci_mismatch", str(year), oci, movements.get("oci", "total equity"))
        declared = minus(movements.get("dividends declared", "retained earnings"))
        due = [declared, *fall_in(report, "dividends payable", year)]
        yield tie("dividends_mismatch", str(year), minus(flows.get("dividends paid", year)), due)


def per_share(report):
    income = report["income"]
    shares_in_thousands = any("shares (thousands)" in row.heading for row in income.rows)
    scale = 1000 if report.in_thousands and not shares_in_thousands else 1
    for year, _, movements, _ in equity_years(report):
        earned = parents_income(report, year)
        for basis in ("basic", "diluted"):
            eps = income.get(f"{basis} earnings per share", year)
            shares = income.get(f"{basis} shares", year)
            yield ratio("eps_error", f"{basis}, {year}", eps, earned, shares, scale)
        declared = minus(movements.get("dividends declared", "retained earnings"))
        each, shares = (
            income.get("dividends declared per share", year),
            income.get("basic shares", year),
        )
        yield ratio("dividends_per_share_error", str(year), each, declared, shares, scale)


def comparatives(report):
    kind, sign = "comparative_mismatch", report.expense_sign
    moved = {}
    for row in report["reclassification"].rows:
        before, change, after = (
            sign * row.cells.get(column, 0)
            for column in ("as previously reported", "reclassification", "as now presented")
        )
        moved[row.name, row.year] = [change]
        where, face = f"{row.name}, {row.year}", report["income"].get(row.name, row.year)
        yield tie(kind, f"reclassified {where}", face, [before, change])
        yield tie(kind, f"note's new {where}", face, after)
        yield tie(kind, f"note's sum for {where}", [before, change], after)
        if published := report.published.get("income"):
            yield tie(kind, f"note's old {where}", published.get(row.name, row.year), before)
    for name, published in report.published.items():
        for row in published.rows:
            for year, before in row.cells.items():
                change = moved.get((row.name, year), []) if name == "income" else []
                face = report[name].get(row.name, year)
                yield tie(kind, f"{name}: {row.name}, {year}", face, [before, *change])


RULES = (
    cash,
    working_capital,
    net_income,
    equity_balances,
    equity_movements,
    per_share,
    comparatives,
)
