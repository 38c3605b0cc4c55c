"""Starting `python server.py`, on a copy of the root files where a test edits them."""

import re
import shutil
import socket
import subprocess
import sys

import pytest
from openreward.api.environments.types import Task

import statements
from fs_review import load_task
from tests.servers import ROOT, SERVER_PY, running_server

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
CLEAN = next(i for i, each in enumerate(statements.TRAIN_STATEMENTS) if not each.defects)
# The clean set's balance sheet gets 500 more cash, and 500 less of another asset.
UNTIED = f"""
from dataclasses import replace

clean = TRAIN_STATEMENTS[{CLEAN}]
(label, amount), *_ = clean.other_assets.items()
TRAIN_STATEMENTS[{CLEAN}] = replace(
    clean,
    cash=clean.cash + 500,
    other_assets=clean.other_assets | {{label: amount - 500}},
    defects=["cash_mismatch"],
)
"""
JACCARD = "len(said & true) / len(said | true)"
KINDS = ["unbalanced_balance_sheet", "retained_earnings_mismatch", "cash_mismatch"]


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
    assert re.match(rf"Serving fs-review(, | and )spreadsheet-ops.* on {url}\n", server.stderr)
    assert "spreadsheet-ops: train (96), test (24), train-1 (20000)" in server.stderr


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    folder = tmp_path_factory.mktemp("root")
    command = root_with(folder, EXAMPLE + UNTIED)
    formula = (folder / "grading.py").read_text()
    jaccard = formula.replace("2 * len(said & true) / (len(said) + len(true))", JACCARD)
    assert jaccard != formula
    (folder / "grading.py").write_text(jaccard)
    with running_server(command=command) as server:
        yield server


def test_a_set_appended_to_statements_py_is_served(client, edited):
    review = client.environments.get(name="fs-review", base_url=edited.url)
    tasks = review.list_tasks("train")
    assert len(tasks) == len(statements.TRAIN_STATEMENTS) + 1
    with review.session(task=tasks[-1]) as session:
        assert "Wren Cycle Works Ltd" in session.get_prompt()[0].text
        assert session.call_tool("submit_findings", {"findings": ["cash_mismatch"]}).reward == 1


def test_a_figure_edited_in_statements_py_changes_the_prompt_and_the_key(client, edited):
    review = client.environments.get(name="fs-review", base_url=edited.url)
    assert load_task("fs-review", "train", CLEAN).answer == {"findings": []}
    with review.session(split="train", index=CLEAN) as session:
        assert f"{statements.TRAIN_STATEMENTS[CLEAN].cash + 500:,}" in session.get_prompt()[0].text
        assert session.call_tool("submit_findings", {"findings": []}).reward == 0


@pytest.mark.parametrize("split", ["train", "test"])
def test_the_formula_in_grading_py_is_what_the_server_pays(client, edited, split):
    review = client.environments.get(name="fs-review", base_url=edited.url)
    # The clean set is the one that was edited.
    task = next(task for i in range(4) if (task := load_task("fs-review", split, i)).planted)
    with review.session(Task("x", "fs-review", task.spec, None)) as session:
        result = session.call_tool("submit_findings", {"findings": KINDS})
    assert (task.grade({"findings": KINDS}).reward, result.reward) == (0.5, 1 / 3)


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
        (["--max-rows", "0"], "--max-rows must be at least 1"),
        (["--tasks", "no-such-folder"], "no-such-folder is not a folder"),
    ],
)
def test_a_bad_flag_gets_one_plain_line(flags, cause):
    assert cause in complaint(SERVER_PY, *flags)
