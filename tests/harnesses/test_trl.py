"""The real TRL, in a virtual environment that holds the `trl` extra and pytest."""

import pytest

from tests.harnesses.commands import pointed_at, programs_of, run
from tests.harnesses.plays import ENVIRONMENTS, WITH_TOY
from tests.servers import ROOT

pytestmark = pytest.mark.integration


def test_a_grpo_step_scores_each_play_with_and_without_a_server(request, tmp_path):
    programs = programs_of("FS_REVIEW_TRL_VENV", "the trl extra")
    env = pointed_at(request.getfixturevalue("server")) | {"PYTHONPATH": str(ROOT)}
    output = run(programs / "python", "-m", "tests.harnesses.trl_scripted", cwd=tmp_path, env=env)
    assert output.count("checked ") == len(WITH_TOY) + len(ENVIRONMENTS) + 1
