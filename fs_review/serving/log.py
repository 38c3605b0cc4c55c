"""The log: one line of JSON for each event. No line is lost without a word on stderr."""

import json
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

from fs_review.serving.refusals import Refusal

# Keys and events may be added within a format. It rises when one changes its meaning.
FORMAT = 1
MOST_WAITING_LINES = 50_000
_PAUSE_SECONDS = 0.05


class Log:
    """A thread does the writing, since a pipe that nobody drains would block the event loop."""

    def __init__(self, descriptor: int, count_lost: Callable[[int], None]) -> None:
        self.lost = 0
        self._descriptor = descriptor
        self._count_lost = count_lost
        self._lines: deque[bytes] = deque()
        self._within_a_line = False
        threading.Thread(target=self._write_lines, daemon=True).start()

    def write(self, event: str, **facts: object) -> None:
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        line = json.dumps({"format": FORMAT, "time": now, "event": event} | facts)
        self._lines.append(f"{line}\n".encode())

    def require_room(self) -> None:
        """New episodes wait for a slow reader, which bounds the lines held for it."""
        if len(self._lines) >= MOST_WAITING_LINES:
            raise Refusal(503, "log", "the server's log is not being read; try again later")

    def close(self, patience: float) -> None:
        """Wait for the reader, unless it takes nothing for `patience` seconds."""
        waiting, deadline = 0, 0.0
        while self._lines:
            if len(self._lines) != waiting:
                waiting, deadline = len(self._lines), time.monotonic() + patience
            if time.monotonic() > deadline:
                self._lose(waiting, "nothing is reading stdout")
                break
            time.sleep(_PAUSE_SECONDS)
        if self.lost:
            _complain(f"The log is incomplete. Lines lost: {self.lost}.")

    def _write_lines(self) -> None:
        while True:
            if self._lines:
                self._write(self._lines[0])
                self._lines.popleft()
            else:
                time.sleep(_PAUSE_SECONDS)

    def _write(self, line: bytes) -> None:
        # If a full disk cut the last line short, this one must not be lost with it.
        rest = b"\n" + line if self._within_a_line else line
        while rest:
            try:
                written = os.write(self._descriptor, rest)
            except BlockingIOError:
                time.sleep(_PAUSE_SECONDS)
            except OSError as error:
                self._lose(1, error.strerror)
                return
            else:
                self._within_a_line = not rest[:written].endswith(b"\n")
                rest = rest[written:]

    def _lose(self, count: int, cause: str | None) -> None:
        if not self.lost:
            _complain(f"The log cannot be written, so episodes are going unrecorded: {cause}.")
        self.lost += count
        self._count_lost(count)


def _complain(text: str) -> None:
    # Stderr may be the same broken pipe. The exit status still tells.
    with suppress(OSError):
        print(text, file=sys.stderr, flush=True)
