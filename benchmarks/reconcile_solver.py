"""The independent solver on every level. Run `python -m benchmarks.reconcile_solver`.

Exits 1 unless every case scores 1.0, and every exception type and several orphans occur.
"""

import argparse
import sys
from collections import Counter

from tqdm import trange

import fs_review
from tests.reconcile import solver, sql_solver


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=2000, help="at each of levels 1 to 4")
    parser.add_argument("--large-cases", type=int, default=100, help="at level 5")
    options = parser.parse_args()
    print("| level | cases | scored 1.0 | exception types | most orphans | ledger rows |")
    print("| --- | --- | --- | --- | --- | --- |")
    passed = True
    for level in (1, 2, 3, 4, 5):
        count = options.large_cases if level == 5 else options.cases
        exact, most_orphans, types, sizes = 0, 0, set(), []
        for index in trange(count, desc=f"level {level}", leave=False, disable=None):
            task = fs_review.load_task("spreadsheet-ops", f"train-{level}", index)
            if level == 5:
                report = sql_solver.solve(task.prompt, task.call)
            else:
                report = solver.solve(task.prompt)
            exact += task.grade(report).reward == 1
            found = Counter(exception["type"] for exception in report["exceptions"])
            types.update(found)
            most_orphans = max(most_orphans, found["orphan_settlement"])
            sizes.append(sum(len(s.rows) for s in task.sheets if "transaction_id" in s.header))
        print(
            f"| {level} | {count} | {exact} | {len(types)} | {most_orphans} "
            f"| {min(sizes)} to {max(sizes)} |",
            flush=True,
        )
        passed &= exact == count and len(types) == (5 if level < 4 else 9)
        passed &= level == 1 or most_orphans > 1
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
