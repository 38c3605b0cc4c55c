"""A report's habits of layout."""

from collections.abc import Sequence
from typing import NamedTuple

from fs_review.core.seeding import Stream
from fs_review.review.annual.group import Group


class Odds(NamedTuple):
    """The percentage of reports with a habit."""

    us_gaap: int
    ifrs: int


# Under US GAAP, the first seven follow real filings (benchmarks/filings_shapes.py). One that no
# filing has keeps a small share.
_HABITS = {
    "balance_sheet_first": Odds(36, 20),
    "cash_flows_before_equity": Odds(38, 20),
    "oldest_first": Odds(8, 10),
    "unlabelled_totals": Odds(12, 40),
    "negative_expenses": Odds(24, 85),
    "total_liabilities": Odds(70, 80),
    "direct_method": Odds(4, 18),
    "brackets": Odds(90, 70),
    "indents_items": Odds(50, 50),
    "splits_revenue": Odds(65, 40),
    "gross_profit": Odds(55, 85),
    "total_expenses": Odds(70, 35),
    "net_finance": Odds(35, 40),
    "deducts_minority": Odds(75, 0),
    "liquid_subtotal": Odds(25, 0),
    "restricted_cash_on_face": Odds(50, 40),
    "noncurrent_first": Odds(0, 70),
    "equity_first": Odds(0, 45),
    "net_assets": Odds(0, 30),
    "parent_equity_column": Odds(55, 70),
    "starts_from_pretax": Odds(0, 55),
    "starts_from_continuing": Odds(40, 40),
    "interest_in_financing": Odds(0, 40),
    "interest_in_investing": Odds(0, 45),
    "one_depreciation_line": Odds(50, 30),
    "right_of_use_line": Odds(25, 55),
    "bare_working_capital": Odds(60, 25),
    "signed_working_capital": Odds(50, 60),
    "net_roll_forward": Odds(45, 30),
    "splits_current_tax": Odds(75, 35),
    "segments_subtotal": Odds(45, 45),
    "segment_assets": Odds(70, 60),
    "details_note": Odds(45, 15),
    "interest_in_debt_note": Odds(45, 15),
    "one_intangibles_note": Odds(65, 50),
    "revenue_note": Odds(60, 60),
    # Only a level that names these has them.
    "totals_first": Odds(0, 45),
    "net_current_assets": Odds(0, 55),
    "combined_statement": Odds(0, 55),
}
_BY_NAME_ONLY = ("totals_first", "net_current_assets", "combined_statement")


def choose_habits(group: Group, layouts: Sequence[str], draws: Stream) -> frozenset[str]:
    habits = {
        name
        for name, odds in _HABITS.items()
        if draws.chance(odds.ifrs if group.home.ifrs else odds.us_gaap)
        and (name in layouts or name not in _BY_NAME_ONLY)
    }
    if not group.industry.classified:
        habits.discard("net_current_assets")
    if layouts and habits.isdisjoint(layouts):
        habits.add(layouts[0])
    if "net_current_assets" in habits:
        # That format prints no total of assets for a segment note to agree with.
        habits.discard("segment_assets")
    if "totals_first" in habits:
        habits -= {"indents_items", "unlabelled_totals"}
    return frozenset(habits)
