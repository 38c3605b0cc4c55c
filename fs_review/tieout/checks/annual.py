"""Checks of a group's annual report. Some widen a check of the same kind for what a group adds."""

from collections.abc import Iterator
from dataclasses import replace

from fs_review.tieout.checks import equity, ratios, report, sums
from fs_review.tieout.checks.cash import WORKING_ASSETS, WORKING_LIABILITIES
from fs_review.tieout.checks.check import check
from fs_review.tieout.checks.facts import Facts
from fs_review.tieout.checks.tie import Tie, negated
from fs_review.tieout.model import Period, Term

DEBT = ("balance.current_debt", "balance.long_term_debt", "balance.debt")
_LEASES = ("balance.current_leases", "balance.long_term_leases", "balance.leases")
# The lines of the balance sheet that each roll-forward accounts for.
_ROLLED = {
    "fixed_assets": ("balance.fixed_assets",),
    "goodwill": ("balance.goodwill",),
    "intangibles": ("balance.intangibles",),
    "right_of_use": ("balance.right_of_use",),
    "associates": ("balance.associates",),
    "provisions": ("balance.provisions",),
    "pension": ("balance.pension",),
    "leases": _LEASES,
    "debt": DEBT,
}
# A figure of a note, and each line of the primary statements that it repeats.
_REPEATED = {
    "revenue.total": ("income.revenue",),
    "finance_costs.total": ("income.interest", "cash_flow.interest"),
    "tax.total": ("income.tax", "cash_flow.tax"),
    "tax.deferred": ("cash_flow.deferred_tax",),
    "tax_rate.total": ("income.tax", "cash_flow.tax"),
    "tax_rate.pretax": ("income.pretax", "cash_flow.pretax"),
    "discontinued.total": ("income.discontinued", "cash_flow.discontinued"),
    "discontinued.proceeds": ("cash_flow.business_sold",),
    "share_pay.total": ("cash_flow.share_based_pay", "equity.share_based_pay"),
    "receivables.total": ("balance.receivables",),
    "inventory.total": ("balance.inventory",),
    "accrued.total": ("balance.accrued",),
    "fixed_assets.net": ("balance.fixed_assets",),
    "cash_flow.discontinued_reconciled": ("cash_flow.discontinued_cash",),
    "cash_flow.reconciled": ("cash_flow.operating",),
}
# Each add-back of the cash flows, with the note's charge that it is. Where it has no line of its
# own, the first line takes it.
_CHARGES = {
    "cash_flow.depreciation": "depreciation.charge",
    "cash_flow.right_of_use_depreciation": "right_of_use.depreciation",
    "cash_flow.amortisation": "intangibles.amortisation",
}

casting_error = replace(
    sums.casting_error, rule=sums.casting_error.rule.replace("lines above it", "lines")
)
note_rollforward_error = replace(
    sums.note_rollforward_error,
    rule="in a note's roll-forward, opening balance + movements ≠ closing balance",
)
comparative_mismatch = replace(
    report.comparative_mismatch,
    rule="a restated figure on the income statement or balance sheet ≠ the restatement note's"
    " restated figure, or ≠ its previously reported figure + its adjustment",
)


def _all(facts: Facts, period: Period, *roles: str) -> list[Term]:
    return [term for role in roles for term in facts.during(role, period)]


@check(
    rule="the parent's share + the non-controlling share ≠ net income, or ≠ total comprehensive"
    " income, in the statement that splits it",
    needs="a result attributed to the parent and to non-controlling interests",
)
def profit_attribution_error(facts: Facts) -> Iterator[Tie]:
    yield from equity.profit_attribution_error.find(facts)
    for period, parent in facts["comprehensive.parent"].items():
        minority = facts.during("comprehensive.nci", period)
        yield Tie(parent + minority, facts.during("comprehensive.total", period))


@check(
    rule="total other comprehensive income ≠ that row's total in the statement of equity; or the"
    " non-controlling share of total comprehensive income ≠ profit + other comprehensive income in"
    " the non-controlling column there",
    needs="other comprehensive income in its own statement and in the statement of equity",
)
def oci_mismatch(facts: Facts) -> Iterator[Tie]:
    yield from facts.agree("comprehensive.other", "equity.oci")
    for period, minority in facts["comprehensive.nci"].items():
        yield Tie(minority, _all(facts, period, "equity.net_income:nci", "equity.oci:nci"))


