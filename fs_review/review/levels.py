"""Each level is a record of its parts, so a new part changes no level that does not list it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from fs_review.review.books import profiles
from fs_review.review.books.profiles import Profile
from fs_review.review.layout.wording import WORDING, Wording
from fs_review.review.planting import slips
from fs_review.review.planting.slips import Planter
from fs_review.tieout.checks import Check, cash, equity, notes, ratios, report, sums


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Level:
    # The kinds of defect, in the prompt's order.
    checks: tuple[Check, ...]
    # Ties that a reader could make though the prompt omits them. No defect may break one.
    unlisted_checks: tuple[Check, ...] = ()
    planters: tuple[Planter, ...]
    profiles: tuple[Profile, ...]
    wording: Mapping[str, Wording]
    years: int
    most_defects: int
    # Four short statements, where each defect breaks one basic identity and nothing else.
    small: bool = False
    # A statement of changes in equity, per-share figures and notes.
    notes: bool = False
    rounded: bool = False
    look_alikes: bool = False
    # Segments, narrative and last year's statements, read through tools.
    annual_report: bool = False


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

_LEVEL_1 = Level(
    checks=_IDENTITIES,
    unlisted_checks=_ACROSS_STATEMENTS,
    planters=(
        slips.stale_figure,
        slips.transposed_digits,
        slips.swapped_years,
        slips.line_omitted_or_doubled,
        slips.flipped_sign,
        slips.bridge_ignored,
        slips.wrong_share_of_profit,
    ),
    profiles=(
        profiles.RETAILER,
        profiles.MANUFACTURER,
        profiles.SOFTWARE,
        profiles.SERVICES,
        profiles.UTILITY,
        profiles.HAULIER,
        profiles.START_UP,
    ),
    wording=WORDING,
    years=1,
    most_defects=1,
    small=True,
)
_LEVEL_2 = replace(
    _LEVEL_1,
    checks=_LEVEL_1.checks + _ACROSS_STATEMENTS,
    unlisted_checks=_NOTES,
    years=2,
    most_defects=2,
    small=False,
)
_LEVEL_3 = replace(
    _LEVEL_2, checks=_LEVEL_2.checks + _NOTES, unlisted_checks=_GROUP, most_defects=3, notes=True
)
_LEVEL_4 = replace(
    _LEVEL_3,
    checks=_LEVEL_3.checks + _GROUP,
    unlisted_checks=_REPORT,
    most_defects=4,
    rounded=True,
    look_alikes=True,
)
_LEVEL_5 = replace(
    _LEVEL_4,
    checks=_LEVEL_4.checks + _REPORT,
    unlisted_checks=(),
    years=3,
    most_defects=6,
    annual_report=True,
)

LEVELS = {1: _LEVEL_1, 2: _LEVEL_2, 3: _LEVEL_3, 4: _LEVEL_4, 5: _LEVEL_5}
