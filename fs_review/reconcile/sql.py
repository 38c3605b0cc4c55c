"""The sheets as a SQLite database, and bounded queries on a copy of it."""

import marshal
import os
import signal
import sqlite3
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import closing

from fs_review.core.errors import InvalidSubmission
from fs_review.reconcile import sql_worker
from fs_review.reconcile.sheets import Sheet

# The worker counts CPU time, so that a busy machine fails no fair query. This is the last resort.
_WALL_SECONDS = 60
# Bounds the memory of all running queries together.
_SLOTS = threading.BoundedSemaphore(max(4, min(os.cpu_count() or 1, 16)))
_INDEXED = ("transaction_id", "settlement_id", "reference", "payout_id")


def database_image(sheets: Sequence[Sheet]) -> bytes:
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("PRAGMA temp_store = MEMORY")
        for sheet in sheets:
            # Names of sheets and columns are ours; a user's text is only ever a bound value.
            columns = zip(sheet.header, sheet.column_types(), strict=True)
            definition = ", ".join(f"{name} {kind}" for name, kind in columns)
            database.execute(f"CREATE TABLE {sheet.name} ({definition})")
            values = ", ".join(["nullif(?, '')"] * len(sheet.header))
            database.executemany(f"INSERT INTO {sheet.name} VALUES ({values})", sheet.rows)
            for name in _INDEXED:
                if name in sheet.header:
                    database.execute(f"CREATE INDEX {sheet.name}_{name} ON {sheet.name} ({name})")
        database.commit()
        return database.serialize()


def run_query(image: bytes, sql: str, most_rows: int, most_text: int) -> list[tuple[object, ...]]:
    """The header, then rows to just past either limit. Raises InvalidSubmission to refuse."""
    with _SLOTS:
        try:
            worker = subprocess.run(
                [sys.executable, "-I", "-S", "-B", sql_worker.__file__],
                input=marshal.dumps((image, sql, most_rows, most_text)),
                capture_output=True,
                timeout=_WALL_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise InvalidSubmission(sql_worker.TOO_SLOW) from None
    if sys.platform != "win32" and -worker.returncode in (signal.SIGKILL, signal.SIGXCPU):
        raise InvalidSubmission(sql_worker.TOO_SLOW)
    if worker.returncode:
        complaint = worker.stderr.decode(errors="replace")[-1000:]
        raise RuntimeError(f"the SQL worker ended with status {worker.returncode}: {complaint}")
    reply: sql_worker.Reply = marshal.loads(worker.stdout)
    refusal, rows = reply
    if refusal:
        raise InvalidSubmission(refusal)
    return rows
