import json
import shutil
from collections import Counter
from pathlib import Path
from statistics import fmean

import pytest
from hypothesis import given, settings

import fs_review
from fs_review.core.errors import InputError
from fs_review.core.spec import Spec
from fs_review.reconcile.books import Books, LedgerRow, Settlement
from fs_review.reconcile.policies import POLICIES
from fs_review.reconcile.stored import imported_tasks, open_stored
from tests.reconcile import solver
from tests.reconcile.cases import QUICK, awkward_books

SPEC = Spec("spreadsheet-ops", "mine", id="x")


def tasks(books, count=12, seed=1):
    made = imported_tasks(books, count, seed)
    return [open_stored(SPEC, json.loads(json.dumps(each))) for each in made]


def pair(size, settled=None):
    return Books(
        [LedgerRow(f"t{n}", f"R{n}", 10_050 + 100 * n, "USD") for n in range(size)],
        [Settlement(f"s{n}", f"R{n}", 10_050 + 100 * n, "USD") for n in range(settled or size)],
    )


def earned(case, policy):
    return case.grade(POLICIES[policy](case, case.start())).reward


@pytest.mark.parametrize("books", [pair(1), pair(5), pair(60), pair(250), pair(100, 3)])
def test_not_doing_the_work_does_not_pay_and_doing_it_does(books):
    cases = tasks(books)
    for case in cases:
        assert earned(case, "all matched") <= 0.2
        assert case.grade(case.answer | {"rows": [], "exceptions": []}).reward <= 0.2
    assert fmean(earned(case, "all missing") for case in cases) <= 0.2
    assert cases[0].grade(solver.solve_any(cases[0].prompt, cases[0].call)).reward == 1


@settings(QUICK, max_examples=60)
@given(awkward_books())
def test_the_prompt_is_enough_for_the_variants_of_any_books(books):
    sound = pair(3)
    (case,) = tasks(
        Books([*books.ledger, *sound.ledger], [*books.settlements, *sound.settlements]), 1
    )
    assert case.grade(solver.solve(case.prompt)).reward == 1
    assert earned(case, "all matched") <= 0.2


def test_siblings_share_no_names_and_hardly_any_figures_or_faulty_places():
    source = pair(150, 147)
    cases = tasks(source)
    names, amounts, places = Counter(), Counter(), Counter()
    for case in cases:
        ledger = case.sheets[0]
        faulty = {
            row["transaction_id"] for row in case.answer["rows"] if row["status"] != "matched"
        }
        names.update(ledger.column("transaction_id") + ledger.column("reference"))
        amounts.update(row[2] for row in ledger.rows if row[0] in faulty)
        places.update(at for at, row in enumerate(ledger.rows) if row[0] in faulty)
    assert max(names.values()) <= 2 and len(names) > 0.99 * names.total()
    assert names.keys().isdisjoint(cell for row in source.ledger for cell in row)
    assert max(amounts.values()) <= 2 and max(places.values()) <= len(cases) / 2
    assert len({json.dumps(case.answer["totals"]) for case in cases}) == len(cases)


def test_the_books_own_exception_is_in_few_siblings_and_its_row_in_all():
    books = pair(40)
    books.ledger.append(LedgerRow("t", "lone", 900, "JPY"))
    books.ledger.append(LedgerRow("u", "", 900, "KRW"))
    totals = [total for case in tasks(books, 24) for total in case.answer["totals"]]
    settled = [bool(total["settled_minor"]) for total in totals if total["currency"] != "USD"]
    assert len(settled) == 48 and 24 < sum(settled) < 44


def test_parts_and_refunds_that_were_sound_stay_sound():
    ledger, settlements = [], []
    for n in range(40):
        ledger += [LedgerRow("", f"R{n}", 1001 + n, "EUR", "payment")]
        ledger += [LedgerRow("", f"R{n}", -77, "EUR", "refund")]
        for part, amount in enumerate((333, 333, 335 + n), 1):
            settlements += [Settlement("p", f"R{n}", amount, "EUR", "payment", part=part)]
        settlements += [Settlement("p", f"R{n}", -77, "EUR", "refund")]
    for case in tasks(Books(ledger, settlements), 4):
        assert 4 <= sum(row["status"] != "matched" for row in case.answer["rows"]) <= 4 + 80 // 8
        assert case.grade(solver.solve(case.prompt)).reward == 1


def test_the_seed_decides_and_more_variants_only_add():
    def prompts(count, seed):
        return [case.prompt for case in tasks(pair(9), count, seed)]

    assert prompts(3, 1)[:2] == prompts(2, 1) != prompts(2, 2)


def test_books_with_no_match_are_refused():
    with pytest.raises(InputError, match="no ledger row is matched"):
        tasks(Books(pair(9).ledger, []))


def test_a_task_of_the_first_release_opens_whole(tmp_path):
    (path,) = (Path(__file__).parent / "released").glob("*.json")
    shutil.copytree(path.parent, tmp_path / "old")
    case = fs_review.load_task("spreadsheet-ops", "old", 0, tasks=tmp_path / "old")
    assert case.prompt == json.loads(path.read_text())["task"]["prompt"]
    assert case.grade(solver.solve(case.prompt)).reward == 1 and "ORD-58222" in case.workings()
