import copy
import json
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fs_review import InvalidSubmission
from fs_review.reconcile.policies import POLICIES
from fs_review.reconcile.report import STATUSES, ReportRow
from tests.reconcile.cases import EMPTY, QUICK, task

SCORINGS = ["standard", "balanced"]
tasks = st.one_of(
    st.builds(task, st.integers(1, 4), st.integers(0, 9), st.sampled_from(SCORINGS)),
    st.builds(task, st.just(5), st.integers(0, 1)),
)


def parts(case, report):
    return case.grade(report).details["parts"]


def first(report, status):
    return next(row for row in report["rows"] if row["status"] == status)


@QUICK
@given(tasks, st.sampled_from([None, *POLICIES]), st.randoms(use_true_random=True))
def test_order_never_changes_a_grade(case, policy, draw):
    report = POLICIES[policy](case, case.start()) if policy and not case.large else case.answer
    for row in report["rows"]:
        row["amount_minor"] += draw.random() < 0.1
    before = case.grade(report)
    for exception in report["exceptions"]:
        draw.shuffle(exception["settlement_ids"])
    for records in report.values():
        draw.shuffle(records)
    assert case.grade(report) == before


@QUICK
@given(tasks, st.data(), st.sampled_from([lambda n: n + 1, lambda n: n - 1, lambda n: -n]))
def test_a_cent_or_a_sign_always_costs(case, data, change):
    report = case.answer
    amounts = [(row, "amount_minor") for row in report["rows"]]
    amounts += [(t, name) for t in report["totals"] for name in ("expected_minor", "settled_minor")]
    record, name = data.draw(st.sampled_from([(r, name) for r, name in amounts if r[name]]))
    record[name] = change(record[name])
    assert case.grade(report).reward < 1


@QUICK
@given(tasks, st.data())
def test_another_rows_real_id_always_costs(case, data):
    report = case.answer
    sheets = {sheet.name: sheet for sheet in case.sheets}
    ledger_ids = sheets["ledger"].column("transaction_id")
    settlement_ids = sheets["settlements"].column("settlement_id")
    places = [(row, "transaction_id", ledger_ids) for row in report["rows"]]
    places += [(row, "settlement_id", settlement_ids) for row in report["rows"]]
    for exception in report["exceptions"]:
        for name, ids in (("ledger_ids", ledger_ids), ("settlement_ids", settlement_ids)):
            places += [(exception[name], at, ids) for at in range(len(exception[name]))]
    record, at, ids = places[data.draw(st.integers(0, len(places) - 1))]
    others = [name for name in ids if name != record[at]]
    record[at] = others[data.draw(st.integers(0, len(others) - 1))]
    assert case.grade(report).reward < 1


@QUICK
@given(tasks, st.data())
def test_each_further_wrong_status_costs_more(case, data):
    report, reward = case.answer, 1
    for at in data.draw(st.lists(st.integers(0, 11), unique=True, min_size=1, max_size=3)):
        row = report["rows"][at]
        row["status"] = data.draw(st.sampled_from([s for s in STATUSES if s != row["status"]]))
        reward, before = case.grade(report).reward, reward
        assert reward < before


def test_the_standard_weights():
    case = task(1, 0, "standard")
    report = case.answer
    count = len(report["rows"])
    first(report, "matched")["settlement_id"] = None
    report["totals"][0]["settled_minor"] += 1
    report["exceptions"].pop()
    assert case.grade(report).reward == pytest.approx(0.65 * (count - 1) / count + 0.2 * 8 / 9)


def test_balanced_rows_are_the_mean_f1_and_details_name_the_false_match():
    case = task(1, 0, "balanced")
    report = case.answer
    matched = sum(row["status"] == "matched" for row in report["rows"])
    row = first(report, "amount_mismatch")
    row["status"] = "matched"
    details = case.grade(report).details
    assert details["parts"]["rows"] == pytest.approx((3 + 2 * matched / (2 * matched + 1)) / 5)
    assert (details["exact"], details["false_matches"]) == (False, 1)
    assert details["false_match_ids"] == [row["transaction_id"]]
    assert details["wrong_rows"][0]["expected"]["status"] == "amount_mismatch"


@pytest.mark.parametrize("scoring", SCORINGS)
@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda rows: rows[1:], "missing"),
        (lambda rows: [*rows, rows[0]], "repeated"),
        (lambda rows: [*rows, rows[0] | {"transaction_id": "t0"}], "not in the ledger"),
    ],
)
def test_a_missing_repeated_or_invented_row_voids_the_rows(scoring, spoil, reason):
    case = task(2, 0, scoring)
    grade = case.grade(case.answer | {"rows": spoil(case.answer["rows"])})
    assert grade.reward == 0.35 and reason in grade.details["rows_voided"]


