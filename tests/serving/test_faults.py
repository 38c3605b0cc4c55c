"""Long results, slow work, broken connections, lost workers, our own bugs and SIGTERM."""

import json
import os
import signal
from contextlib import ExitStack, closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openreward.api.environments.types import Task
from openreward.api.errors import ToolFailed

from fs_review.serving.bodies import encode
from fs_review.serving.exchange import result_events
from tests.servers import ROOT, running_server, wait_until
from tests.serving import rigged
from tests.serving.wire import Response, Wire

on_and_off_the_loop = pytest.mark.parametrize("level", [1, 5])


@pytest.fixture(scope="module")
def live_server():
    """Starting one takes seconds, so it is replaced only after a test has stopped it."""
    with ExitStack() as stack:
        servers = []

        def latest():
            if not servers or servers[-1].process.poll() is not None:
                starting = running_server("--workers", 1, command=rigged.COMMAND, cwd=ROOT)
                servers.append(stack.enter_context(starting))
            return servers[-1]

        yield latest


@pytest.fixture
def rigged_server(live_server):
    return live_server()


@pytest.fixture
def wire(rigged_server):
    with closing(Wire(rigged_server.url)) as opened:
        yield opened


@pytest.fixture
def open_session(client, rigged_server):
    environment = client.environments.get("fs-review", base_url=rigged_server.url)
    return lambda level: environment.session(Task("x", "fs-review", rigged.spec(level), None))


@on_and_off_the_loop
def test_a_100_kb_result_with_runs_of_spaces_arrives_exact(open_session, level):
    table = "".join(f'{row:>{row % 90}}\u00a0 \\ "€{" " * (row % 300)}\r\n' for row in range(600))
    with open_session(level) as session:
        for text in (table, " " * 100_000):
            assert len(text) >= 100_000
            assert session.call_tool("echo", {"text": text}).blocks[0].text == text


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.text(' \\"\n\u2003\ud800a', min_size=1, max_size=12), st.integers(0, 20))
def test_no_chunk_has_a_space_for_a_client_to_strip(unit, shift):
    text = "x" * shift + unit * (40_000 // len(unit))
    events = Response(200, None, result_events(encode(text))).events
    assert [name for name, _ in events[-2:]] == ["chunk", "end"]
    assert json.loads("".join(data.strip() for _, data in events)) == text


@on_and_off_the_loop
def test_our_bug_in_grading_is_an_error_and_never_a_reward(open_session, rigged_server, level):
    with open_session(level) as session, pytest.raises(ToolFailed) as failure:
        sid = session.sid
        session.call_tool("submit_findings", {"fail": True})
    assert "internal error" in str(failure.value)
    assert rigged.SECRET not in str(failure.value)
    logged = wait_until(lambda: [e for e in rigged_server.log() if e.get("session") == sid], "logs")
    assert [(e["event"], rigged.SECRET in e["traceback"]) for e in logged] == [("fault", True)]


@on_and_off_the_loop
def test_our_bug_in_a_build_shows_no_trace_and_leaves_no_session(wire, level):
    response = wire.create(rigged.spec(level, rigged.UNBUILDABLE), sid="unbuildable")
    assert response.status == 500
    assert response.json["detail"].endswith("see the server's log")
    assert wire.request("POST", "/ping", sid="unbuildable").status == 404


def test_a_slow_call_holds_up_neither_the_server_nor_its_worker(rigged_server, wire, gate):
    with closing(Wire(rigged_server.url)) as slow:
        held = slow.open(rigged.spec(5))
        slow.send("POST", "/call", {"name": "wait", "input": gate.arguments}, held)
        wait_until(gate.reached, "the call to start")
        assert wire.request("POST", "/ping", sid=held).status == 200
        assert wire.call(wire.open(rigged.spec(5, 1)), "submit_findings", {}).output["reward"] == 1
        gate.open()
        assert slow.receive().text == "done"


def test_a_grade_survives_a_broken_connection_and_goes_to_no_other_session(
    rigged_server, wire, gate
):
    sid, call = wire.open(rigged.spec(5)), {"name": "submit_findings", "input": gate.arguments}
    with closing(Wire(rigged_server.url)) as broken:
        broken.send("POST", "/call", call, sid)
        with broken.connection.getresponse() as stream:
            assert stream.readline() == b"event: task_id\r\n"
            resumed = call | {"task_id": stream.readline().decode().split()[1]}
    gate.open()
    for _ in range(40):
        assert wire.call(sid, "echo", {}).result["reason"] == "episode_finished"
    assert wire.request("POST", "/call", resumed, sid).output["reward"] == 1.0
    stranger = wire.request("POST", "/call", resumed, wire.open(rigged.spec(5)))
    assert stranger.events == [("error", "unknown task_id")]


def test_an_episode_keeps_only_its_latest_results(rigged_server, wire):
    sid = wire.open(rigged.spec(1))
    before = rigged_server.metric("fs_review_session_bytes")
    for _ in range(100):
        wire.call(sid, "echo", {"text": "x" * 10_000})
    assert 10_000 < rigged_server.metric("fs_review_session_bytes") - before < 200_000


def test_a_call_outlives_its_worker(wire, gate):
    sid = wire.open(rigged.spec(5))
    worker = int(wire.call(sid, "pid", {}).text)
    wire.send("POST", "/call", {"name": "submit_findings", "input": gate.arguments}, sid)
    wait_until(gate.reached, "grading to start")
    os.kill(worker, signal.SIGKILL)
    gate.open()
    graded = wire.receive().output
    assert graded["reward"] == 1.0
    assert graded["metadata"]["pid"] != worker


def test_sigterm_lets_a_call_in_flight_finish(rigged_server, wire, gate):
    sid = wire.open(rigged.spec(5))
    worker = int(wire.call(sid, "pid", {}).text)
    wire.send("POST", "/call", {"name": "submit_findings", "input": gate.arguments}, sid)
    wait_until(gate.reached, "grading to start")
    # A service manager signals every process of the service.
    for pid in (rigged_server.process.pid, worker):
        os.kill(pid, signal.SIGTERM)
    wait_until(lambda: not accepts_connections(rigged_server), "the server to stop listening")
    gate.open()
    graded = wire.receive().output
    assert (graded["reward"], graded["metadata"]["pid"]) == (1.0, worker)
    assert rigged_server.process.wait(30) == 0
    assert rigged_server.log()[-1]["session"] == sid
    assert "Traceback" not in rigged_server.stderr
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)


def accepts_connections(server):
    with closing(Wire(server.url)) as probe:
        try:
            return probe.request("GET", "/health").status == 200
        except ConnectionError:
            return False
