import random
from collections import Counter
from datetime import date

import pytest

import fs_review
from fs_review.reconcile.report import EXCEPTION_TYPES, STATUSES
from tests.reconcile import solver, sql_solver, surface
from tests.reconcile.cases import task

BASIC_TYPES = {
    "missing_settlement",
    "duplicate_settlement",
    "currency_mismatch",
    "amount_mismatch",
    "orphan_settlement",
}


@pytest.mark.parametrize("level", [1, 2, 3, 4])
def test_the_prompt_is_enough(level):
    for index in range(80):
        case = task(level, index)
        assert case.grade(solver.solve(case.prompt)).reward == 1, case.spec


def test_the_prompt_and_sql_are_enough_at_level_5():
    case = task(5)
    assert case.grade(sql_solver.solve(case.prompt, case.call)).reward == 1


@pytest.mark.parametrize("level", [1, 2, 3])
def test_every_case_has_refunds_and_every_anomaly(level):
    sizes = set()
    for index in range(80):
        answer = task(level, index).answer
        types = Counter(exception["type"] for exception in answer["exceptions"])
        assert set(types) == BASIC_TYPES
        assert types["orphan_settlement"] >= (3 if level == 3 else 1)
        amounts = [row["amount_minor"] for row in answer["rows"]]
        assert min(amounts) < 0 < max(amounts) and 0 not in amounts
        sizes.add(len(amounts))
    assert len(sizes) > 5


def test_every_month_has_each_topic_right_and_wrong():
    for index in range(80):
        case = task(4, index)
        answer, sheets = case.answer, solver.read_sheets(case.prompt)
        assert {exception["type"] for exception in answer["exceptions"]} == set(EXCEPTION_TYPES)
        status = {row["transaction_id"]: row["status"] for row in answer["rows"]}
        assert set(status.values()) == set(STATUSES)

        ledger = sheets["ledger"] + sheets["open_items"]
        matched = [row for row in ledger if status[row["transaction_id"]] == "matched"]
        broken = [row for row in ledger if status[row["transaction_id"]] != "matched"]
        decimals = {row["currency"]: row["decimals"] for row in sheets["currencies"]}
        assert {row["currency"] for row in matched} == set(decimals)
        assert {decimals[row["currency"]] for row in broken} >= {"0", "3"}
        assert {row["event"] for row in matched} == {"payment", "refund", *solver.DISPUTES}
        assert any(row in matched for row in sheets["open_items"])
        parts = solver.assign(ledger, sheets["settlements"])
        assert any(len(parts[row["transaction_id"]]) > 1 for row in matched)
        flagged = {name for item in answer["exceptions"] for name in item["settlement_ids"]}
        assert {line["payout_id"] for line in sheets["bank"]} - flagged - {""}


def test_weekends_and_holidays_decide_some_cut_offs():
    by_weekend = by_holiday = 0
    for index in range(80):
        case = task(4, index)
        as_of, terms, _ = solver.read_cut_off(case.prompt)
        waiting = {r["transaction_id"] for r in case.answer["rows"] if r["status"] == "in_transit"}
        for row in solver.read_sheets(case.prompt)["ledger"]:
            if row["transaction_id"] in waiting:
                by_weekend += (as_of - date.fromisoformat(row["booked_on"])).days >= terms
                by_holiday += not solver.is_undue(row["booked_on"], as_of, terms, [])
    assert by_weekend > by_holiday > 20


def test_level_5_is_large_but_its_prompt_and_report_are_short():
    for index in range(3):
        case = task(5, index)
        sizes = {sheet.name: len(sheet.rows) for sheet in case.sheets}
        assert 2_000 <= sizes["ledger"] <= 20_000 and 2_000 <= sizes["settlements"] <= 20_000
        assert len(case.prompt) < 8_000 and "txn_" not in case.prompt
        rows = case.answer["rows"]
        assert {row["status"] for row in rows} == set(STATUSES) - {"matched"} and len(rows) < 100


@pytest.mark.parametrize(("level", "cases"), [(1, 1000), (4, 600)])
@pytest.mark.integration
def test_ids_and_positions_predict_nothing(level, cases):
    draw = random.Random(0)
    rows, lines = [], []
    for index in range(cases):
        case = fs_review.load_task("spreadsheet-ops", f"train-{level}", index)
        more_rows, more_lines = surface.observations(case, draw)
        # Matched rows abound, so a sample of them is as good and much quicker.
        rows += [row for row in more_rows if row[0] != "matched" or draw.random() < 0.1]
        lines += [line for line in more_lines if line[0] or draw.random() < 0.1]
    assert surface.worst_auc(rows)[0] <= 0.55
    assert surface.worst_auc(lines)[0] <= 0.55


def test_the_leak_measure_sees_a_leak():
    observed = [("late" if place > 90 else "matched", [place, place % 2]) for place in range(100)]
    assert surface.worst_auc(observed)[::2] == (1, "position")


def test_scoring_leaves_the_case_as_it_is():
    standard, balanced = task(2, 5, "standard"), task(2, 5, "balanced")
    assert (standard.prompt, standard.answer) == (balanced.prompt, balanced.answer)
    assert task(4, 0, "standard").grade(task(4).answer).details["scoring"] == "balanced"
