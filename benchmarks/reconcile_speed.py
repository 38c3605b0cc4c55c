"""CPU time of tasks and of the engine. Run `python -m benchmarks.reconcile_speed`.

Exits 1 if ten times the rows cost the engine more than twenty times the time.
"""

import os
import random
import resource
import sys
from concurrent.futures import ThreadPoolExecutor
from statistics import median
from time import perf_counter, process_time

import fs_review
from fs_review.reconcile.books import Books, LedgerRow, Settlement
from fs_review.reconcile.matching import reconcile


def time_tasks():
    print("| level | build, ms | grade, ms | prompt, characters |\n| --- | --- | --- | --- |")
    for level in (1, 2, 3, 4, 5):
        count = 20 if level == 5 else 500
        building = grading = characters = 0
        for index in range(count):
            start = process_time()
            task = fs_review.load_task("spreadsheet-ops", f"test-{level}", index)
            characters += len(task.prompt)
            building += process_time() - start
            answer = task.answer
            start = process_time()
            task.grade(answer)
            grading += process_time() - start
        print(
            f"| {level} | {1000 * building / count:.1f} | {1000 * grading / count:.1f} "
            f"| {characters // count} |"
        )
    arguments = {"sql": "SELECT count(*) FROM ledger"}
    task.call("query_sheets", arguments)
    start = sum(os.times()[:4])
    for _ in range(50):
        task.call("query_sheets", arguments)
    print(f"\nA trivial query, with its process: {20 * (sum(os.times()[:4]) - start):.0f} ms")


def time_quick_queries():
    task = fs_review.load_task("spreadsheet-ops", "test-5", 0)
    slow = (
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 4000) "
        "SELECT count(*) FROM n a, n b WHERE a.i < b.i"
    )

    def seconds(sql):
        start = perf_counter()
        assert task.call("query_sheets", {"sql": sql}).endswith("(1 rows)")
        return perf_counter() - start

    seconds("SELECT 1")
    alone, waits = seconds(slow), []
    with ThreadPoolExecutor(16) as pool:
        running = [pool.submit(seconds, slow) for _ in range(16)]
        while not any(each.done() for each in running):
            waits.append(seconds("SELECT count(*) FROM ledger") / alone)
    print(
        f"Beside 16 slow joins, a trivial query takes {median(waits):.2f} of one join's time alone"
        f" ({alone:.1f} s), and at worst {max(waits):.2f}"
    )


def time_engine(size):
    ledger = [LedgerRow(f"t{n}", f"order-{n}", 1000 + n, "USD", line=n) for n in range(size)]
    numbers = list(range(size // 100, size + size // 100))
    random.Random(0).shuffle(numbers)
    settlements = [
        Settlement(f"s{n}", f"order-{n}", 1000 + n + (n % 97 == 0), "USD", line=n) for n in numbers
    ]
    start = process_time()
    result = reconcile(Books(ledger, settlements))
    result.totals()
    exceptions = sum(1 for _ in result.exceptions())
    seconds = process_time() - start
    # Linux counts in KiB.
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    print(f"{size:,} rows a side: {seconds:.2f} s, {exceptions:,} exceptions, peak {peak} MiB")
    return seconds


def main():
    time_tasks()
    time_quick_queries()
    small, large = time_engine(100_000), time_engine(1_000_000)
    print(f"Ten times the rows cost {large / small:.1f} times the time.")
    return 0 if large <= 20 * small else 1


if __name__ == "__main__":
    sys.exit(main())
