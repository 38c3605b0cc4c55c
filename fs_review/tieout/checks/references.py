"""The note numbers on the face of the statements."""

from collections.abc import Iterator
from functools import partial

from fs_review.tieout.checks.check import check
from fs_review.tieout.checks.facts import Facts
from fs_review.tieout.checks.tie import Assertion, Tie
from fs_review.tieout.model import Figure, Statements

# For a line that may cite a note, the roles that a note about it holds.
SUPPORT = {
    "income.revenue": ("revenue.total", "segments.revenue"),
    "income.interest": ("finance_costs.total",),
    "income.associates": ("associates.closing",),
    "income.tax": ("tax.total",),
    "income.discontinued": ("discontinued.total",),
    "comprehensive.remeasurement": ("pension.closing",),
    "balance.restricted_cash": ("cash_bridge.total",),
    "balance.receivables": ("receivables.total",),
    "balance.inventory": ("inventory.total",),
    "balance.fixed_assets": ("depreciation.charge",),
    "balance.right_of_use": ("right_of_use.closing",),
    "balance.goodwill": ("goodwill.closing",),
    "balance.intangibles": ("intangibles.closing",),
    "balance.associates": ("associates.closing",),
    "balance.accrued": ("accrued.total",),
    "balance.current_debt": ("debt.closing",),
    "balance.long_term_debt": ("debt.closing",),
    "balance.debt": ("debt.closing",),
    "balance.current_leases": ("leases.closing",),
    "balance.long_term_leases": ("leases.closing",),
    "balance.leases": ("leases.closing",),
    "balance.provisions": ("provisions.closing",),
    "balance.pension": ("pension.closing",),
    "cash_flow.share_based_pay": ("share_pay.total",),
    "cash_flow.acquisition": ("acquisition.price",),
    "cash_flow.business_sold": ("discontinued.total",),
    "cash_flow.debt_repaid": ("debt.closing",),
    "cash_flow.lease_principal": ("leases.closing",),
}


def roles_by_note(statements: Statements) -> dict[int, set[str]]:
    held: dict[int, set[str]] = {}
    for table in statements.tables:
        if table.note:
            held.setdefault(table.note, set()).update(
                line.role for line in table.lines if line.role
            )
    return held


def notes_about(role: str, held: dict[int, set[str]]) -> list[int]:
    return [number for number, roles in held.items() if not roles.isdisjoint(SUPPORT[role])]


def _cites_one_of(notes: list[int], cited: Figure) -> bool:
    return cited.value in notes


@check(
    rule="a line of a primary statement cites a note that does not deal with that item; give the"
    " line's amount for the latest year as the difference",
    needs="note numbers on the face of the statements",
)
def note_reference_error(facts: Facts) -> Iterator[Tie]:
    held = roles_by_note(facts.statements)
    for table in facts.statements.tables:
        for line in table.lines:
            if line.note and line.role:
                periods = facts[line.role]
                latest = periods[max(periods, key=lambda period: period.end)]
                holds = partial(_cites_one_of, notes_about(line.role, held), line.note)
                yield Assertion([(1, line.note)], latest, holds=holds)
