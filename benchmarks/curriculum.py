"""Group-relative training of a small policy on fs-review's real tasks and rewards.

    python -m benchmarks.curriculum [--groups N] [--seeds N]

The policy has two parameters: how likely it is to try rather than say "clean", and its skill. When
it tries, it sizes each defect rightly at its hit rate and wrongly otherwise. On a clean set it sees
through the look-alikes at that same rate, and otherwise raises a false alarm. Each level takes 1.5
off the log odds of a hit. Both parameters follow the policy gradient with GRPO's advantages.
"""

import argparse
import math
import random
from statistics import fmean, pstdev

from fs_review import Curriculum
from fs_review.catalog import Catalog

ROLLOUTS, RATE, HARDER = 8, 0.02, 1.5
FALSE_ALARM = {"kind": "cash_mismatch", "difference": 1e12}


def sigmoid(logit):
    return 1 / (1 + math.exp(-logit))


class Policy:
    def __init__(self, hit_rate, seed):
        self.trying, self.skill = 0.0, math.log(hit_rate / (1 - hit_rate))
        self.random = random.Random(seed)

    def hit_rate(self, level):
        return sigmoid(self.skill - HARDER * (level - 1))

    def play(self, task):
        """The reward, and the gradient of the play's log probability."""
        tries, hit = sigmoid(self.trying), self.hit_rate(task.identity.level)
        if self.random.random() >= tries:
            return task.grade({"findings": []}).reward, -tries, 0.0
        true = task.answer["findings"]
        hits = [self.random.random() < hit for _ in true or [None]]
        findings = [
            finding if right else finding | {"difference": 1e12}
            for finding, right in zip(true, hits, strict=False)
        ]
        if not true and not hits[0]:
            findings = [FALSE_ALARM]
        return task.grade({"findings": findings}).reward, 1 - tries, sum(h - hit for h in hits)

    def learn(self, plays):
        rewards = [play[0] for play in plays]
        if (spread := pstdev(rewards)) < 1e-9:
            return False
        advantages = [(reward - fmean(rewards)) / spread for reward in rewards]
        self.trying += RATE * sum(a * p[1] for a, p in zip(advantages, plays, strict=True))
        self.skill += RATE / 4 * sum(a * p[2] for a, p in zip(advantages, plays, strict=True))
        return True


def simulate(hit_rate, groups, seed, *, with_curriculum):
    policy, curriculum = Policy(hit_rate, seed), Curriculum("fs-review", seed=seed)
    catalog, without_signal = Catalog(seed=seed), 0
    for index in range(groups):
        if with_curriculum:
            task = curriculum.next()
        else:
            task = catalog.task("fs-review", policy.random.choice(curriculum.splits).name, index)
        plays = [policy.play(task) for _ in range(ROLLOUTS)]
        without_signal += not policy.learn(plays)
        for reward, *_ in plays if with_curriculum else ():
            curriculum.record(task.spec, reward)
    tries = sigmoid(policy.trying)
    return {
        "tries": tries,
        "hit rate, level 1": policy.hit_rate(1),
        "hit rate, level 3": policy.hit_rate(3),
        "clean called clean, level 3": 1 - tries + tries * policy.hit_rate(3),
        "groups with no signal": without_signal / groups,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--groups", type=int, default=2000)
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    for hit_rate, with_curriculum in ((0.1, False), (0.02, False), (0.02, True)):
        runs = [
            simulate(hit_rate, options.groups, seed, with_curriculum=with_curriculum)
            for seed in range(options.seeds)
        ]
        print(
            f"{'curriculum' if with_curriculum else 'uniform'}, from a hit rate of {hit_rate:.0%}"
        )
        for name in runs[0]:
            values = [run[name] for run in runs]
            print(f"  {name}: {fmean(values):.3f} ({min(values):.3f} to {max(values):.3f})")


if __name__ == "__main__":
    main()
