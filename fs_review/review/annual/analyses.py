"""The notes that break a figure down, and the tables of measures that no standard defines."""

from collections.abc import Sequence
from decimal import Decimal

from fs_review.review.annual import income
from fs_review.review.annual.group import THOUSANDS
from fs_review.review.annual.report import Page, Report
from fs_review.review.books.plan import Estimates, split
from fs_review.review.layout.income import ratio_figures
from fs_review.tieout.model import Column, Line, Period, Table

_DEBT = ("current_debt", "long_term_debt")


def note_item(report: Report, page: Page, name: str, amounts: Sequence[int]) -> list[Line]:
    return page.item(name, amounts, report.words[f"note.{name}"])


def _total(report: Report, page: Page, lines: list[Line], key: str = "") -> Table:
    """Under a name that need not be the statement's own."""
    named = report.words.fresh(f"note.{key or page.family}")
    label = (
        page.obvious if page.obvious is not None else report.draws.choice((named, named, "Total"))
    )
    # After another total, a bare one would leave open which of the two the face should agree with.
    page.sum("total", lines, named if any(line.terms for line in page.table.lines) else label)
    return page.table


def _parts(
    report: Report,
    page: Page,
    amounts: list[int],
    labels: Sequence[str],
    weights: Sequence[int] = (),
) -> list[Line]:
    """The ledger holds only the sum, which the same mix divides in both years."""
    draws = report.draws
    mix = weights or sorted((draws.between(10, 100) for _ in labels), reverse=True)
    years = [split(draws, amount, mix, 8) for amount in amounts]
    return [
        line
        for index, label in enumerate(labels)
        for line in page.item(f"part_{index}", [year[index] for year in years], label)
    ]


def _listed(report: Report, key: str) -> list[str]:
    return report.words.fresh(f"note.{key}").split(";")


def _in_other_assets(report: Report, key: str) -> str:
    return f"{report.words[f'note.{key}']} {report.words['balance.other_assets'].lower()}"


def revenue(report: Report) -> Table:
    page = report.yearly("revenue")
    return _total(
        report, page, _parts(report, page, income.revenue(report), _listed(report, "regions"))
    )


def share_pay(report: Report) -> Table:
    page = report.yearly("share_pay", "The expense for the year. All awards are settled in shares.")
    expense = report.moved("share_based_pay", "apic", sign=-1)
    return _total(report, page, _parts(report, page, expense, _listed(report, "awards")))


def accrued(report: Report) -> Table:
    page, owed = report.dated("accrued"), report.balance("accrued", sign=-1)
    return _total(report, page, _parts(report, page, owed, _listed(report, "accrued_parts")))


def inventory(report: Report) -> Table:
    page, classes = report.dated("inventory"), report.industry.inventory_classes
    labels = [report.words.label(label) for label, _ in classes]
    weights = split(report.draws, 10_000, [weight for _, weight in classes], 25)
    return _total(report, page, _parts(report, page, report.balance("inventory"), labels, weights))


def receivables(report: Report) -> Table:
    page, words, share = report.dated("receivables"), report.words, Estimates(report.draws).share
    gross = report.balance("receivables")
    # Part of other assets, which the note adds in and takes out again. They are loans, since the
    # cash flows count other assets as investing.
    later = [
        share(min(pair), (500, 1500)) * ("long_receivables" in report.has)
        for pair in zip(gross, report.balance("other_assets"), strict=True)
    ]
    lines = page.item("gross", gross, words["note.gross_receivables"])
    lines += page.taken_off(
        "allowance", report.balance("allowance", sign=-1), words["note.allowance"]
    )
    if any(later):
        lines += note_item(report, page, "loans", later)
        lines = page.sum("subtotal", lines, "Total amounts receivable")
        lines += page.taken_off("long_term", later, _in_other_assets(report, "long_receivables"))
    return _total(report, page, lines)


def cash_bridge(report: Report) -> Table:
    page, words = report.dated("cash_bridge"), report.words
    shown = "restricted_cash_on_face" in report.habits
    lines = page.item("cash", report.balance("cash"), words["balance.cash"])
    label = (
        words["balance.restricted_cash"] if shown else _in_other_assets(report, "hidden_restricted")
    )
    lines += page.item("other", report.balance("restricted_cash"), label)
    page.sum("total", lines, words["note.bridge_total"])
    return page.table


