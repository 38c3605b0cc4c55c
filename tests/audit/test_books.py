"""The kept books are books that a company could have, and the key follows from the documents."""

import copy
import pickle
from collections import Counter

import pytest

import fs_review
from fs_review.cli import main
from tests.audit import frugal_solver, solver
from tests.audit.cases import database, miniature, task


@pytest.fixture(scope="module", params=["level 1", "level 2", "every cycle"])
def case(request):
    return miniature() if request.param == "every cycle" else task(int(request.param[-1]))


@pytest.mark.parametrize(
    "breach",
    [
        "SELECT entry FROM journal GROUP BY 1 HAVING sum(amount_minor) <> 0",
        "SELECT entry FROM entries EXCEPT SELECT entry FROM journal",
        "SELECT entry FROM entries WHERE quantity * unit_price_minor <> amount_minor",
        "SELECT entry FROM entries WHERE entered_on < dated OR ordered_on > dated",
        "SELECT entry FROM entries WHERE time(entered_at) IS NOT entered_at",
        "SELECT entry FROM entries JOIN absences ON staff = clerk "
        "WHERE entered_on BETWEEN first_day AND last_day",
        "SELECT entry FROM entries JOIN staff ON staff = clerk WHERE entered_on < hired_on",
        "SELECT entry FROM entries JOIN parties USING (party) WHERE ordered_on < opened_on",
        "SELECT entry FROM entries WHERE kind = 'depreciation' "
        "AND planned_quantity > 0.6 * 86400 * (julianday(dated) - julianday(ordered_on) + 1)",
        "SELECT document FROM entries WHERE document NOT NULL GROUP BY 1 HAVING count(*) > 1",
        "SELECT account FROM trial_balance WHERE account = '1000' AND closing_minor < 0",
        "SELECT count(*) FROM trial_balance HAVING sum(opening_minor) OR sum(closing_minor)",
    ],
)
def test_nothing_in_them_is_impossible(case, breach):
    assert case.call("query_books", {"sql": breach}).endswith("(0 rows)")


def test_the_trial_balance_is_the_years_journal(case):
    books = database(case)
    posted = books.execute(
        "SELECT account, sum(journal.amount_minor) FROM journal JOIN entries USING (entry) "
        "WHERE dated <= ? GROUP BY 1",
        [f"{case.engagement.company.year}-12-31"],
    )
    moved = books.execute("SELECT account, closing_minor - opening_minor FROM trial_balance")
    assert Counter(dict(posted)) == Counter(dict(moved))


def test_the_statements_pass_check(case, tmp_path, capsys):
    (tmp_path / "statements.csv").write_text(case.free_data()["statements"])
    assert case.free_data()["statements"] in case.prompt
    assert main(["check", str(tmp_path / "statements.csv")]) == 0
    assert "unbalanced_balance_sheet: 4 compared, none broken" in capsys.readouterr().out


@pytest.mark.parametrize("level", [1, 2])
def test_a_solver_with_only_the_prompt_and_the_tools_scores_one(level):
    assert solver.reward(task(level, 1, solver.UNLIMITED)) == 1


@pytest.mark.integration
@pytest.mark.parametrize("split", ["test-3", "train-4", "transfer-5"])
def test_it_does_so_at_the_higher_levels(split):
    assert solver.reward(fs_review.load_task("fs-audit", split, 3, budget=solver.UNLIMITED)) == 1


def test_level_4_has_many_faults_and_none_decides_the_score():
    details = task(4).grade({"lines": []}).details
    sizes = [fault["misstatement_minor"] for fault in details["faults"]]
    assert 10 <= len(sizes) <= 20
    assert max(sizes) <= details["misstatement_minor"] / 5
    assert sum(bool(fault["circumstances"]) for fault in details["faults"]) > len(sizes) / 2


def test_the_books_show_which_of_two_orders_was_keyed_first():
    ties = (
        "SELECT kind FROM entries WHERE kind IN ('purchase', 'sale') "
        "GROUP BY kind, entered_on, entered_at HAVING count(*) > 1"
    )
    assert not database(task(4)).execute(ties).fetchall()


def test_a_budget_scales_the_hours_and_nothing_else():
    whole, half = task(2), task(2, 0, 0.5)
    assert half.engagement.hours == whole.engagement.hours // 2
    assert (half.answer, half.free_data()) == (whole.answer, whole.free_data())
    assert fs_review.task_from_spec(half.spec).prompt == half.prompt != whole.prompt


def test_a_task_can_go_to_another_process():
    original = task(2)
    for clone in (pickle.loads(pickle.dumps(original)), copy.deepcopy(original)):
        assert (clone.prompt, clone.grade(original.answer).reward) == (original.prompt, 1)


@pytest.mark.parametrize("index", range(3))
def test_level_1_needs_only_a_few_short_calls(index):
    read = [task(1, index).prompt]
    with task(1, index).start() as episode:

        def call(name, arguments):
            read.append(episode.call(name, arguments).text)
            return read[-1]

        assert task(1, index).grade(frugal_solver.solve(read[0], call)).reward > 0.9
    # Figures take a token for about two characters.
    assert len("".join(read)) < 2 * 8000
