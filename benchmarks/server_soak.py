"""100,000 episodes, a tenth of them abandoned: is any grade wrong, and does memory grow?

    python -m benchmarks.server_soak

Each task is run in a group of eight, as in training. The tasks are of fs-review and
spreadsheet-ops, one in fifty at level 5, and half are given a shortcut's answer. An abandoned
session is never deleted, so the server must expire it.
Needs Linux; exits 1 if a grade is wrong or memory is not flat.
"""

import argparse
import asyncio
import sys
from collections import Counter
from itertools import count, islice

from benchmarks.server_driver import NAMES, driving, in_parallel, plan, resident_mib
from tests.servers import running_server, wait_until

GROUP = 8
STAGES = 10
WARM_UP_STAGES = 2
MOST_GROWTH = 0.05
IDLE_SECONDS = 30


def plays():
    for index in count():
        level = 5 if index % 100 < 2 else index // 2 % 4 + 1
        yield from [plan(NAMES[index % 2], level, index, index // 8 % 2)] * GROUP


async def run(server, episodes):
    """How the episodes ended, and the memory of the server and of its workers after each stage."""

    async def episode(numbered):
        number, play = numbered
        if number % 10:
            return "right" if await driver.episode(play) else "wrong"
        session = await driver.session(play).__aenter__()
        await session.get_prompt()
        # As if the trainer had died: the pings stop, and no /delete follows.
        session._ping_task.cancel()
        return "abandoned"

    endings, sizes, numbered = Counter(), [], enumerate(plays())
    print("| episodes | server MiB | workers MiB |\n| --- | --- | --- |")
    async with driving(server.url) as driver:
        for _ in range(STAGES):
            endings.update(await in_parallel(episode, islice(numbered, episodes // STAGES), 64))
            sizes.append(resident_mib(server))
            print(f"| {endings.total()} | {sizes[-1][0]:.0f} | {sizes[-1][1]:.0f} |", flush=True)
    return endings, sizes


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--episodes", type=int, default=100_000)
    parser.add_argument("--cache-mib", type=int, default=128, help="warm-up must fill it")
    options = parser.parse_args()
    with running_server("--idle-seconds", IDLE_SECONDS, "--cache-mib", options.cache_mib) as server:
        endings, sizes = asyncio.run(run(server, options.episodes))
        wait_until(lambda: not server.metric("fs_review_open_sessions"), "expiry", 3 * IDLE_SECONDS)
        assert server.metric("fs_review_episodes_total", outcome="expired") == endings["abandoned"]
        assert server.metric("fs_review_session_bytes") == 0
        wait_until(lambda: len(server.log()) == endings.total(), "a log line for each episode")
    totals = [sum(size) for size in sizes[WARM_UP_STAGES:]]
    half = len(totals) // 2
    growth = max(totals[half:]) / max(totals[:half]) - 1
    print(f"\n{endings['right']} right, {endings['wrong']} wrong, {endings['abandoned']} abandoned")
    print(f"after warm-up, the second half's peak memory is {growth:+.1%} on the first half's")
    return int(endings["wrong"] > 0 or growth > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
