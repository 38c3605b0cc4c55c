"""The cost of building an fs-audit task: python -m benchmarks.audit_speed

The yardstick is inserting the task's own rows into SQLite, with plain `executemany`.
"""

import sqlite3
import time
import tracemalloc
from contextlib import closing
from dataclasses import replace
from statistics import median

from fs_review.audit.generator import build
from fs_review.audit.levels import LEVELS
from fs_review.core.spec import Spec

TASKS = 3


def seconds(function, *arguments):
    start = time.process_time()
    result = function(*arguments)
    return time.process_time() - start, result


def insert(tables):
    with closing(sqlite3.connect(":memory:")) as database:
        for name, (header, *rows) in tables.items():
            database.execute(f"CREATE TABLE {name} ({', '.join(header)})")
            database.executemany(f"INSERT INTO {name} VALUES ({','.join('?' * len(header))})", rows)
        database.commit()


def spec(level, index):
    return Spec("fs-audit", f"test-{level}", index, 1729, 1)


def against_sqlite(number):
    ratios, times = [], []
    for index in range(TASKS):
        built, task = seconds(build, spec(number, index), LEVELS[number])
        names = task.free_data().keys() - {"statements"}
        inserted, _ = seconds(insert, {name: task.table(name) for name in names})
        ratios.append(built / inserted)
        times.append(built)
    print(f"level {number}: {median(times):.2f} s, {median(ratios):.1f} times inserting its rows")


def cost(level):
    spent = median(seconds(build, spec(4, index), level)[0] for index in range(TASKS))
    tracemalloc.start()
    build(spec(4, 0), level)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return spent, peak


def main():
    for number in LEVELS:
        against_sqlite(number)
    small, large = cost(LEVELS[4]), cost(replace(LEVELS[4], entries=10 * LEVELS[4].entries))
    time_ratio, memory_ratio = (more / less for more, less in zip(large, small, strict=True))
    print(f"ten times the entries: {time_ratio:.1f} times the time, {memory_ratio:.1f} the memory")


if __name__ == "__main__":
    main()
