"""Two replicas behind real nginx, with the configuration in deploy/. Needs Debian's nginx-light."""

import asyncio
import json
import shutil
import socket
import subprocess
from contextlib import closing, contextmanager

import aiohttp
import pytest
from openreward import AsyncOpenReward

from fs_review import Grade, load_task
from tests.environments import ENVIRONMENTS
from tests.servers import ROOT, running_server, wait_until
from tests.serving.wire import Wire

pytestmark = pytest.mark.integration

EPISODES = 120


@contextmanager
def running_nginx(folder, replicas):
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    assert program, "this test needs nginx: apt-get install nginx-light"
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    text = (ROOT / "deploy" / "nginx.conf").read_text()
    first, second = (replica.url.removeprefix("http://") for replica in replicas)
    for shipped, here in (
        ("listen 8080", f"listen {address}"),
        ("server 127.0.0.1:8081", f"server {first}"),
        ("server 127.0.0.1:8082", f"server {second}"),
    ):
        assert text.count(shipped) == 1
        text = text.replace(shipped, here)
    (folder / "nginx.conf").write_text(text)
    nginx = subprocess.Popen([program, "-e", "stderr", "-p", folder, "-c", folder / "nginx.conf"])
    try:
        wait_until((folder / "nginx.pid").exists, "nginx to start", 20)
        yield f"http://{address}"
    finally:
        nginx.terminate()
        nginx.wait()


def has_session(replica, sid):
    with closing(Wire(replica.url)) as wire:
        return wire.request("POST", "/ping", sid=sid).status == 200


async def episode(environment, index, pause=None):
    """The session's ID, and the HTTP error that ended it, if any. A wrong grade fails the test."""
    task = load_task(environment.name, "test-2", index)
    # A shortcut's grade shows the key, so it differs from task to task.
    policy = next(iter(ENVIRONMENTS[environment.name].baselines.values()))
    arguments = policy(task, task.start()) if index % 3 else task.answer
    async with environment.session(split="test-2", index=index) as session:
        assert (await session.get_prompt())[0].text == task.prompt
        if pause:
            await pause(session.sid)
        try:
            result = await session.call_tool(task.submit_tool.name, arguments)
        except aiohttp.ClientResponseError as error:
            return session.sid, error
    assert Grade(result.reward, result.metadata) == task.grade(arguments)
    return session.sid, None


async def run_and_lose_a_replica(url, doomed):
    on_doomed, everyone = set(), asyncio.Barrier(EPISODES)

    async def pause(sid):
        if has_session(doomed, sid):
            on_doomed.add(sid)
        if await everyone.wait() == 0:
            doomed.process.kill()
            doomed.process.wait()
        await everyone.wait()

    async with AsyncOpenReward().environments as api:
        environments = [api.get(name, base_url=url) for name in ENVIRONMENTS]
        plays = [(environments[index % 2], index) for index in range(EPISODES)]
        first = await asyncio.gather(*(episode(*play, pause) for play in plays))
        failed = [play for play, (_, error) in zip(plays, first, strict=True) if error]
        again = await asyncio.gather(*(episode(*play) for play in failed))
    return on_doomed, dict(first), dict(again)


def reward_for_a_large_body(url):
    task = load_task("spreadsheet-ops", "test", 0)
    body = json.dumps({"name": "submit_report", "input": task.answer}).encode().ljust(15 * 2**20)
    with closing(Wire(url)) as wire:
        return wire.request("POST", "/call", body, wire.open(task.spec)).output["reward"]


def test_losing_a_replica_loses_only_its_own_episodes(tmp_path):
    with (
        running_server() as survivor,
        running_server() as doomed,
        running_nginx(tmp_path, [survivor, doomed]) as url,
    ):
        on_doomed, first, again = asyncio.run(run_and_lose_a_replica(url, doomed))
        wait_until(lambda: len(survivor.log()) == EPISODES, "a log line for each episode")
        graded = {event["session"] for event in survivor.log()}
        assert reward_for_a_large_body(url) == 1.0

    assert EPISODES / 5 < len(on_doomed) < EPISODES * 4 / 5, "both replicas must take a share"
    errors = {sid: error for sid, error in first.items() if error}
    assert set(errors) == on_doomed
    for error in errors.values():
        assert (error.status, "another server process" in error.message) == (404, True)
    assert list(again.values()) == [None] * len(on_doomed)
    assert graded == (first.keys() - on_doomed) | again.keys()
