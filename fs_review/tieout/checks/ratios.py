"""Checks that recompute a printed ratio."""

from collections.abc import Iterator

from fs_review.tieout import roles
from fs_review.tieout.checks.check import check
from fs_review.tieout.checks.facts import Facts
from fs_review.tieout.checks.tie import Tie


def _ratios(facts: Facts, role: str, of: str, per: str, times: int = 1) -> Iterator[Tie]:
    for period, stated in facts[role].items():
        amount, divisor = facts.during(of, period), facts.during(per, period)
        if amount and len(divisor) == 1 and divisor[0][1].value and stated[0][1].step:
            yield Tie(stated, amount, divisor[0], times)


@check(
    rule="basic or diluted earnings per share ≠ the income statement's net income (the parent's"
    " share, if it is split) ÷ the basic or diluted weighted-average shares",
    needs="earnings per share with the profit and share counts behind it",
)
def eps_error(facts: Facts) -> Iterator[Tie]:
    profit = roles.PARENT_INCOME if facts[roles.PARENT_INCOME] else roles.NET_INCOME
    for basis in ("basic", "diluted"):
        yield from _ratios(facts, f"income.{basis}_eps", profit, f"income.{basis}_shares")


@check(
    rule="dividends per share ≠ dividends declared out of retained earnings ÷ the basic"
    " weighted-average shares",
    needs="dividends per share with the dividends and share count behind it",
)
def dividends_per_share_error(facts: Facts) -> Iterator[Tie]:
    declared = roles.within(roles.EQUITY_DIVIDENDS, "retained_earnings")
    return _ratios(facts, roles.DIVIDENDS_PER_SHARE, declared, roles.BASIC_SHARES, -1)


@check(
    rule="the effective tax rate ≠ the rate reconciliation's total ÷ its profit before tax",
    needs="a rate reconciliation with an effective tax rate",
)
def tax_rate_error(facts: Facts) -> Iterator[Tie]:
    return _ratios(
        facts, roles.EFFECTIVE_TAX_RATE, roles.TAX_RATE_TOTAL, roles.TAX_RATE_PRETAX, 100
    )
