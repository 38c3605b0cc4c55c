"""The record changes only to correct something wrong, and CHANGELOG.md then says so."""

import json
import os
import subprocess
import sys
from pathlib import Path


def test_every_split_shows_and_pays_what_is_pinned(pytestconfig):
    output = subprocess.check_output(
        [sys.executable, "-m", "tests.record.recording"],
        env=os.environ | {"PYTHONHASHSEED": "3"},
        cwd=pytestconfig.rootpath,
    )
    assert json.loads(output) == json.loads(Path(__file__).with_name("record.json").read_text())
