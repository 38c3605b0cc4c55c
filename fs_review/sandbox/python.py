"""A model's Python, run by Monty in a process of its own, with no files, network or clock.

Between calls the variables are held as bytes. An idle episode therefore holds no process, and a
call that breaks a limit leaves them as they were.
"""

import json
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from datetime import datetime
from functools import partial
from threading import Semaphore
from typing import TYPE_CHECKING, Any

from fs_review.core.errors import InvalidSubmission, LimitReached, shown
from fs_review.sandbox.gates import GATES
from fs_review.sandbox.tables import MOST_TEXT

if TYPE_CHECKING:
    from pydantic_monty import MontySession

CPU_SECONDS = 30
MEMORY_MIB = 512
KEPT_MIB = 64
LONGEST_CODE = 100_000
_MOST_HOST_CALLS = 5000
# The time that the host's functions take is not the interpreter's, so it has its own limit.
_HOST_SECONDS = 300
_WALL_SECONDS = 900

DIALECT = (
    "It has math, statistics, collections, itertools, functools, bisect, datetime, decimal, json, "
    "re, csv, dataclasses and random, but no numpy, heapq, yield, del, clock, files or network. "
    "A built-in method such as rows.append must be called, not stored. A call may use "
    f"{CPU_SECONDS} s and {MEMORY_MIB} MiB, spend {_HOST_SECONDS} s in the functions that it is "
    f"given, so make few and large requests, and keep {KEPT_MIB} MiB of variables."
)
_AS_BEFORE = "Variables are as they were before this call."
_TOO_SLOW = f"the code ran past its limit of {CPU_SECONDS} s. {_AS_BEFORE}"
_TOO_LARGE = f"the code needs more than its limit of {MEMORY_MIB} MiB. {_AS_BEFORE}"


class Interpreter:
    def __init__(self) -> None:
        self._variables: bytes | None = None

    def run(self, code: str, functions: Mapping[str, Callable[..., object]]) -> str:
        """What the code prints. A function refuses its arguments with InvalidSubmission."""
        printed, host = _Printed(), _Host()
        lookup = {name: partial(host.call, function) for name, function in functions.items()}
        try:
            with self._session(GATES.python_slots) as session:
                # A last expression would be copied to the host, where no limit holds.
                _, error = _feed(
                    session, f"{code}\npass", external_lookup=lookup, print_callback=printed.add
                )
                variables = session.dump()
            if len(variables) > KEPT_MIB << 20:
                raise LimitReached(f"its variables are more than {KEPT_MIB} MiB. {_AS_BEFORE}")
        except LimitReached as limit:
            raise LimitReached(f"{limit}{printed.so_far}") from None
        finally:
            host.raise_any_fault()
        self._variables = variables
        if error:
            raise InvalidSubmission(f"{error}{printed.so_far}")
        return printed.text or "(nothing was printed)"

    def value(self, name: str) -> Any:
        """A variable's value, through JSON."""
        if not name.isidentifier():
            raise InvalidSubmission(f"{shown(name)} is not the name of a variable")
        with self._session(GATES.variable_slots) as session:
            text, error = _feed(session, f"from json import dumps as _as_json\n_as_json({name})")
        if error:
            raise InvalidSubmission(f"{shown(name)} cannot be read: {error.splitlines()[-1]}")
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            raise InvalidSubmission(f"{shown(name)} is too deep, or holds a huge number") from None

    def forget(self) -> None:
        self._variables = None

    @contextmanager
    def _session(self, slots: Semaphore) -> Iterator["MontySession"]:
        from pydantic_monty import Monty, MontyCrashedError

        with slots, ExitStack() as stack:
            with GATES.starting:
                pool = Monty(
                    max_processes=1,
                    request_timeout=_WALL_SECONDS,
                    # A busy machine must fail no fair program. Only Linux can count this way.
                    execution_clock="cpu" if sys.platform == "linux" else "wall",
                )
                stack.enter_context(pool)
            session = pool.checkout(
                limits={
                    "max_feed_duration_secs": CPU_SECONDS,
                    "max_memory": MEMORY_MIB << 20,
                    "max_suspensions": _MOST_HOST_CALLS,
                },
                os_policy={
                    "datetime": datetime(2000, 1, 1),
                    "sleep": "zero",
                    "random_start": {"seed": 0},
                },
            )
            stack.enter_context(session)
            if self._variables is not None:
                session.load_session(self._variables)
            try:
                yield session
            except MontyCrashedError as crash:
                raise LimitReached(_TOO_SLOW if crash.timed_out else _TOO_LARGE) from None


def _feed(session: "MontySession", code: str, **options: Any) -> tuple[Any, str]:
    """The code's value, or the end of its traceback."""
    from pydantic_monty import MontyRuntimeError, MontySyntaxError

    try:
        return session.feed_run(code.encode(errors="replace").decode(), **options), ""
    except (MontyRuntimeError, MontySyntaxError) as error:
        # After these two, Monty promises nothing about its heap.
        if isinstance(error.exception(), TimeoutError):
            raise LimitReached(_TOO_SLOW) from None
        if isinstance(error.exception(), MemoryError):
            raise LimitReached(_TOO_LARGE) from None
        traceback = error.display()
        return None, traceback if len(
            traceback
        ) < 3000 else f"{traceback[:1500]}…{traceback[-1500:]}"


class _Printed:
    def __init__(self) -> None:
        self._start = ""

    def add(self, _stream: str, text: str) -> None:
        if len(self._start) <= MOST_TEXT:
            self._start += text[: MOST_TEXT + 1]

    @property
    def text(self) -> str:
        if len(self._start) <= MOST_TEXT:
            return self._start
        return f"{self._start[:MOST_TEXT]}\n(cut off after {MOST_TEXT} characters; print less)"

    @property
    def so_far(self) -> str:
        return f"\nIt had printed:\n{self.text}" if self._start else ""


class _Host:
    """Monty hands a function's exception to the model's code. A fault of ours must not go there."""

    def __init__(self) -> None:
        self._fault: Exception | None = None
        self._seconds = 0.0

    def call(self, function: Callable[..., object], *arguments: object, **named: object) -> object:
        if len(arguments) + len(named) != 1:
            raise TypeError("this function takes one argument")
        if self._seconds > _HOST_SECONDS:
            raise ValueError(f"this call has spent its {_HOST_SECONDS} s in functions")
        start = time.monotonic()
        try:
            return function(*arguments, *named.values())
        except InvalidSubmission as refusal:
            raise ValueError(str(refusal)) from None
        except Exception as fault:
            self._fault = fault
            raise RuntimeError("the environment failed") from None
        finally:
            self._seconds += time.monotonic() - start

    def raise_any_fault(self) -> None:
        if self._fault is not None:
            raise self._fault
