"""The notes on how the group is made up and what changed: segments, deals and a restatement."""

from fs_review.review.annual import income
from fs_review.review.annual.analyses import note_item
from fs_review.review.annual.position import total_assets
from fs_review.review.annual.report import Page, Report
from fs_review.review.books.company import NAMES
from fs_review.review.books.plan import Estimates, split
from fs_review.review.layout.sheet import net_income
from fs_review.tieout.model import Column, Period, Table


def segments(report: Report) -> Table:
    draws, words, share = report.draws, report.words, Estimates(report.draws).share
    names = report.industry.segments[: draws.between(2, len(report.industry.segments))]
    columns = [Column(name, component=f"part_{index}") for index, name in enumerate(names)]
    summed = [(1, index) for index in range(len(names))]
    if subtotal := "segments_subtotal" in report.habits:
        columns.append(Column(words["note.segments_total"], None, "segments", summed))
        summed = [(1, len(names))]
    summed = [*summed, (1, len(columns)), (1, len(columns) + 1)]
    columns += [
        Column(words[f"note.{name}"], component=name) for name in ("corporate", "eliminations")
    ]
    columns.append(Column(words["note.consolidated"], terms=summed))
    scope = "Sales and results are those of continuing operations."
    page = Page(report, "segments", columns, scope * ("discontinued" in report.has))

    def row(parts: list[int], corporate: int = 0, eliminated: int = 0) -> list[int]:
        whole = sum(parts) + corporate - eliminated
        return [*parts, *[sum(parts)] * subtotal, corporate, -eliminated, whole]

    sizes = [draws.between(25, 100) for _ in names]
    margins = [draws.between(70, 130) for _ in names]
    traded = [draws.between(100, 700) for _ in names]
    totals = zip(
        income.revenue(report), income.operating_profit(report), total_assets(report), strict=True
    )
    for year, (revenue, profit, assets) in zip(report.years, totals, strict=True):
        page.period = year.period
        page.open(f"Year ended {report.day(year.period.end)}")
        sales = split(draws, revenue, sizes, 5)
        internal = [
            share(sold, (points, points + 80)) for sold, points in zip(sales, traded, strict=True)
        ]
        lines = note_item(report, page, "external", row(sales))
        lines += note_item(report, page, "internal", row(internal, 0, sum(internal)))
        page.sum("revenue", lines, words["note.segment_revenue"])
        overheads = share(profit, (600, 1100))
        weights = [sold * margin for sold, margin in zip(sales, margins, strict=True)]
        earned = split(draws, profit + overheads, weights, 10)
        page.item("operating_profit", row(earned, -overheads), words["note.segment_profit"])
        if "segment_assets" in report.habits:
            central = year.accounts.balance("cash", "held_for_sale")
            owed = share(sum(internal), (800, 1600))
            held = split(draws, assets - central + owed, weights, 6)
            page.item("assets", row(held, central, owed), words["note.segment_assets"])
        page.leave()
    return page.table


def acquisition(report: Report) -> Table:
    words, draws, (period, accounts) = (
        report.words,
        report.draws,
        (report.latest.period, report.latest.accounts),
    )
    caption = (
        f"During the year the group bought all the shares of {draws.choice(NAMES)}"
        f" {draws.choice(report.industry.trades.split('|'))}. Liabilities are negative."
    )
    page = Page(report, "acquisition", [Column(str(period.end.year), period)], caption)

    def brought(*names: str, sign: int = 1) -> list[int]:
        return [sign * accounts.moved("acquisition", *names)]

    page.open("net_assets")
    lines = note_item(report, page, "cash_acquired", brought("cash"))
    for name in ("receivables", "inventory", "fixed_assets", "intangibles"):
        names = report.cost_accounts if name == "fixed_assets" else [name]
        lines += page.item(name, brought(*names), words.fresh(f"noun.{name}"))
    lines += page.taken_off("payables", brought("payables", sign=-1), words.fresh("noun.payables"))
    lines += page.taken_off("debt", brought("long_term_debt", sign=-1), words.fresh("noun.debt"))
    lines += page.item("deferred_tax", brought("deferred_tax"), words["balance.deferred_tax"])
    lines = page.close("net_assets", lines, words["note.net_assets"])
    page.sum(
        "price", lines + page.item("goodwill", brought("goodwill"), "Goodwill"), words["note.price"]
    )
    page.open("paid")
    paid = {
        "cash_paid": "cash_paid",
        "shares_issued": "acquisition_shares",
        "deferred_price": "deferred_price",
    }
    lines = [
        line
        for name, event in paid.items()
        for line in note_item(report, page, name, [accounts.moved(event, "consideration")])
    ]
    page.close("paid", lines, words["note.price"])
    page.open("since")
    revenue = income.revenue(report)[report.years.index(report.latest)]
    note_item(report, page, "contributed", [Estimates(draws).share(revenue, (200, 500))])
    return page.table


def discontinued(report: Report) -> Table:
    held, sold = (year.period.end.year for year in (report.comparative, report.latest))
    caption = (
        f"A separate line of business was classified as held for sale in {held} and sold in {sold}."
        " No tax arose on the sale. Expenses are negative."
    )
    page, words = report.yearly("discontinued", caption), report.words
    lines = page.item(
        "revenue", report.results("income:sold_revenue", sign=-1), words["noun.revenue"]
    )
    lines += note_item(
        report, page, "sold_expenses", report.results("expense:sold_expenses", sign=-1)
    )
    lines = page.sum("pretax", lines, words["note.sold_pretax"])
    lines += note_item(report, page, "sold_tax", report.results("expense:sold_tax", sign=-1))
    page.open("gain")
    sale = note_item(report, page, "proceeds", report.moved("business_sold", "cash"))
    sale += note_item(
        report, page, "net_assets_sold", report.moved("net_assets_sold", "income:gain", sign=-1)
    )
    page.sum(
        "total", lines + page.close("gain", sale, words["note.gain"]), words["note.discontinued"]
    )
    return page.table


def restatement(report: Report) -> Table:
    """The ledger holds the corrected figures, so the note works back to those first published."""
    words, year = report.words, report.comparative
    accounts, index = year.accounts, len(report.expense_labels) - 1
    columns = [Column(words[f"note.{name}"], component=name) for name in ("before", "change")]
    columns.append(Column(words["note.after"], terms=[(1, 0), (1, 1)]))
    caption = (
        f"Costs incurred in {year.period.end.year} were not accrued, and that year has been"
        " restated. No earlier year and no net cash flow is affected. These are the principal lines"
        " that changed; expenses and liabilities are positive here."
    )
    page = Page(report, "restatement", columns, caption)
    expense, owed = accounts.results[f"expense:{index}"], -accounts.balance("accrued")
    missed = Estimates(report.draws).share(min(expense, owed, net_income(accounts)), (600, 1500))
    relief = missed * report.group.home.tax_percent // 100
    page.period = year.period
    page.open(f"Year ended {report.day(year.period.end)}")

    def row(role: str, now: int, change: int, label: str = "") -> None:
        page.item(f"reclassified.{role}", [now - change, change, now], label or words[role])

    row(f"income.expense_{index}", expense, missed, report.expense_labels[index])
    row("income.tax", accounts.results["expense:tax"], -relief)
    row("income.net_income", net_income(accounts), relief - missed)
    page.leave()
    page.period = Period(None, year.period.end)
    page.open(f"At {report.day(year.period.end)}")
    row("balance.accrued", owed, missed)
    row("balance.tax_payable", -accounts.balance("tax_payable"), -relief)
    return page.table
