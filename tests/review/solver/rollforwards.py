"""Opening balance + movements = closing balance, and this year opens where last year closed."""

from .casting import CASH_SECTIONS
from .equity import equity_years
from .tables import printed
from .ties import tie


def cash(report):
    table, kind = report["cash flows"], "cash_rollforward_error"
    rows = [row for row in table.rows if row.name in (*CASH_SECTIONS, "exchange effect")]
    for year in table.columns:
        change = table.get("net change in cash", year)
        opening, closing = table.get("opening", year), table.get("closing", year)
        yield tie(kind, f"net change, {year}", printed(rows, year), change)
        yield tie(kind, f"closing cash, {year}", [opening, change], closing)


def equity(report):
    for year, opening, movements, closing in equity_years(report):
        for column in movements.columns:
            is_retained = column == "retained earnings"
            kind = "retained_earnings_mismatch" if is_retained else "equity_rollforward_error"
            rolled = printed([opening, *movements.rows], column)
            yield tie(kind, f"{column}, {year}", rolled, closing.cells.get(column, 0))


def notes(report):
    fixed = report["fixed assets"]
    blocks = [(name, report[name].columns, report[name].rows) for name in ("allowance", "debt")]
    for heading in ("cost", "accumulated depreciation"):
        rows = [r for r in fixed.rows if r.heading == heading and r.name != "carrying amount"]
        blocks.append((heading, fixed.columns, rows))
    for name, columns, rows in blocks:
        for column in columns:
            rolled, closing = printed(rows[:-1], column), printed(rows[-1:], column)
            yield tie("note_rollforward_error", f"{name}, {column}", rolled, closing)


def opening_balances(report):
    for name in ("cash flows", "retained", "allowance", "debt"):
        table = report[name]
        for year in table.columns:
            opening, closed = table.get("opening", year), table.get("closing", year - 1)
            yield tie("opening_balance_mismatch", f"{name}, {year}", opening, closed)


RULES = (cash, equity, notes, opening_balances)