def finance_costs(report: Report) -> Table:
    page = report.yearly("finance_costs")
    names = (account.removeprefix("expense:") for account in income.FINANCE_COSTS)
    lines = [
        line
        for name in names
        for line in note_item(report, page, name, report.results(f"expense:{name}"))
    ]
    return _total(report, page, lines)


def maturities(report: Report) -> Table:
    end, accounts = report.latest.period.end, report.latest.accounts
    page = Page(report, "maturities", [Column(report.day(end), Period(None, end))])
    first, *later = _listed(report, "bands")
    lines = page.item("first_year", [-accounts.balance("current_debt")], first)
    weights = [report.draws.between(10, 30) for _ in later[1:]] + [report.draws.between(20, 70)]
    return _total(
        report,
        page,
        lines + _parts(report, page, [-accounts.balance("long_term_debt")], later, weights),
    )


def tax(report: Report) -> Table:
    caption = "An expense is positive and a credit negative."
    page = report.yearly(
        "tax", caption + " Continuing operations only." * ("discontinued" in report.has)
    )
    current, words = report.moved("current_tax", "expense:tax"), report.words
    if "splits_current_tax" in report.habits:
        page.open("current")
        parts = _parts(report, page, current, [words["note.domestic"], words["note.foreign"]])
        lines = page.close("current", parts, words["note.current_total"])
    else:
        lines = note_item(report, page, "current", current)
    return _total(
        report,
        page,
        lines + note_item(report, page, "deferred", report.moved("deferred_tax", "expense:tax")),
    )


def tax_rate(report: Report) -> Table:
    page, words = report.yearly("tax_rate"), report.words
    [pretax] = page.item("pretax", income.pretax_profit(report), words.fresh("noun.pretax"))
    pretax.indent, lines = 0, []
    for name in report.latest.tax_items:
        rate = f" {report.group.home.tax_percent}%" * (name == "statutory")
        lines += page.item(
            name, [year.tax_items[name] for year in report.years], words[f"note.{name}"] + rate
        )
    [total] = page.sum("total", lines, words.fresh("note.tax"))
    rates = ratio_figures(total.figures, pretax.figures, Decimal("0.1"), 100)
    page.ratio(words["note.effective"], rates, "tax_rate.effective", indent=0)
    return page.table


def shares(report: Report) -> tuple[Table, dict[str, Line]]:
    """The note, and its lines of basic and diluted shares."""
    page = report.yearly("shares", "Numbers of shares, in thousands.")
    page.scale, page.family = THOUSANDS, "income"
    [basic] = page.item("basic_shares", [year.basic_shares for year in report.years])
    added = page.item(
        "dilution", [year.diluted_shares - year.basic_shares for year in report.years]
    )
    [diluted] = page.sum("diluted_shares", [basic, *added])
    return page.table, {"basic": basic, "diluted": diluted}


def net_debt(report: Report) -> Table:
    page, fresh = report.dated("net_debt"), report.words.fresh
    lines = page.item("debt", report.balance(*_DEBT, sign=-1), fresh("noun.debt"))
    lines += page.item("leases", report.balance("leases", sign=-1), fresh("noun.leases"))
    lines += page.taken_off("cash", report.balance("cash"), fresh("noun.cash"))
    page.sum("total", lines, report.words["note.net_debt"])
    return page.table


def adjusted_profit(report: Report) -> Table:
    page, words = report.yearly("adjusted"), report.words
    wear = [
        -year.moved("depreciation", "right_of_use", *report.worn_accounts)
        - year.moved("amortisation", "intangibles")
        for year in report.accounts
    ]
    lines = page.item("operating_profit", income.operating_profit(report))
    lines += page.item("depreciation", wear, "Depreciation and amortisation")
    lines += page.item("share_pay", report.moved("share_based_pay", "apic", sign=-1))
    page.sum("total", lines, words["note.adjusted"])
    return page.table
