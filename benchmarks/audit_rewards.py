"""What fs-audit pays: python -m benchmarks.audit_rewards baselines|budgets|solver|surface

Each takes the number of tasks, and then splits. Tasks are of the default seed.
"""

import argparse
import pickle
import re
from collections import defaultdict
from dataclasses import replace
from multiprocessing import Pool
from statistics import fmean, pstdev

import fs_review
from fs_review.audit.environment import FS_AUDIT
from tests.audit import solver

BUDGETS = (0.25, 0.5, 1, 2, 4)


def played(policy, task):
    with task.start() as episode:
        return task.grade(FS_AUDIT.baselines[policy](task, episode)).reward


def baselines(split, index):
    task = fs_review.load_task("fs-audit", split, index)
    details = task.grade({"lines": []}).details
    largest = max(fault["misstatement_minor"] for fault in details["faults"])
    return {name: played(name, task) for name in FS_AUDIT.baselines} | {
        "faults": len(details["faults"]),
        "largest fault": largest / details["misstatement_minor"],
    }


def budgets(split, index):
    task, rewards = fs_review.load_task("fs-audit", split, index), {}
    for budget in BUDGETS:
        # A budget changes nothing but the hours, so one build serves them all.
        scaled = pickle.loads(pickle.dumps(task))
        scaled.engagement = replace(task.engagement, hours=int(task.engagement.hours * budget))
        rewards[f"budget {budget}"] = played("expert", scaled)
    return rewards


def solved(split, index):
    task = fs_review.load_task("fs-audit", split, index, budget=solver.UNLIMITED)
    return {"solver": solver.reward(task)}


def surface_rows(split, index):
    """Each wrong entry and the sound one of its kind and site that was keyed next.

    When an entry was keyed is evidence, and document numbers follow it. Pairing takes that out.
    """
    task = fs_review.load_task("fs-audit", split, index)
    wrong = {line["entry"] for line in task.answer["lines"]}
    header, *rows = task.table("entries")
    entries = [dict(zip(header, row, strict=True), row=n / len(rows)) for n, row in enumerate(rows)]
    entries.sort(key=lambda e: (e["kind"], e["site"] or "", e["entered_on"], e["entered_at"]))
    waiting, pairs = defaultdict(list), []
    for entry in entries:
        queue = waiting[entry["kind"], entry["site"]]
        if entry["entry"] in wrong:
            queue.append(entry)
        elif queue:
            pairs += [(features(queue.pop()), 1), (features(entry), 0)]
    return pairs


def features(entry):
    numbers = [
        int(re.sub(r"\D", "", entry[n] or "") or 0) for n in ("entry", "document", "order_ref")
    ]
    figures = [entry[name] or 0 for name in ("quantity", "unit_price_minor", "amount_minor")]
    digits = [
        value % modulus for value in numbers + figures for modulus in (2, 3, 5, 7, 10, 25, 100)
    ]
    # Whether the figure could have come from scaling a whole number by a common factor.
    reachable = [
        round(round(value / factor) * factor) == value
        for value in figures
        for factor in (1.03, 1.04, 1.05, 1.06, 16 / 15)
    ]
    return [entry["row"], numbers[0], *digits, *reachable]


def surface(pool, split, count):
    from sklearn.ensemble import HistGradientBoostingClassifier
    from sklearn.model_selection import GroupKFold, cross_val_score

    tasks = pool.starmap(surface_rows, [(split, index) for index in range(count)])
    rows = [(*row, index) for index, each in enumerate(tasks) for row in each]
    inputs, labels, groups = zip(*rows, strict=True)
    model = HistGradientBoostingClassifier(random_state=0)
    scores = cross_val_score(
        model, inputs, labels, groups=groups, cv=GroupKFold(4), scoring="roc_auc"
    )
    print(f"{split}: AUC {scores.mean():.3f} on {len(rows)} entries")


def main():
    measures = {"baselines": baselines, "budgets": budgets, "solver": solved}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=[*measures, "surface"])
    parser.add_argument("tasks", type=int)
    parser.add_argument("splits", nargs="+")
    options = parser.parse_args()
    with Pool() as pool:
        for split in options.splits:
            if options.measure == "surface":
                surface(pool, split, options.tasks)
                continue
            jobs = [(split, index) for index in range(options.tasks)]
            rows = pool.starmap(measures[options.measure], jobs, chunksize=1)
            for name in rows[0]:
                values = [row[name] for row in rows]
                spread = f"sd {pstdev(values):.3f}, {min(values):.3f} to {max(values):.3f}"
                print(f"{split}: {name}: mean {fmean(values):.3f}, {spread}", flush=True)


if __name__ == "__main__":
    main()
