"""The statement of cash flows, by the direct method or by either form of the indirect one."""

from fs_review.review.annual import income
from fs_review.review.annual.report import Page, Report
from fs_review.review.layout.sheet import net_income
from fs_review.tieout.checks.cash import WORKING_ASSETS
from fs_review.tieout.model import Line, Table

_TRADING = (*WORKING_ASSETS, "payables", "accrued", "deferred_revenue")
_INVESTING = (
    *("capex", "intangibles_bought", "disposal", "acquisition", "business_sold", "investments"),
    *("associate_dividends", "other_investing"),
)
_FINANCING = (
    *("debt_raised", "debt_repaid", "lease_principal", "share_issue", "buyback", "dividends"),
    *("nci_distribution", "other_financing"),
)
_EVENTS = {
    "acquisition": ("acquisition", "cash_paid"),
    "payments": ("payments", "contributions"),
    "discontinued_cash": ("discontinued",),
}
_SIGNS = "Inflows are positive and outflows negative."


def cash_flow_statement(report: Report) -> Table:
    habits, caption = report.habits, _SIGNS
    if "restricted_cash" in report.has:
        caption += " Cash here includes restricted cash."
    page = report.yearly("cash_flow", caption)
    direct, ifrs = "direct_method" in habits, report.group.home.ifrs
    # Where IFRS lets interest go elsewhere, and the report takes that choice.
    elsewhere = {
        flow: [flow] * (habit in habits and not direct)
        for flow, habit in (
            ("interest_paid", "interest_in_financing"),
            ("interest_received", "interest_in_investing"),
        )
    }
    page.open("operating")
    if direct:
        lines = _flows(report, page, "receipts", "other_receipts", "payments")
    elif ifrs:
        lines = _before_interest_and_tax(report, page)
    else:
        lines = _from_net_income(report, page)
    if direct or ifrs:
        lines += _flows(
            report, page, *(flow for flow in elsewhere if not elsewhere[flow]), "tax_paid"
        )
    totals = page.close("operating", lines + _flows(report, page, "discontinued_cash"))
    for name, flows in (
        ("investing", (*elsewhere["interest_received"], *_INVESTING)),
        ("financing", (*elsewhere["interest_paid"], *_FINANCING)),
    ):
        page.open(name)
        totals += page.close(name, _flows(report, page, *flows))
    scope = ", including restricted cash" * ("restricted_cash" in report.has)
    opening, net_change, closing = (
        report.words[f"cash_flow.{name}"] + scope for name in ("opening", "net_change", "closing")
    )
    totals += page.item("fx", report.moved("translation", "cash"))
    change = page.sum("net_change", totals, net_change)
    page.sum(
        "closing",
        change + page.item("opening", report.opening("cash", "restricted_cash"), opening),
        closing,
    )
    if not (direct or ifrs):
        page.open("supplemental")
        for name in ("interest_paid", "tax_paid"):
            page.item(name, report.moved(name, "cash"), sign=-1)
        page.table.caption += " The amounts paid at the foot are shown as positive."
    return page.table


def reconciliation(report: Report) -> Table:
    """The note that goes with the direct method."""
    page = report.yearly("reconciliation", _SIGNS)
    page.family = "cash_flow"
    lines, label = _from_net_income(report, page), report.words["cash_flow.discontinued_cash"]
    lines += page.item("discontinued_reconciled", report.moved("discontinued", "cash"), label)
    page.sum("reconciled", lines)
    return page.table


def _flows(report: Report, page: Page, *names: str) -> list[Line]:
    lines = []
    for name in names:
        events = _EVENTS.get(name, (name,))
        amounts = [sum(year.moved(event, "cash") for event in events) for year in report.accounts]
        lines += page.item(name, amounts)
    return lines


