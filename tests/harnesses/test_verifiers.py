"""The real `vf-eval`: 0.3 from the extra, and 0.4 from a virtual environment of its own."""

import json
import os

import pytest

from tests.harnesses.commands import OWN_PROGRAMS, programs_of, run
from tests.harnesses.plays import assert_played, text_plays
from tests.harnesses.scripted import scripted_model

pytestmark = pytest.mark.integration

SETTINGS = {"seed": 7, "scoring": "balanced"}
KEY = {"LOCAL_KEY": "none"}


def records(folder, name):
    (path,) = folder.rglob(name)
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_vf_eval_0_3_scores_each_play(tmp_path):
    plays = text_plays("test-3", **SETTINGS)
    arguments = {"train_size": 1, "eval_size": len(plays), "difficulty": 3} | SETTINGS
    with scripted_model(plays) as url:
        run(
            *(OWN_PROGRAMS / "vf-eval", "spreadsheet_ops_agent", "-a", json.dumps(arguments)),
            *("-m", "scripted", "-b", url, "-k", "LOCAL_KEY", "-n", len(plays), "-r", 1),
            *("--disable-tui", "--disable-env-server", "--save-results", "-o", tmp_path),
            cwd=tmp_path,
            env=KEY,
        )
    results = sorted(records(tmp_path, "results.jsonl"), key=lambda result: result["example_id"])
    assert [result["error"] for result in results] == [None] * len(plays)
    assert_played(plays, [result["reward"] for result in results])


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


@pytest.mark.parametrize(("split", "cause"), [("test-5", "needs tools"), ("exam", "no split")])
def test_the_taskset_refuses_a_split_that_it_cannot_play(split, cause):
    with pytest.raises(ValueError, match=cause):
        next(iter(taskset(split=split)))


def test_vf_eval_0_4_scores_each_play(tmp_path):
    programs = programs_of("FS_REVIEW_VERIFIERS_04_VENV", "verifiers 0.4")
    plays = text_plays("test-3", **SETTINGS)
    settings = SETTINGS | {"split": "test-3"}
    with scripted_model(plays) as url:
        run(
            *(programs / "vf-eval", "spreadsheet_ops_agent", "-m", "scripted", "-n", len(plays)),
            *(part for key, value in settings.items() for part in (f"--env.taskset.{key}", value)),
            *("--client.base-url", url, "--client.api-key-var", "LOCAL_KEY"),
            # The defaults are a cloud runtime and an upload.
            *("--env.agent.runtime.type", "subprocess", "--no-push", "--no-rich", "-o", tmp_path),
            cwd=tmp_path,
            env=KEY | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"},
        )
    episodes = sorted(records(tmp_path, "traces.jsonl"), key=lambda e: e["task"]["data"]["idx"])
    assert [episode["ok"] for episode in episodes] == [True] * len(plays)
    traces = [trace for episode in episodes for trace in episode["traces"]]
    assert_played(plays, [trace["rewards"]["reward"]["score"] for trace in traces])
