"""The real `vf-eval`: 0.3 from the extra, and 0.4 from a virtual environment of its own."""

import asyncio
import json
import os

import pytest

from tests.harnesses.commands import NO_TELEMETRY, OWN_PROGRAMS, programs_of, run
from tests.harnesses.plays import (
    SPLIT,
    WITH_TOY,
    assert_played,
    deal,
    level_5_play,
    text_plays,
    with_cut_off,
)
from tests.harnesses.scripted import scripted_model
from tests.servers import ROOT

pytestmark = pytest.mark.integration

SETTINGS = {"seed": 7, "scoring": "standard"}
ANY, OWN = "fs_review.integrations.verifiers", "spreadsheet_ops_agent"
KEY = {"LOCAL_KEY": "none"}


def records(folder, name):
    (path,) = folder.rglob(name)
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.fixture
def evaluate(monkeypatch):
    """In this process, which spares the start of a command."""
    for name, value in (NO_TELEMETRY | KEY).items():
        monkeypatch.setenv(name, value)
    import verifiers as vf

    def rewards_of(plays, package, **arguments):
        env = vf.load_environment(package, **arguments)
        with scripted_model(plays) as url:
            model = vf.ClientConfig(api_base_url=url, api_key_var="LOCAL_KEY", max_retries=0)
            outputs = asyncio.run(env.evaluate(model, "m", num_examples=len(plays)))["outputs"]
        assert [output["error"] for output in outputs] == [None] * len(plays)
        return [output["reward"] for output in sorted(outputs, key=lambda o: o["example_id"])]

    return rewards_of


@pytest.mark.parametrize("environment", WITH_TOY)
def test_0_3_scores_each_play_of_every_environment(environment, evaluate, with_toy):
    plays = deal(with_cut_off, environment, **SETTINGS)
    assert_played(plays, evaluate(plays, ANY, environment=environment, split=SPLIT, **SETTINGS))
    sent = [tool["function"]["parameters"] for tool in plays[0].requests[0]["tools"]]
    assert sent == [tool.input_schema for tool in plays[0].task.tools]


def test_spreadsheet_ops_agent_plays_in_text_until_a_level_needs_tools(evaluate):
    sizes = {"train_size": 1, "eval_size": len(plays := text_plays("test-3", **SETTINGS))}
    assert_played(plays, evaluate(plays, OWN, difficulty=3, **sizes, **SETTINGS))
    assert not plays[0].requests[0].get("tools")
    plays = [level_5_play("spreadsheet-ops")]
    assert_played(plays, evaluate(plays, OWN, difficulty=5, train_size=1, eval_size=1))


def test_a_fault_of_ours_in_a_tool_raises(evaluate, monkeypatch):
    plays = [level_5_play("fs-review")]
    monkeypatch.setattr(type(plays[0].task), "run_tool", lambda *_: 1 / 0)
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        evaluate(plays, ANY, environment="fs-review", split="test-5")


def test_vf_eval_0_3_finds_the_adapter(tmp_path):
    plays = [level_5_play("fs-review")]
    with scripted_model(plays) as url:
        run(
            *(OWN_PROGRAMS / "vf-eval", ANY, "-a", '{"environment":"fs-review","split":"test-5"}'),
            *("-m", "scripted", "-b", url, "-k", "LOCAL_KEY", "-n", len(plays), "-r", 1),
            *("--disable-tui", "--disable-env-server", "--save-results", "-o", tmp_path),
            cwd=tmp_path,
            env=KEY,
        )
    assert_played(plays, [result["reward"] for result in records(tmp_path, "results.jsonl")])


def taskset(**settings):
    from verifiers.v1 import load_taskset, taskset_config_type

    name = "spreadsheet_ops_agent"
    return load_taskset(taskset_config_type(name)(id=name, **settings))


def test_the_taskset_loads_on_0_3_with_no_shell_and_no_key():
    from verifiers.v1.harnesses.null import NullHarness
    from verifiers.v1.utils.loaders import harness_class

    assert harness_class("spreadsheet_ops_agent") is NullHarness
    expected = text_plays("test-3", **SETTINGS)[0].task
    data = next(iter(taskset(split="test-3", **SETTINGS))).data
    assert (data.prompt, data.spec) == (expected.prompt, expected.spec)
    assert "txn_" not in data.model_dump_json(exclude={"prompt"})


def test_the_taskset_refuses_an_unknown_split():
    with pytest.raises(ValueError, match="no split"):
        next(iter(taskset(split="exam")))


@pytest.mark.parametrize("way", ["text", "tools", "level 5"])
def test_vf_eval_0_4_scores_each_play(way, tmp_path):
    programs = programs_of("FS_REVIEW_VERIFIERS_04_VENV", "verifiers 0.4")
    if way == "text":
        plays, settings = text_plays("test-3", **SETTINGS), SETTINGS | {"split": "test-3"}
    elif way == "tools":
        # MCP carries JSON proper, which has no NaN.
        plays = deal(lambda t: [p for p in with_cut_off(t) if "NaN" not in p.name], "fs-review")
        settings = {"environment": "fs-review", "split": SPLIT, "in-text": "false"}
    else:
        plays, settings = (
            [level_5_play("fs-review")],
            {"environment": "fs-review", "split": "test-5"},
        )
    with scripted_model(plays) as url:
        run(
            *(programs / "vf-eval", "spreadsheet_ops_agent", "-m", "scripted", "-n", len(plays)),
            *(part for key, value in settings.items() for part in (f"--env.taskset.{key}", value)),
            *("--client.base-url", url, "--client.api-key-var", "LOCAL_KEY"),
            # The defaults are a cloud runtime and an upload.
            *("--env.agent.runtime.type", "subprocess", "--no-push", "--no-rich", "-o", tmp_path),
            cwd=tmp_path,
            env=KEY
            | {"PYTHONPATH": str(ROOT), "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"},
        )
    episodes = sorted(records(tmp_path, "traces.jsonl"), key=lambda e: e["task"]["data"]["idx"])
    assert [episode["ok"] for episode in episodes] == [True] * len(plays)
    traces = [trace for episode in episodes for trace in episode["traces"]]
    assert_played(plays, [trace["rewards"]["reward"]["score"] for trace in traces])
