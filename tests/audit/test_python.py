"""Whatever the model's code does, the episode goes on with its hours, evidence and variables."""

import pytest

from fs_review.core.errors import EnvironmentFault
from fs_review.sandbox import python
from tests.audit.cases import ask, task, vouch


@pytest.fixture
def episode(monkeypatch):
    monkeypatch.setattr(python, "CPU_SECONDS", 0.2)
    monkeypatch.setattr(python, "MEMORY_MIB", 32)
    monkeypatch.setattr(python, "KEPT_MIB", 1)
    with task(1).start() as opened:
        yield opened


def run(episode, code):
    return episode.call("run_python", {"code": code})


def test_variables_and_functions_are_kept_and_belong_to_one_episode(episode):
    run(episode, "def entries():\n    return sql('SELECT count(*) FROM entries')[0][0]\nn = 2")
    assert run(episode, "print(n, entries() > 100)").text == "2 True\n"
    with task(1).start() as other:
        assert "NameError" in run(other, "print(n)").text


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("while True: pass", "ran past its limit"),
        ("try:\n    while True: pass\nexcept BaseException: pass", "ran past its limit"),
        ("big = [0] * 10**10", "needs more than its limit"),
        ("big = 10 ** 10 ** 9", "needs more than its limit"),
        ("big = 'x' * 2_000_000", "variables are more than"),
    ],
)
def test_a_broken_limit_keeps_the_hours_spent_and_the_earlier_variables(episode, code, cause):
    run(episode, "kept = 1")
    step = run(
        episode, f"kept = 2\nrequest_evidence([{vouch('E100001')}])\nprint('so far')\n{code}"
    )
    assert step.error == "limit" and cause in step.text and "so far" in step.text
    assert run(episode, "print(kept)").text == "1\n"
    engagement = task(1).engagement
    left = (engagement.hours - engagement.prices.vouch) / 100
    assert ask(episode)["hours_left"] == ask(episode, vouch("E100001"))["hours_left"] == left


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("open('/etc/passwd').read()", "PermissionError"),
        ("import pathlib\npathlib.Path('/').iterdir()", "PermissionError"),
        ("import socket", "ModuleNotFoundError"),
        ("import fs_review", "ModuleNotFoundError"),
        ("import os\nos.environ['HOME']", "not supported"),
        ("sql.__self__", "AttributeError"),
        ("def f(): f()\nf()", "RecursionError"),
        ("if (", "SyntaxError"),
        ("'\ud800' + 1", "TypeError"),
        ("sql('DELETE FROM entries')", "only one SELECT"),
        ("sql('SELECT 1 FROM journal a, journal b, sites')", "at most 150000 rows"),
        ("sql()", "takes one argument"),
        ("request_evidence([{'procedure': 'vouch', 'entry': [1]}])", "must be string"),
        ("raise ValueError('x' * 100_000)", "xxx…xxx"),
    ],
)
def test_an_error_is_the_models_and_names_its_cause(episode, code, cause):
    step = run(episode, code)
    assert step.error == "bad_arguments" and cause in step.text and len(step.text) < 4000
    assert not step.finished


def test_long_output_is_cut_and_a_last_expression_stays_inside(episode):
    text = run(episode, "for _ in range(5000): print('x' * 99)").text
    assert len(text) < 24_100 and text.endswith("print less)")
    wide = "x = []\nfor _ in range(99): x = [x, x]\nx"
    assert run(episode, wide).text == "(nothing was printed)"


def test_no_clock_or_chance_reaches_the_output(episode):
    code = (
        "import datetime, random, time\ntime.sleep(999)\n"
        "print(random.random(), time.time(), datetime.datetime.now(), {'a', 'b', 'c', 'd', 'e'})"
    )
    with task(1).start() as other:
        first, second = run(episode, code), run(other, code)
    assert first == second and first.error is None


@pytest.mark.parametrize(
    ("variable", "cause"),
    [
        ("missing", "NameError"),
        ("sql('SELECT 1')", "not the name of a variable"),
        ("number", "lines must be array"),
        ("nothing", "must be a list of lines"),
        ("function", "cannot be read"),
        ("lopsided", "sum to 5"),
    ],
)
def test_a_bad_variable_is_not_graded(episode, variable, cause):
    line = {"entry": "E100001", "account": "1000", "amount_minor": 5}
    run(
        episode,
        "number = 3\nnothing = [].sort()\nfunction = lambda: 1\n"
        f"lopsided = [{line}]\nkey = {task(1).answer['lines']}",
    )
    step = episode.call("submit_adjustments", {"variable": variable})
    assert not step.finished and cause in step.text
    assert episode.call("submit_adjustments", {"variable": "key", "lines": []}).reward == 1


def test_a_fault_of_ours_raises_even_if_the_code_catches_it(episode, monkeypatch):
    monkeypatch.setattr("fs_review.audit.fieldwork.run_query", lambda *_: {}["the key"])
    with pytest.raises(EnvironmentFault):
        run(episode, "try:\n    sql('SELECT 1')\nexcept Exception as error:\n    print(error)")
