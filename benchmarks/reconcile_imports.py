"""What tasks imported from a pair of files pay. Run `python -m benchmarks.reconcile_imports`.

Exits 1 unless the solver always earns 1.0, and no way to avoid the work earns more than 0.2.
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

import fs_review
from fs_review.core.spec import Spec
from fs_review.readers.ledgers.pair import read_pair
from fs_review.readers.ledgers.settings import Settings
from fs_review.reconcile.books import Books, LedgerRow, Settlement
from fs_review.reconcile.policies import POLICIES
from fs_review.reconcile.stored import imported_tasks, open_stored
from tests.reconcile import solver

EXAMPLES = Path(fs_review.__file__).parents[1] / "examples"
VARIANTS = 48
# Ways to know a row again in a sibling, from its place and its cells.
RESEMBLANCES = (
    lambda place, rank, row: row["transaction_id"],
    lambda place, rank, row: row["reference"],
    lambda place, rank, row: row["amount_minor"],
    lambda place, rank, row: place,
    lambda place, rank, row: (row["currency"], row.get("event"), rank),
)


def clean(size):
    def rows(kind):
        return [kind("", f"R{n}", 10_050 + 100 * n, "USD") for n in range(size)]

    return Books(rows(LedgerRow), rows(Settlement))


def ledger_by(resemblance, task):
    sheet = task.sheets[0]
    rows = [dict(zip(sheet.header, row, strict=True)) for row in sheet.rows]
    amounts = defaultdict(list)
    for row in rows:
        amounts[row["currency"]].append(row["amount_minor"])
    return {
        row["transaction_id"]: resemblance(
            place, sum(x < row["amount_minor"] for x in amounts[row["currency"]]), row
        )
        for place, row in enumerate(rows)
    }


def vote(resemblance, tasks):
    """Each row gets the commonest status of its like in the siblings, whose keys are known."""
    likes = [ledger_by(resemblance, task) for task in tasks]
    ballots = []
    for task, like in zip(tasks, likes, strict=True):
        statuses = {row["transaction_id"]: row["status"] for row in task.answer["rows"]}
        ballots.append(Counter((like[name], statuses.get(name, "matched")) for name in like))
    everyone = sum(ballots, Counter())
    for task, like, own in zip(tasks, likes, ballots, strict=True):
        chosen = {key: status for (key, status), _ in reversed((everyone - own).most_common())}
        report = POLICIES["all matched"](task, None)
        rows = {row["transaction_id"]: row for row in report["rows"]}
        for row in POLICIES["all missing"](task, None)["rows"]:
            name = row["transaction_id"]
            if (status := chosen.get(like[name], "matched")) != "matched":
                rows[name] = row | {"status": status}
                report["exceptions"] += [solver.exception(status, [name], [])]
        yield task.grade(report | {"rows": list(rows.values())}).reward


def main():
    paths = (str(EXAMPLES / name) for name in ("ledger.csv", "settlements.csv"))
    sources = {
        "examples/, 12 rows": read_pair(*paths, Settings("ledger"), Settings("settlement")).books,
        **{f"{size:,} rows, all matched": clean(size) for size in (5, 100, 1000)},
    }
    print("| books | solver | all matched | the right totals alone | best vote of siblings |")
    print("| --- | --- | --- | --- | --- |")
    passed = True
    for name, books in sources.items():
        spec = Spec("spreadsheet-ops", "mine", id="x")
        tasks = [open_stored(spec, each) for each in imported_tasks(books, VARIANTS, 1729)]
        means = [
            fmean(task.grade(report(task)).reward for task in tasks)
            for report in (
                lambda task: solver.solve_any(task.prompt, task.call),
                lambda task: POLICIES["all matched"](task, None),
                lambda task: task.answer | {"rows": [], "exceptions": []},
            )
        ]
        means.append(max(fmean(vote(resemblance, tasks)) for resemblance in RESEMBLANCES))
        print(f"| {name} | {' | '.join(f'{mean:.3f}' for mean in means)} |", flush=True)
        passed &= means[0] == 1 and max(means[1:]) <= 0.2
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
