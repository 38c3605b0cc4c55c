"""The checks. A level lists its own; CHECKS lists those for users' statements."""

from collections.abc import Iterable

from fs_review.tieout.checks import cash, equity, notes, ratios, report, sums
from fs_review.tieout.checks.check import Check
from fs_review.tieout.checks.facts import Facts
from fs_review.tieout.checks.tie import Tie
from fs_review.tieout.model import Statements

__all__ = ["CHECKS", "Check", "Tie", "find_ties"]

# What `fs-review check` runs, and an imported task draws on, by kind.
CHECKS = {
    each.kind: each
    for each in (
        cash.cash_mismatch,
        cash.working_capital_mismatch,
        cash.dividends_mismatch,
        cash.depreciation_mismatch,
        cash.capex_mismatch,
        cash.borrowings_mismatch,
        cash.equity_flow_mismatch,
        equity.net_income_mismatch,
        equity.equity_balance_mismatch,
        equity.opening_balance_mismatch,
        equity.profit_attribution_error,
        equity.oci_mismatch,
        notes.note_to_face_mismatch,
        notes.allowance_mismatch,
        notes.debt_maturity_mismatch,
        notes.tax_reconciliation_mismatch,
        ratios.eps_error,
        ratios.dividends_per_share_error,
        ratios.tax_rate_error,
        report.comparative_mismatch,
        report.segment_mismatch,
        report.narrative_mismatch,
        sums.unbalanced_balance_sheet,
        sums.retained_earnings_mismatch,
        sums.casting_error,
        sums.cash_rollforward_error,
        sums.cross_casting_error,
        sums.equity_rollforward_error,
        sums.note_rollforward_error,
    )
}


def find_ties(statements: Statements, checks: Iterable[Check] = CHECKS.values()) -> list[Tie]:
    """Every comparison that the checks can make on these statements, broken or not."""
    facts = Facts(statements)
    ties = []
    for entry in checks:
        for tie in entry.find(facts):
            tie.kind = entry.kind
            ties.append(tie)
    return ties
