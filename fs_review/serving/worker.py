"""A worker process: it keeps slow tasks and runs jobs on them until its stdin closes.

Jobs come on stdin and replies go to stdout, each a pickle after its length.
"""

import gc
import os
import pickle
import signal
import struct
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, BinaryIO, Literal, NamedTuple, TypeVar

from fs_review.catalog import Catalog
from fs_review.core.errors import InputError
from fs_review.core.spec import Spec
from fs_review.core.task import Task
from fs_review.serving.bodies import PastLimit
from fs_review.serving.refusals import Refusal

T = TypeVar("T")
# Builds queue apart from calls, and a slow query holds up only one of the threads for calls.
Lane = Literal["build", "call", "at_once"]

LENGTH = struct.Struct("<Q")
_THREADS = {"build": 1, "call": 4}

_catalog: Catalog
_kept: dict[Spec, Task] = {}


class Job(NamedTuple):
    number: int
    lane: Lane
    function: Callable[..., Any]
    arguments: tuple[Any, ...]


class Reply(NamedTuple):
    number: int
    value: Any
    error: Exception | None = None


class WorkerFault(Exception):
    """A bug of ours in a worker. Its text is the traceback there."""


def framed(message: Job | Reply) -> bytes:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return LENGTH.pack(len(data)) + data


def adopt(catalog: Catalog) -> None:
    global _catalog
    _catalog = catalog
    calm_the_collector()


def forget(spec: Spec) -> None:
    _kept.pop(spec, None)


def on_kept_task(spec: Spec, function: Callable[..., T], *arguments: Any) -> T:
    if spec not in _kept:
        _kept[spec] = _catalog.build(spec)
    return function(_kept[spec], *arguments)


def on_passing_task(spec: Spec, function: Callable[..., T], *arguments: Any) -> T:
    return function(_catalog.build(spec), *arguments)


def calm_the_collector() -> None:
    """Kept tasks are many long-lived objects, which each full collection would walk."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000, 20, 20)


def main() -> None:
    # A signal to the whole process group must not cut short the calls that the server awaits.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    replies, writing = os.fdopen(os.dup(1), "wb"), threading.Lock()
    # A stray print must not land among the replies.
    os.dup2(2, 1)

    def run(job: Job) -> None:
        reply = _reply(job)
        with writing:
            replies.write(reply)
            replies.flush()

    pools = {lane: ThreadPoolExecutor(threads) for lane, threads in _THREADS.items()}
    for job in _jobs(sys.stdin.buffer):
        if job.lane == "at_once":
            job.function(*job.arguments)
        else:
            pools[job.lane].submit(run, job)
    # The server is gone, so nobody awaits the jobs that are left.
    os._exit(0)


def _jobs(stream: BinaryIO) -> Iterator[Job]:
    while len(header := stream.read(LENGTH.size)) == LENGTH.size:
        (length,) = LENGTH.unpack(header)
        if len(data := stream.read(length)) == length:
            yield pickle.loads(data)


def _reply(job: Job) -> bytes:
    try:
        return framed(Reply(job.number, job.function(*job.arguments)))
    except (InputError, PastLimit, Refusal) as error:
        return framed(Reply(job.number, None, error))
    except Exception:
        return framed(Reply(job.number, None, WorkerFault(traceback.format_exc())))
