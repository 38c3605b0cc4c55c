"""Ways to answer without doing the work, for `fs-review baselines`."""

from typing import Any

from fs_review.core.environment import Policy
from fs_review.core.episode import Episode
from fs_review.core.task import Task
from fs_review.review.mining import mined_relations
from fs_review.review.task import ReviewTask
from fs_review.tieout.checks.facts import Facts
from fs_review.tieout.checks.tie import total
from fs_review.tieout.key import json_number
from fs_review.tieout.model import Number

# The naive reader is granted some sense of rounding.
_NAIVE_TOLERANCE = 2


def say_clean(task: Task, _: Episode) -> dict[str, Any]:
    return {"findings": []}


def flag_everything(task: Task, _: Episode) -> dict[str, Any]:
    assert isinstance(task, ReviewTask)
    return {"findings": list(task.kinds)}


def naive_identities(task: Task, _: Episode) -> dict[str, Any]:
    """The three basic identities on the latest year, blind to every look-alike."""
    assert isinstance(task, ReviewTask)
    facts = Facts(task.statements)
    # An imported set may lack any statement.
    periods = facts["income.net_income"] or facts["balance.total_assets"]
    if not periods:
        return {"findings": []}
    year = max(periods, key=lambda period: period.end)

    def closing(*roles: str) -> Number:
        """The figure of the first role that is printed."""
        return next((total(t) for role in roles if (t := facts.ending(role, year.end))), 0)

    liabilities = closing("balance.total_liabilities") or closing(
        "balance.total_liabilities_and_equity"
    ) - closing("balance.total_equity") - closing("balance.mezzanine")
    equity = closing("balance.parent_equity", "balance.total_equity")
    retained = "equity.closing:retained_earnings"
    opening = closing("equity.opening:retained_earnings") or total(
        facts.ending(retained, year.start)
    )
    earned = closing("income.net_income") + closing("equity.dividends:retained_earnings")
    gaps = {
        "unbalanced_balance_sheet": closing("balance.total_assets") - liabilities - equity,
        "retained_earnings_mismatch": opening + earned - closing(retained),
        "cash_mismatch": closing("balance.cash") - closing("cash_flow.closing"),
    }
    return {
        "findings": [
            {"kind": kind, "difference": json_number(gap)}
            for kind, gap in gaps.items()
            if kind in task.kinds and not -_NAIVE_TOLERANCE <= gap <= _NAIVE_TOLERANCE
        ]
    }


POLICIES: dict[str, Policy] = {
    "always clean": say_clean,
    "flag every kind": flag_everything,
    "three naive identities": naive_identities,
    "mined relations": mined_relations,
}
