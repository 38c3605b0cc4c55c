"""Each level is a record of its parts, so a new part changes no level that does not list it."""

from dataclasses import dataclass, replace
from typing import Protocol

from fs_review.core.spec import Spec
from fs_review.review.annual.assemble import AnnualReports
from fs_review.review.books import profiles
from fs_review.review.layout.assemble import Sets
from fs_review.review.layout.wording import WORDING
from fs_review.review.planting import misreadings, slips
from fs_review.review.planting.slips import Planter
from fs_review.review.prompt import Brief
from fs_review.tieout.checks import (
    Check,
    annual,
    cash,
    commentary,
    equity,
    notes,
    ratios,
    references,
    report,
    sums,
)
from fs_review.tieout.model import Statements


class Source(Protocol):
    def profile_names(self) -> tuple[str, ...]: ...

    def draw(self, spec: Spec) -> tuple[Statements, str]:
        """Statements that tie, and the name of their company's profile."""


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Level:
    # It lists the profiles and wordings.
    source: Source
    # Its checks are the kinds of defect, in the prompt's order.
    brief: Brief
    # Ties that a reader could make though the prompt omits them. No defect may break one.
    unlisted_checks: tuple[Check, ...] = ()
    planters: tuple[Planter, ...]
    # Kinds that are drawn once more for each time that they stand here.
    favoured: tuple[str, ...] = ()
    # What `transfer-N` is made from.
    transfer: "Level | None" = None


_IDENTITIES = (
    cash.cash_mismatch,
    sums.retained_earnings_mismatch,
    sums.unbalanced_balance_sheet,
)
_ACROSS_STATEMENTS = (
    sums.cash_rollforward_error,
    sums.casting_error,
    cash.dividends_mismatch,
    equity.equity_balance_mismatch,
    equity.net_income_mismatch,
    equity.opening_balance_mismatch,
    cash.working_capital_mismatch,
)
_NOTES = (
    notes.allowance_mismatch,
    cash.borrowings_mismatch,
    cash.capex_mismatch,
    sums.cross_casting_error,
    notes.debt_maturity_mismatch,
    cash.depreciation_mismatch,
    ratios.dividends_per_share_error,
    ratios.eps_error,
    cash.equity_flow_mismatch,
    sums.equity_rollforward_error,
    sums.note_rollforward_error,
    notes.note_to_face_mismatch,
    ratios.tax_rate_error,
    notes.tax_reconciliation_mismatch,
)
_GROUP = (report.comparative_mismatch, equity.oci_mismatch, equity.profit_attribution_error)
_REPORT = (report.narrative_mismatch, report.segment_mismatch)

_CLERICAL = (
    slips.stale_figure,
    slips.transposed_digits,
    slips.swapped_years,
    slips.line_omitted_or_doubled,
)
_PLANTERS = (
    *_CLERICAL,
    slips.flipped_sign,
    slips.bridge_ignored,
    slips.wrong_share_of_profit,
)
_PROFILES = (
    profiles.RETAILER,
    profiles.MANUFACTURER,
    profiles.SOFTWARE,
    profiles.SERVICES,
    profiles.UTILITY,
    profiles.HAULIER,
    profiles.START_UP,
)
_SETS = Sets(profiles=_PROFILES, wording=WORDING, years=2)
_GROUP_SETS = replace(_SETS, notes=True, rounded=True, look_alikes=True)

