"""Statements as vendors, governments, EDGAR and modellers lay them out, and the evidence that a
finding needs. Every figure here is invented."""

import csv
import io

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fs_review.core.errors import InputError
from fs_review.core.seeding import Stream
from fs_review.readers.workbooks.formulas import summed_cells
from fs_review.readers.workbooks.statements import read_spreadsheet
from fs_review.tieout.tie_out import tie_out
from tests.spreadsheets import layouts
from tests.spreadsheets.writing import write_csv, write_xlsx

UNBALANCED, CASTING = "unbalanced_balance_sheet", "casting_error"
BALANCE = """\
Balance sheet
,2024,2023
Cash,1250,910
Receivables,3410,3105
Equipment,7025,6880
Total assets,11685,10895
Total liabilities,5140,4990
Total equity,6545,5905
"""

# The file, a figure that is in it once, and the check that breaks when that figure is 90 more.
CASES = {
    "a government's, in two activities": (
        "Statement of Net Position\nJune 30 2024\nTag,,Governmental,Business-type,Total\n"
        "x:Cash,Cash and investments,8120,930,9050\nx:Land,Capital assets,20415,4110,24525\n"
        "x:Assets,Total assets,28535,5040,33575\nx:Out,Deferred outflows of resources,610,45,655\n"
        "x:Owed,Total liabilities,9340,1275,10615\nx:In,Deferred inflows of resources,480,-,480\n"
        "x:Net,Total net position,19325,3810,23135\n",
        1275,
        UNBALANCED,
    ),
    "two languages": (
        "Statement of financial position\n,2024,2023\nKas,1250,910,Cash\nStok,3410,3105,Stocks\n"
        "Jumlah aset,4660,4015,Total assets\nJumlah liabilitas,2140,1990,Total liabilities\n"
        "Jumlah ekuitas,2520,2025,Total equity\n",
        3410,
        CASTING,
    ),
    "a feed with a row for each year": (
        "fiscalDateEnding,currency,cash,inventory,totalAssets,totalLiabilities,totalShareholderEquity\n"
        "2024-12-31,USD,1250,3410,4660,2140,2520\n2023-12-31,USD,910,3105,4015,1990,2025\n",
        2140,
        UNBALANCED,
    ),
    "a vendor's, from the last line to the first": (
        ",2024-12-31,2023-12-31\nNet Debt,150,490\nTotal Equity Gross Minority Interest,2520,2025\n"
        "Minority Interest,120,100\nStockholders Equity,2400,1925\n"
        "Total Liabilities Net Minority Interest,2140,1990\nTotal Assets,4660,4015\n"
        "Inventory,3410,3105\nCash And Cash Equivalents,1250,910\n",
        3410,
        CASTING,
    ),
    "a minority outside the total of equity": (
        BALANCE.replace("Total equity,6545,5905", "Shareholders' equity,6400,5800\n")
        + "Minority interest,145,105\n",
        145,
        UNBALANCED,
    ),
    "claims first, and two bare totals": (
        "Balance sheet\n,2024,2023\nEquity and liabilities\nShare capital,1000,1000\n"
        "Reserves,1520,1025\nBorrowings,2140,1990\nTotal,4660,4015\nAssets\nNet block,3410,3105\n"
        "Cash and bank,1250,910\nTotal,4660.0,4015\n",
        "4660.0",
        UNBALANCED,
    ),
    "totals with no label": (
        "Balance sheet\n,2024,2023\nCash,1250,910\nStock,3410,3105\n,4660,4015\nLoans,2140,1990\n"
        "Capital,2520,2025\n,4660.0,4015\n",
        "4660.0",
        UNBALANCED,
    ),
    "no total of liabilities": (
        BALANCE.replace("Total liabilities,5140,4990", "Payables,2140,1990\nLoan,3000,3000"),
        2140,
        UNBALANCED,
    ),
    "EDGAR's, with a class of stock after the last total": (
        'Balance Sheets - USD ($),"Dec. 31, 2024","Dec. 31, 2023"\nCash,1250,910\nStock,3410,3105\n'
        "Total assets,4660,4015\nTotal liabilities,2140,1990\nPaid-in capital,900,900\n"
        "Retained earnings,1603,1108\nTotal equity,2520,2025\n"
        "Total liabilities and equity,4660,4015\nClass A\nCommon stock,17,17\n",
        1603,
        CASTING,
    ),
    "payments and allowances without brackets": (
        "Statement of cash flows\n,2024,2023\nReceipts from customers,9100,8400\n"
        "Payments to suppliers,6120,5890\nPayments of tax,410,385\n"
        "Net cash from operating activities,2570,2125\nPayments for equipment,1830,2240\n"
        "Net cash from investing activities,-1830,-2240\nNet increase in cash,740,-115\n",
        6120,
        CASTING,
    ),
    "footnote marks and words among the figures": (
        BALANCE.replace("3410,", "3410 [1],").replace("6880", "6880*") + "Balanced?,TRUE,yes\n",
        7025,
        CASTING,
    ),
    "a memo row inside a total, in every year": (
        "Income statement\n,2022,2023,2024\nRevenue,8400,9100,9730\nUnits sold,212,231,240\n"
        "Cost of sales,5120,5505,5815\nGross profit,3280,3595,3915\n",
        5505,
        CASTING,
    ),
}


