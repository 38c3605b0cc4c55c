"""The log loses no line to a slow reader, and none in silence."""

import json
import os
import subprocess
import threading
from contextlib import closing

import pytest

from fs_review.serving import log
from fs_review.serving.refusals import Refusal
from tests.servers import ROOT, running_server, wait_until
from tests.serving import rigged
from tests.serving.wire import Wire

# More than a pipe holds.
LINES = 400
PADDING = "x" * 400


@pytest.fixture
def pipe():
    reading, writing = os.pipe()
    with open(reading, "rb") as reader, open(writing, "wb") as writer:
        yield reader, writer


def filled(descriptor):
    counted = []
    opened = log.Log(descriptor, counted.append)
    for number in range(LINES):
        opened.write("episode", number=number, padding=PADDING)
    return opened, counted


@pytest.mark.parametrize("blocking", [True, False])
def test_a_reader_that_comes_late_gets_every_line_in_order(pipe, blocking, capsys):
    reader, writer = pipe
    os.set_blocking(writer.fileno(), blocking)
    (opened, counted), lines = filled(writer.fileno()), []
    late = threading.Timer(0.2, lambda: lines.extend(reader))
    late.start()
    opened.close(30)
    writer.close()
    late.join()
    assert [json.loads(line)["number"] for line in lines] == list(range(LINES))
    assert (counted, capsys.readouterr().err) == ([], "")


def test_new_episodes_wait_for_a_stalled_reader_and_a_stop_counts_what_is_left(
    pipe, monkeypatch, capsys
):
    monkeypatch.setattr(log, "MOST_WAITING_LINES", 100)
    reader, writer = pipe
    opened, counted = filled(writer.fileno())
    with pytest.raises(Refusal) as refusal:
        opened.require_room()
    assert refusal.value.status == 503
    opened.close(0.3)
    assert f"Lines lost: {sum(counted)}." in capsys.readouterr().err
    assert 100 < sum(counted) < LINES
    assert len([reader.readline() for _ in range(LINES)]) == LINES


def test_a_line_cut_by_a_full_disk_spoils_no_later_line(tmp_path, full_disk, capsys):
    path = tmp_path / "log"
    with path.open("wb") as file:
        with full_disk(1_200):
            opened, counted = filled(file.fileno())
            wait_until(lambda: sum(counted) == LINES - 2, "the losses to be counted")
        opened.write("episode", number="later")
        opened.close(30)
    first, second, _cut, later = path.read_bytes().splitlines()
    assert [json.loads(line)["number"] for line in (first, second, later)] == [0, 1, "later"]
    assert "File too large" in capsys.readouterr().err


def test_a_server_whose_reader_has_left_says_so_at_once_counts_it_and_exits_1(pipe):
    reader, writer = pipe
    reader.close()
    starting = running_server(command=rigged.COMMAND, cwd=ROOT, stdout=writer)
    with starting as server, closing(Wire(server.url)) as wire:
        for _ in range(3):
            assert wire.call(wire.open(rigged.spec(1)), "submit", {}).output["finished"]
        wait_until(lambda: server.metric("fs_review_log_lines_dropped_total") == 3, "the count")
        assert server.stderr.count("The log cannot be written") == 1
        server.process.terminate()
        assert server.process.wait(30) == 1
        assert server.stderr.endswith("The log is incomplete. Lines lost: 3.\n")


def test_a_server_without_stdout_does_not_start():
    command = ["sh", "-c", '"$@" --host 127.0.0.1 --port 0 >&-', "sh", *rigged.COMMAND]
    ran = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=60)
    assert (ran.returncode, "stdout is closed" in ran.stderr) == (2, True)
