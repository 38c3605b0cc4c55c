"""The commands of docs/training.md, on a tiny random model."""

import json
import os
import re

import pytest

from tests.harnesses.commands import EXAMPLES, programs_of, run
from tests.servers import ROOT


@pytest.mark.integration
def test_the_guide_goes_from_a_mix_to_a_gradient_step_and_a_report(tmp_path):
    programs = programs_of("FS_REVIEW_TRL_VENV", "the trl and training extras")
    guide = (ROOT / "docs/training.md").read_text("utf-8")
    _install, *blocks = re.findall(r"```sh\n(.*?)```", guide, re.DOTALL)
    (tmp_path / "examples").symlink_to(EXAMPLES)
    env = {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}", "PYTHONPATH": str(ROOT)}
    run(programs / "python", "-m", "tests.harnesses.small_model", cwd=tmp_path, env=env)
    output = run("bash", "-ec", "".join(blocks), cwd=tmp_path, env=env | {"MODEL": "model"})

    assert "mix starter" in output and "Reward over the run" in (tmp_path / "run.html").read_text()
    warm, before = (tmp_path / name / "model.safetensors" for name in ("outputs/warm", "model"))
    assert warm.read_bytes() != before.read_bytes()
    (state,) = tmp_path.glob("outputs/climb/checkpoint-*/curriculum.json")
    assert json.loads(state.read_text())["rungs"]["train-1"]["weight"] > 0