def _from_net_income(report: Report, page: Page) -> list[Line]:
    """Interest and tax stay in profit, so what is unpaid of them is a change in working capital."""
    lines = _start_after_tax(report, page) + _non_cash(report, page)
    lines += page.item("deferred_tax", report.moved("deferred_tax", "expense:tax"))
    lines += _other(report, page, "interest")
    return lines + _working_capital(report, page, *_TRADING, "interest_payable", "tax_payable")


def _before_interest_and_tax(report: Report, page: Page) -> list[Line]:
    if "starts_from_pretax" in report.habits:
        lines = page.item("pretax", income.pretax_profit(report))
        page.open("adjustments")
    else:
        lines = _start_after_tax(report, page) + page.item("tax", report.results("expense:tax"))
    lines += page.item("interest", report.results(*income.FINANCE_COSTS))
    lines += page.taken_off("earned", report.results("income:interest", sign=-1))
    lines += (
        _non_cash(report, page) + _other(report, page) + _working_capital(report, page, *_TRADING)
    )
    label = report.words[f"cash_flow.generated{'_continuing' * ('discontinued' in report.has)}"]
    return lines if page.totals_first else page.sum("generated", lines, label)


def _start_after_tax(report: Report, page: Page) -> list[Line]:
    """Opens the section of adjustments."""
    if "discontinued" in report.has and "starts_from_continuing" in report.habits:
        lines = page.item("continuing", income.continuing_profit(report))
        page.open("adjustments")
        return lines
    lines = page.item("net_income", report.each(net_income))
    page.open("adjustments")
    return lines + page.taken_off("discontinued", report.results(*income.DISCONTINUED, sign=-1))


def _non_cash(report: Report, page: Page) -> list[Line]:
    words, habits = report.words, report.habits
    owned = [("depreciation", account) for account in report.worn_accounts]
    leased, amortised = [("depreciation", "right_of_use")], [("amortisation", "intangibles")]

    def charge(name: str, label: str, movements: list[tuple[str, str]]) -> list[Line]:
        amounts = [-sum(year.movements[each] for each in movements) for year in report.accounts]
        return page.item(name, amounts, words[f"cash_flow.{label}"])

    if "one_depreciation_line" in habits:
        lines = charge("depreciation", "depreciation_and_amortisation", owned + leased + amortised)
    else:
        if "right_of_use_line" in habits:
            lines = charge("depreciation", "owned_depreciation", owned)
            lines += charge("right_of_use_depreciation", "right_of_use_depreciation", leased)
        else:
            lines = charge("depreciation", "depreciation", owned + leased)
        lines += charge("amortisation", "amortisation", amortised)
    lines += page.taken_off("associates", report.results("income:associates", sign=-1))
    lines += page.item("share_based_pay", report.moved("share_based_pay", "apic", sign=-1))
    lines += page.item("pension_charge", report.moved("pension_charge", "pension", sign=-1))
    return lines + _flows(report, page, "contributions")


def _other(report: Report, page: Page, *also: str) -> list[Line]:
    """Losses on disposal and movements in provisions. Ends the section of adjustments."""
    assets = "cash", *report.cost_accounts, *report.worn_accounts
    events = "provided", "payments", "accrual", *also
    amounts = [
        -year.moved("disposal", *assets)
        - sum(year.moved(event, "provisions", "other_liabilities") for event in events)
        for year in report.accounts
    ]
    lines = page.item("other_operating", amounts)
    page.leave()
    return lines


def _working_capital(report: Report, page: Page, *names: str) -> list[Line]:
    words, habits, lines = report.words, report.habits, []
    page.open("working_capital")
    for name in names:
        accounts = ("receivables", "allowance") if name == "receivables" else (name,)
        fall = [
            year.moved("acquisition", *accounts) - year.rise(*accounts) for year in report.accounts
        ]
        side = "asset_" if name in WORKING_ASSETS else "liability_"
        lead = words[f"cash_flow.{side * ('signed_working_capital' in habits)}change"]
        label = lead * ("bare_working_capital" not in habits) + words.kept(f"noun.{name}")
        lines += page.item(f"change_in_{name}", fall, label)
    page.leave()
    return lines
