"""Small invented files, each of which was once misread, with their right results."""

import re
import sys
from pathlib import Path

import pytest

from fs_review.catalog import Catalog
from fs_review.readers.workbooks.statements import read_spreadsheet
from fs_review.tieout.tie_out import tie_out

UNBALANCED = "unbalanced_balance_sheet"


@pytest.fixture(autouse=True)
def beside_the_files(monkeypatch):
    monkeypatch.chdir(Path(__file__).parent / "statement_cases")


@pytest.mark.parametrize(
    ("arguments", "kind", "comparisons"),
    [
        ("equity_in_shares.csv", "retained_earnings_mismatch", 8),
        ("details_sheet.xlsx", "casting_error", 4),
        ("total_first.csv", UNBALANCED, 8),
        ("parent_first.csv", UNBALANCED, 7),
        ("sage_layout.csv", UNBALANCED, 6),
        ("ppe_schedule.csv", "note_rollforward_error", 15),
        ("years_once.csv", "opening_balance_mismatch", 8),
        ("bank_subtotal.csv", UNBALANCED, 10),
        ("zero_cache.xlsx", UNBALANCED, 6),
        ("check_row_ok.csv", UNBALANCED, 12),
        ("check_row_ok.csv --mapping m.toml", UNBALANCED, 12),
        ("x_apos.htm", UNBALANCED, 38),
        ("x_nest.htm", "net_income_mismatch", 38),
        ("x_cont.htm", UNBALANCED, 38),
        ("x2_hidden_row.htm", UNBALANCED, 83),
        ("x2_words_two.htm", UNBALANCED, 83),
        ("x2_cents_scale.htm", "eps_error", 83),
        ("x2_apos.htm", "cash_mismatch", 83),
    ],
)
def test_a_sound_file_is_checked_and_has_no_finding(run, arguments, kind, comparisons):
    result = run("check", *arguments.split(), "--json")
    assert (result.status, result.json["findings"]) == (0, [])
    assert kind in result.json["checked"]
    assert result.json["summary"].startswith(f"No findings in {comparisons} comparisons")


@pytest.mark.parametrize(
    ("name", "kind", "gap", "words"),
    [
        ("bare_total_unbalanced.csv", UNBALANCED, 40, "500, against Total 540"),
        ("two_balances.csv", UNBALANCED, 40, "Total liabilities and equity 540"),
        ("fx_withheld.csv", "working_capital_mismatch", 40, "Increase in accounts receivable"),
        ("x2_wrong_scale.htm", "note_to_face_mismatch", 3_114_882, "scale that differs from its"),
    ],
)
def test_a_fault_is_found(run, name, kind, gap, words):
    result = run("check", name, "--json")
    findings = result.json["findings"]
    assert (result.status, {(x["kind"], x["difference"]) for x in findings}) == (1, {(kind, gap)})
    assert words in findings[0]["workings"]


@pytest.mark.parametrize(
    ("name", "status", "words"),
    [
        ("zero_cache.xlsx", 0, "every formula's saved value is 0.*recalculate"),
        ("x_cont.htm", 0, "\nQuill Harbor Tools Inc.\n"),
        ("x_div.htm", 2, "statements are not in HTML tables"),
        ("x2_second_doc.htm", 2, "contexts .* are in the filing's main document; give both"),
    ],
)
def test_the_report_names_the_cause(run, name, status, words):
    result = run("check", name)
    assert result.status == status and re.search(words, result.out + result.err)


def test_years_printed_once_date_every_table_and_a_summary_is_not_cast():
    roll, summary = read_spreadsheet("years_once.csv").tables
    assert [column.period.end.year for column in summary.columns] == [2022, 2023, 2024]
    assert roll.lines[-1].terms and not any(line.terms for line in summary.lines)


def test_a_filing_in_two_documents(run, saved):
    whole = Path("x2_words_two.htm").read_text("utf-8")
    main = saved(whole[: whole.index("<hr/>")] + "</body></html>", "main.htm")
    assert run("check", main).status == 2
    for files in ((main, "x2_second_doc.htm"), ("x2_second_doc.htm", main)):
        assert run("check", *files).out.startswith("No findings in 83 comparisons")
    assert "one file at a time" in run("check", main, "sage_layout.csv").err


def test_a_hidden_row_is_summed_and_its_label_reaches_no_prompt(run, tmp_path):
    assert run("check", "hidden_row.xlsx").out.startswith("No findings in 8 comparisons")
    folder = tmp_path / "books"
    assert run("import", "hidden_row.xlsx", "--out", folder).status == 0
    assert "hidden row 5" in Catalog(task_folders=[folder]).task("fs-review", "books", 0).prompt
    for path in folder.iterdir():
        assert not re.search("Doe|confidential", path.read_text("utf-8"))


def test_a_second_balance_sheet_that_does_not_balance_is_not_imported(run, tmp_path):
    result = run("import", "two_balances.csv", "--out", tmp_path / "books")
    assert result.status != 0 and UNBALANCED in result.out + result.err


def test_ten_times_the_rows_take_at_most_twelve_times_the_steps(saved):
    def steps(count):
        values = [17 + n * n * 7919 % 99991 for n in range(count)]
        lines = "".join(f"  Item {n}x,{value}\n" for n, value in enumerate(values))
        path = saved(
            f"Balance sheet\n,2024\nAssets\n{lines}Total assets,{sum(values)}\n"
            f"Total liabilities,5\nTotal equity,{sum(values) - 5}\n"
        )
        calls = []
        sys.setprofile(lambda *_: calls.append(None))
        try:
            report = tie_out(read_spreadsheet(path))
        finally:
            sys.setprofile(None)
        assert len(report.ticked) == count + 3
        return len(calls)

    assert steps(400) <= 12 * steps(40)
