"""The notes on cash, receivables, inventory, fixed assets, debt and tax."""

from decimal import Decimal

from fs_review.core.seeding import Stream
from fs_review.review.books.plan import split
from fs_review.review.layout.balance import Row
from fs_review.review.layout.income import ratio_figures
from fs_review.review.layout.sheet import Sheet, across, lines_if_any, net_income, with_total
from fs_review.review.tables import TableBuilder
from fs_review.tieout.model import Column, Line, Period, Table

_DEBT = ("current_debt", "long_term_debt")


def notes(sheet: Sheet, draws: Stream) -> list[Table]:
    return [
        *([_cash_bridge(sheet)] if "restricted_cash" in sheet.has else []),
        _receivables(sheet),
        _allowance(sheet),
        *([_inventory(sheet)] if sheet.stock_accounts else []),
        _fixed_assets(sheet),
        _debt(sheet),
        _maturities(sheet, draws),
        _tax(sheet),
        _tax_rate(sheet),
    ]


def _cash_bridge(sheet: Sheet) -> Table:
    table = sheet.dated("Cash and restricted cash", "cash_bridge")
    where = "" if sheet.style.shows_restricted_cash else ", included in other assets"
    lines = [
        table.line("Cash and cash equivalents", sheet.balance("cash"), "cash"),
        table.line(f"Restricted cash{where}", sheet.balance("restricted_cash"), "other"),
    ]
    table.total("Total cash in the statement of cash flows", lines, "total")
    return table.table


def _receivables(sheet: Sheet) -> Table:
    table = sheet.dated("Receivables", "receivables")
    gross = table.line(sheet.word("gross_receivables"), sheet.balance("receivables"), "gross")
    allowance = table.line(
        sheet.word("allowance"), sheet.balance("allowance", sign=-1), "allowance", sign=-1
    )
    table.total(sheet.word("net_receivables"), [gross], "net", less=[allowance])
    return table.table


def _roll_forward(table: TableBuilder, opening: list[int], *movements: Row) -> Table:
    lines = [table.line("Balance at beginning of year", opening, "opening")]
    table.total("Balance at end of year", lines + lines_if_any(table, *movements), "closing")
    return table.table


def _allowance(sheet: Sheet) -> Table:
    return _roll_forward(
        sheet.yearly(sheet.word("allowance"), "allowance"),
        sheet.opening("allowance", sign=-1),
        ("Charged to expense", sheet.moved("bad_debts", "allowance", sign=-1), "charge"),
        ("Amounts written off", sheet.moved("write_off", "allowance", sign=-1), "written_off"),
    )


def _inventory(sheet: Sheet) -> Table:
    table = sheet.dated(sheet.word("inventory"), "inventory")
    classes = zip(sheet.profile.inventory_classes, sheet.stock_accounts, strict=True)
    lines = [table.line(label, sheet.balance(account)) for (label, _), account in classes]
    table.total(f"Total {sheet.word('inventory').lower()}", lines, "total")
    return table.table


def _fixed_assets(sheet: Sheet) -> Table:
    period, accounts = sheet.books[0].period, sheet.books[0].accounts
    assert period.start is not None
    columns = across([label for label, _, _ in sheet.profile.asset_classes])
    table = sheet.table(sheet.word("fixed_assets_title"), columns, "")

    def roll(
        role: str, names: list[str], sign: int, *movements: tuple[str, str, str]
    ) -> list[Line]:
        opening = with_total([sign * accounts.opening[name] for name in names])
        lines = [
            table.line(f"At {sheet.day(period.start)}", opening, f"{role}.opening", period=period)
        ]
        for label, event, name_in_role in movements:
            if any(moved := [sign * accounts.moved(event, name) for name in names]):
                lines.append(
                    table.line(label, with_total(moved), f"{role}.{name_in_role}", period=period)
                )
        closing = table.total(
            f"At {sheet.day(period.end)}", lines, f"{role}.closing", period=period
        )
        return [closing, lines[0]]

    others = ("Disposals", "disposal", "disposals"), ("Exchange differences", "translation", "fx")
    table.heading("Cost:")
    cost = roll("cost", sheet.cost_accounts, 1, ("Additions", "addition", "additions"), *others)
    table.heading("Accumulated depreciation:")
    charge = ("Depreciation for the year", "depreciation", "charge")
    worn = roll("depreciation", sheet.worn_accounts, -1, charge, *others)
    for day, gross, used in zip((period.end, period.start), cost, worn, strict=True):
        label = f"{sheet.word('net_book_value')} at {sheet.day(day)}"
        table.total(label, [gross], "fixed_assets.net", less=[used], period=Period(None, day))
    return table.table


def _debt(sheet: Sheet) -> Table:
    return _roll_forward(
        sheet.yearly(sheet.word("debt_title"), "debt"),
        sheet.opening(*_DEBT, sign=-1),
        ("Raised in the year", sheet.moved("debt_raised", *_DEBT, sign=-1), "raised"),
        ("Repaid in the year", sheet.moved("debt_repaid", *_DEBT, sign=-1), "repaid"),
    )


def _maturities(sheet: Sheet, draws: Stream) -> Table:
    end, accounts = sheet.books[0].period.end, sheet.books[0].accounts
    title = f"Maturity of {sheet.word('debt_title').lower()}"
    table = sheet.table(title, [Column(sheet.day(end), Period(None, end))], "maturities")
    lines = [table.line("Due within one year", [-accounts.balance("current_debt")], "first_year")]
    later = split(draws, -accounts.balance("long_term_debt"), (16, 42, 42), 45)
    bands = ("in one to two years", "in two to five years", "after five years")
    lines += [table.line(f"Due {band}", [due]) for band, due in zip(bands, later, strict=True)]
    table.total(f"Total {sheet.word('debt_title').lower()}", lines, "total")
    return table.table


def _tax(sheet: Sheet) -> Table:
    table = sheet.yearly("Income tax", "tax", "An expense is positive and a credit negative.")
    lines = lines_if_any(
        table,
        ("Current tax", sheet.moved("current_tax", "expense:tax"), "current"),
        ("Deferred tax", sheet.moved("deferred_tax", "expense:tax"), "deferred"),
    )
    table.total("Total tax expense", lines, "total")
    return table.table


def _tax_rate(sheet: Sheet) -> Table:
    table = sheet.yearly("Tax-rate reconciliation", "tax_rate")
    before_tax = sheet.each(lambda year: net_income(year) + year.results["expense:tax"])
    pretax = table.line(sheet.word("pretax"), before_tax, "pretax", indent=0)
    labels = {
        "statutory": f"Tax at the statutory rate of {sheet.company.home.tax_percent}%",
        "non_deductible": "Non-deductible expenses",
        "credits": "Tax credits",
        "unrecognised": sheet.word("unrecognised"),
        "other": "Other items",
    }
    rows = (
        (label, [year.tax_items.get(name, 0) for year in sheet.years], name)
        for name, label in labels.items()
    )
    total = table.total("Total tax expense", lines_if_any(table, *rows), "total")
    rates = ratio_figures(total.figures, pretax.figures, Decimal("0.1"), 100)
    table.ratio("Effective tax rate (%)", rates, "effective", indent=0)
    return table.table