def gaps(report):
    return {(finding.kind, finding.difference) for finding in report.findings}


def checked(path):
    return tie_out(read_spreadsheet(path))


@pytest.mark.parametrize("name", CASES)
def test_layout_ties_out_and_shows_an_error(saved, name):
    text, figure, kind = CASES[name]
    report = checked(saved(text))
    assert (gaps(report), report.statements.unbalanced) == (set(), [])
    assert text.count(str(figure)) == 1
    assert (kind, 90) in gaps(
        checked(saved(text.replace(str(figure), str(int(float(figure)) + 90))))
    )


@pytest.mark.parametrize(
    "text",
    [
        "Balance sheet\n,2024\nCash,300\nStock,200\nTotal assets,500\nWhat we owe,90\nOurs,400\n",
        BALANCE.replace("3105", "#REF!"),
        f"{BALANCE}\nBalance sheet\n,2022\nCash,300\nStock,200\nTotal assets,500\nOurs,400\n",
    ],
    ids=["no totals of claims", "a faulty cell", "a second sheet"],
)
def test_a_balance_sheet_that_cannot_be_balanced_is_no_pass(run, saved, tmp_path, text):
    result = run("check", saved(text))
    assert result.status == 2 and "Balance sheet" in result.err
    assert result.out.splitlines()[0].endswith("A balance sheet could not be balanced.")
    assert run("import", saved(text), "--out", tmp_path / "books").status != 0


def test_a_faulty_cell_leaves_out_only_its_column(run, saved):
    income = "Income statement\n,2024,2023\nSales,9100,8400\nCosts,7355,tbc 7\nNet income,1755,1\n"
    result = run("check", saved(f"{BALANCE}\n{income}"), "--json")
    assert [finding["difference"] for finding in result.json["findings"]] == [10]
    assert "line 13, column C (2023): 'tbc 7' is not a number" in str(result.json["not_checked"])


@pytest.mark.parametrize(("effect", "found"), [(0, True), (39, True), (40, False)])
def test_a_line_excuses_a_gap_only_up_to_its_own_size(saved, effect, found):
    flows = (
        "Cash flow statement\n,2024\nNet income,605\nIncrease in receivables,-265\n"
        f"Net cash from operating activities,340\nEffect of exchange rates,{effect}\n"
        f"Net change in cash,{340 + effect}\n"
    )
    report = checked(saved(f"{BALANCE}\n{flows}"))
    assert gaps(report) == ({("working_capital_mismatch", 40)} if found else set())
    assert found or "is 40 from Receivables" in str(report.not_checked)


def test_a_total_that_nothing_shows_to_be_a_sum_is_listed(saved):
    text = "Income statement\n,2024,2023\nRevenue,9100,8400\nRent,810,790\nNet income,1745,1520\n"
    report = checked(saved(f"{BALANCE}\n{text}"))
    assert not report.findings and "no lines above “Net income (row 14)”" in str(report.not_checked)


def model(tmp_path, **changes):
    """A workbook as a program writes it: its formulas have no saved values."""
    sheets = {
        "In puts": [["Growth", 0.1], ["Cash", 1000]],
        "Balance sheet": [
            ["", 2024, "=B1+1"],
            ["Assets"],
            ["Cash", "='In puts'!B2", "=ROUND(B3*(1+'In puts'!$B$1),0)"],
            ["Stock", 340, "=IF(C3>B3,MAX(B4,350),0)"],
            ["Vans", 715, "=B5-10%*50"],
            ["Total assets", "=SUM(B3:B5)", "=SUBTOTAL(9,C3:C5)"],
            ["Total liabilities", 55, "=-(-B7)"],
            ["Total equity", 2000, 2105],
        ],
    }
    workbook = openpyxl.load_workbook(path := write_xlsx(tmp_path / "a.xlsx", sheets))
    for cell, value in changes.items():
        workbook["Balance sheet"][cell] = value
    workbook.save(path)
    return path


