"""5,000 sessions open at once, and the latency of /ping while level 5 episodes run among them.

    python -m benchmarks.server_sessions

The sessions are of fs-review and spreadsheet-ops at levels 1 to 4, each on its own task, and half
submit a shortcut's answer. All open together, wait while level 5 runs, and submit together. Needs
Linux; exits 1 if a grade is wrong or the target is missed.
"""

import argparse
import asyncio
import gc
import multiprocessing
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from statistics import median

from benchmarks.server_driver import NAMES, driving, finish, in_parallel, plan, resident_mib
from tests.servers import running_server
from tests.serving.wire import Wire

TARGET_MS = 250
PING_EVERY = 0.02
LEVEL_5 = "level 5 running"


def ping_until_deleted(url, sid):
    """When each ping was due, and how long after that it was answered.

    Pings are due on a fixed schedule, so a stall counts once for each ping that it delays.
    """
    wire, pings, due = Wire(url), [], time.monotonic()
    while wire.request("POST", "/ping", sid=sid).status == 200:
        pings.append((due, 1000 * (time.monotonic() - due)))
        due += PING_EVERY
        time.sleep(max(0, due - time.monotonic()))
    return pings


async def run(server, plays, slow_plays):
    """Whether each grade was right, and when each phase began and ended."""
    phases = {}

    async def phase(name, work):
        start = time.monotonic()
        results = await work
        phases[name] = (start, time.monotonic())
        return results

    async def begin(play):
        session = await driver.session(play).__aenter__()
        await session.get_prompt()
        return session

    async def end(session, play):
        try:
            return await finish(session, play)
        finally:
            await session.__aexit__()

    async with driving(server.url) as driver:
        sessions = await phase("all opening", asyncio.gather(*map(begin, plays)))
        # The one more is the pinger's.
        assert server.metric("fs_review_open_sessions") == len(plays) + 1
        estimate = server.metric("fs_review_session_bytes") / 2**20
        print(
            f"{len(plays)} sessions open: the server has {resident_mib(server)[0]:.0f} MiB", end=""
        )
        print(f", and charges them {estimate:.0f} MiB")
        right = await phase(LEVEL_5, in_parallel(driver.episode, slow_plays, 16))
        right += await phase("all submitting", asyncio.gather(*map(end, sessions, plays)))
    return right, phases


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sessions", type=int, default=5_000)
    parser.add_argument("--level-5", type=int, default=160, metavar="EPISODES")
    options = parser.parse_args()
    plays = [plan(NAMES[i % 2], i // 2 % 4 + 1, i, i // 8 % 2) for i in range(options.sessions)]
    slow_plays = [plan(NAMES[i % 2], 5, i) for i in range(options.level_5)]
    gc.freeze()
    # A process of its own, so that the busy client's delays are not counted as the server's.
    pinger = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
    with pinger, running_server() as server:
        wire = Wire(server.url)
        sid = wire.open(plays[0].spec)
        pinging = pinger.submit(ping_until_deleted, server.url, sid)
        right, phases = asyncio.run(run(server, plays, slow_plays))
        Wire(server.url).delete(sid)
        pings = pinging.result()
        print(f"at the end: the server has {resident_mib(server)[0]:.0f} MiB")
    print(f"{sum(right)} of {len(right)} episodes got the right grade\n")
    print("| phase | seconds | /ping median ms | p99 ms | worst ms |\n|" + " --- |" * 5)
    p99 = {}
    for name, (start, end) in phases.items():
        waits = sorted(wait for due, wait in pings if start <= due < end)
        p99[name] = waits[len(waits) * 99 // 100]
        cells = (f"{value:.0f}" for value in (end - start, median(waits), p99[name], waits[-1]))
        print(f"| {name} | {' | '.join(cells)} |")
    return int(not all(right) or max(p99.values()) >= TARGET_MS)


if __name__ == "__main__":
    sys.exit(main())
