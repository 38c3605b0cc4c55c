"""Starting `python server.py`, on a copy of the root files where a test edits them."""

import shutil
import socket
import subprocess
import sys
from contextlib import closing

import pytest

import statements
from fs_review import load_task
from tests.servers import ROOT, SERVER_PY, running_server, wait_until
from tests.serving.wire import Wire

EXAMPLE = """
TRAIN_STATEMENTS.append(
    StatementSet(
        id="wren-cycles",
        company="Wren Cycle Works Ltd",
        year_end="2025-12-31",
        currency="GBP",
        revenue={"Bicycle sales": 410_300, "Repairs": 96_450},
        total_revenue=506_750,
        expenses={"Cost of sales": 288_900, "Wages and rent": 161_200, "Tax": 11_350},
        total_expenses=461_450,
        net_income=45_300,
        opening_retained_earnings=82_100,
        dividends=20_000,
        closing_retained_earnings=107_400,
        cash=38_650,
        other_assets={"Inventory": 94_200, "Workshop equipment, net": 41_800},
        total_assets=174_650,
        liabilities={"Trade payables": 37_250, "Bank loan": 25_000},
        total_liabilities=62_250,
        capital={"Share capital": 5_000},
        total_equity=112_400,
        total_liabilities_and_equity=174_650,
        operating_cash_flow=48_900,
        investing_cash_flow=-12_400,
        financing_cash_flow=-27_500,
        net_change_in_cash=9_000,
        opening_cash=27_850,
        closing_cash=36_850,  # The balance sheet says 38,650.
        defects=["cash_mismatch"],
    )
)
"""


def root_with(folder, addition):
    shutil.copy(ROOT / "server.py", folder)
    shutil.copy(ROOT / "grading.py", folder)
    (folder / "statements.py").write_text((ROOT / "statements.py").read_text() + addition)
    return sys.executable, str(folder / "server.py")


def complaint(command, *flags):
    ran = subprocess.run(
        [*command, "--host", "127.0.0.1", "--port", "0", *flags],
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert (ran.returncode, ran.stdout, ran.stderr.count("\n")) == (2, "", 1), ran.stderr
    return ran.stderr


def test_it_says_what_it_serves_and_where(server):
    url = server.url
    assert server.stderr.startswith(f"Serving fs-review and spreadsheet-ops on {url}\n")
    assert "spreadsheet-ops: train (96), test (24), train-1 (20000)" in server.stderr


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    command = root_with(tmp_path_factory.mktemp("root"), EXAMPLE)
    with running_server("--idle-seconds", 2, command=command) as server:
        yield server


def test_a_set_appended_to_statements_py_is_served(client, edited):
    review = client.environments.get(name="fs-review", base_url=edited.url)
    tasks = review.list_tasks("train")
    assert len(tasks) == len(statements.TRAIN_STATEMENTS) + 1
    with review.session(task=tasks[-1]) as session:
        assert "Wren Cycle Works Ltd" in session.get_prompt()[0].text
        assert session.call_tool("submit_findings", {"findings": ["cash_mismatch"]}).reward == 1


def test_an_idle_session_and_a_stalled_upload_are_dropped_and_a_pinged_session_is_kept(edited):
    task = load_task("fs-review", "test", 0)
    with closing(Wire(edited.url)) as wire, closing(Wire(edited.url)) as stalled:
        stalled.send("POST", "/call", b"{", "stalled", {"Content-Length": "100"})
        pinged, idle = wire.open(task.spec), wire.open(task.spec)

        def one_has_expired():
            assert wire.request("POST", "/ping", sid=pinged).status == 200
            return edited.metric("fs_review_episodes_total", outcome="expired") == 1

        wait_until(one_has_expired, "the idle session to expire")
        lost = wire.call(idle, "submit_findings", task.answer)
        assert (lost.status, "idle for over 2 s" in lost.json["detail"]) == (404, True)
        assert wire.call(pinged, "submit_findings", task.answer).output["reward"] == 1.0
        assert stalled.receive().status == 408


@pytest.mark.parametrize(
    ("right", "wrong", "line", "gap"),
    [
        ('defects=["cash_mismatch"]', "defects=[]", "Closing cash", "1,800"),
        ("96_450", "96_540", "Total revenue", "90"),
    ],
)
def test_a_bad_set_stops_the_server_with_its_name_line_and_gap(tmp_path, right, wrong, line, gap):
    message = complaint(root_with(tmp_path, EXAMPLE.replace(right, wrong)))
    assert "wren-cycles" in message
    assert line in message
    assert f"gap of {gap}" in message


def test_a_port_in_use_gets_one_plain_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        message = complaint(SERVER_PY, "--port", port)
    assert message == f"server.py: port {port} is in use; choose another with --port\n"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--port", "70000"], "--port must be from 0 to 65535"),
        (["--max-sessions", "0"], "--max-sessions must be at least 1"),
        (["--tasks", "no-such-folder"], "no-such-folder is not a folder"),
    ],
)
def test_a_bad_flag_gets_one_plain_line(flags, cause):
    assert cause in complaint(SERVER_PY, *flags)
