"""Bounded queries on a copy of a SQLite database."""

import marshal
import os
import signal
import subprocess
import sys
import threading
from subprocess import PIPE

from fs_review.core.errors import InvalidSubmission
from fs_review.sandbox import sql_worker
from fs_review.sandbox.tables import MOST_ROWS, MOST_TEXT, fitting_csv

# The worker counts CPU time, so that a busy machine fails no fair query. This is the last resort.
_WALL_SECONDS = 600
_MOST_RUNNING = 32
# Each worker holds a copy of the database, so fewer run at once on a large one.
_LARGE_IMAGE = 32 << 20
_MOST_RUNNING_LARGE = 4

LONGEST_QUERY = 20_000


class _Gates:
    def __init__(self) -> None:
        self.renew()
        if sys.platform != "win32":
            # A child forked while a worker starts would hold its pipes open. The threads that hold
            # slots do not exist in a child, so it gets new ones.
            os.register_at_fork(
                before=lambda: self.starting.acquire(),
                after_in_parent=lambda: self.starting.release(),
                after_in_child=self.renew,
            )

    def renew(self) -> None:
        self.starting = threading.Lock()
        self.slots = threading.BoundedSemaphore(_MOST_RUNNING)
        self.large_slots = threading.BoundedSemaphore(_MOST_RUNNING_LARGE)


_GATES = _Gates()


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
    with _GATES.large_slots if len(image) > _LARGE_IMAGE else _GATES.slots:
        with _GATES.starting:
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
