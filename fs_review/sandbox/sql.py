"""Bounded queries on a copy of a SQLite database."""

import marshal
import os
import signal
import subprocess
import sys
import threading

from fs_review.core.errors import InvalidSubmission
from fs_review.sandbox import sql_worker
from fs_review.sandbox.tables import MOST_ROWS, MOST_TEXT, fitting_csv

# The worker counts CPU time, so that a busy machine fails no fair query. This is the last resort.
_WALL_SECONDS = 60
# Bounds the memory of all running queries together.
_SLOTS = threading.BoundedSemaphore(max(4, min(os.cpu_count() or 1, 16)))

LONGEST_QUERY = 20_000


def query_text(image: bytes, sql: str) -> str:
    """The result as a model reads it: CSV, and a last line that counts its rows."""
    header, *rows = run_query(image, sql, MOST_ROWS, MOST_TEXT)
    text, count = fitting_csv(header, rows[:MOST_ROWS])
    if count < len(rows):
        return f"{text}(cut off after {count} rows; use ORDER BY, LIMIT and OFFSET for more)"
    return f"{text}({count} rows)"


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
