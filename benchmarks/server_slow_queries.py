"""How long other episodes take while 16 rollouts each run one slow SQL join.

    python -m benchmarks.server_slow_queries

Each other episode builds its task, reads its prompt and submits. Its wait is how much longer that
takes beside the queries than without them. The unit is the time of one such query alone, in the
same run. Exits 1 if a wait is half a query or more.
"""

import asyncio
import sys
import time
from statistics import median

from benchmarks.server_driver import NAMES, driving, plan
from tests.servers import running_server

ROLLOUTS = 16
SLOW = {
    "sql": "SELECT count(*) FROM ledger a, ledger b, ledger c WHERE a.rowid < b.rowid * c.rowid"
}
TARGET = 0.5
OTHERS = [(name, level) for name in NAMES for level in (1, 4, 5)]
ROUNDS = 8


async def timed(work):
    start = time.monotonic()
    assert await work
    return time.monotonic() - start


async def run(server):
    """The seconds of a query alone, and each other episode's waits beside the queries."""
    shared = plan("spreadsheet-ops", 5, 0)
    plays = {other: plan(*other, 1)._replace(readings=()) for other in OTHERS}
    waits = {other: [] for other in OTHERS}

    async def query():
        async with driver.session(shared) as session:
            return await timed(session.call_tool("query_sheets", SLOW))

    async with driving(server.url) as driver:
        # This starts every worker, and imports what the first episode would.
        await asyncio.gather(*map(driver.episode, plays.values()))
        usual = {other: await timed(driver.episode(play)) for other, play in plays.items()}
        alone = await query()
        queries = asyncio.gather(*(query() for _ in range(ROLLOUTS)))
        await asyncio.sleep(alone / 4)
        for _ in range(ROUNDS):
            for other, play in plays.items():
                if not queries.done():
                    waits[other].append(await timed(driver.episode(play)) - usual[other])
        await queries
    return alone, waits


def main():
    with running_server("--cache-mib", 0) as server:
        alone, waits = asyncio.run(run(server))
    print(f"one query alone takes {alone:.2f} s\n")
    print("| other episode | played | median wait, in queries | worst |\n|" + " --- |" * 4)
    for (name, level), seconds in waits.items():
        figures = f"{median(seconds) / alone:.2f} | {max(seconds) / alone:.2f}"
        print(f"| {name}, level {level} | {len(seconds)} | {figures} |")
    return int(max(map(max, waits.values())) >= TARGET * alone)


if __name__ == "__main__":
    sys.exit(main())
