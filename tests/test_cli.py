import io
import json
import subprocess
import sys

import pytest

import fs_review
from fs_review.cli import main


def test_show_prints_the_key_only_when_asked(capsys):
    task = fs_review.load_task("fs-review", "test", 0)
    assert main(["show", "fs-review", "test", "0"]) == 0
    assert capsys.readouterr().out == f"{task.prompt}\n"
    main(["show", "fs-review", "test", "0", "--answer"])
    output = capsys.readouterr().out
    assert json.dumps(task.answer) in output and "a gap of 45,000" in output


def test_a_terminal_that_lacks_a_sign_gets_its_escape(monkeypatch):
    terminal = io.TextIOWrapper(io.BytesIO(), "cp1252")
    monkeypatch.setattr(sys, "stdout", terminal)
    assert main(["show", "fs-review", "test", "0"]) == 0
    assert rb"\u2260" in terminal.buffer.getvalue()


@pytest.mark.parametrize(
    ("arguments", "count"),
    [
        ("fs-review test", 4),
        ("fs-review test --limit 9", 4),
        ("spreadsheet-ops test-1 --limit 3", 3),
    ],
)
def test_export_writes_tasks_that_rebuild(capsys, arguments, count):
    assert main(["export", *arguments.split(), "--seed", "5"]) == 0
    rows = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert len(rows) == count
    for row in rows:
        task = fs_review.task_from_spec(row["spec"])
        assert row == {"spec": task.spec, "prompt": task.prompt, "answer": task.answer}
        assert row["spec"].get("seed", 5) == 5


def test_baselines_scores_the_reference_and_the_lazy_policies(capsys):
    for split in ("test", "test-1"):
        assert main(["baselines", "--env", "fs-review", "--split", split, "--limit", "20"]) == 0
    rows = [line.replace("|", " ").split() for line in capsys.readouterr().out.splitlines()]
    assert ["test", "4", "1.000", "0.250", "0.375", "1.000"] in [row[:6] for row in rows]
    assert ["test-1", "20", "1.000", "0.150", "0.000", "1.000", "1.000"] in rows


def test_a_bad_argument_gets_one_line_and_status_2(capsys):
    assert main(["show", "fs-review", "test", "9"]) == 2
    assert capsys.readouterr().err == "fs-review: index 9 is past the end of test, of 4 tasks\n"


def test_the_library_show_and_export_do_not_import_the_server():
    script = """
import sys, fs_review
from fs_review.cli import main
for environment in ("fs-review", "spreadsheet-ops"):
    fs_review.load_task(environment, "test-4", 0)
    main(["show", environment, "test", "0"])
    main(["export", environment, "test", "--limit", "1"])
sys.exit(str(sorted({"openreward", "fastapi", "lxml"} & set(sys.modules))))
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stderr == "[]\n"


def test_export_stops_quietly_when_its_reader_does():
    script = "import sys; from fs_review.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", script, "export", "fs-review", "train-1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
