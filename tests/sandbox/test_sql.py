import multiprocessing
import sqlite3
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from fs_review.core.errors import InvalidSubmission
from fs_review.sandbox import sql
from fs_review.sandbox.sql import query_text, run_query
from fs_review.sandbox.tables import Sheet, database_image

IMAGE = database_image([Sheet("days", ["day", "word"], [["2024-02-28", "won"]])], ())


@pytest.mark.parametrize(
    "expression",
    [
        "RANDOM()",
        "randomblob(4)",
        "current_date",
        "CURRENT_TIMESTAMP",
        "sqlite_version()",
        "date()",
        "strftime('%s')",
        "strftime('%f', 'NOW')",
        "julianday(substr(word, 3) || 'ow')",
        "datetime(x'6e6f77')",
        "time('now' || char(0) || 'x')",
    ],
)
def test_what_would_differ_between_calls_is_refused(expression):
    with pytest.raises(InvalidSubmission, match="same result every time"):
        query_text(IMAGE, f"SELECT {expression} FROM days")


def test_the_program_of_a_query_is_not_listed():
    with pytest.raises(InvalidSubmission, match="only one SELECT"):
        query_text(IMAGE, "EXPLAIN SELECT * FROM json_each('0')")


def test_date_functions_give_what_sqlite_gives():
    query = (
        "SELECT date(day, '+2 days', 'weekday 1'), strftime('%w now', day), julianday(day), "
        "date(word), date(NULL), date(2460000), date(2460000.5), time(60, 'unixepoch') FROM days"
    )
    with closing(sqlite3.connect(":memory:")) as plain:
        plain.deserialize(IMAGE)
        assert run_query(IMAGE, query, 1, 1000)[1:] == plain.execute(query).fetchall()


def test_local_time_is_utc_on_any_machine(monkeypatch):
    monkeypatch.setenv("TZ", "JST-9")
    _, row = run_query(IMAGE, "SELECT time(day, 'localtime'), time(day, 'utc') FROM days", 1, 99)
    assert row == ("00:00:00", "00:00:00")


def _query_in_child():
    assert run_query(IMAGE, "SELECT 1", 1, 1) == [("1",), (1,)]


@pytest.mark.skipif(sys.platform == "win32", reason="there is no fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_forked_while_every_slot_is_taken_can_query(monkeypatch):
    monkeypatch.setattr(sql.GATES, "slots", threading.Semaphore(0))
    child = multiprocessing.get_context("fork").Process(target=_query_in_child)
    child.start()
    child.join(60)
    child.kill()
    assert child.exitcode == 0


@pytest.mark.integration
def test_a_quick_query_ends_before_sixteen_slow_ones():
    slow = (
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3000) "
        "SELECT count(*) FROM n a, n b WHERE a.i < b.i"
    )
    with ThreadPoolExecutor(16) as pool:
        running = [pool.submit(query_text, IMAGE, slow) for _ in range(16)]
        assert query_text(IMAGE, "SELECT word FROM days") == "word\nwon\n(1 rows)"
        assert not any(each.done() for each in running)
        assert {each.result().split()[1] for each in running} == {"4498500"}


@pytest.mark.integration
def test_the_largest_tables_with_long_ids_can_be_joined_and_sorted():
    rows = [(f"{n:0320d}", f"{n:0320x}") for n in range(100_000)]
    sheets = [Sheet(name, ["id", "reference"], rows) for name in ("a", "b")]
    image = database_image(sheets, ["id", "reference"])
    query = "SELECT count(DISTINCT a.id || b.id) FROM a JOIN b USING (reference)"
    assert run_query(image, query, 1, 1)[1] == (100_000,)
