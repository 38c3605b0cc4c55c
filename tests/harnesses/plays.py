"""What the scripted model does on each task, and what every harness must make of it."""

import json
from dataclasses import dataclass, field

import pytest

from fs_review.catalog import Catalog
from tests import toy
from tests.harnesses.scripted import CutOff, text_of

ENVIRONMENTS = tuple(Catalog().environments)
WITH_TOY = (*ENVIRONMENTS, toy.TOY.name)
# Their level 5 is read through tools.
READ_AT_LEVEL_5 = ("fs-review", "spreadsheet-ops")
SPLIT = "test-1"
SILENCE = "I have nothing to submit."


@dataclass
class Play:
    name: str
    task: object
    turns: list
    reward: float
    # How many times the harness should ask the model.
    asked: int = 1
    # What the model should hear back before its last turn, by a part of each reply.
    hears: list = field(default_factory=list)
    requests: list = field(default_factory=list)

    def turn(self, number):
        return self.turns[number] if number < len(self.turns) else SILENCE

    def heard(self):
        """What the harness said to the model after the prompt."""
        said = [m for m in self.requests[-1]["messages"] if m["role"] in ("user", "tool")]
        return [text_of(message) for message in said[1:]]


def load_task(environment, split, index, **settings):
    return Catalog(toy.environments(), **settings).task(environment, split, index)


def wrong_answer(task):
    """Well formed and partly right."""
    answer = task.answer
    if "findings" in answer:
        return {"findings": [*answer["findings"], {"kind": "cash_mismatch", "difference": 1e12}]}
    if "exceptions" in answer:
        return answer | {"exceptions": answer["exceptions"][1:]}
    return {name: items * 2 for name, items in answer.items()}


def malformed_answer(task):
    return {"verdict": "all is well"} | task.answer


def with_leaves(value, change):
    if isinstance(value, dict):
        return {name: with_leaves(part, change) for name, part in value.items()}
    return [with_leaves(p, change) for p in value] if isinstance(value, list) else change(value)


def respelled_answer(task):
    """As a tool-call parser may leave it: numbers and arrays as text, and a blank for null."""
    answer = with_leaves(task.answer, lambda leaf: "" if leaf is None else str(leaf))
    return {name: json.dumps(part) for name, part in answer.items()}


def _with_nan(task):
    """Python's JSON reads and writes NaN, so it travels through every harness."""
    return with_leaves(task.answer, lambda v: float("nan") if isinstance(v, int | float) else v)


def _right(task):
    return Play("right", task, [[(task.submit_tool.name, task.answer)]], 1.0)


def tool_plays_of(task):
    name = task.submit_tool.name
    right, wrong = (name, task.answer), (name, wrong_answer(task))
    malformed = (name, malformed_answer(task))
    partial = task.grade(wrong[1]).reward
    assert 0 < partial < 1
    plays = [
        _right(task),
        Play("wrong", task, [[wrong]], partial),
        Play("silent", task, [SILENCE], 0.0),
        Play("respelled", task, [[(name, respelled_answer(task))]], 1.0),
        Play("malformed, corrected", task, [[malformed], [right]], 1.0, 2, ["may hold only"]),
        Play("malformed, abandoned", task, [[malformed]], 0.0, 2, ["may hold only"]),
        Play("broken JSON, corrected", task, [[(name, '{"rows": [')], [right]], 1.0, 2, [""]),
        Play("NaN, corrected", task, [[(name, _with_nan(task))], [right]], 1.0, 2, [""]),
        Play("unknown tool, corrected", task, [[("finish", {})], [right]], 1.0, 2, ["finish"]),
        Play("tries again after the grade", task, [[wrong, right], [right]], partial),
    ]
    if isinstance(task, toy.TillTask):
        opening = [("open_till", {"loudly": "true", "note": None})]
        heard = [f"Till {n}: {count}" for n, count in enumerate([*task.answer["counts"], 0], 1)]
        plays.append(Play("one till too many", task, [*[opening] * 3, [right]], 0.5, 4, heard))
    return plays


