import copy
import csv
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from fs_review.reconcile.reading import MOST_TEXT
from tests.reconcile.cases import task

FOREVER = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "
MORE = "use ORDER BY, LIMIT and OFFSET for more)"


def query(sql):
    return task(5).call("query_sheets", {"sql": sql})


def assert_the_sheets_are_whole():
    assert query("SELECT count(*) n FROM ledger") == f"n\n{len(task(5).sheets[0].rows)}\n(1 rows)"


def test_describe_names_every_sheet_and_column():
    text = task(5).call("describe_sheets", {})
    for sheet in task(5).sheets:
        assert f"## {sheet.name}: {len(sheet.rows)} rows" in text
    assert "reference TEXT" in text and "net_minor INTEGER" in text


def test_pages_add_up_to_the_sheet():
    sheet = next(sheet for sheet in task(5).sheets if sheet.name == "settlements")
    rows = []
    while len(rows) < len(sheet.rows):
        page = task(5).call(
            "read_sheet", {"sheet": sheet.name, "offset": len(rows), "limit": 200.0}
        )
        _, *lines, footer = page.split("\n")
        assert footer == f"({len(lines)} rows from offset {len(rows)}, of {len(sheet.rows)})"
        rows += csv.reader(lines)
    assert rows == [list(map(str, row)) for row in sheet.rows]


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("read_sheet", {"sheet": "key", "offset": 0, "limit": 1}, "the sheets are ledger"),
        ("read_sheet", {"sheet": "fees", "offset": 10**30, "limit": 1}, "past the end"),
        ("read_sheet", {"sheet": "fees", "offset": -1, "limit": 1}, "offset"),
        ("read_sheet", {"sheet": "fees", "offset": 0, "limit": 201}, "limit"),
        ("query_sheets", {"sql": " " * 20_001}, "20000"),
        ("query_sheets", {"sql": "SELECT status FROM ledger"}, "no such column: status"),
        ("query_sheets", {"sql": "SELECT 1; SELECT 2"}, "one statement"),
        ("query_sheets", {"sql": "SELECT ?"}, "bindings"),
        ("query_sheets", {"sql": "-- nothing"}, "one SELECT"),
        ("query_sheets", {"sql": "SELECT '\0'"}, "null character"),
        ("query_sheets", {"sql": "SELECT '\ud800'"}, "surrogates"),
    ],
)
def test_bad_input_gets_a_message(name, arguments, cause):
    text = task(5).call(name, arguments)
    assert text.startswith("Error: ") and cause in text


@pytest.mark.parametrize(
    ("sql", "output"),
    [
        ("SELECT count(*) > 0 x FROM settlements WHERE reference IS NULL", "1"),
        ("SELECT rank() OVER (ORDER BY decimals) x FROM currencies LIMIT 1;", "1"),
        ("SELECT sum(value) x FROM json_each('[1, 2]')", "3"),
        ("SELECT date('2024-02-28', '+2 days') x", "2024-03-01"),
        ("SELECT x'00ff' x", "00ff"),
        ("SELECT CAST(x'ff' AS TEXT) x", "\ufffd"),
    ],
)
def test_ordinary_sql_works(sql, output):
    assert query(sql) == f"x\n{output}\n(1 rows)"


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda case: pickle.loads(pickle.dumps(case))])
def test_a_task_that_has_run_a_query_can_be_copied(copied):
    sql = "SELECT count(*) FROM bank"
    output = query(sql)
    twin = copied(task(5))
    assert twin.call("query_sheets", {"sql": sql}) == output
    assert twin.grade(task(5).answer).reward == 1


def test_the_database_holds_only_the_sheets():
    _, *names, _ = query("SELECT name FROM sqlite_master WHERE type = 'table'").split("\n")
    assert names == [sheet.name for sheet in task(5).sheets]


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM ledger",
        "WITH x AS (SELECT 1) UPDATE ledger SET amount_minor = 0 RETURNING 1",
        "DROP TABLE ledger",
        "CREATE TEMP TABLE notes (a)",
        "PRAGMA query_only = OFF",
        "SELECT * FROM pragma_database_list",
        "ATTACH '{folder}/new.db' AS other",
        "VACUUM INTO '{folder}/new.db'",
        "SELECT load_extension('{folder}/new')",
        "SELECT readfile('{folder}/private.txt')",
    ],
)
def test_writing_and_files_are_refused(sql, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    text = query(sql.format(folder=tmp_path))
    assert text.startswith(("Error: only one SELECT", "Error: the query failed: no such function"))
    assert [path.name for path in tmp_path.iterdir()] == ["private.txt"]
    assert_the_sheets_are_whole()


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("SELECT zeroblob(1000000000)", "longer than 100000 bytes"),
        ("SELECT group_concat(a.reference) FROM ledger a, fees", "longer than 100000 bytes"),
        (FOREVER + "SELECT i, zeroblob(90000) || i FROM n ORDER BY -i", "128 MiB"),
        (FOREVER + "SELECT count(DISTINCT zeroblob(90000) || i) FROM n", "128 MiB"),
        ("SELECT printf('%.50000c', 'x')", "one row is longer"),
    ],
)
def test_memory_and_output_are_bounded(sql, cause):
    text = query(sql)
    assert text.startswith("Error: ") and cause in text


def test_long_output_is_cut_off_and_says_so():
    assert query(FOREVER + "SELECT i FROM n").endswith("\n200\n(cut off after 200 rows; " + MORE)
    wide = query(FOREVER + "SELECT printf('%1000d', i) x FROM n")
    assert len(wide) < MOST_TEXT + 100 and wide.endswith("(cut off after 23 rows; " + MORE)


@pytest.mark.skipif(sys.platform == "win32", reason="only the wall clock stops it there")
def test_one_slow_operation_is_stopped_while_other_queries_go_on():
    # Quadratic matching inside single calls, which SQLite's progress handler never sees.
    slow = "printf('%.99000c', 'a') LIKE '%' || printf('%.40000c', 'a') || 'b'"
    with ThreadPoolExecutor() as pool:
        runaway = pool.submit(query, "SELECT " + ", ".join([slow] * 50))
        assert_the_sheets_are_whole()
        assert not runaway.done()
        assert runaway.result().startswith("Error: the query ran past its limit")