_ANNUAL_REPORT = (
    sums.unbalanced_balance_sheet,
    annual.casting_error,
    sums.cross_casting_error,
    sums.cash_rollforward_error,
    sums.retained_earnings_mismatch,
    sums.equity_rollforward_error,
    annual.note_rollforward_error,
    equity.opening_balance_mismatch,
    cash.cash_mismatch,
    equity.equity_balance_mismatch,
    equity.net_income_mismatch,
    annual.profit_attribution_error,
    annual.oci_mismatch,
    annual.eps_error,
    annual.add_back_mismatch,
    annual.depreciation_mismatch,
    annual.working_capital_mismatch,
    annual.interest_paid_mismatch,
    annual.tax_paid_mismatch,
    cash.capex_mismatch,
    cash.borrowings_mismatch,
    cash.dividends_mismatch,
    cash.equity_flow_mismatch,
    annual.note_to_face_mismatch,
    notes.allowance_mismatch,
    notes.debt_maturity_mismatch,
    annual.lease_mismatch,
    annual.acquisition_mismatch,
    notes.tax_reconciliation_mismatch,
    ratios.tax_rate_error,
    annual.segment_mismatch,
    annual.comparative_mismatch,
    references.note_reference_error,
    commentary.narrative_mismatch,
    commentary.unit_error,
    commentary.percentage_error,
    commentary.direction_error,
)
_UNSEEN = (
    annual.associates_mismatch,
    annual.pension_mismatch,
    annual.net_debt_mismatch,
    annual.adjusted_profit_mismatch,
)
_NEEDS_READING = (
    "note_reference_error",
    "narrative_mismatch",
    "unit_error",
    "percentage_error",
    "direction_error",
    "acquisition_mismatch",
    "note_to_face_mismatch",
) * 2
_ANNUAL_PLANTERS = (
    *_CLERICAL,
    slips.flipped_sign._replace(kinds=("working_capital_mismatch", "oci_mismatch")),
    slips.bridge_ignored._replace(
        kinds=(
            "cash_mismatch",
            "dividends_mismatch",
            "capex_mismatch",
            "comparative_mismatch",
            "tax_paid_mismatch",
            "lease_mismatch",
        )
    ),
    slips.wrong_share_of_profit,
    misreadings.wrong_note,
    misreadings.wrong_word,
    misreadings.acquisition_left_out,
    misreadings.acquired_balance_kept,
)
_ANNUAL_BRIEF = Brief(
    _ANNUAL_REPORT,
    6,
    rounded=True,
    through_tools=True,
    conventions=(
        "Allowances count in last digits: where amounts have one decimal, 3 of them are 0.3.",
        "An item may have different names in different sections, and one label may mean different"
        " things. A total may have no label. A note that reconciles profit to operating cash flow"
        " counts as part of the cash-flow statement.",
        "The commentary is compared with the primary statements, or with the note that alone gives"
        " the figure. It rounds amounts in its own unit: allow half of its last digit, and give"
        " your difference in the units of the tables. Its percentages have the allowance of a"
        " rate. A measure that the report does not let you recompute is no defect.",
        "A wrong note number, unit or direction has no gap, so its rule says which amount to give"
        " as the difference.",
    ),
)

LEVELS = {
    1: Level(
        source=replace(_SETS, years=1, small=True),
        brief=Brief(_IDENTITIES, 1, small=True),
        unlisted_checks=_ACROSS_STATEMENTS,
        planters=_PLANTERS,
    ),
    2: Level(
        source=_SETS,
        brief=Brief(_IDENTITIES + _ACROSS_STATEMENTS, 2),
        unlisted_checks=_NOTES,
        planters=_PLANTERS,
    ),
    3: Level(
        source=replace(_SETS, notes=True),
        brief=Brief(_IDENTITIES + _ACROSS_STATEMENTS + _NOTES, 3),
        unlisted_checks=_GROUP,
        planters=_PLANTERS,
    ),
    4: Level(
        source=_GROUP_SETS,
        brief=Brief(_IDENTITIES + _ACROSS_STATEMENTS + _NOTES + _GROUP, 4, rounded=True),
        unlisted_checks=_REPORT,
        planters=_PLANTERS,
    ),
    5: Level(
        source=replace(_GROUP_SETS, years=3, annual_report=True),
        brief=Brief(
            _IDENTITIES + _ACROSS_STATEMENTS + _NOTES + _GROUP + _REPORT,
            6,
            rounded=True,
            through_tools=True,
            with_published=True,
        ),
        planters=_PLANTERS,
    ),
    6: Level(
        source=AnnualReports(
            profiles=(
                "retailer",
                "manufacturer",
                "software",
                "pharmaceuticals",
                "airline",
                "utility",
                "telecommunications",
                "hotels",
                "consultancy",
                "hospitals",
                "property",
                "homebuilder",
            ),
            wordings=("us_gaap", "ifrs"),
        ),
        brief=_ANNUAL_BRIEF,
        planters=_ANNUAL_PLANTERS,
        favoured=_NEEDS_READING,
        transfer=Level(
            source=AnnualReports(
                profiles=("mining", "shipping", "broadcaster", "brewer", "equipment-hire"),
                wordings=("statutory",),
                layouts=("totals_first", "net_current_assets", "combined_statement"),
                extras=("associates", "pension", "adjusted_measures"),
            ),
            brief=replace(_ANNUAL_BRIEF, checks=_ANNUAL_REPORT + _UNSEEN),
            planters=_ANNUAL_PLANTERS,
            favoured=_NEEDS_READING + tuple(check.kind for check in _UNSEEN) * 2,
        ),
    ),
}
