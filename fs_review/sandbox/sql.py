"""Bounded queries on a copy of a SQLite database."""

import marshal
import os
import signal
import subprocess
import sys
from subprocess import PIPE

from fs_review.core.errors import InvalidSubmission
from fs_review.sandbox import sql_worker
from fs_review.sandbox.gates import GATES
from fs_review.sandbox.tables import MOST_ROWS, MOST_TEXT, fitting_csv

# The worker counts CPU time, so that a busy machine fails no fair query. This is the last resort.
_WALL_SECONDS = 600
_LARGE_IMAGE = 32 << 20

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
    request = marshal.dumps((len(image), sql, most_rows, most_text))
    with GATES.large_slots if len(image) > _LARGE_IMAGE else GATES.slots:
        with GATES.starting:
            command = [sys.executable, "-I", "-S", "-B", sql_worker.__file__]
            # SQLite's 'localtime' follows TZ.
            settings = os.environ | {"TZ": "UTC0"}
            worker = subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, env=settings)
        with worker:
            try:
                output, errors = worker.communicate(request + image, _WALL_SECONDS)
            except subprocess.TimeoutExpired:
                raise InvalidSubmission(sql_worker.TOO_SLOW) from None
            finally:
                worker.kill()
    if sys.platform != "win32" and -worker.returncode in (signal.SIGKILL, signal.SIGXCPU):
        raise InvalidSubmission(sql_worker.TOO_SLOW)
    if worker.returncode:
        complaint = errors.decode(errors="replace")[-1000:]
        raise RuntimeError(f"the SQL worker ended with status {worker.returncode}: {complaint}")
    reply: sql_worker.Reply = marshal.loads(output)
    refusal, rows = reply
    if refusal:
        raise InvalidSubmission(refusal)
    return rows