@check(
    rule=f"{ratios.eps_error.rule}; for continuing operations, first take out the income"
    " statement's result of discontinued operations",
    needs=ratios.eps_error.needs,
)
def eps_error(facts: Facts) -> Iterator[Tie]:
    yield from ratios.eps_error.find(facts)
    profit = "income.parent_income" if facts["income.parent_income"] else "income.net_income"
    for basis in ("basic", "diluted"):
        for period, stated in facts[f"income.{basis}_continuing_eps"].items():
            discontinued = facts.during("income.discontinued", period)
            [shares] = facts.during(f"income.{basis}_shares", period)
            yield Tie(stated, facts.during(profit, period) + negated(discontinued), shares)


@check(
    rule="the profit before tax or from continuing operations that the cash flows start from, or an"
    " item of the income statement that they reverse (tax, finance costs, finance income, a"
    " discontinued result, a share of associates' results), ≠ the income statement",
    needs="cash flows that start from, or reverse, a line of the income statement",
)
def add_back_mismatch(facts: Facts) -> Iterator[Tie]:
    for name in ("pretax", "continuing", "tax", "interest", "earned", "discontinued", "associates"):
        yield from facts.agree(f"cash_flow.{name}", f"income.{name}")


@check(
    rule="the year's depreciation and amortisation differ between the cash flows, the notes on"
    " fixed, right-of-use and intangible assets and, where it is a line there, the income"
    " statement. In a primary statement or the reconciliation of cash flows, the depreciation line"
    " covers fixed assets, and also right-of-use assets if no line there is for those, and also"
    " intangibles if no line there is for amortisation",
    needs="depreciation in two of the cash flows, the income statement and the notes",
)
def depreciation_mismatch(facts: Facts) -> Iterator[Tie]:
    first = "cash_flow.depreciation"
    for period in facts[first]:
        covered: dict[str, list[str]] = {}
        for line, charge in _CHARGES.items():
            covered.setdefault(line if facts[line] else first, []).append(charge)
        if expensed := facts.during("income.depreciation", period):
            yield Tie(expensed, _all(facts, period, *_CHARGES))
        for stated, charges in (
            *((facts.during(line, period), charges) for line, charges in covered.items()),
            (expensed, list(_CHARGES.values())),
        ):
            if stated and all(facts.during(charge, period) for charge in charges):
                yield Tie(stated, _all(facts, period, *charges))


@check(
    rule="a working-capital line of the cash flows (accrued interest and tax payable too) ≠ the"
    " rise in that balance-sheet line (closing − opening − any such balance in the acquisition"
    " note, all taken as positive), in size or sign: a rise in an asset is an outflow, a rise in a"
    " liability is an inflow, and a fall is the reverse",
    needs="working-capital lines that can be traced to the balance sheet at both dates",
)
def working_capital_mismatch(facts: Facts) -> Iterator[Tie]:
    for name in (*WORKING_ASSETS, *WORKING_LIABILITIES, "interest_payable"):
        for period, stated in facts[f"cash_flow.change_in_{name}"].items():
            if fall := facts.less_rise(f"balance.{name}", period):
                fall += facts.during(f"acquisition.{name}", period)
                yield Tie(stated, fall if name in WORKING_ASSETS else negated(fall))


def _paid(facts: Facts, flow: str, owed: str, *charges: str) -> Iterator[Tie]:
    for period, paid in facts[flow].items():
        if fall := facts.less_rise(owed, period):
            yield Tie(negated(paid), _all(facts, period, *charges) + fall)


@check(
    rule="interest paid ≠ interest on debt + interest on leases in the note that analyses finance"
    " costs (interest expense) − the rise in accrued interest",
    needs="interest paid, an analysis of finance costs, and accrued interest",
)
def interest_paid_mismatch(facts: Facts) -> Iterator[Tie]:
    charges = "finance_costs.debt_interest", "finance_costs.lease_interest"
    return _paid(facts, "cash_flow.interest_paid", "balance.interest_payable", *charges)


@check(
    rule="income tax paid ≠ current tax in the tax note − the rise in income tax payable",
    needs="tax paid, current tax, and tax payable",
)
def tax_paid_mismatch(facts: Facts) -> Iterator[Tie]:
    return _paid(facts, "cash_flow.tax_paid", "balance.tax_payable", "tax.current")


@check(
    rule="a note's total, opening or closing balance or other figure ≠ the same item on a primary"
    " statement (current + non-current, where that splits it), whatever either calls it; if"
    " another kind covers the comparison, use that kind",
    needs="a note that analyses a line of the primary statements",
)
def note_to_face_mismatch(facts: Facts) -> Iterator[Tie]:
    for note, faces in _REPEATED.items():
        for face in faces:
            yield from facts.agree(note, face)
    for roll, faces in _ROLLED.items():
        for day, stated in facts.balances(roll):
            if expected := _all(facts, Period(None, day), *faces):
                yield Tie(stated, expected)
    for period, stated in facts["pension.deficit"].items():
        yield Tie(stated, facts.at("balance.pension", period.end))
    for period, paid in facts["cash_flow.intangibles_bought"].items():
        yield Tie(facts.during("intangibles.additions", period), negated(paid))
    for period, stated in facts["maturities.total"].items():
        yield Tie(stated, _all(facts, period, *DEBT))


