"""Checks of the cash-flow statement against everything else. Inflows are positive."""

from collections.abc import Iterator

from fs_review.tieout import roles
from fs_review.tieout.checks.check import check
from fs_review.tieout.checks.facts import Facts
from fs_review.tieout.checks.tie import Tie, negated

WORKING_ASSETS = ("receivables", "contract_assets", "inventory", "prepaid")
WORKING_LIABILITIES = ("payables", "accrued", "deferred_revenue", "tax_payable")


@check(
    rule="closing or opening cash on the cash-flow statement ≠ cash on the balance sheet at that"
    " date, after adding any restricted or other cash that the statement says it includes; or a"
    " note that bridges the two disagrees with either",
    small_rule="cash on the balance sheet ≠ closing cash on the cash-flow statement",
    needs="cash on the balance sheet and closing cash on the cash-flow statement, at one date",
)
def cash_mismatch(facts: Facts) -> Iterator[Tie]:
    """`cash_bridge.other` is any line, anywhere, that the cash-flow total counts besides cash."""
    for day, stated in facts.balances("cash_flow"):
        if cash := facts.at(roles.CASH, day):
            other = facts.at(roles.OTHER_CASH, day)
            restricted = facts.at(roles.RESTRICTED_CASH, day)
            if other or not restricted:
                yield Tie(stated, cash + other)
            if restricted:
                yield Tie(stated, cash + restricted)
        if bridged := facts.at(roles.CASH_BRIDGE_TOTAL, day):
            yield Tie(stated, bridged)
    yield from facts.agree(roles.CASH_BRIDGE_CASH, roles.CASH)
    yield from facts.agree(roles.OTHER_CASH, roles.RESTRICTED_CASH)


@check(
    rule="a working-capital line of the cash flows ≠ the movement in that balance-sheet line, in"
    " size or sign (a rise in an asset is an outflow; a rise in a liability is an inflow)",
    needs="working-capital lines that can be traced to the balance sheet at both dates",
)
def working_capital_mismatch(facts: Facts) -> Iterator[Tie]:
    for name in (*WORKING_ASSETS, *WORKING_LIABILITIES):
        for period, stated in facts[f"cash_flow.change_in_{name}"].items():
            if fall := facts.less_rise(f"balance.{name}", period):
                yield Tie(stated, fall if name in WORKING_ASSETS else negated(fall))


@check(
    rule="dividends paid to the company's shareholders in the cash flows ≠ dividends declared out"
    " of retained earnings − the rise in dividends payable (nil if the balance sheet has no such"
    " line)",
    needs="dividends paid, dividends declared and any dividends payable",
)
def dividends_mismatch(facts: Facts) -> Iterator[Tie]:
    for period, paid in facts[roles.CASH_FLOW_DIVIDENDS].items():
        declared = facts.during(roles.within(roles.EQUITY_DIVIDENDS, "retained_earnings"), period)
        fall = facts.less_rise(roles.DIVIDENDS_PAYABLE, period)
        if declared and fall is not None:
            yield Tie(negated(paid), negated(declared) + fall)


@check(
    rule="the year's depreciation differs between the cash flows, the fixed-asset note and, where"
    " it is a line there, the income statement",
    needs="depreciation in two of the cash flows, the income statement and a fixed-asset note",
)
def depreciation_mismatch(facts: Facts) -> Iterator[Tie]:
    return facts.agree(roles.CASH_FLOW_DEPRECIATION, roles.DEPRECIATION_CHARGE, roles.DEPRECIATION)


@check(
    rule="cash paid for fixed assets ≠ additions in the fixed-asset note − the rise in capital"
    " expenditure payable (nil if the balance sheet has no such line)",
    needs="purchases of fixed assets in the cash flows, and additions in a note",
)
def capex_mismatch(facts: Facts) -> Iterator[Tie]:
    for period, paid in facts[roles.CASH_FLOW_CAPEX].items():
        additions = facts.during(roles.COST_ADDITIONS, period)
        fall = facts.less_rise(roles.CAPEX_PAYABLE, period)
        if additions and fall is not None:
            yield Tie(negated(paid), additions + fall)


@check(
    rule="debt (borrowings) raised or repaid in the cash flows ≠ that movement in the debt note",
    needs="borrowings in the cash flows, and a roll-forward of debt",
)
def borrowings_mismatch(facts: Facts) -> Iterator[Tie]:
    yield from facts.agree(roles.CASH_FLOW_DEBT_RAISED, roles.DEBT_RAISED)
    yield from facts.agree(roles.CASH_FLOW_DEBT_REPAID, roles.DEBT_REPAID)


@check(
    rule="share-based pay, share issues, buybacks or distributions to non-controlling interests in"
    " the cash flows ≠ that row's total in the statement of equity",
    needs="share-based pay or share transactions in both the cash flows and the equity statement",
)
def equity_flow_mismatch(facts: Facts) -> Iterator[Tie]:
    for name in ("share_based_pay", "share_issue", "buyback", "nci_distribution"):
        yield from facts.agree(f"cash_flow.{name}", f"equity.{name}")
