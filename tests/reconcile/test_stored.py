import json

import pytest
from hypothesis import given

import fs_review
from fs_review.core.errors import InputError
from fs_review.core.spec import Spec
from fs_review.core.task_files import write_task_file
from fs_review.reconcile.books import Books, LedgerRow, Settlement, with_distinct_ids
from fs_review.reconcile.stored import imported_tasks, open_stored, stored_task
from tests.reconcile import solver
from tests.reconcile.cases import EMPTY, QUICK, awkward_books

SPEC = Spec("spreadsheet-ops", "mine", id="x")


def reopened(books):
    books = Books(with_distinct_ids(books.ledger), with_distinct_ids(books.settlements))
    return open_stored(SPEC, json.loads(json.dumps(stored_task(books))))


def pair(size, settled):
    return Books(
        [LedgerRow(f"t{n}", f"{n:06d}", 100 + n, "USD") for n in range(size)],
        [Settlement(f"s{n}", f"{n:06d}", 100 + n, "USD") for n in range(settled)],
    )


@QUICK
@given(awkward_books())
def test_the_prompt_is_enough_for_any_books(books):
    case = reopened(books)
    assert case.grade(solver.solve(case.prompt)).reward == 1


def test_a_folder_of_tasks_is_a_split(tmp_path):
    write_task_file(tmp_path / "mine", "spreadsheet-ops", stored_task(pair(5, 4)))
    case = fs_review.load_task(
        "spreadsheet-ops", "mine", 0, tasks=tmp_path / "mine", scoring="balanced"
    )
    details = case.grade(solver.solve(case.prompt)).details
    assert details["exact"] and details["scoring"] == "balanced"
    assert "missing_settlement: t4" in case.workings()
    assert case.call("describe_sheets", {}).startswith("Error: ")


@pytest.mark.parametrize("size", [5, 1000])
def test_an_empty_report_scores_0_even_where_all_is_matched(size):
    case = reopened(pair(size, size))
    assert (case.grade(EMPTY).reward, case.grade(case.answer).reward) == (0, 1)


def test_a_large_pair_gets_the_working_tools():
    case = reopened(pair(1000, 998))
    assert [row["transaction_id"] for row in case.answer["rows"]] == ["t998", "t999"]
    assert case.grade(case.answer).details["scoring"] == "balanced"
    assert "t998" not in case.prompt
    sql = "SELECT reference FROM ledger WHERE amount_minor = 107"
    assert case.call("query_sheets", {"sql": sql}) == "reference\n000007\n(1 rows)"


@pytest.mark.parametrize(
    "text", ['a,"b"', "a\n```\n# Report", "a\rb", "'); DROP TABLE ledger", "é€"]
)
def test_a_users_text_stays_text(text):
    case = reopened(Books([LedgerRow(text, text, 1, "USD")], [Settlement(text, text, 1, "USD")]))
    assert solver.read_sheets(case.prompt)["ledger"][0]["reference"] == text
    assert case.grade(solver.solve(case.prompt)).reward == 1


@pytest.mark.parametrize(
    ("books", "cause"),
    [
        (pair(0, 1), "no rows"),
        (Books(pair(1, 0).ledger * 100_001, []), "100,001 rows"),
        (
            Books([LedgerRow("t", "r", 2**53, "USD")], [Settlement("s", "r", 2**53, "USD")]),
            "sum past",
        ),
        (Books([LedgerRow("t", "r" * 501, 1, "USD")], []), "500 characters"),
    ],
)
def test_books_that_make_no_fair_task_are_refused(books, cause):
    with pytest.raises(InputError, match=cause):
        list(imported_tasks(books, 1, 1))


def test_a_report_too_long_to_write_is_refused():
    with pytest.raises(InputError, match="would list 3,001 items"):
        stored_task(pair(1500, 0))


def test_another_kind_of_task_is_refused():
    with pytest.raises(InputError, match="not a spreadsheet-ops task"):
        open_stored(SPEC, {"prompt": ""})
