"""examples/agent_loop.py against the real server."""

import json
import sys

import pytest

from tests.harnesses.commands import EXAMPLES, run
from tests.harnesses.plays import (
    ENVIRONMENTS,
    READ_AT_LEVEL_5,
    SPLIT,
    assert_played,
    deal,
    level_5_play,
    with_cut_off,
)
from tests.harnesses.scripted import scripted_model

pytestmark = pytest.mark.integration


def rewards_of(plays, environment, split, server, folder):
    with scripted_model(plays) as url:
        output = run(
            *(sys.executable, EXAMPLES / "agent_loop.py", environment, split, "--model", "m"),
            *("--base-url", url, "--server", server.url, "--limit", len(plays)),
            cwd=folder,
            env={"OPENAI_API_KEY": "none"},
        )
    return [json.loads(line)["reward"] for line in output.splitlines()]


@pytest.mark.parametrize("environment", ENVIRONMENTS)
def test_each_play_gets_its_score(environment, server, tmp_path):
    plays = deal(with_cut_off, environment)
    assert_played(plays, rewards_of(plays, environment, SPLIT, server, tmp_path))


@pytest.mark.parametrize("environment", READ_AT_LEVEL_5)
def test_level_5_is_played_through_its_tools(environment, server, tmp_path):
    plays = [level_5_play(environment)]
    assert_played(plays, rewards_of(plays, environment, "test-5", server, tmp_path))
