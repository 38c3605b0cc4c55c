import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fs_review
from grading import f1_score
from tests.review.measures import sample

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)
defective = (
    st.deferred(lambda: st.sampled_from(range(len(sample(4)))))
    .map(lambda index: sample(4)[index])
    .filter(lambda task: task.defects)
)


def reward(task, findings):
    return task.grade({"findings": findings}).reward


def every_break(task):
    return [
        {"kind": broken.kind, "difference": float(broken.difference)}
        for defect in task.defects
        for broken in defect.breaks
    ]


@seeded
@given(defective, st.randoms())
def test_order_repeats_signs_and_extra_breaks_change_nothing(task, draw):
    findings = every_break(task) * 2 + task.answer["findings"]
    findings = [f | {"difference": f["difference"] * draw.choice([1, -1])} for f in findings]
    draw.shuffle(findings)
    assert reward(task, findings) == 1


@seeded
@given(defective, st.integers(1, 30))
def test_each_false_finding_costs_once(task, count):
    false = [{"kind": "cash_mismatch", "difference": 10**12 + n} for n in range(count)]
    again = [f | {"difference": -float(f["difference"]), "explanation": "again"} for f in false]
    found = len(task.defects)
    expected = 2 * found / (2 * found + count)
    assert reward(task, every_break(task) + false + again) == pytest.approx(expected)


@seeded
@given(defective)
def test_a_miss_lowers_recall_only(task):
    details = task.grade({"findings": task.answer["findings"][1:]}).details
    assert details["recall"] == pytest.approx(1 - 1 / len(task.defects))
    assert [missed["kind"] for missed in details["missed"]] == [task.defects[0].kind]
    assert details["invented"] == [] and json.dumps(details)


@seeded
@given(defective)
def test_a_kind_without_its_difference_finds_nothing(task):
    assert reward(task, [defect.kind for defect in task.defects]) == 0


def test_a_difference_counts_up_to_the_check_s_rounding_and_no_further():
    for task in sample(3)[:60] + sample(4)[:60]:
        if len(task.defects) == 1 and len(task.defects[0].breaks) == 1:
            [broken] = task.defects[0].breaks
            edge = broken.difference + broken.tolerance
            assert reward(task, [{"kind": broken.kind, "difference": float(edge)}]) == 1
            assert reward(task, [{"kind": broken.kind, "difference": float(edge) + 0.001}]) == 0
            checked = True
    assert checked


def test_floating_point_noise_is_forgiven():
    task = next(task for task in sample(1) if task.defects)
    [finding] = task.answer["findings"]
    assert reward(task, [finding | {"difference": finding["difference"] + 1e-9}]) == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (None, "must be object"),
        ({}, "findings"),
        ({"findings": "cash_mismatch"}, "findings must be array"),
        ({"findings": [], "notes": 1}, "may hold only findings"),
        ({"findings": ["fraud"]}, r"findings\[0\].kind must be one of"),
        ({"findings": [{"kind": ["cash_mismatch"]}]}, "kind must be string"),
        ({"findings": [{"difference": 1}]}, "kind"),
        *(
            ({"findings": [{"kind": "cash_mismatch", "difference": value}]}, "difference must be")
            for value in ("1,25", True, float("nan"), float("inf"), 10**5000)
        ),
    ],
    ids=range(12),
)
def test_a_malformed_submission_gets_one_message_whatever_the_key(arguments, cause):
    messages = set()
    for task in sample(2)[:20]:
        with pytest.raises(fs_review.InvalidSubmission, match=cause) as raised:
            task.grade(arguments)
        messages.add(str(raised.value))
    assert len(messages) == 1


@pytest.mark.parametrize(
    ("reported", "planted", "score"),
    [([], [], 1), (["a"], [], 0), ([], ["a"], 0), (["a", "a"], ["a"], 1), ("abc", ["a"], 0.5)],
)
def test_the_root_grader(reported, planted, score):
    assert f1_score(reported, planted) == score
