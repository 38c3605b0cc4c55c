"""The parts of the adapters that need no framework."""

import inspect
import subprocess
import sys

import pytest

from fs_review import load_task
from fs_review.catalog import Catalog
from fs_review.integrations.episode import MOST_CALLS, EnvironmentFault, Episode
from fs_review.integrations.grpo import _reward, _rollout_factory
from fs_review.integrations.tallies import figures, tally
from fs_review.serving.calls import run_call
from fs_review.serving.limits import Limits
from tests.harnesses.plays import ENVIRONMENTS, SPLIT, level_5_play, malformed_answer, tool_plays
from tests.servers import ROOT

both_environments = pytest.mark.parametrize("environment", ENVIRONMENTS)


@both_environments
def test_an_episode_says_what_the_server_says(environment):
    task = load_task(environment, SPLIT, 0)
    episode, name = Episode(task), task.submit_tool.name
    for arguments in (malformed_answer(task), {}, task.answer):
        text = episode.call(name, arguments)
        assert f'"{text}"' in run_call(task, name, arguments, Limits()).result.decode()
    assert Limits().max_calls == MOST_CALLS


@pytest.mark.parametrize("submits", [True, False])
def test_the_call_limit_warns_before_it_ends_the_episode(submits):
    task = load_task("fs-review", SPLIT, 0)
    episode = Episode(task)
    for _ in range(MOST_CALLS):
        assert "Nothing was graded" in episode.call("submit_findings", {})
    assert "now, or score 0" in episode.call("submit_findings", {})
    assert not episode.finished
    episode.call("submit_findings", task.answer if submits else {})
    episode.call("submit_findings", task.answer)
    assert (episode.finished, episode.reward) == (True, submits)


def play_in_trl(rollout, index, play):
    """As TRL's loop does, which turns any exception into a message."""
    assert rollout.reset(index=index, prompt=[]) == play.task.prompt
    calls = [call for turn in play.turns if not isinstance(turn, str) for call in turn]
    return [
        getattr(rollout, name)(**arguments)
        for name, arguments in calls
        if hasattr(rollout, name) and isinstance(arguments, dict)
    ]


@both_environments
def test_a_reused_trl_rollout_scores_each_play(environment):
    rollout = _rollout_factory(Catalog(), environment, SPLIT)()
    for index, play in enumerate(tool_plays(environment)):
        play_in_trl(rollout, index, play)
        assert _reward(environments=[rollout]) == [play.reward], play.name


@both_environments
def test_trl_gets_level_5s_tools_and_no_other_method(environment):
    rollout, play = _rollout_factory(Catalog(), environment, "test-5")(), level_5_play(environment)
    methods = dict(inspect.getmembers(type(rollout), inspect.isfunction))
    tools = {tool.name for tool in (play.task.submit_tool, *play.task.working_tools)}
    assert {name for name in methods if not name.startswith("_")} == {"reset", *tools}
    assert play_in_trl(rollout, 0, play)[:-1] == play.hears
    assert _reward(environments=[rollout]) == [1]


def test_a_fault_that_trl_swallows_still_raises_at_the_reward(monkeypatch):
    rollout = _rollout_factory(Catalog(), "fs-review", SPLIT)()
    rollout.reset(index=0)
    monkeypatch.setattr(rollout.episode.task, "grade", lambda _: 1 / 0)
    with pytest.raises(EnvironmentFault):
        rollout.submit_findings(findings=[])
    with pytest.raises(EnvironmentFault, match="ZeroDivisionError"):
        _reward(environments=[rollout])


def test_silence_on_a_clean_set_is_neither_exact_nor_a_clean_bill():
    clean = next(play.task for play in tool_plays("fs-review") if play.name == "false alarm")
    assert figures([tally(Episode(clean))]) == {"exact_rate": 0, "no_submission_rate": 1}


def test_recall_and_false_matches_hold_for_a_long_list_of_misses():
    task = load_task("spreadsheet-ops", "test-5", 0)
    episode = Episode(task)
    episode.call("submit_report", task.answer | {"rows": [], "exceptions": []})
    result = figures([tally(episode)])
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