def test_formulas_without_saved_values_are_worked_out(tmp_path):
    report = checked(model(tmp_path))
    assert [x.value for x in report.statements.tables[0].lines[4].figures] == [2055, 2160]
    assert (gaps(report), report.checked[UNBALANCED]) == (set(), 2)
    assert gaps(checked(model(tmp_path, C8=2100))) == {(UNBALANCED, 5)}


def test_a_formula_that_stops_a_row_short_is_a_finding(tmp_path):
    path = model(tmp_path, B6="=SUM(B3:B4)", C6="=SUM(C3:C4)", B8=1285, C8=1395)
    assert gaps(checked(path)) == {(CASTING, 715), (CASTING, 710)}


@pytest.mark.parametrize(
    "formula", ["=C6", "=VLOOKUP(1,A1:B2,2)", "=1/0", "=9^9^9^9", "=__import__('os')"]
)
def test_a_formula_that_cannot_be_worked_out_is_named(run, tmp_path, formula):
    result = run("check", model(tmp_path, C4=formula))
    assert result.status == 2 and "row 4, column C (2025): its formula has no saved" in result.err


@pytest.mark.parametrize(
    ("formula", "terms"),
    [
        ("=B3-SUM(B4:B5)", [(1, 3), (-1, 4), (-1, 5)]),
        ("=+((B3)-(B4-$B$5))", [(1, 3), (-1, 4), (1, 5)]),
        ("=-SUM(B3,B4)", [(-1, 3), (-1, 4)]),
        ("=B3*B4", []),
        ("=B3+12", []),
        ("=B3+Other!B4", []),
    ],
)
def test_what_a_formula_sums(formula, terms):
    assert [(sign, row) for sign, (row, _) in summed_cells(formula)] == terms


def test_the_words_of_hidden_rows_and_columns_go_no_further(tmp_path):
    rows = [["Secret Holdings"], *csv.reader(io.StringIO(BALANCE.replace(",2023", ",Secret 2023")))]
    rows[4][0] = "Secret loan"
    workbook = openpyxl.load_workbook(path := write_xlsx(tmp_path / "a.xlsx", {"S": rows}))
    sheet = workbook.active
    sheet.row_dimensions[1].hidden = sheet.row_dimensions[5].hidden = True
    sheet.column_dimensions["C"].hidden = True
    workbook.save(path)
    report = checked(path)
    assert (gaps(report), report.checked[UNBALANCED]) == (set(), 2)
    assert "Secret" not in repr((report.statements.entity, report.statements.tables))


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.sampled_from(sorted(layouts.LAYOUTS)), st.sampled_from(",;\t|"), st.randoms())
def test_separators_empty_rows_and_a_title_change_no_result(tmp_path_factory, name, mark, draws):
    text, kinds = layouts.LAYOUTS[name]
    rows = [["Prepared for the board"]]
    for row in csv.reader(io.StringIO(text)):
        rows += [[]] * (draws.random() < 0.2) + [row]
    report = checked(write_csv(tmp_path_factory.mktemp("a") / "a.csv", rows, separator=mark))
    assert (gaps(report), set(report.checked)) == (set(), kinds)


def test_a_title_of_the_owners_own_may_say_detail(saved):
    report = checked(saved(BALANCE.replace("Balance sheet", "Balance sheet (Detail)")))
    assert report.checked[UNBALANCED] == 2


ODD_CELLS = (
    *(
        "",
        "-",
        "0",
        "#REF!",
        "n/a",
        "12%",
        "(",
        ")",
        "$",
        "2024",
        "1e17",
        "0.00000001",
        "999999999",
    ),
    *("Total", "Total assets", "Net income", "Opening balance", "Closing balance", "Basic EPS"),
    *("Balance sheet", "Cash flow", "Statement of equity", "Note 3 Debt", "31 Feb 2024", "Year 1"),
)
SOUND = [text for text, _ in layouts.LAYOUTS.values()] + [case[0] for case in CASES.values()]


@pytest.mark.integration
@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.sampled_from(SOUND), st.integers(0, 10**9))
def test_a_damaged_table_gives_a_report_or_a_message(tmp_path_factory, text, seed):
    draws = Stream("damage", seed)
    rows = [row or [""] for row in csv.reader(io.StringIO(text)) if draws.chance(85)] or [[""]]
    for _ in range(draws.between(1, 8)):
        row = draws.choice(rows)
        row[draws.between(0, len(row) - 1)] = draws.choice(ODD_CELLS)
    try:
        report = checked(write_csv(tmp_path_factory.mktemp("a") / "a.csv", rows))
    except InputError as error:
        assert "a.csv" in str(error)
    else:
        assert " comparison" in report.to_text().splitlines()[0]
