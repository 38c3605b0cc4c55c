"""`fs-review play`, driven through the folder's own tool as an agent would."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

import fs_review
from fs_review.cli import main
from tests.environments import ENVIRONMENTS
from tests.servers import wait_until

SEED = 86_420_975
COMMAND = (sys.executable, "-c", "import sys, fs_review.cli; sys.exit(fs_review.cli.main())")


@contextmanager
def playing(environment, folder):
    process = subprocess.Popen(
        [*COMMAND, "play", environment, "test-1", "3", folder],
        stdout=subprocess.PIPE,
        env=os.environ | {"FS_REVIEW_SEED": str(SEED)},
    )
    with process:
        try:
            wait_until((folder / "TASK.md").exists, "the task")
            yield process
        finally:
            process.kill()


def tool(folder, *arguments, stdin=""):
    ran = subprocess.run([folder / "tool", *arguments], input=stdin, capture_output=True, text=True)
    return ran.returncode, ran.stdout + ran.stderr


@pytest.mark.parametrize("environment", ENVIRONMENTS)
def test_an_agent_with_a_shell_gets_its_grade(environment, tmp_path):
    task = fs_review.load_task(environment, "test-1", 3, seed=SEED)
    submit = task.start().tools[0].name
    # Longer than the path of a socket may be.
    folder = tmp_path / ("deep " * 30)
    with playing(environment, folder) as process:
        assert (folder / "TASK.md").read_text().startswith(task.prompt)
        files = {path.name: path.read_text() for path in folder.iterdir() if path.is_file()}
        assert files.keys() == {"TASK.md", "tool", *(f"{name}.csv" for name in task.free_data())}
        assert not any(str(SEED) in text or "test-1" in text for text in files.values())

        assert tool(folder, submit, "{oops")[1].startswith("Error: the arguments are not JSON")
        assert tool(folder, "no_such_tool", "{}")[0] == tool(folder, submit, "7")[0] == 1
        reply = tool(folder, submit, stdin=json.dumps(task.answer, indent=1))
        assert reply == (0, "Submission received. The episode is over.\n")
        (line,) = process.communicate()[0].splitlines()
    assert (process.returncode, json.loads(line)["reward"]) == (0, 1)
    assert "the episode is over" in tool(folder, submit, "{}")[1]


def test_hours_are_kept_from_call_to_call(tmp_path):
    def hours_left(*entries):
        requests = [{"procedure": "vouch", "entry": entry} for entry in entries]
        _, text = tool(tmp_path, "request_evidence", json.dumps({"requests": requests}))
        return json.loads(text)["hours_left"]

    with playing("fs-audit", tmp_path):
        assert hours_left() > hours_left("E100001") == hours_left()


def test_a_folder_in_use_is_left_alone(tmp_path, capsys):
    (tmp_path / "TASK.md").write_text("mine")
    assert main(["play", "fs-audit", "test-1", "0", str(tmp_path)]) == 2
    assert "not an empty folder" in capsys.readouterr().err
    assert (tmp_path / "TASK.md").read_text() == "mine"


def test_a_bad_seed_is_named(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("FS_REVIEW_SEED", "secret")
    assert main(["play", "fs-audit", "test-1", "0", str(tmp_path)]) == 2
    assert "FS_REVIEW_SEED must be a whole number" in capsys.readouterr().err
