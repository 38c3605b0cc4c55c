"""The memory of 256 open level 5 episodes of fs-audit: 16 rollouts of each of 16 tasks.

    python -m benchmarks.server_audits

Each keeps a variable in its Python sandbox, and then submits. Needs Linux; exits 1 if a task is
built twice, or the server and its workers hold 4 GiB.
"""

import argparse
import asyncio
import sys
from contextlib import AsyncExitStack

from benchmarks.server_driver import Play, driving, in_parallel, resident_mib
from fs_review.catalog import Catalog
from tests.servers import running_server

ROLLOUTS = 16
TARGET_MIB = 4096
CODE = {"code": "lines = []\nprint(sql('SELECT count(*) FROM sqlite_schema'))"}


async def run(server, specs):
    """The MiB of the server and of its workers, and its own estimate, with all of them open."""

    async def work(session):
        text = (await session.call_tool("run_python", CODE)).blocks[0].text
        assert not text.startswith("Error: "), text

    async def submit(session):
        assert (await session.call_tool("submit_adjustments", {"variable": "lines"})).reward == 0

    async with driving(server.url) as driver, AsyncExitStack() as stack:
        opening = [driver.session(Play(spec, "", {}, None)) for spec in specs * ROLLOUTS]
        sessions = await asyncio.gather(*map(stack.enter_async_context, opening))
        await in_parallel(work, sessions, ROLLOUTS)
        sizes = *resident_mib(server), server.metric("fs_review_session_bytes") / 2**20
        await in_parallel(submit, sessions, ROLLOUTS)
    return sizes


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tasks", type=int, default=16)
    count = parser.parse_args().tasks
    specs = [Catalog().spec("fs-audit", "train-5", index).to_json() for index in range(count)]
    with running_server() as server:
        own, workers, estimate = asyncio.run(run(server, specs))
        builds = server.metric("fs_review_task_builds_total")
    print(f"{count * ROLLOUTS} episodes, {builds:.0f} builds")
    print(f"server {own:.0f} MiB, workers {workers:.0f} MiB; estimate {estimate:.0f} MiB")
    return int(builds != count or own + workers >= TARGET_MIB)


if __name__ == "__main__":
    sys.exit(main())
