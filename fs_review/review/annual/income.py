"""The income statement and comprehensive income."""

from decimal import Decimal

from fs_review.review.annual.report import Page, Report
from fs_review.review.layout.sheet import net_income
from fs_review.tieout.checks.tie import ratio
from fs_review.tieout.model import Figure, Line, Table, Term

FINANCE_COSTS = ("expense:debt_interest", "expense:lease_interest", "expense:unwinding")
DISCONTINUED = ("income:sold_revenue", "expense:sold_expenses", "expense:sold_tax", "income:gain")
_CENT = Decimal("0.01")


def revenue(report: Report) -> list[int]:
    streams = (f"income:{index}" for index in range(len(report.industry.revenue_lines)))
    return report.results(*streams, sign=-1)


def continuing_profit(report: Report) -> list[int]:
    return _plus(report.each(net_income), report.results(*DISCONTINUED))


def pretax_profit(report: Report) -> list[int]:
    return _plus(continuing_profit(report), report.results("expense:tax"))


def operating_profit(report: Report) -> list[int]:
    below = report.results(*FINANCE_COSTS, "income:interest", "income:associates")
    return _plus(pretax_profit(report), below)


def _plus(some: list[int], others: list[int]) -> list[int]:
    return [one + other for one, other in zip(some, others, strict=True)]


def results(report: Report, shares: dict[str, Line]) -> list[Table]:
    """One statement or two. `shares` holds the printed basic and diluted counts."""
    sign = -1 if "negative_expenses" in report.habits else 1
    caption = "Expenses are negative." if sign < 0 else "Expenses are positive, and are deducted."
    page = report.yearly("income", caption)
    pretax = _pretax(report, page, sign)
    tax = page.item("tax", report.results("expense:tax"), sign=sign)
    sold = []
    if "discontinued" in report.has:
        continuing = page.sum("continuing", pretax, less=tax)
        sold = page.item("discontinued", report.results(*DISCONTINUED, sign=-1))
        profit = page.sum("net_income", continuing + sold)
    else:
        profit = page.sum("net_income", pretax, less=tax)
    if "combined_statement" in report.habits:
        page.table.title = report.words["title.combined"]
        page.table.caption += " In other comprehensive income, a gain is positive."
        _comprehensive(report, page, profit)
        parent = _attribute(report, page, profit)
        _attribute_comprehensive(report, page)
        _per_share(report, page, parent, sold, shares)
        return [page.table]
    _per_share(report, page, _attribute(report, page, profit), sold, shares)
    other = report.yearly("comprehensive")
    whole = other.item("net_income", report.each(net_income))
    _comprehensive(report, other, whole)
    _attribute_comprehensive(report, other)
    return [page.table, other.table]


def _pretax(report: Report, page: Page, sign: int) -> list[Line]:
    operating = _operating(report, page, sign)
    grouped = "net_finance" in report.habits
    if grouped:
        page.open("finance")
    earned = page.item("earned", report.results("income:interest", sign=-1))
    borne = page.item("interest", report.results(*FINANCE_COSTS), sign=sign)
    if grouped:
        page.leave()
        earned, borne = [], page.sum("finance", borne, less=earned, sign=sign)
    associates = page.item("associates", report.results("income:associates", sign=-1))
    return page.sum("pretax", operating + earned + associates, less=borne)


def _operating(report: Report, page: Page, sign: int) -> list[Line]:
    words, habits = report.words, report.habits
    if "splits_revenue" in habits:
        page.open("revenue")
        streams = [
            line
            for index, (label, _) in enumerate(report.industry.revenue_lines)
            for line in page.item(
                f"revenue_{index}", report.results(f"income:{index}", sign=-1), words.label(label)
            )
        ]
        top = page.close("revenue", streams, page.obvious)
    else:
        top = page.item("revenue", revenue(report), words["noun.revenue"])
    goods = report.results("expense:cost_of_sales")
    if any(goods) and "gross_profit" in habits:
        top = page.sum("gross_profit", top, less=page.item("cost_of_sales", goods, sign=sign))
        goods = []
    top += page.item("other_income", report.results("income:other", sign=-1))
    if "total_expenses" in habits:
        page.open("expenses")
    expenses = page.item("cost_of_sales", goods, sign=sign)
    for index, label in enumerate(report.expense_labels):
        expenses += page.item(
            f"expense_{index}", report.results(f"expense:{index}"), label, sign=sign
        )
    expenses += page.item("depreciation", report.results("expense:depreciation"), sign=sign)
    if "total_expenses" in habits:
        expenses = page.close("expenses", expenses, page.obvious, sign=sign)
    return page.sum("operating_profit", top, less=expenses)


def _attribute(report: Report, page: Page, profit: list[Line]) -> list[Line]:
    """Returns the line of the parent's share."""
    if "nci" not in report.has:
        return profit
    words, minority = report.words, report.moved("net_income", "nci", sign=-1)
    if "deducts_minority" in report.habits:
        sign = -1 if "negative_expenses" in report.habits else 1
        deducted = page.item("nci_income", minority, words["deducted.nci_income"], sign=sign)
        return page.sum("parent_income", profit, words["deducted.parent_income"], less=deducted)
    # Below comprehensive income, a bare heading would seem to split that.
    page.open("profit_attribution" if "combined_statement" in report.habits else "attribution")
    parent = page.item("parent_income", report.moved("net_income", "retained_earnings", sign=-1))
    page.item("nci_income", minority)
    page.leave()
    return parent


def _per_share(
    report: Report, page: Page, parent: list[Line], sold: list[Line], shares: dict[str, Line]
) -> None:
    page.open(f"{report.words['heading.eps']} ({report.group.home.currency})")
    for part, deducted in [("_continuing", sold)] * bool(sold) + [("", [])]:
        for basis, counts in shares.items():
            figures: list[Figure | None] = []
            for column, count in enumerate(counts.figures):
                earned: list[Term] = [
                    (sign, figure)
                    for sign, lines in ((1, parent), (-1, deducted))
                    for line in lines
                    if (figure := line.figures[column])
                ]
                figures.append(count and Figure(ratio(earned, (1, count), 1, _CENT), _CENT))
            role = f"income.{basis}{part}_eps"
            page.ratio(report.words[role], figures, role)
    page.leave()


def _gains(report: Report, event: str, *reserves: str) -> list[int]:
    return report.moved(event, *(reserves or ("aoci", "retained_earnings", "nci")), sign=-1)


def _comprehensive(report: Report, page: Page, profit: list[Line]) -> None:
    page.open("other")
    items = [
        line
        for name in ("translation", "hedging", "remeasurement")
        for line in page.item(f"comprehensive.{name}", _gains(report, name))
    ]
    items += page.item("comprehensive.tax", _gains(report, "oci_tax"))
    page.sum("comprehensive.total", profit + page.close("comprehensive.other", items))


def _attribute_comprehensive(report: Report, page: Page) -> None:
    if "nci" not in report.has:
        return
    page.open("comprehensive_attribution")
    events = ("net_income", "translation", "hedging", "remeasurement", "oci_tax")
    for name, label, reserves in (
        ("parent", "income.parent_income", ("aoci", "retained_earnings")),
        ("nci", "income.nci_income", ("nci",)),
    ):
        amounts = [
            -sum(year.moved(event, *reserves) for event in events) for year in report.accounts
        ]
        page.item(f"comprehensive.{name}", amounts, report.words[label])
    page.leave()
