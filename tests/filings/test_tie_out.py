"""What `check` finds in a filing, and what it owns up to not checking."""

import copy
from decimal import Decimal

import pytest

from fs_review.readers import read_statements
from fs_review.tieout.tie_out import tie_out
from tests.filings.writing import (
    D23,
    D24,
    EQUITY,
    Y23,
    Y24,
    Filing,
    Sheet,
    equity_by_period,
    rows,
)

BASIC = {"unbalanced_balance_sheet", "retained_earnings_mismatch", "cash_mismatch"}


def found(report):
    return {(finding.kind, finding.difference) for finding in report.findings}


def reasons(report):
    return "\n".join(item.reason for item in report.not_checked if item.kind is None)


@pytest.mark.parametrize("by_period", [False, True])
def test_a_sound_filing_ties_in_either_layout_of_equity(filing, checked, by_period):
    if by_period:
        filing.equity = equity_by_period()
    report = checked(filing)
    assert found(report) == set()
    assert set(report.checked) >= BASIC | {"eps_error", "profit_attribution_error"}
    assert reasons(report).endswith("nothing to compare with for “Interest paid”")
    assert len(reasons(report).splitlines()) == 1


def test_statements_are_read_as_printed(filing, checked):
    statements = checked(filing).statements
    assert statements.entity == "Harbour Tools Inc."
    sheets = (filing.balance, filing.income, filing.equity, filing.flows)
    for sheet, table in zip(sheets, statements.tables, strict=False):
        assert (table.title, table.caption) == (sheet.title, "(in thousands)")
        assert [column.label for column in table.columns] == sheet.headers
        read = [(x.label, [figure and figure.value for figure in x.figures]) for x in table.lines]
        assert read == [(row.label, row.values) for row in sheet.rows]


@pytest.mark.parametrize("name", ["balance", "income", "equity", "flows"])
@pytest.mark.integration
def test_every_changed_figure_is_caught(checked, name):
    for position, row in enumerate(getattr(Filing(), name).rows):
        column = position % 2
        if row.values and row.values[column] is not None and row.label != "Interest paid":
            filing = Filing()
            change = Decimal("0.37") if row.unit == "pershare" else 437
            getattr(filing, name).rows[position].values[column] += change
            gaps = {gap for _, gap in found(checked(filing))}
            assert gaps if row.unit == "shares" else change in gaps, row.label


@pytest.mark.parametrize(("change", "gaps"), [(2, set()), (3, {3})])
def test_three_lines_and_their_total_may_be_two_apart(filing, checked, change, gaps):
    filing.balance.row("Inventories").values[0] += change
    assert {gap for _, gap in found(checked(filing))} == gaps


def test_a_flipped_sign_is_not_explained_away(filing, checked):
    filing.flows.row("Other").values[1] *= -1
    filing.income.row("Interest expense").values[0] *= -1
    assert found(checked(filing)) == {("casting_error", 286), ("casting_error", 1024)}


def test_a_line_left_out_of_its_total_is_a_finding(filing, checked):
    filing.flows.row("Equipment bought").values[0] -= 900
    filing.flows.rows[6:6] = rows((Y24, Y23), ("Land bought", "PaymentsToAcquireLand", 0, -75))
    assert found(checked(filing)) == {("casting_error", 900), ("casting_error", 75)}


def test_a_total_that_is_wrong_in_every_column_is_a_finding(filing, checked):
    filing.balance.row("Receivables").values = [7842, 7190]
    assert found(checked(filing)) == {("casting_error", 500), ("casting_error", 300)}


def test_an_unknown_total_that_nothing_explains_is_listed(filing, checked):
    filing.flows.rows += rows(
        (Y24, Y23), ("Taxes paid", "IncomeTaxesPaid", 1190, 802), ("Total paid", "Paid", 2500, 1900)
    )
    report = checked(filing)
    assert found(report) == set()
    assert "no lines above “Total paid” sum to it" in reasons(report)


def test_restricted_cash_in_a_note_bridges_cash(filing, checked):
    filing.notes[0].values[1] += 40
    assert found(checked(filing)) == {("cash_mismatch", 40)}


def test_cash_that_nothing_bridges_is_not_a_pass(filing, checked):
    filing.notes = []
    report = checked(filing)
    assert "cash_mismatch" not in report.checked
    assert "differs from the balance sheet's at every date" in reasons(report)


def test_cash_that_differs_with_no_word_of_other_cash_is_a_finding(filing, checked):
    filing.notes = []
    filing.flows.row("Cash and restricted cash, closing").label = "Cash, closing"
    assert found(checked(filing)) == {("cash_mismatch", 367), ("cash_mismatch", 312)}


def test_a_date_that_the_bridge_leaves_out_is_listed(filing, checked):
    filing.notes[0].values[1] = None
    report = checked(filing)
    assert found(report) == set()
    assert "Cash at Dec 31, 2023 is not agreed" in reasons(report)


