"""The income statement, with its per-share figures, and comprehensive income."""

from collections.abc import Mapping
from decimal import Decimal

from fs_review.review.layout.sheet import Sheet, lines_if_any, net_income
from fs_review.review.tables import TableBuilder
from fs_review.tieout.checks.tie import ratio
from fs_review.tieout.model import Figure, Line, Table

_CENT = Decimal("0.01")


def income_statement(
    sheet: Sheet, *, per_share: bool, adjustments: Mapping[int, list[int]] | None = None
) -> Table:
    """`adjustments` adds to expense lines, by position, to print them as once classified."""
    sign = sheet.style.expense_sign
    caption = "Expenses are negative." if sign < 0 else "Expenses are positive, and are deducted."
    table = sheet.yearly(sheet.word("income_title"), "income", caption)
    operating = _operating_profit(sheet, table, adjustments or {})
    earned = table.line(
        sheet.word("interest_income"), sheet.result("income:interest", -1), "earned"
    )
    borne = table.line(
        sheet.word("interest_expense"), sheet.result("expense:interest"), "interest", sign=sign
    )
    pretax = table.total(sheet.word("pretax"), [operating, earned], "pretax", less=[borne])
    tax = table.line(sheet.word("tax"), sheet.result("expense:tax"), "tax", sign=sign)
    profit = table.total(sheet.word("net_income"), [pretax], "net_income", less=[tax])
    if "nci" in sheet.has:
        table.heading("Attributable to:")
        parent = sheet.moved("net_income", "retained_earnings", sign=-1)
        profit = table.line(sheet.word("parent_income"), parent, "parent_income")
        table.line(sheet.word("nci"), sheet.moved("net_income", "nci", sign=-1), "nci_income")
    if per_share:
        _per_share(sheet, table, profit)
    return table.table


def _operating_profit(
    sheet: Sheet, table: TableBuilder, adjustments: Mapping[int, list[int]]
) -> Line:
    style, sign = sheet.style, sheet.style.expense_sign
    top = _revenue(sheet, table)
    expenses = []
    if any(goods := sheet.result("expense:cost_of_sales")):
        expenses = [table.line(sheet.word("cost_of_sales"), goods, "cost_of_sales", sign=sign)]
        if style.shows_gross_profit:
            top, expenses = table.total("Gross profit", [top], "gross_profit", less=expenses), []
    total_label = "Total costs and expenses" if expenses else "Total operating expenses"
    for index, (label, _) in enumerate(sheet.profile.expense_lines):
        amounts = sheet.result(f"expense:{index}")
        if index in adjustments:
            amounts = [a + b for a, b in zip(amounts, adjustments[index], strict=True)]
        expenses.append(table.line(label, amounts, f"expense_{index}", sign=sign))
    if any(depreciation := sheet.result("expense:depreciation")):
        expenses.append(table.line("Depreciation", depreciation, "depreciation", sign=sign))
    if style.shows_total_expenses:
        expenses = [table.total(total_label, expenses, "expenses", sign=sign)]
    return table.total(sheet.word("operating_profit"), [top], "operating_profit", less=expenses)


def _revenue(sheet: Sheet, table: TableBuilder) -> Line:
    streams = [
        (label, sheet.result(f"income:{index}", -1), f"revenue_{index}")
        for index, (label, _) in enumerate(sheet.profile.revenue_lines)
    ]
    if sheet.style.splits_revenue:
        return table.total(sheet.word("total_revenue"), lines_if_any(table, *streams), "revenue")
    totals = [sum(year) for year in zip(*(amounts for _, amounts, _ in streams), strict=True)]
    return table.line(sheet.word("revenue"), totals, "revenue")


def _per_share(sheet: Sheet, table: TableBuilder, profit: Line) -> None:
    unit = " (thousands)" if sheet.divisor * sheet.company.book_unit > 1 else ""
    table.heading(f"Weighted-average shares{unit}:")
    basic = table.line("Basic shares", [y.basic_shares for y in sheet.years], "basic_shares")
    diluted = table.line(
        "Diluted shares", [y.diluted_shares for y in sheet.years], "diluted_shares"
    )
    basic.monetary = diluted.monetary = False
    table.heading(f"Per share ({sheet.company.home.currency}):")
    for label, role, shares in (("Basic", "basic_eps", basic), ("Diluted", "diluted_eps", diluted)):
        figures = ratio_figures(profit.figures, shares.figures, _CENT)
        table.ratio(f"{label} {sheet.word('eps')}", figures, role)
    if any(declared := sheet.moved("dividends", "retained_earnings")):
        figures = ratio_figures(table.figures(declared), basic.figures, _CENT)
        table.ratio("Dividends declared per share", figures, "dividends_per_share")


def ratio_figures(
    amounts: list[Figure | None], divisors: list[Figure | None], step: Decimal, times: int = 1
) -> list[Figure | None]:
    return [
        Figure(ratio([(1, amount)], (1, divisor), times, step), step)
        if amount and divisor
        else None
        for amount, divisor in zip(amounts, divisors, strict=True)
    ]


def comprehensive_income(sheet: Sheet) -> Table:
    table = sheet.yearly("Statement of comprehensive income", "comprehensive")
    profit = table.line(sheet.word("net_income"), sheet.each(net_income), "net_income", indent=0)
    items = lines_if_any(
        table,
        ("Cash-flow hedges, net of tax", sheet.moved("hedging", "aoci", sign=-1), "hedging"),
        ("Currency translation", sheet.moved("translation", "aoci", sign=-1), "translation"),
    )
    other = table.total("Total other comprehensive income", items, "other")
    table.total("Total comprehensive income", [profit, other], "total")
    return table.table
