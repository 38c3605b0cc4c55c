"""The parts of the adapters that need no framework."""

import inspect
import json
import pickle
import subprocess
import sys

import pytest

from fs_review import load_task, task_from_spec
from fs_review.catalog import Catalog
from fs_review.core.errors import EnvironmentFault
from fs_review.integrations.grpo_rollouts import RolloutFactory, score
from fs_review.integrations.replies import grade_reply
from fs_review.integrations.sources import default_split
from fs_review.integrations.tallies import figures, tally
from tests import toy
from tests.environments import ENVIRONMENTS
from tests.harnesses.plays import SPLIT, level_5_play, tool_plays
from tests.harnesses.scripted import assistant_message
from tests.servers import ROOT


def test_trl_gets_level_5s_tools_and_no_other_method_from_a_pickled_factory():
    play = level_5_play("fs-review")
    rollout = pickle.loads(pickle.dumps(RolloutFactory(task_from_spec, play.task.tools)))()
    methods = dict(inspect.getmembers(type(rollout), inspect.isfunction))
    tools = {tool.name for tool in play.task.tools}
    assert {name for name in methods if not name.startswith("_")} == {"reset", *tools}
    rollout.reset(**play.task.spec)
    assert [getattr(rollout, name)(**arguments) for name, arguments in play.turns[0]] == play.hears


def test_trl_closes_an_episode_when_it_is_replaced_or_scored(with_toy):
    task = load_task(toy.TOY.name, SPLIT, 0)
    rollout = RolloutFactory(task_from_spec, task.tools)()
    for _ in range(3):
        rollout.reset(**task.spec)
    assert len(toy.still_open) == 1
    assert score([rollout]) == [0]


def test_a_fault_that_trl_swallows_still_raises_at_the_reward(monkeypatch):
    task = load_task("fs-review", SPLIT, 0)
    monkeypatch.setattr(type(task), "score", lambda *_: 1 / 0)
    rollout = RolloutFactory(task_from_spec, task.tools)()
    rollout.reset(**task.spec)
    with pytest.raises(EnvironmentFault):
        rollout.submit_findings(findings=[])
    with pytest.raises(EnvironmentFault, match="ZeroDivisionError"):
        score([rollout])


@pytest.mark.parametrize(
    "form",
    [
        '{"findings": ["KIND"]}',
        'So {a, b} and }} a 5" gap.\n{"findings": [{"explanation": "} {", "kind": "KIND"}]}',
        '{"findings": "[\\"KIND\\"]"}',
        '{"findings": [ was a slip. {"findings": ["KIND"]} {"note": 1, "findings": []}',
    ],
)
def test_a_right_answer_is_found_in_text(form):
    task = next(t for i in range(4) if len((t := load_task("fs-review", "test", i)).planted) == 1)
    assert grade_reply(task, form.replace("KIND", task.planted[0])).reward == 1


@pytest.mark.parametrize(
    "cut", [{"finish_reason": "length"}, {"stop_reason": "max_tokens"}, {"is_truncated": True}]
)
def test_a_draft_in_a_reply_that_was_cut_off_is_no_submission(cut):
    task = load_task("spreadsheet-ops", SPLIT, 0)
    for turn in (f"Perhaps {json.dumps(task.answer)}, but", [("submit_report", task.answer)]):
        message = assistant_message(turn, 0)
        assert grade_reply(task, message).reward == 1
        assert grade_reply(task, message | cut).details == {"invalid": "the reply was cut off"}
        assert grade_reply(task, message, cut_off=True).reward == 0


def test_a_default_split_is_generated():
    catalog = Catalog()
    assert [default_split(catalog, name) for name in ENVIRONMENTS][:2] == ["test-3", "test"]


def figures_of(task, *submissions):
    with task.start() as episode:
        for arguments in submissions:
            episode.call(task.submit_tool.name, arguments)
    return figures([tally(ENVIRONMENTS[task.spec["environment"]], task, episode)])


def test_silence_on_a_clean_set_is_neither_exact_nor_a_clean_bill():
    clean = next(play.task for play in tool_plays("fs-review") if play.name == "false alarm")
    assert figures_of(clean) == {"exact_rate": 0, "no_submission_rate": 1}


def test_recall_credits_only_the_kind_that_was_reported():
    tasks = (load_task("fs-review", "test-3", index) for index in range(200))
    task, other = next(
        (task, broken)
        for task in tasks
        if len(task.defects) == 1
        for broken in task.defects[0].breaks
        if broken.kind != task.planted[0]
    )
    finding = {"kind": other.kind, "difference": float(other.difference)}
    result = figures_of(task, {"findings": [finding]})
    assert result["exact_rate"] == 1 and result[f"recall_{task.planted[0]}"] == 0


def test_recall_and_false_matches_hold_for_a_long_list_of_misses():
    task = load_task("spreadsheet-ops", "test-5", 0)
    result = figures_of(task, task.answer | {"rows": [], "exceptions": []})
    assert result["false_matches"] == len(task.answer["rows"])
    recalls = {name: value for name, value in result.items() if name.startswith("recall_")}
    assert recalls == {f"recall_{each['type']}": 0 for each in task.answer["exceptions"]}


@pytest.mark.parametrize(
    ("extra", "module", "code"),
    [
        ("inspect", "inspect_ai", "import fs_review.integrations.inspect_tasks"),
        ("trl", "trl", "import fs_review.integrations.grpo as g; g.grpo_inputs('fs-review', '')"),
        ("trl", "trl", "import runpy; runpy.run_path('examples/grpo.py')"),
        ("verifiers", "verifiers", "from spreadsheet_ops_agent import SpreadsheetOpsTaskset"),
    ],
)
def test_a_missing_framework_says_what_to_install(extra, module, code):
    hidden = f"import sys; sys.modules[{module!r}] = None; {code}"
    done = subprocess.run([sys.executable, "-c", hidden], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 1
    assert f'pip install ".[{extra}]"' in done.stderr.splitlines()[-1]
