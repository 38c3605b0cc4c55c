"""Run a harness as its users do, with its traffic kept on loopback."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.servers import LOCAL_ONLY, ROOT

EXAMPLES = ROOT / "examples"
OWN_PROGRAMS = Path(sys.executable).parent
NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_OFFLINE": "1",
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "PRIME_DISABLE_VERSION_CHECK": "1",
    "UV_PYTHON_DOWNLOADS": "never",
    "WANDB_MODE": "disabled",
}


def run(*command, cwd, env=None):
    """The standard output of a command that must succeed."""
    variables = os.environ | LOCAL_ONLY | NO_TELEMETRY | (env or {})
    done = subprocess.run(
        [*map(str, command)], cwd=cwd, env=variables, capture_output=True, text=True, timeout=900
    )
    assert done.returncode == 0, f"{done.stdout[-3000:]}\n{done.stderr[-3000:]}"
    return done.stdout


def pointed_at(server):
    """For harnesses that make an OpenReward client of their own."""
    return {"OPENREWARD_SESSION_URL": server.url, "OPENREWARD_API_URL": server.url}


def programs_of(variable, what):
    """The programs of a virtual environment that CI does not build."""
    if variable not in os.environ:
        pytest.skip(f"set {variable} to a virtual environment with {what}; see docs/harnesses.md")
    return Path(os.environ[variable]).absolute() / "bin"
