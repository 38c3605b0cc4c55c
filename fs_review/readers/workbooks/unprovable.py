"""Comparisons that a correct set of statements can fail, for a reason that the set itself shows.

Such a gap is listed as not checked, with its size. It is neither a finding nor a pass.
"""

import re
from collections.abc import Sequence

from fs_review.readers.workbooks.draft import Draft
from fs_review.tieout.checks import Tie, find_ties
from fs_review.tieout.key import Workings
from fs_review.tieout.model import Statements, size
from fs_review.tieout.text import format_number

_TRACED_FLOWS = (
    "working_capital_mismatch",
    "equity_flow_mismatch",
    "dividends_mismatch",
    "capex_mismatch",
    "borrowings_mismatch",
    "depreciation_mismatch",
)
_NON_CASH = re.compile(
    r"exchange rate|foreign (currency|exchange)|currency translation|discontinued|divest"
    r"|acquisitions?\b(?! of (property|equip|plant|fixed|tangible))|business(es)? (comb|acq)"
)
_OTHER_CASH = re.compile("restricted|held for sale")
_OTHER_OWNERS = re.compile("noncontrolling|minority|redeemable")
_OTHER_CLAIMS = re.compile("preferred|preference|participating|available (to|for) common")


def withhold_unprovable(statements: Statements, drafts: Sequence[Draft]) -> None:
    def shows(pattern: re.Pattern[str], *kinds: str) -> bool:
        chosen = (draft for draft in drafts if draft.kind in kinds)
        return any(pattern.search(entry.key) for draft in chosen for entry in draft.entries)

    roles = {line.role for table in statements.tables for line in table.lines}
    has_other_owners = shows(_OTHER_OWNERS, "income", "balance")
    reasons: dict[str, str] = {}
    if shows(_NON_CASH, "cash_flow"):
        reasons |= dict.fromkeys(_TRACED_FLOWS, "acquisitions or exchange rates move balances too")
    if shows(_OTHER_CASH, "cash_flow") and "cash_bridge.other" not in roles:
        reasons["cash_mismatch"] = "the cash flows include restricted cash that no line shows"
    if has_other_owners:
        reasons["oci_mismatch"] = "other owners have a share in it"
    if has_other_owners and ("income.parent_income" not in roles or "balance.mezzanine" in roles):
        reasons["net_income_mismatch"] = reasons["eps_error"] = "other owners have a share in it"
    if shows(_OTHER_CLAIMS, "income"):
        reasons["eps_error"] = "other shares have a claim on profit"

    workings = Workings(statements)
    for tie in find_ties(statements) if reasons else ():
        is_placed = all(figure.placed for figure in tie.figures())
        if tie.kind in reasons and is_placed and tie.is_broken() and _may_be_explained(tie, roles):
            statements.unplaced.append(
                f"{workings.place(tie.stated[0][1])} is {format_number(size(tie.gap()))} from"
                f" {workings.place(tie.expected[0][1])}, which may be right: {reasons[tie.kind]}"
            )
            for _, figure in tie.stated:
                figure.placed = False


def _may_be_explained(tie: Tie, roles: set[str | None]) -> bool:
    """Restricted cash that is not shown can only make the cash-flow total the larger."""
    return tie.kind != "cash_mismatch" or (tie.gap() > 0 and "balance.restricted_cash" not in roles)
