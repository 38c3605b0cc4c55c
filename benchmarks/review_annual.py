"""Level 6's figures: python -m benchmarks.review_annual [PART ...] [--scale 0.1]

Needs the `dev` extra. All five parts take about ten minutes of one core.
"""

import argparse
import time
from collections import Counter
from statistics import fmean, median

from benchmarks.review_rewards import row
from fs_review.review import mining
from tests.review import measures
from tests.review.solver import solve

USES = ("train", "test", "transfer")


def solver(scale):
    row("split", "solver at 1.0", "always clean", "best other fixed answer")
    for use in USES:
        sampled = list(measures.tasks(6, int(1000 * scale), use))
        lost = [t.spec["index"] for t in sampled if t.grade(solve(t.prompt, t.call)).reward != 1]
        fixed = (f"{value:.3f}" for value in measures.best_fixed_answer(sampled).values())
        row(f"{use}-6", f"{len(sampled) - len(lost):,} of {len(sampled):,}", *fixed, *lost)
        counts = Counter(kind for task in sampled for kind in task.planted)
        print({kind: round(100 * n / counts.total(), 1) for kind, n in counts.most_common()})


def surface(scale):
    row("split", "tasks", "surface AUC")
    for use in USES:
        features, defective = [], []
        for task in measures.tasks(6, int(2000 * scale), use):
            features.append(measures.surface_features(task) + measures.prose_features(task))
            defective.append(bool(task.defects))
        row(f"{use}-6", len(features), f"{measures.surface_auc(features, defective):.3f}")


def labels(scale):
    five, six = (measures.labels(measures.tasks(level, 150)) for level in (5, 6))
    print(f"Labels in 150 tasks: {len(five)} at level 5, {len(six)} at level 6")
    trained = measures.labels(measures.tasks(6, int(2000 * scale)))
    for level in measures.FIRST_LEVELS:
        trained |= measures.labels(measures.tasks(level, int(500 * scale)))
    unseen = measures.labels(measures.tasks(6, 150, "transfer"))
    print(f"Of {len(unseen)} labels in 150 tasks of transfer-6, {len(unseen - trained)} are new")


def mined(scale):
    row("split", "training reports", "mined relations")
    for level, reports in ((5, mining.REPORTS), (6, mining.REPORTS), (6, int(2000 * scale))):
        relations = mining.mine(level, reports)
        for use in USES[1 : 2 + (level == 6)]:
            sampled = measures.tasks(level, int(500 * scale), use)
            reward = fmean(task.grade(mining.apply(relations, task)).reward for task in sampled)
            row(f"{use}-{level}", reports, f"{reward:.3f}")


def cost(scale):
    """Taking turns spreads any change in the machine's load over both levels."""
    ratios = []
    for seed in range(7):
        each = []
        for level in (5, 6):
            began = time.process_time()
            figures = sum(len(measures.figures_of(t)) for t in measures.tasks(level, 60, seed=seed))
            each.append((time.process_time() - began) / figures)
        ratios.append(each[1] / each[0])
    print(f"CPU time for each printed figure, level 6 against level 5: {median(ratios):.2f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (solver, surface, labels, mined, cost)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--scale", type=float, default=1)
    options = parser.parse_args()
    for name in options.parts or parts:
        parts[name](options.scale)
