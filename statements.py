"""The sets that `python server.py` serves as fs-review's `train` and `test` splits.

Each list starts with four fixed sets, written out in fs_review/review/fixed_sets.py. To add your
own, append it as below. The server checks every set at start, and stops at one that does not
cast or whose `defects` disagree with the checks.

TRAIN_STATEMENTS.append(
    StatementSet(
        id="wren-cycles",
        company="Wren Cycle Works Ltd",
        year_end="2025-12-31",
        currency="GBP",
        revenue={"Bicycle sales": 410_300, "Repairs": 96_450},
        total_revenue=506_750,
        expenses={"Cost of sales": 288_900, "Wages and rent": 161_200, "Tax": 11_350},
        total_expenses=461_450,
        net_income=45_300,
        opening_retained_earnings=82_100,
        dividends=20_000,
        closing_retained_earnings=107_400,
        cash=38_650,
        other_assets={"Inventory": 94_200, "Workshop equipment, net": 41_800},
        total_assets=174_650,
        liabilities={"Trade payables": 37_250, "Bank loan": 25_000},
        total_liabilities=62_250,
        capital={"Share capital": 5_000},
        total_equity=112_400,
        total_liabilities_and_equity=174_650,
        operating_cash_flow=48_900,
        investing_cash_flow=-12_400,
        financing_cash_flow=-27_500,
        net_change_in_cash=9_000,
        opening_cash=27_850,
        closing_cash=36_850,  # The balance sheet says 38,650.
        defects=["cash_mismatch"],
    )
)
"""

from fs_review import StatementSet
from fs_review.review.fixed_sets import TEST_SETS, TRAIN_SETS

TRAIN_STATEMENTS: list[StatementSet] = [*TRAIN_SETS]
TEST_STATEMENTS: list[StatementSet] = [*TEST_SETS]
