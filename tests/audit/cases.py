"""Tasks and books that the tests share."""

import json
import sqlite3
from dataclasses import replace
from functools import cache

import fs_review
from fs_review.audit.generator import build
from fs_review.audit.levels import LEVELS
from fs_review.core.spec import Spec

# Everything of level 6, at a size that builds in half a second.
MINIATURE = replace(
    LEVELS[6], entries=6000, sites=3, faults=(6, 6), noise_bp=300, sizes=(2000, 40_000)
)


@cache
def task(level, index=0, budget=None):
    return fs_review.load_task("fs-audit", f"test-{level}", index, budget=budget)


@cache
def miniature(index=0, budget=100.0):
    return build(Spec("fs-audit", "test-6", index, 1, 1, budget=budget), MINIATURE)


def database(task):
    """The free data, as an agent would load it."""
    connection = sqlite3.connect(":memory:")
    for name in task.free_data().keys() - {"statements"}:
        header, *rows = task.table(name)
        connection.execute(f"CREATE TABLE {name} ({', '.join(header)})")
        connection.executemany(f"INSERT INTO {name} VALUES ({', '.join('?' * len(header))})", rows)
    return connection


def ask(episode, *requests):
    step = episode.call("request_evidence", {"requests": list(requests)})
    assert step.error is None, step.text
    return json.loads(step.text)


def vouch(entry):
    return {"procedure": "vouch", "entry": entry}