def with_cut_off(task):
    """For the harnesses that report a cut."""
    return [*tool_plays_of(task), Play("cut off", task, [CutOff(_right(task).turns[0])], 0.0)]


def text_plays_of(task):
    right, wrong = json.dumps(task.answer), json.dumps(wrong_answer(task))
    malformed = json.dumps(malformed_answer(task))
    partial = task.grade(wrong_answer(task)).reward
    assert 0 < partial < 1
    return [
        Play("right", task, [f"Joined.\n```json\n{right}\n```"], 1.0),
        Play("wrong, with a second try in hand", task, [wrong, right], partial),
        Play("silent", task, [SILENCE, right], 0.0),
        Play("respelled", task, [json.dumps(respelled_answer(task))], 1.0),
        Play("malformed, corrected", task, [malformed, right], 1.0, 2, ["may hold only"]),
        Play("broken JSON, corrected", task, [right[:-2], right], 1.0, 2, ["cannot be parsed"]),
        Play("malformed, abandoned", task, [malformed], 0.0, 2, ["may hold only"]),
        Play("always malformed", task, [malformed] * 9, 0.0, 3, ["may hold only"] * 2),
        Play("cut off", task, [CutOff(f"Perhaps {right}, but"), right], 0.0),
    ]


def deal(plays_of, environment, split=SPLIT, **settings):
    """A play for each task from index 0, until each script has had a task with a defect."""
    plays, dealt, clean = [], 0, 0
    for index in range(100):
        task = load_task(environment, split, index, **settings)
        if not task.planted:
            clean += 1
            alarm = Play("false alarm", task, [[(task.submit_tool.name, wrong_answer(task))]], 0.0)
            plays.append(alarm if clean == 1 else _right(task))
            continue
        scripts = plays_of(task)
        plays.append(scripts[dealt] if dealt < len(scripts) else _right(task))
        dealt += 1
        if dealt >= len(scripts) and (clean >= 2 or environment != "fs-review"):
            return plays
    raise AssertionError(f"{split} lacks clean or faulty tasks")


def tool_plays(environment, split=SPLIT, **settings):
    return deal(tool_plays_of, environment, split, **settings)


def text_plays(split, **settings):
    return deal(text_plays_of, "spreadsheet-ops", split, **settings)


def level_5_play(environment):
    """Index 0 of test-5: every reading tool, a refused call, then the right answer."""
    task = load_task(environment, "test-5", 0)
    if environment == "fs-review":
        calls = [
            ("list_sections", {}),
            ("read_section", {"section": 2}),
            ("search_report", {"query": "cash"}),
            ("calculate", {"expression": "(1,250 - 300) / 4"}),
            ("read_section", {"section": 9999}),
        ]
    else:
        calls = [
            ("describe_sheets", {}),
            ("read_sheet", {"sheet": "ledger", "offset": 0, "limit": 200}),
            ("query_sheets", {"sql": "SELECT *, printf('%120s', 'x') AS wide FROM ledger"}),
            ("query_sheets", {"sql": "DELETE FROM ledger"}),
        ]
    assert {name for name, _ in calls} == {tool.name for tool in task.working_tools}
    outputs = [task.call(*call) for call in calls]
    # Past the length at which Inspect cuts a tool's output by default.
    assert environment == "fs-review" or max(map(len, outputs)) > 16 * 1024
    return Play("level 5", task, [calls, [(task.submit_tool.name, task.answer)]], 1.0, 2, outputs)


def assert_played(plays, rewards):
    """`rewards` are in the order of the plays."""
    names = [play.name for play in plays]
    assert list(zip(names, rewards, strict=True)) == [
        (play.name, pytest.approx(play.reward)) for play in plays
    ]
    for play in plays:
        assert len(play.requests) == play.asked, play.name
        for text, part in zip(play.heard(), play.hears, strict=True):
            assert text and part in text, play.name
        # Nothing else reached the model that could carry the key.
        for message in play.requests[-1]["messages"]:
            assert message["role"] in ("user", "assistant", "tool") or len(text_of(message)) < 200