def test_a_repeated_exception_or_an_unknown_id_voids_the_exceptions():
    case = task(2)
    exceptions = case.answer["exceptions"]
    duplicate = next(e for e in exceptions if e["type"] == "duplicate_settlement")
    reversed_copy = duplicate | {"settlement_ids": duplicate["settlement_ids"][::-1]}
    for extra in (reversed_copy, duplicate | {"ledger_ids": ["t0"]}):
        assert case.grade(case.answer | {"exceptions": [*exceptions, extra]}).reward == 0.8
    wrong_but_real = duplicate | {"type": "amount_mismatch"}
    assert 0.8 < case.grade(case.answer | {"exceptions": [*exceptions, wrong_but_real]}).reward < 1


def test_a_kind_is_found_only_where_it_was_reported_as_that_kind():
    report = task(1).answer
    (exception,) = (each for each in report["exceptions"] if each["type"] == "amount_mismatch")
    exception["type"] = "currency_mismatch"
    assert task(1).grade(report).details["by_kind"] == {
        kind: {"planted": 1, "found": int(kind != "amount_mismatch")} for kind in task(1).planted
    }


def test_offering_two_totals_earns_neither():
    case = task(1)
    (total,) = case.answer["totals"]
    hedged = case.answer | {"totals": [total, total | {"settled_minor": 0}]}
    assert parts(case, hedged)["totals"] == 0


def test_whole_floats_are_integers():
    case = task(4)
    assert case.grade(json.loads(json.dumps(case.answer), parse_int=float)).details["exact"]


@pytest.mark.parametrize("amount", [1.5, "1.5", True, None, float("nan"), float("inf")])
def test_other_amounts_are_malformed(amount):
    report = task(1).answer
    report["rows"][0]["amount_minor"] = amount
    with pytest.raises(InvalidSubmission, match=r"rows\[0\].amount_minor"):
        task(1).grade(report)


def test_level_5_takes_unreported_rows_as_matched():
    case = task(5)
    report = case.answer
    dropped = report["rows"].pop()
    left_out = case.grade(report)
    assert 0.35 < left_out.reward < 1
    assert left_out.details["false_match_ids"] == [dropped["transaction_id"]]
    report["rows"].append(dropped | {"status": "matched"})
    assert case.grade(report).reward == left_out.reward


def test_level_5_gives_nothing_for_matched_rows_and_charges_for_wrong_ones():
    case = task(5)
    cells = next(row for row in case._key._rows.values() if "matched" in row)
    matched = ReportRow(*cells)._asdict()
    assert case.grade(EMPTY | {"rows": [matched]}).reward == 0
    rows = case.answer["rows"]
    assert case.grade(case.answer | {"rows": [*rows, matched]}).reward == 1
    for wrong in ({"amount_minor": 0}, {"status": "in_transit", "settlement_id": None}):
        assert case.grade(case.answer | {"rows": [*rows, matched | wrong]}).reward < 1


def test_details_stay_small_and_writable_whatever_is_submitted():
    case = task(5)
    report = POLICIES["all missing"](case, case.start())
    for row in report["rows"]:
        row.update(settlement_id="\ud800" * 1000, amount_minor=10**5000)
    report["exceptions"][0]["settlement_ids"] = [str(number) for number in range(10_000)]
    text = json.dumps(case.grade(report).details, ensure_ascii=False, allow_nan=False)
    assert len(text.encode()) < 80_000


def test_a_caller_cannot_change_the_key():
    case = task(1)
    before = copy.deepcopy(case.answer)
    case.answer["exceptions"][0]["ledger_ids"].clear()
    assert case.answer == before


@pytest.mark.parametrize("level", [1, 2, 3, 4, 5])
def test_not_doing_the_work_does_not_pay_with_no_option_set(level):
    for case in [task(5)] if level == 5 else [task(level, i) for i in range(40)]:
        assert case.grade(EMPTY).reward == 0
        assert case.grade(POLICIES["all matched"](case, case.start())).reward <= 0.20
        assert case.grade(POLICIES["all missing"](case, case.start())).reward <= 0.20


def test_marking_everything_matched_earns_about_half_of_the_standard_score():
    cases = [task(2, index, "standard") for index in range(40)]
    assert 0.45 < fmean(c.grade(POLICIES["all matched"](c, c.start())).reward for c in cases) < 0.55
