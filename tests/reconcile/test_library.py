import json
from types import SimpleNamespace

import pytest

import fs_review
from spreadsheet_ops_agent import load_environment
from tests.reconcile import solver


@pytest.fixture(scope="module")
def env():
    return load_environment(train_size=96, eval_size=24, seed=1729, difficulty=2)


def prompts(dataset):
    return [example["prompt"][0]["content"] for example in dataset]


def test_the_defaults_are_the_train_and_test_splits():
    env = load_environment()
    for split, dataset, size in (("train", env.dataset, 96), ("test", env.eval_dataset, 24)):
        tasks = [fs_review.load_task("spreadsheet-ops", split, index) for index in range(size)]
        assert prompts(dataset) == [task.prompt for task in tasks]


@pytest.mark.parametrize("difficulty", [1, 2, 3, 4])
def test_cases_are_distinct_and_solvable_at_any_size(difficulty):
    env = load_environment(110, 30, seed=7, difficulty=difficulty)
    assert len(set(prompts(env.dataset) + prompts(env.eval_dataset))) == 140
    smaller = load_environment(2, 3, seed=7, difficulty=difficulty)
    assert prompts(smaller.eval_dataset) == prompts(env.eval_dataset)[:3]
    for example in (env.dataset[109], env.eval_dataset[29]):
        assert env.score(json.dumps(solver.solve(*prompts([example]))), example) == 1


def test_seed_and_scoring_reach_the_tasks(env):
    other = load_environment(1, 1, seed=1730, scoring="standard")
    example = other.dataset[0]
    assert prompts([example])[0] not in prompts(env.dataset)
    assert other.grade(example["answer"], example).details["scoring"] == "standard"
    first = env.dataset[0]
    assert env.grade(first["answer"], first).details["scoring"] == "balanced"


@pytest.mark.parametrize(
    "form",
    [
        "ANSWER",
        "```json\nANSWER\n```",
        'A set {a, b} and a 5" gap. So:\n```\nANSWER\n```\nDone {really}.',
        "<think>First try: EMPTY</think>\nANSWER",
        "A draft: EMPTY\nOn reflection:\nANSWER",
        'ANSWER\nThe form was {"rows": [...]}.',
        '<tool_call>{"name": "submit_report", "arguments": ANSWER}</tool_call>',
    ],
)
def test_a_report_is_found_in_a_reply(env, form):
    example = env.dataset[0]
    answer = json.dumps(json.loads(example["answer"]), indent=2, sort_keys=True)
    empty = '{"rows": [], "totals": [], "exceptions": []}'
    assert env.score(form.replace("EMPTY", empty).replace("ANSWER", answer), example) == 1


@pytest.mark.parametrize(
    "form",
    [
        "",
        "Everything matches.",
        "<think>ANSWER",
        "<think>ANSWER</think>I give up.",
        'ANSWER or else {"rows": [], "totals": [], "exceptions": []}',
        '{"rows": []}',
        pytest.param('{"rows": ' * 100_000, id="deep objects"),
        pytest.param('{"rows": ' + "[" * 100_000, id="deep lists"),
        pytest.param('{"rows": ' + "9" * 10_000 + "}", id="huge number"),
    ],
)
def test_a_reply_with_no_final_report_scores_0(env, form):
    example = env.dataset[0]
    assert env.score(form.replace("ANSWER", example["answer"]), example) == 0


def test_the_prompts_own_example_scores_0(env):
    example = env.dataset[0]
    grade = env.grade(prompts([example])[0], example)
    assert grade.reward == 0 and "invalid" not in grade.details


@pytest.mark.parametrize("record", [dict, SimpleNamespace])
def test_messages_may_be_dicts_or_objects(env, record):
    example = env.dataset[0]
    answer = example["answer"]
    message = record(role="assistant", content=answer)
    assert env.score(message, example) == env.score([message], example) == 1
    parts = [record(type="text", text=text) for text in (answer[:50], answer[50:])]
    assert env.score([record(role="assistant", content=parts)], example) == 1
    assert env.score([record(role="user", content=answer)], example) == 0
    assert env.score([message, record(role="assistant", content=None)], example) == 0


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("train_size", 0),
        ("train_size", 10**9),
        ("eval_size", -1),
        ("eval_size", 2.5),
        ("seed", "1"),
        ("seed", -1),
        ("difficulty", 0),
        ("difficulty", 99),
        ("difficulty", True),
        ("scoring", "lenient"),
    ],
)
def test_a_bad_argument_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        load_environment(**{name: value})


def test_a_callers_mistake_is_not_scored(env):
    with pytest.raises(ValueError, match="example"):
        env.score("", {"prompt": ""})
    with pytest.raises(ValueError, match="reply"):
        env.score(json.loads(env.dataset[0]["answer"]), env.dataset[0])
