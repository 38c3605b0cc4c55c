"""The real firehorse against the real server."""

import json

import pytest

from tests.harnesses.commands import pointed_at, programs_of, run
from tests.harnesses.plays import (
    ENVIRONMENTS,
    READ_AT_LEVEL_5,
    SPLIT,
    assert_played,
    level_5_play,
    tool_plays,
)
from tests.harnesses.scripted import scripted_model

pytestmark = pytest.mark.integration


@pytest.fixture
def firehorse(server, tmp_path):
    programs = programs_of("FS_REVIEW_FIREHORSE_VENV", "firehorse-cli")

    def rewards_of(plays, environment, split):
        with scripted_model(plays) as url:
            run(
                *(programs / "firehorse", "--env", f"local/{environment}", "--split", split),
                # The default agent and the default logging both call outside hosts.
                *("--agent", "react", "--no-logging", "--provider-url", url),
                *("--model", "openrouter/scripted", "--max-tasks", len(plays)),
                *("--output-dir", tmp_path),
                cwd=tmp_path,
                env=pointed_at(server) | {"OPENROUTER_API_KEY": "none"},
            )
        trials = json.loads((tmp_path / "run_result.json").read_text())["trials"]
        assert [trial["error"] for trial in trials] == [None] * len(plays)
        # firehorse records no reward, rather than 0, for an episode that never finished.
        assert all(trial["finished"] == (trial["final_reward"] is not None) for trial in trials)
        return [trial["final_reward"] or 0.0 for trial in trials]

    return rewards_of


@pytest.mark.parametrize("environment", ENVIRONMENTS)
def test_each_play_gets_its_score(environment, firehorse):
    plays = tool_plays(environment)
    assert_played(plays, firehorse(plays, environment, SPLIT))


@pytest.mark.parametrize("environment", READ_AT_LEVEL_5)
def test_level_5_is_played_through_its_tools(environment, firehorse):
    plays = [level_5_play(environment)]
    assert_played(plays, firehorse(plays, environment, "test-5"))
