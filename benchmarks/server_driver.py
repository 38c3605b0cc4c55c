"""What the server benchmarks share: episodes through the real client, and readings from /proc."""

import asyncio
import os
import resource
from contextlib import asynccontextmanager
from pathlib import Path
from typing import NamedTuple

from fs_review import Grade, load_task
from tests.environments import ENVIRONMENTS
from tests.servers import LOCAL_ONLY

os.environ.update(LOCAL_ONLY)
# The environments whose levels 1 to 4 are one prompt and one submission.
NAMES = ("fs-review", "spreadsheet-ops")


class Play(NamedTuple):
    """An episode to run, and the grade that the library gives the same submission."""

    spec: dict
    tool: str
    arguments: dict
    grade: Grade
    readings: tuple = ()


def plan(environment, level, index, right=True):
    task = load_task(environment, f"train-{level}", index)
    policies = list(ENVIRONMENTS[environment].baselines.values())
    arguments = task.answer if right else policies[index % len(policies)](task, task.start())
    readings = _READINGS[environment] if level == 5 else ()
    return Play(task.spec, task.submit_tool.name, arguments, task.grade(arguments), readings)


_READINGS = {
    "fs-review": (
        ("list_sections", {}),
        ("read_section", {"section": 1}),
        ("search_report", {"query": "cash"}),
    ),
    "spreadsheet-ops": (
        ("describe_sheets", {}),
        ("read_sheet", {"sheet": "ledger", "offset": 0, "limit": 200}),
        ("query_sheets", {"sql": "SELECT count(*) FROM ledger JOIN settlements USING (reference)"}),
    ),
}


class Driver:
    def __init__(self, environments, url):
        self._environments = environments
        self._url = url

    def session(self, play):
        from openreward.api.environments.types import Task

        name = play.spec["environment"]
        environment = self._environments.get(name, base_url=self._url)
        return environment.session(Task(name, name, play.spec, None))

    async def episode(self, play):
        """Whether the episode got exactly the grade that it should."""
        async with self.session(play) as session:
            await session.get_prompt()
            return await finish(session, play)


async def finish(session, play):
    for name, arguments in play.readings:
        text = (await session.call_tool(name, arguments)).blocks[0].text
        assert not text.startswith("Error: "), text
    result = await session.call_tool(play.tool, play.arguments)
    return result.finished and Grade(result.reward, result.metadata) == play.grade


@asynccontextmanager
async def driving(url):
    from openreward import AsyncOpenReward

    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    async with AsyncOpenReward().environments as environments:
        yield Driver(environments, url)


async def in_parallel(function, items, at_once):
    """The results, in no order."""
    items = iter(items)

    async def lane():
        return [await function(item) for item in items]

    lanes = await asyncio.gather(*(lane() for _ in range(at_once)))
    return [result for results in lanes for result in results]


def cpu_seconds(server):
    """User and system time of the server, its workers and their ended children."""
    ticks = sum(sum(map(int, _stat(pid)[11:15])) for pid in _family(server))
    return ticks / os.sysconf("SC_CLK_TCK")


def resident_mib(server):
    """Of the server's own process, and of its workers."""
    sizes = [int(_stat(pid)[21]) * resource.getpagesize() / 2**20 for pid in _family(server)]
    return sizes[0], sum(sizes[1:])


def _family(server):
    """Not the short-lived children of its other threads, which run queries."""
    pid = server.process.pid
    return [pid, *Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def _stat(pid):
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