@check(
    rule="in the roll-forward of lease liabilities, new leases ≠ additions to right-of-use assets,"
    " interest ≠ interest on leases in the note that analyses finance costs, or payments − interest"
    " ≠ the principal paid in the cash flows",
    needs="roll-forwards of lease liabilities and right-of-use assets",
)
def lease_mismatch(facts: Facts) -> Iterator[Tie]:
    yield from facts.agree("leases.new_leases", "right_of_use.additions")
    yield from facts.agree("leases.lease_interest", "finance_costs.lease_interest")
    for period, paid in facts["cash_flow.lease_principal"].items():
        yield Tie(paid, _all(facts, period, "leases.lease_payments", "leases.lease_interest"))


@check(
    rule="the acquisition note's fixed assets, intangibles, goodwill or debt ≠ that movement in its"
    " roll-forward; its cash acquired − cash paid ≠ the acquisition's line in the cash flows; its"
    " shares issued ≠ the total of the statement of equity's row for shares issued for the"
    " acquisition; or its two totals of consideration differ. A line that such a table leaves out"
    " counts as nil",
    needs="a note on an acquisition",
)
def acquisition_mismatch(facts: Facts) -> Iterator[Tie]:
    for name in ("fixed_assets", "intangibles", "goodwill", "debt"):
        yield from facts.agree(f"acquisition.{name}", f"{name}.acquired")
    yield from facts.agree("acquisition.shares_issued", "equity.acquisition_shares")
    yield from facts.agree("acquisition.price", "acquisition.paid")
    for period, flow in facts["cash_flow.acquisition"].items():
        paid = facts.during("acquisition.cash_paid", period)
        yield Tie(facts.during("acquisition.cash_acquired", period) + negated(paid), flow)


@check(
    rule="the group's revenue (external or total), operating profit or assets in the segment note ≠"
    " the primary statements",
    needs=report.segment_mismatch.needs,
)
def segment_mismatch(facts: Facts) -> Iterator[Tie]:
    yield from report.segment_mismatch.find(facts)
    yield from facts.agree("segments.external", "income.revenue")


@check(
    rule="in the roll-forward of associates, the share of results ≠ the income statement or the"
    " cash flows, or dividends received ≠ the cash flows",
    needs="a roll-forward of associates",
)
def associates_mismatch(facts: Facts) -> Iterator[Tie]:
    for face in ("income.associates", "cash_flow.associates"):
        yield from facts.agree("associates.share_of_profit", face)
    yield from facts.agree("associates.dividends_received", "cash_flow.associate_dividends")


@check(
    rule="in the roll-forward of the pension deficit, the remeasurement ≠ its own line in other"
    " comprehensive income (a loss raises the deficit),"
    " the charge or the contributions ≠ the cash flows, or the"
    " deficit at a date ≠ the one printed in the funded status",
    needs="a roll-forward of a pension deficit",
)
def pension_mismatch(facts: Facts) -> Iterator[Tie]:
    yield from facts.agree("pension.remeasurement", "comprehensive.remeasurement")
    for name in ("pension_charge", "contributions"):
        yield from facts.agree(f"pension.{name}", f"cash_flow.{name}")
    for day, stated in facts.balances("pension"):
        if funded := facts.ending("pension.deficit", day):
            yield Tie(stated, funded)


@check(
    rule="debt, lease liabilities or cash in the table of net debt ≠ the balance sheet (current +"
    " non-current; restricted cash and investments are not cash)",
    needs="a table of net debt",
)
def net_debt_mismatch(facts: Facts) -> Iterator[Tie]:
    for name, faces in (("debt", DEBT), ("leases", _LEASES), ("cash", ("balance.cash",))):
        for period, stated in facts[f"net_debt.{name}"].items():
            yield Tie(stated, _all(facts, period, *faces))


@check(
    rule="in the table of adjusted (underlying) EBITDA, operating profit ≠ the income statement, or"
    " depreciation and amortisation or share-based pay ≠ what the cash flows add back for it",
    needs="a reconciliation of adjusted EBITDA",
)
def adjusted_profit_mismatch(facts: Facts) -> Iterator[Tie]:
    yield from facts.agree("adjusted.operating_profit", "income.operating_profit")
    yield from facts.agree("adjusted.share_pay", "cash_flow.share_based_pay")
    for period, stated in facts["adjusted.depreciation"].items():
        yield Tie(stated, _all(facts, period, *_CHARGES))
