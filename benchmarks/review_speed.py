"""Tasks built in a second of one core, key included: python -m benchmarks.review_speed

The yardstick is reasoning-gym's knights_knaves in the same run: pip install reasoning-gym
"""

import gc
import time
from functools import partial
from statistics import median

import reasoning_gym

import fs_review
from fs_review.review.levels import LEVELS

ROUNDS, TASKS = 7, 200


def review_task(level, index):
    task = fs_review.load_task("fs-review", f"train-{level}", index)
    return task.prompt, task.answer


def main():
    yardstick = reasoning_gym.create_dataset("knights_knaves", size=ROUNDS * TASKS, seed=1)
    builders = {"knights_knaves": yardstick.__getitem__}
    builders |= {f"level {level}": partial(review_task, level) for level in LEVELS}
    # Or each full collection would walk the large libraries that the yardstick imports.
    gc.freeze()
    rates = {name: [] for name in builders}
    # Taking turns spreads any change in the machine's load over all of them.
    for start in range(0, ROUNDS * TASKS, TASKS):
        for name, build in builders.items():
            began = time.process_time()
            for index in range(start, start + TASKS):
                build(index)
            rates[name].append(TASKS / (time.process_time() - began))
    for name, measured in rates.items():
        ratio = median(measured) / median(rates["knights_knaves"])
        print(f"| {name} | {median(measured):,.0f} | {ratio:.2f} |")


if __name__ == "__main__":
    main()