def test_a_figure_in_no_sum_is_agreed_to_its_repeat_in_a_note(filing, checked):
    filing.notes += rows((Y24, Y23), ("Interest paid", "InterestPaidNet", 498, 516))
    assert found(checked(filing)) == {("note_to_face_mismatch", 45)}


def test_earnings_per_share_after_preferred_dividends_are_not_recomputed(filing, checked):
    filing.income.row("Basic earnings per share").values = [Decimal("3.02"), Decimal("2.10")]
    concept = "PreferredStockDividendsIncomeStatementImpact"
    filing.notes += rows((Y24, Y23), ("Preferred dividends", concept, 250, 250))
    report = checked(filing)
    assert found(report) == set()
    assert "eps_error" not in report.checked


def test_earnings_per_share_allow_for_a_rounded_share_count(filing, checked):
    filing.income.row("Basic shares").values = [12, 12]
    filing.income.row("Basic earnings per share").values = [Decimal("322.00"), Decimal("230.00")]
    report = checked(filing)
    assert (found(report), report.checked["eps_error"]) == (set(), 2)


def test_mezzanine_equity_counts_in_the_balance(filing, checked):
    lines = filing.balance.rows
    lines[-1:] = []
    filing.balance.row("Long-term debt").values = [8000, 9000]
    lines[15:15] = rows(
        (D24, D23),
        ("Total liabilities", "Liabilities", 15140, 16000),
        ("Redeemable interests", "RedeemableNoncontrollingInterestEquityCarryingAmount", 455, 255),
    )
    report = checked(filing)
    assert (found(report), "unbalanced_balance_sheet" in report.checked) == (set(), True)


def test_a_statement_carried_over_a_page_is_joined(filing, checked):
    first, rest = filing.balance.rows[:10], filing.balance.rows[10:]
    title, headers = filing.balance.title, filing.balance.headers
    halves = [Sheet(title, headers, first), Sheet(f"{title} (continued)", headers, rest)]
    filing.sheets = [*halves, filing.income, filing.equity, filing.flows]
    report = checked(filing)
    assert len(report.statements.tables[0].lines) == len(filing.balance.rows)
    assert (found(report), set(report.checked) >= BASIC) == (set(), True)


def test_two_years_of_equity_side_by_side_are_parted(filing, checked):
    left, right = copy.deepcopy(filing.equity.rows[:5]), filing.equity.rows[4:]
    for one, other in zip(left, right, strict=True):
        one.label = "Balance" if one.concept == EQUITY else one.label
        one.values += other.values
        one.periods += other.periods
        one.members += other.members
    filing.equity = Sheet(filing.equity.title, filing.equity.headers * 2, left)
    left[2].values[5] -= 60
    assert found(checked(filing)) == {
        ("retained_earnings_mismatch", 60),
        ("cross_casting_error", 60),
    }


def test_a_missing_statement_is_listed(filing, checked):
    filing.sheets = [filing.balance, filing.income, filing.flows]
    report = checked(filing)
    assert "retained_earnings_mismatch" not in report.checked
    assert "Statement of equity: none was found" in reasons(report)


def test_a_loss_printed_without_brackets_agrees_with_the_cash_flows(filing, tmp_path):
    filing.income.rows = rows(
        (Y24, Y23),
        ("Research", "ResearchAndDevelopmentExpense", 3100, 2000),
        ("Administration", "GeneralAndAdministrativeExpense", 1096, 943),
        ("Net loss", "NetIncomeLoss", 4196, 2943),
    )
    filing.flows.row("Net income").values = [-4196, -2943]
    filing.flows.row("Depreciation").values = [10507, 7850]
    filing.sheets = [filing.income, filing.flows]
    path = tmp_path / "loss.htm"
    path.write_text(filing.html().replace(':NetIncomeLoss"', ':NetIncomeLoss" sign="-"'), "utf-8")
    report = tie_out(read_statements(path))
    assert (found(report), report.checked["net_income_mismatch"]) == (set(), 2)


def test_a_bank_totals_its_kinds_of_cash(filing, checked):
    filing.balance.rows[1:1] = rows(
        (D24, D23),
        ("Cash and due from banks", "CashAndDueFromBanks", 1210, 1005),
        ("Deposits with banks", "InterestBearingDepositsInBanks", 4000, 3100),
    )
    report = checked(filing)
    assert (found(report), report.checked["cash_mismatch"]) == (set(), 3)


def test_the_effect_of_a_new_standard_is_a_movement(filing, checked):
    opening = filing.equity.rows[0]
    effect, restated = copy.deepcopy(opening), copy.deepcopy(opening)
    opening.values = [5921, 8000, 618, 14539]
    effect.label, effect.values = "Effect of a new standard", [None, 290, None, 290]
    restated.label = "As adjusted"
    filing.equity.rows[1:1] = [effect, restated]
    assert found(checked(filing)) == set()
    effect.values[1] = effect.values[3] = 209
    kinds = ("retained_earnings_mismatch", "equity_rollforward_error")
    assert found(checked(filing)) == {(kind, 81) for kind in kinds}
