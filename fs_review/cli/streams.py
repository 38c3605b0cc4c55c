"""Standard output and error as the commands see them, so that no command needs its own care."""

import errno
import io
import os
import re
import sys
from collections.abc import Callable
from contextlib import redirect_stderr
from typing import Any, TextIO

from fs_review.core.errors import InputError

# What a terminal acts on: control characters, and the marks that reorder a line.
_CONTROLS = "\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069"
_UNSAFE = re.compile(f"[{_CONTROLS}]|\r(?!\n)")
# A progress bar redraws itself with a carriage return.
_UNSAFE_BESIDE_BARS = re.compile(f"[{_CONTROLS}]")


class ReaderLeft(BaseException):
    """The pipe was closed, as by `| head`."""


def printable(text: str, unsafe: re.Pattern[str] = _UNSAFE) -> str:
    """Escapes are written as in JSON, so a line of JSON keeps its meaning."""
    return text if text.isprintable() else unsafe.sub(lambda c: f"\\u{ord(c[0]):04x}", text)


class _Guarded:
    """A stream that prints users' text as text, and that drops its output once a write fails."""

    _unsafe = _UNSAFE

    def __init__(self, stream: TextIO | None) -> None:
        self._was_closed = stream is None
        self._stream = stream or io.StringIO()
        if isinstance(stream, io.TextIOWrapper):
            # A terminal that cannot show some text gets its escapes, not a crash.
            stream.reconfigure(errors="backslashreplace")

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        if self._was_closed:
            self._failed(OSError(errno.EBADF, "it is closed"))
        self._attempt(self._stream.write, printable(text, self._unsafe))
        return len(text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def _attempt(self, action: Callable[..., object], *arguments: str) -> None:
        try:
            action(*arguments)
        except OSError as error:
            # This also keeps the flush at exit from failing.
            with open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())
            self._failed(error)

    def _failed(self, error: OSError) -> None:
        """There is nowhere to report it."""


class Messages(_Guarded):
    _unsafe = _UNSAFE_BESIDE_BARS


class Output(_Guarded):
    """By default a command runs on when its reader leaves, so that its exit status is true."""

    stops_with_reader = False

    def _failed(self, error: OSError) -> None:
        if not isinstance(error, BrokenPipeError):
            raise InputError(f"cannot write to standard output: {error.strerror}") from None
        if self.stops_with_reader:
            raise ReaderLeft


def exit_status(program: str, command: Callable[[], int]) -> int:
    """Run a command, so that neither bad input nor Ctrl-C shows a traceback."""
    with redirect_stderr(Messages(sys.stderr)):
        try:
            return command()
        except InputError as error:
            print(printable(f"{program}: {error}"), file=sys.stderr)
            return 2
        except ReaderLeft:
            return 0
        except KeyboardInterrupt:
            # Left uncaught it ends Python by the signal, which also stops a shell's loop.
            sys.excepthook = lambda *_: None
            raise
