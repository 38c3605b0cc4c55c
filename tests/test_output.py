"""What every command does with output files, closed pipes, full disks, Ctrl-C and users' text."""

import errno
import json
import os
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from fs_review.cli import main
from fs_review.cli.streams import printable
from fs_review.core.errors import InputError
from fs_review.core.output_files import begins_with, output_file, write_text

EXAMPLES = Path(__file__).parents[1] / "examples"
BROKEN, SOUND = str(EXAMPLES / "statements.csv"), str(EXAMPLES / "statements.xlsx")
PAIR = [str(EXAMPLES / "ledger.csv"), str(EXAMPLES / "settlements.csv")]
OURS = begins_with(rb"ours")


def test_a_workpaper_replaces_a_workpaper_and_nothing_else(tmp_path, capsys):
    workbook, paper = tmp_path / "a2023.xlsx", tmp_path / "paper.html"
    workbook.write_bytes(original := Path(SOUND).read_bytes())
    (tmp_path / "link.html").symlink_to(workbook)
    (tmp_path / "page.html").write_text("<!DOCTYPE html><title>Notes</title>")
    for name in ("a2023.xlsx", "link.html", "page.html"):
        assert main(["check", "--html", str(tmp_path / name), BROKEN]) == 2
        assert f"{name} exists, and this command did not write it" in capsys.readouterr().err
    assert workbook.read_bytes() == original
    assert [main(["check", "--html", str(paper), file]) for file in (BROKEN, SOUND)] == [1, 0]
    assert "Larkspur" in paper.read_text("utf-8")
    assert stat.S_IMODE(paper.stat().st_mode) == 0o600


def test_only_a_file_without_users_data_follows_the_umask(tmp_path):
    (plain := tmp_path / "plain").touch()
    write_text(tmp_path / "open", "ours", is_own=OURS, private=False)
    assert (tmp_path / "open").stat().st_mode == plain.stat().st_mode


def test_an_empty_file_a_link_and_a_pipe_are_written_through(tmp_path):
    (tmp_path / "empty").touch()
    (tmp_path / "link").symlink_to("empty")
    write_text(tmp_path / "link", "ours", is_own=OURS)
    assert (tmp_path / "link").is_symlink() and (tmp_path / "empty").read_text() == "ours"
    reading, writing = os.pipe()
    with open(reading) as reader, open(writing, "w"):
        write_text(Path(f"/dev/fd/{writing}"), "ours\n", is_own=OURS)
        assert reader.readline() == "ours\n"


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(OSError(errno.ENOSPC, "No space"), InputError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_write_that_stops_leaves_the_last_whole_file(tmp_path, fault, raised):
    write_text(path := tmp_path / "out", "ours, whole", is_own=OURS)
    with pytest.raises(raised), output_file(path, is_own=OURS) as file:
        file.write(b"ours, ha")
        raise fault
    assert [(each, each.read_text()) for each in tmp_path.iterdir()] == [(path, "ours, whole")]


def test_a_file_that_appears_during_the_write_is_kept(tmp_path):
    path = tmp_path / "out"
    with pytest.raises(InputError, match="did not write"), output_file(path, is_own=OURS):
        path.write_text("theirs")
    assert path.read_text() == "theirs"


def test_a_workpaper_that_does_not_fit_is_not_left(tmp_path, capsys, full_disk):
    with full_disk(1_000):
        assert main(["check", SOUND, "--html", str(tmp_path / "paper.html")]) == 2
    assert "cannot write" in capsys.readouterr().err and not list(tmp_path.iterdir())


@pytest.mark.parametrize("buffering", [1, -1])
@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["check", BROKEN], 1),
        (["check", SOUND, "--json"], 0),
        (["reconcile", *PAIR], 1),
        (["reconcile", *PAIR, "--json"], 1),
        (["check", "absent.csv"], 2),
    ],
)
def test_a_closed_pipe_leaves_the_exit_status_true(monkeypatch, arguments, status, buffering):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "w", buffering) as out, open(os.dup(writing), "w", 1) as err:
        monkeypatch.setattr(sys, "stdout", out)
        monkeypatch.setattr(sys, "stderr", err)
        assert main(arguments) == status


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize(
    "arguments", [["check", SOUND], ["reconcile", *PAIR], ["export", "fs-review", "train-1"]]
)
def test_output_that_cannot_be_written_is_an_error(monkeypatch, capsys, arguments):
    with open("/dev/full", "w") as full:
        for stream, cause in ((full, "No space left on device"), (None, "it is closed")):
            monkeypatch.setattr(sys, "stdout", stream)
            assert main(arguments) == 2
            assert capsys.readouterr().err.endswith(f"cannot write to standard output: {cause}\n")


def test_ctrl_c_ends_a_command_by_the_signal_and_in_silence():
    script = (
        "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "from fs_review.cli import main; sys.exit(main())"
    )
    command = [sys.executable, "-c", script, "export", "fs-review", "train-1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1], process.wait()) == (b"", -signal.SIGINT)


def test_no_command_lets_users_text_drive_the_terminal(tmp_path, capsys):
    escapes = "\x1b]0;title\x07\x9b2J\u202e"
    ledger, statements = tmp_path / "ledger.csv", tmp_path / "statements.csv"
    ledger.write_text(Path(PAIR[0]).read_text().replace("ORD-", f"ORD{escapes}"), "utf-8")
    text = Path(BROKEN).read_text("utf-8")
    statements.write_text(text.replace("Total ", f"Total {escapes}"), "utf-8")
    folder = str(tmp_path / "books")
    for arguments in (
        ["reconcile", str(ledger), PAIR[1]],
        ["import", str(ledger), PAIR[1], "--out", folder],
        ["show", "spreadsheet-ops", "books", "0", "--tasks", folder, "--answer"],
        ["check", str(statements)],
        ["check", f"absent{escapes}\r.csv"],
    ):
        main(arguments)
        printed = "".join(capsys.readouterr())
        assert printed and printed.replace("\n", "").isprintable(), arguments


def test_escaping_keeps_the_meaning_of_json():
    value = {"label": "Café \x9b\u202e"}
    assert json.loads(printable(json.dumps(value, ensure_ascii=False))) == value
