"""Group-relative training of a small policy on fs-review's real tasks and rewards.

    python -m benchmarks.curriculum [--seeds N]

The policy has two parameters: how likely it is to try rather than say "clean", and its skill. When
it tries, it sizes each defect rightly at its hit rate and wrongly otherwise. On a clean set it sees
through the look-alikes at that same rate, and otherwise raises a false alarm. Each level takes 1.5
off the log odds of a hit. Both parameters follow the policy gradient with GRPO's advantages.

A run under the curriculum ends when the last level is mastered, after which no task has any signal
to give. The uniform run beside it gets as many groups.
"""

import argparse
import math
import random
from statistics import fmean, pstdev

from fs_review import Curriculum
from fs_review.catalog import Catalog

MASTERED, MOST_GROUPS = 0.9, 5000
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
        if policy.hit_rate(curriculum.splits[-1].level) >= MASTERED:
            groups = index + 1
            break
    tries = sigmoid(policy.trying)
    return {
        "groups": groups,
        "tries": tries,
        "hit rate, level 1": policy.hit_rate(1),
        "clean called clean, level 3": 1 - tries + tries * policy.hit_rate(3),
        "groups with no signal": without_signal / groups,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=2)
    options = parser.parse_args()
    for hit_rate in (0.02, 0.1):
        for seed in range(options.seeds):
            guided = simulate(hit_rate, MOST_GROUPS, seed, with_curriculum=True)
            uniform = simulate(hit_rate, guided["groups"], seed, with_curriculum=False)
            print(f"From a hit rate of {hit_rate:.0%}, seed {seed}: uniform, curriculum")
            for name in guided:
                print(f"  {name}: {uniform[name]:.4g}, {guided[name]:.4g}", flush=True)


if __name__ == "__main__":
    main()
