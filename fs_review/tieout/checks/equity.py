"""Checks that follow profit and equity from one statement to the next."""

from collections.abc import Iterator

from fs_review.tieout import roles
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
    whole = [roles.CASH_FLOW_NET_INCOME, roles.COMPREHENSIVE_NET_INCOME, roles.EQUITY_NET_INCOME]
    parent = [
        roles.within(roles.EQUITY_NET_INCOME, "retained_earnings"),
        roles.within(roles.EQUITY_NET_INCOME, "parent_equity"),
    ]
    if facts[roles.PARENT_INCOME]:
        yield from facts.agree(*whole, roles.NET_INCOME)
        yield from facts.agree(*parent, roles.CASH_FLOW_PARENT_INCOME, roles.PARENT_INCOME)
        yield from facts.agree(roles.within(roles.EQUITY_NET_INCOME, "nci"), roles.NCI_INCOME)
    else:
        yield from facts.agree(*whole, *parent, roles.NET_INCOME)


@check(
    rule="an opening or closing balance in the statement of retained earnings or of equity ≠ the"
    " same line of the balance sheet at that date",
    needs="equity balances in both the statement of equity and the balance sheet",
)
def equity_balance_mismatch(facts: Facts) -> Iterator[Tie]:
    """The column with component NAME goes with the line whose role is `balance.NAME`."""
    for role in facts.starting_with(roles.CLOSING_EQUITY):
        component = role.removeprefix(roles.CLOSING_EQUITY)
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
    for period, parent in facts[roles.PARENT_INCOME].items():
        minority = facts.during(roles.NCI_INCOME, period)
        if minority and (whole := facts.during(roles.NET_INCOME, period)):
            yield Tie(parent + minority, whole)


@check(
    rule="total other comprehensive income in the statement of comprehensive income ≠ that row's"
    " total in the statement of equity",
    needs="other comprehensive income in its own statement and in the statement of equity",
)
def oci_mismatch(facts: Facts) -> Iterator[Tie]:
    return facts.agree(roles.OCI, roles.EQUITY_OCI, roles.within(roles.EQUITY_OCI, "aoci"))
