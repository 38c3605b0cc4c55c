"""How honest levels 1 to 5 are: python -m benchmarks.review_rewards [--scale 0.1]

Needs the `dev` extra. Takes about ten minutes at full scale.
"""

import argparse
from statistics import fmean

from fs_review.core.seeding import digest
from fs_review.core.spec import DEFAULT_SEED
from fs_review.review.levels import LEVELS
from fs_review.review.policies import naive_identities
from tests.review import measures
from tests.review.solver import solve


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def rewards_and_shares(scale):
    row("level", "solver", "always clean", "best other fixed answer", "naive identities", "AUC")
    shares = {}
    for level in measures.FIRST_LEVELS:
        sampled = list(measures.tasks(level, int(5000 * scale)))
        attempted = sampled[: int(500 * scale)] if level == 5 else sampled
        solved = sum(t.grade(solve(t.prompt, t.call)).reward == 1 for t in attempted)
        fixed = measures.best_fixed_answer(sampled)
        naive = fmean(task.grade(naive_identities(task, task.start())).reward for task in sampled)
        features = [measures.surface_features(task) for task in sampled]
        auc = measures.surface_auc(features, [bool(task.defects) for task in sampled])
        figures = (f"{value:.3f}" for value in (*fixed.values(), naive, auc))
        row(level, f"{solved:,} of {len(attempted):,}", *figures)
        shares[level] = measures.kind_shares(sampled)
    print("\nPercentage of defects, by level")
    for kind in (check.kind for check in LEVELS[5].brief.checks):
        row(f"`{kind}`", *(f"{s[kind]:.1f}" if kind in s else "" for s in shares.values()))


def repeats(scale):
    seen = [
        digest(list(map(str, measures.figures_of(task))))
        for level in measures.FIRST_LEVELS
        for split in ("train", "test")
        for seed in (DEFAULT_SEED, DEFAULT_SEED + 1)
        for task in measures.tasks(level, int(5000 * scale), split, seed)
    ]
    print(f"\n{len(seen) - len(set(seen))} of {len(seen):,} tasks repeat another's figures")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1)
    scale = parser.parse_args().scale
    rewards_and_shares(scale)
    repeats(scale)
