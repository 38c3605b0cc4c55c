"""reward = misstatement corrected ÷ (misstatement at the start + misstatement added)"""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fs_review import InvalidSubmission
from fs_review.audit.environment import FS_AUDIT
from tests.audit.cases import database, miniature, task


def reward(lines, case=None):
    return (case or miniature()).grade({"lines": lines}).reward


def times(factor, lines):
    return [line | {"amount_minor": factor * line["amount_minor"]} for line in lines]


def pair(entry, amount):
    return [
        {"entry": entry, "account": "1000", "amount_minor": amount},
        {"entry": entry, "account": "3000", "amount_minor": -amount},
    ]


@pytest.mark.parametrize(("factor", "earned"), [(0, 0), (1, 1), (2, 0.5), (4, 0.25), (-1, 0)])
def test_multiples_of_the_key(factor, earned):
    assert reward(times(factor, miniature().answer["lines"])) == earned


def test_an_unknown_entry_is_graded_as_wrong_and_not_refused():
    key = miniature().answer["lines"]
    start = sum(abs(line["amount_minor"]) for line in key)
    assert reward(key + pair("CN99999", start // 2)) == pytest.approx(0.5)


def test_each_fault_earns_its_share_and_the_details_say_so():
    case = task(3)
    key = case.answer["lines"]
    one = [line for line in key if line["entry"] == key[0]["entry"]]
    size = sum(abs(line["amount_minor"]) for line in one)
    grade = case.grade({"lines": one})
    assert grade.reward == size / sum(abs(line["amount_minor"]) for line in key)
    (fault,) = [fault for fault in grade.details["faults"] if fault["corrected_share"]]
    assert fault["corrected_share"] == round(size / fault["misstatement_minor"], 4)
    assert grade.details["by_kind"][fault["kind"]]["found"] == fault["corrected_share"]


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.randoms(use_true_random=True))
def test_any_order_grouping_and_spelling_of_the_key_earns_one(random):
    lines = []
    for line in task(2).answer["lines"]:
        part = random.randint(-500, 500)
        respelled = {"entry": f" {line['entry'].lower()}", "account": int(line["account"])}
        lines += [respelled | {"amount_minor": str(part)}]
        lines += [line | {"amount_minor": float(line["amount_minor"] - part)}]
    random.shuffle(lines)
    assert reward(lines, task(2)) == 1


def test_a_wrong_entry_may_go_under_its_document():
    documents = dict(database(task(1)).execute("SELECT entry, document FROM entries"))
    lines = [line | {"entry": documents[line["entry"]]} for line in task(1).answer["lines"]]
    assert reward(lines, task(1)) == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"lines": pair("E100001", 5)[:1]}, "'E100001' sum to 5"),
        ({"lines": [pair("E1", 5)[0], pair("E2", 5)[1]]}, "'E1' sum to 5"),
        ({"lines": [{"entry": "E1", "account": "9", "amount_minor": 0}]}, "account must be one of"),
        ({"lines": pair("E1", 5), "variable": "lines"}, "either lines or variable"),
        ({}, "either lines or variable"),
        ({"variable": "lines"}, r"task.start\(\)"),
    ],
)
def test_a_malformed_submission_is_refused_by_its_form(arguments, cause):
    with pytest.raises(InvalidSubmission, match=cause):
        task(1).grade(arguments)


def played(name, case):
    with case.start() as episode:
        return case.grade(FS_AUDIT.baselines[name](case, episode)).reward


@pytest.mark.parametrize("level", [1, 2])
def test_the_expert_solves_the_low_levels(level):
    assert played("expert", task(level)) > 0.95


@pytest.mark.integration
def test_at_level_4_only_the_work_pays():
    rewards = {name: played(name, task(4)) for name in FS_AUDIT.baselines}
    expert, plain = rewards.pop("expert"), rewards.pop("scan plain columns")
    assert expert >= 0.75 and plain < expert - 0.15
    assert 0 < rewards.pop("free data alone") < expert / 2
    assert max(rewards.values()) <= 0.15


@pytest.mark.parametrize("name", FS_AUDIT.baselines)
def test_every_baseline_can_play_without_hours(name):
    blind = played(name, task(1, 0, 0.0))
    assert blind > 0.9 if name == "free data alone" else blind == 0
