"""`fs-review check` and `import` on the files in examples/."""

import json

import pytest

import fs_review
from fs_review.catalog import Catalog


def test_the_workbook_ties_out(run, examples, tmp_path):
    result = run("check", examples / "statements.xlsx", "--json", "--html", tmp_path / "a.html")
    assert (result.status, result.json["findings"]) == (0, [])
    assert {"eps_error", "note_to_face_mismatch", "cross_casting_error"} <= {
        *result.json["checked"]
    }
    assert all(item["kind"] for item in result.json["not_checked"])
    assert "Larkspur Instruments" in (tmp_path / "a.html").read_text("utf-8")


def test_the_csv_has_one_finding_and_the_mapping_places_its_schedule(run, examples):
    plain = run("check", examples / "statements.csv", "--json")
    mapped = run(
        "check", examples / "statements.csv", "--json", "--mapping", examples / "statements.toml"
    )
    for result in (plain, mapped):
        assert result.status == 1
        assert [(x["kind"], x["difference"]) for x in result.json["findings"]] == [
            ("cash_mismatch", 270)
        ]
    assert "Oven schedule" in json.dumps(plain.json["not_checked"])
    assert {*mapped.json["checked"]} - {*plain.json["checked"]} == {
        "note_rollforward_error",
        "note_to_face_mismatch",
    }


@pytest.mark.parametrize("content", ["id,amount\nt1,5\n", "Balance sheet\nCash,5\n"])
def test_nothing_to_check_is_no_pass(run, saved, content):
    assert run("check", saved(content)).status == 2


def test_a_workbook_becomes_review_tasks(run, examples, tmp_path):
    folder = tmp_path / "books"
    result = run(
        "import", examples / "statements.xlsx", examples / "statements.csv", "--out", folder
    )
    assert result.status == 0 and "statements.csv: it does not tie out" in result.out
    catalog = Catalog(task_folders=[folder])
    tasks = [catalog.task("fs-review", "books", n) for n in range(len(list(folder.iterdir())))]
    assert sum(bool(task.answer["findings"]) for task in tasks) == 12
    assert all(task.grade(task.answer).reward == 1 for task in tasks)


def test_a_pair_becomes_tasks_that_hold_none_of_its_names(run, examples, tmp_path):
    pair = examples / "ledger.csv", examples / "settlements.csv"
    result = run("import", *pair, "--out", tmp_path / "march", "--variants", 3)
    assert result.status == 0 and "Wrote 3 spreadsheet-ops tasks" in result.out
    task = fs_review.load_task("spreadsheet-ops", "march", 2, tasks=tmp_path / "march")
    assert task.grade(task.answer).reward == 1 and "ORD-" in task.prompt
    assert "ORD-58214," not in task.prompt and "Harbour Cafe" not in task.prompt


def test_a_pair_that_cannot_be_read_writes_nothing(run, examples, saved, tmp_path):
    unclear = saved("id,reference,amount,currency\ns1,A,3.000,USD\n")
    result = run("import", examples / "ledger.csv", unclear, "--out", tmp_path / "out")
    assert result.status == 2 and "--settlement-decimal" in result.err
    assert not (tmp_path / "out").exists()
