"""Statements in spreadsheets: correct ones tie out, and no wrong figure goes unreported."""

import csv
import datetime
import io
import re
from decimal import Decimal

import openpyxl
import pytest

import fs_review
from fs_review.core.errors import InputError
from fs_review.readers.dates import read_period
from fs_review.readers.workbooks.statements import read_spreadsheet
from fs_review.tieout.tie_out import tie_out
from tests.spreadsheets import layouts
from tests.spreadsheets.writing import statements_as_csv, statements_as_xlsx, write_csv, write_xlsx

BALANCE = """\
Balance sheet
,2024
Cash,1250
Receivables,3410
Equipment,7025
Total assets,11685
Payables,2140
Loan,3000
Total liabilities,5140
Share capital,1000
Retained earnings,5545
Total equity,6545
"""
CASH_FLOWS = """\
Statement of cash flows
,2024
Operating activities,900
Investing activities,-400
Net change in cash,500
Cash at beginning of year,750
Cash at end of year,1250
"""
AMOUNT = re.compile(r"[($ -]*[\d,]+(\.\d+)?\)?")


@pytest.fixture
def check(saved):
    def checked(text, mapping=None, **options):
        mapping_file = mapping and saved(f"format = 1\n{mapping}", "mapping.toml")
        return tie_out(read_spreadsheet(saved(text), mapping_file=mapping_file, **options))

    return checked


def gaps(report):
    return {(finding.kind, finding.difference) for finding in report.findings}


def unchecked(report):
    return "\n".join(item.reason for item in report.not_checked)


@pytest.mark.parametrize("name", layouts.LAYOUTS)
@pytest.mark.parametrize("case", [str, str.upper, str.lower])
def test_correct_layouts_tie_out(check, name, case):
    text, kinds = layouts.LAYOUTS[name]
    report = check(case(text))
    assert not report.findings
    assert set(report.checked) == kinds


@pytest.mark.parametrize("name", layouts.LAYOUTS)
@pytest.mark.integration
def test_any_wrong_amount_is_found(tmp_path, name):
    """The last amount of each row in turn, totals included, gains a leading digit."""
    rows = list(csv.reader(io.StringIO(layouts.LAYOUTS[name][0])))
    changed = 0
    for number, row in enumerate(rows):
        columns = [at for at, cell in enumerate(row) if AMOUNT.fullmatch(cell)]
        is_memo = row and row[0] in ("Balance check", "Free cash flow")
        if not columns or is_memo or row[columns[-1]] in ("2023", "2024", "2025"):
            continue
        wrong = [*row]
        wrong[columns[-1]] = re.sub(
            r"\d", lambda x: str(int(x[0]) % 9 + 1), row[columns[-1]], count=1
        )
        path = write_csv(tmp_path / "a.csv", [*rows[:number], wrong, *rows[number + 1 :]])
        assert tie_out(read_spreadsheet(path)).findings, row
        changed += 1
    assert changed >= 5


@pytest.mark.parametrize("level", [1, 2, 3])
def test_generated_tasks_give_their_own_key(tmp_path, level):
    for index in range(8):
        task = fs_review.load_task("fs-review", f"test-{level}", index)
        for write, name in ((statements_as_csv, "a.csv"), (statements_as_xlsx, "a.xlsx")):
            report = tie_out(read_spreadsheet(write(task.statements, tmp_path / name)))
            findings = [{"kind": kind, "difference": float(gap)} for kind, gap in gaps(report)]
            assert task.grade({"findings": findings}).reward == 1


def test_a_total_that_leaves_out_its_first_row_in_every_year_is_a_finding(check):
    report = check(
        "Income statement\n,2024,2023\nRevenue,91500,84200\nRent,12150,11300\nWages,40275,38410\n"
        "Power,3340,3125\nTotal expenses,43615,41535\nNet income,47885,42665\n"
    )
    assert gaps(report) == {("casting_error", 12150), ("casting_error", 11300)}


def test_an_expense_that_was_added_is_a_finding(check):
    text = "Income statement\nRevenue,91500\nInterest expense,1250\nNet income,92750\n"
    assert gaps(check(text)) == {("casting_error", 2500)}


def test_an_abridged_total_is_listed_and_the_balance_is_still_checked(check):
    report = check(
        BALANCE.replace(
            "Receivables,3410\nEquipment,7025\nTotal assets,11685", "Total assets,11600"
        )
    )
    assert gaps(report) == {("unbalanced_balance_sheet", 85)}
    assert "no lines above “Total assets (row 4)” sum to it" in unchecked(report)


def test_only_rounded_statements_get_a_tolerance(check):
    text = BALANCE.replace("Cash,1250", "Cash,1251")
    assert gaps(check(text)) == {("casting_error", 1)}
    assert not check(text.replace(",2024", "In thousands,2024")).findings
    assert not check(text, "rounded = true").findings


