"""The rules of an episode, on the toy environment."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from fs_review import Step, load_task
from fs_review.core.errors import EnvironmentFault, InvalidSubmission
from tests import toy

SUBMIT, OPEN = "submit_count", "open_till"


@pytest.fixture
def task(with_toy):
    return load_task(toy.TOY.name, "test-1", 0)


def test_episodes_of_one_task_share_no_state(task):
    with task.start() as first, task.start() as second:
        texts = [episode.call(OPEN, {}).text[:6] for episode in (first, first, second, first)]
        assert texts == ["Till 1", "Till 2", "Till 1", "Till 3"]
        assert [each.call(SUBMIT, task.answer).reward for each in (first, second)] == [0.5, 1]


def test_the_model_hears_the_same_of_any_grade(task):
    right, wrong = (task.start().call(SUBMIT, answer) for answer in (task.answer, {"counts": []}))
    assert right.text == wrong.text and right.details != wrong.details
    assert (wrong.finished, wrong.reward, wrong.error, wrong.truncated) == (True, 0, None, False)


@pytest.mark.parametrize(
    ("name", "arguments", "error", "said"),
    [
        ("finish", {}, "unknown_tool", "this task has submit_count, open_till"),
        (None, {}, "unknown_tool", "no tool is named None"),
        (OPEN, {"hand": "foot"}, "bad_arguments", "hand must be one of"),
        (SUBMIT, {"counts": [0.5]}, "bad_arguments", "Nothing was graded"),
        (SUBMIT, '{"counts": [', "bad_arguments", "cannot be parsed"),
    ],
)
def test_a_bad_call_spends_nothing_and_the_episode_goes_on(task, name, arguments, error, said):
    episode = task.start()
    step = episode.call(name, arguments)
    assert step == Step(step.text, error=error) and step.text.startswith("Error: ")
    assert said in step.text and episode.malformed == (name == SUBMIT)
    assert episode.call(SUBMIT, task.answer).details["opened"] == 0


def test_only_the_same_submission_gets_the_grade_again(task):
    episode = task.start()
    graded = episode.call(SUBMIT, {"counts": [1]})
    assert episode.call(SUBMIT, {"counts": ["1"]}) is graded
    for call in ((SUBMIT, task.answer), (SUBMIT, None), (OPEN, {})):
        step = episode.call(*call)
        assert step == Step(step.text, finished=True, error="already_finished")
    assert episode.reward == 0


def test_of_submissions_that_race_one_is_graded(task):
    episode = task.start()
    with ThreadPoolExecutor(8) as pool:
        steps = list(pool.map(lambda n: episode.call(SUBMIT, {"counts": [n]}), range(64)))
    assert [step for step in steps if step.reward is not None] == [episode.result]


@pytest.mark.parametrize("submits", [True, False])
def test_the_call_limit_warns_before_it_ends_the_episode(task, submits):
    episode = task.start(limits={"max_calls": 2})
    assert [episode.call(OPEN, {}).error for _ in range(3)] == [None, None, "limit"]
    assert episode.result is None
    step = episode.call(SUBMIT, task.answer if submits else {})
    assert (step.finished, step.reward, step.truncated) == (True, submits, not submits)


def test_an_item_limit_can_be_set_for_an_episode():
    episode = load_task("fs-review", "test-1", 0).start(limits={"max_findings": 1})
    step = episode.call("submit_findings", {"findings": ["cash_mismatch"] * 2})
    assert (step.error, step.finished) == ("limit", False)


def test_a_closed_episode_runs_nothing_and_earns_nothing(task):
    with task.start() as episode:
        assert len(toy.still_open) == 1
    assert episode.call(SUBMIT, task.answer).error == "already_finished"
    assert (episode.result, episode.reward) == (None, 0)


def test_a_fault_of_ours_raises_from_then_on_and_frees_the_episode(task, monkeypatch):
    monkeypatch.setattr(toy.Shop, "run_tool", lambda *_: 1 / 0)
    episode = task.start()
    for use in (lambda: episode.call(OPEN, {}), lambda: episode.reward):
        with pytest.raises(EnvironmentFault, match="ZeroDivisionError"):
            use()
    with pytest.raises(EnvironmentFault):
        episode.call(SUBMIT, task.answer)


def test_a_task_alone_refuses_a_tool_with_state(task):
    assert "task.start()" in task.call(OPEN, {})
    with pytest.raises(InvalidSubmission):
        task.grade({"counts": None})
