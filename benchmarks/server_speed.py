"""Server CPU for a whole episode, against the stock server's for an episode that does nothing.

    python -m benchmarks.server_speed

Every episode has a task of its own, so the cache never helps. The servers take turns in rounds,
which spreads any noise over all of them. Needs Linux; exits 1 if a target is missed.
"""

import argparse
import asyncio
import sys
from collections import Counter

from benchmarks.server_driver import NAMES, Play, cpu_seconds, driving, in_parallel, plan
from fs_review import Grade
from tests.servers import ROOT, running_server

STOCK = (sys.executable, "-m", "benchmarks.server_stock")
NOTHING = Play({"environment": "nothing"}, "submit", {}, Grade(1.0, {}))
TARGETS = {1: 0.9, 4: 1.5}
AT_ONCE = 32
ROUNDS = 4


async def cpu_for(server, plays):
    async with driving(server.url) as driver:
        before = cpu_seconds(server)
        assert all(await in_parallel(driver.episode, plays, AT_ONCE)), "a grade was wrong"
        return cpu_seconds(server) - before


async def measure(stock, ours, levels, in_round):
    """Milliseconds for an episode. The first round only warms up."""
    seconds = Counter()
    for number in range(ROUNDS + 1):
        seconds["stock"] += await cpu_for(stock, [NOTHING] * in_round)
        indexes = range(number * in_round, (number + 1) * in_round)
        for name in NAMES:
            for level in levels:
                seconds[name, level] += await cpu_for(ours, [plan(name, level, i) for i in indexes])
        if number == 0:
            seconds.clear()
    episodes = (ROUNDS + 1) * in_round * len(NAMES) * len(levels)
    assert ours.metric("fs_review_task_builds_total") == episodes
    return {what: 1000 * total / (ROUNDS * in_round) for what, total in seconds.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--episodes", type=int, default=1_600, help="for each line of the table")
    parser.add_argument("--levels", type=int, nargs="+", default=[1, 4], choices=range(1, 6))
    options = parser.parse_args()
    with running_server(command=STOCK, cwd=ROOT) as stock, running_server() as ours:
        costs = asyncio.run(measure(stock, ours, options.levels, options.episodes // ROUNDS))
    baseline, missed = costs.pop("stock"), False
    print("| server and task | CPU ms | ratio | target |\n| --- | --- | --- | --- |")
    print(f"| stock, doing nothing | {baseline:.2f} | 1.00 | |")
    for (name, level), cost in costs.items():
        target = TARGETS.get(level, "")
        missed |= bool(target) and cost / baseline > target
        print(f"| {name}, level {level} | {cost:.2f} | {cost / baseline:.2f} | {target} |")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