def test_statements_in_different_units_tie(check):
    flows = re.sub(r"(0)\n", r"\g<1>000\n", CASH_FLOWS).replace(",2024", "In whole dollars,2024")
    report = check(BALANCE.replace(",2024", "$000,2024") + flows)
    assert "cash_mismatch" in report.checked and not report.findings


def test_two_balance_sheets_of_one_date_are_not_added_up(check):
    report = check(f"{BALANCE}\n{BALANCE}\n{CASH_FLOWS}")
    assert not report.findings and "so this one is tied to no other" in unchecked(report)


def test_restricted_cash_is_bridged_or_listed(check):
    flows = CASH_FLOWS.replace("Cash at", "Cash and restricted cash at")
    shown = BALANCE.replace("Cash,1250", "Cash,1100\nRestricted cash,150")
    assert not check(shown + flows).findings
    assert gaps(check(shown + flows.replace("750", "760").replace("1250", "1260"))) == {
        ("cash_mismatch", 10)
    }
    report = check(shown.replace("Restricted cash", "Other assets") + flows)
    assert not report.findings and "is 150 from Cash" in unchecked(report)


def test_points_that_may_be_either_mark_ask(check):
    text = "Balance sheet\n,2024\nCash,1.250\nEquipment,950\nTotal assets,2.200\n"
    with pytest.raises(InputError, match=r"line 3, column B \(2024\).*--decimal point"):
        check(text)
    assert not check(text, decimal="comma").findings


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ("Cash,#REF!", "line 3, column B.*spreadsheet error"),
        ("Cash,about 1250", "line 3, column B.*not a number"),
        ("Cash,1,250", "line 3, column B.*cut at its comma"),
    ],
)
def test_a_cell_that_is_no_figure_stops(check, wrong, message):
    with pytest.raises(InputError, match=message):
        check(BALANCE.replace("Cash,1250", wrong))


def test_the_mapping_file_places_lines_totals_columns_and_statements(check):
    text = (
        "Stand\n,Now,Then\nFunds,1250,750\nPlant,400,380\nOf those leased,90,80\nOwned,1650,1130\n"
        f"Total liabilities,650,630\nTotal equity,1000,500\n\n{CASH_FLOWS}"
    )
    assert "“Stand” (rows 3-8) is no statement" in unchecked(check(text))
    mapping = """
        [statements]
        stand = "Balance sheet"
        [columns]
        Now = 2024-12-31
        Then = "31 December 2023"
        [lines]
        Funds = "Cash"
        Owned = "Total assets"
        [totals]
        Owned = ["Funds", "Plant (row 4)"]
    """
    report = check(text, mapping)
    assert report.checked["cash_mismatch"] == report.checked["unbalanced_balance_sheet"] == 2
    assert not report.findings
    assert gaps(check(text.replace("400,380", "400,390"), mapping)) == {("casting_error", 10)}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[lines]", "must start with the line: format = 1"),
        ("format = 2", "has format 2; this release reads 1"),
        ("format = 1\n[line]", "has an unknown field 'line'"),
        ('format = 1\n[lines]\nCash = "wibble"', "must be a usual label"),
        ('format = 1\n[lines]\nCsah = "Cash"', "has 'csah', which is not in"),
        ('format = 1\n[totals]\n"Total assets" = ["Land"]', "no other line there has that label"),
        ("format = ", "cannot be read as a TOML"),
    ],
)
def test_a_wrong_mapping_file_names_the_cause(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_spreadsheet(saved(BALANCE), mapping_file=saved(content, "mapping.toml"))


def test_sheet_names_dates_and_hidden_sheets(tmp_path):
    rows = list(csv.reader(io.StringIO(BALANCE)))[2:]
    sheets = {
        "BS": [["", datetime.date(2024, 12, 31)], *([label, int(x) / 3] for label, x in rows)],
        "Old": [["Balance sheet"], ["Cash", 1], ["Land", 1], ["Total assets", 7]],
        "Rates": [["Growth", Decimal("0.04")]],
    }
    path = write_xlsx(tmp_path / "a.xlsx", sheets)
    workbook = openpyxl.load_workbook(path)
    workbook["Old"].sheet_state = "hidden"
    workbook.save(path)
    report = tie_out(read_spreadsheet(path))
    assert "unbalanced_balance_sheet" in report.checked and not report.findings
    assert "“Old” is hidden" in unchecked(report) and "“Rates”" in unchecked(report)


@pytest.mark.parametrize(
    ("text", "end", "months"),
    [
        ("Year ended 31 March 2025", "2025-03-31", 12),
        ("Three Months Ended July 1, 2023", "2023-06-30", 3),
        ("Jan - Dec 24", "2024-12-31", 12),
        ("January 1 through June 30, 2024", "2024-06-30", 6),
        ("52 weeks to 1 February 2025", "2025-01-31", 12),
        ("12/31/24", "2024-12-31", None),
        ("Balance at 01/04/2024", "2024-03-31", None),
        ("03/04/2024", None, None),
    ],
)
def test_periods(text, end, months):
    wording = read_period(text)
    assert (wording.end and wording.end.isoformat(), wording.months) == (end, months)
