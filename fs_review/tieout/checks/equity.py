"""Checks that follow profit and equity from one statement to the next."""

from collections.abc import Iterator

from fs_review.tieout.checks.check import check
from fs_review.tieout.checks.facts import Facts
from fs_review.tieout.checks.tie import Tie


@check(
    rule="net income (profit or loss for the year) differs between the income statement and"
    " another primary statement; with non-controlling interests, retained earnings take the"
    " parent's share and the non-controlling column takes the rest",
    needs="net income on the income statement and on another statement",
)
def net_income_mismatch(facts: Facts) -> Iterator[Tie]:
    whole = ["cash_flow.net_income", "comprehensive.net_income", "equity.net_income"]
    parent = ["equity.net_income:retained_earnings", "equity.net_income:parent_equity"]
    if facts["income.parent_income"]:
        yield from facts.agree(*whole, "income.net_income")
        yield from facts.agree(*parent, "cash_flow.parent_income", "income.parent_income")
        yield from facts.agree("equity.net_income:nci", "income.nci_income")
    else:
        yield from facts.agree(*whole, *parent, "income.net_income")


@check(
    rule="an opening or closing balance in the statement of retained earnings or of equity ≠ the"
    " same line of the balance sheet at that date",
    needs="equity balances in both the statement of equity and the balance sheet",
)
def equity_balance_mismatch(facts: Facts) -> Iterator[Tie]:
    """The column with component NAME goes with the line whose role is `balance.NAME`."""
    for role in facts.starting_with("equity.closing"):
        component = role.removeprefix("equity.closing")
        face = f"balance.{component[1:] or 'total_equity'}"
        for day, stated in facts.balances("equity", component):
            if expected := facts.at(face, day):
                yield Tie(stated, expected)


@check(
    rule="a year's opening balance (of cash, of retained earnings, or in a note's roll-forward) ≠"
    " the previous year's closing balance in the same table",
    needs="a roll-forward over two consecutive periods",
)
def opening_balance_mismatch(facts: Facts) -> Iterator[Tie]:
    for role, openings in facts.by_role.items():
        if ".opening" in role and not role.startswith("published."):
            for period, stated in openings.items():
                if closing := facts.ending(role.replace(".opening", ".closing"), period.start):
                    yield Tie(stated, closing)


@check(
    rule="on the income statement, the parent's share + the non-controlling share ≠ net income",
    needs="net income attributed to the parent and to non-controlling interests",
)
def profit_attribution_error(facts: Facts) -> Iterator[Tie]:
    for period, parent in facts["income.parent_income"].items():
        minority = facts.during("income.nci_income", period)
        if minority and (whole := facts.during("income.net_income", period)):
            yield Tie(parent + minority, whole)


@check(
    rule="total other comprehensive income in the statement of comprehensive income ≠ that row's"
    " total in the statement of equity",
    needs="other comprehensive income in its own statement and in the statement of equity",
)
def oci_mismatch(facts: Facts) -> Iterator[Tie]:
    return facts.agree("comprehensive.other", "equity.oci", "equity.oci:aoci")
