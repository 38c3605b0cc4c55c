"""Long results, slow work, broken connections, lost workers, our own bugs and SIGTERM."""

import json
import os
import re
import signal
import time
from contextlib import ExitStack, closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openreward.api.environments.types import Task
from openreward.api.errors import ToolFailed

from fs_review.serving.calls import result_events
from tests.servers import ROOT, running_server, wait_until
from tests.serving import rigged
from tests.serving.rigged import QUICK, SLOW, spec
from tests.serving.wire import Response, Wire, losing_first_reply


@pytest.fixture(scope="module")
def build_gate(tmp_path_factory):
    return rigged.Gate(tmp_path_factory.mktemp("gate"))


@pytest.fixture(scope="module")
def rigged_server(build_gate):
    flags = ("--workers", 1, "--max-notes", 2)
    env = {rigged.GATE_VARIABLE: str(build_gate.folder)}
    with running_server(*flags, command=rigged.COMMAND, cwd=ROOT, env=env) as running:
        yield running


@pytest.fixture
def connect(rigged_server):
    with ExitStack() as stack:
        yield lambda: stack.enter_context(closing(Wire(rigged_server.url)))


@pytest.fixture
def wire(connect):
    return connect()


@pytest.fixture
def open_session(client, rigged_server):
    def opened(url=rigged_server.url):
        environment = client.environments.get("rigged", base_url=url)
        return environment.session(Task("x", "rigged", spec(QUICK), None))

    return opened


def builder(wire, sid):
    return int(wire.request("GET", "/prompt", sid=sid).json[0]["text"].split()[-1])


def test_a_task_lists_its_submit_tool_once_with_its_own_schema(wire):
    (widest,) = wire.request("GET", "/tools").json["tools"]
    listed = wire.request("GET", "/task_tools", sid=wire.open(spec(QUICK))).json["tools"]
    assert [tool["name"] for tool in listed] == ["submit", "echo", "wait", "hold"]
    assert "widest" in widest["input_schema"]["properties"]
    assert listed[0]["input_schema"] == rigged.RiggedTask.submit_tool.input_schema


def test_a_tool_s_item_limit_is_a_flag(wire):
    sid = wire.open(spec(QUICK))
    assert "at most 2" in wire.call(sid, "submit", {"notes": ["a"] * 3}).text
    assert wire.call(sid, "submit", {"notes": ["a"] * 2}).output["finished"]


def test_a_100_kb_result_with_runs_of_spaces_arrives_exact(open_session):
    table = "".join(f'{row:>{row % 90}}\u00a0 \\ "€{" " * (row % 300)}\r\n' for row in range(600))
    with open_session() as session:
        for text in (table, " " * 100_000, "\u2028\u2003\x85" * 34_000, "😀" * 100_000):
            assert len(text) >= 100_000
            assert session.call_tool("echo", {"text": text}).blocks[0].text == text


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.text(' \\"\n\u2003\x1fa', min_size=1, max_size=12), st.integers(0, 20))
def test_no_chunk_has_a_space_for_a_client_to_strip(unit, shift):
    text = "x" * shift + unit * (40_000 // len(unit))
    events = Response(200, None, result_events(json.dumps(text, ensure_ascii=False))).events
    assert [name for name, _ in events[-2:]] == ["chunk", "end"]
    assert json.loads("".join(data.strip() for _, data in events)) == text


def test_a_lone_surrogate_that_is_quoted_back_costs_no_result(open_session):
    with open_session() as session:
        assert re.fullmatch("a.b", session.call_tool("echo", {"text": "a\ud800b"}).blocks[0].text)
        assert session.call_tool("submit", {"notes": ["\udfff"]}).reward == 0.75


def test_our_bug_in_grading_is_an_error_and_never_a_reward(open_session, rigged_server):
    with open_session() as session, pytest.raises(ToolFailed) as failure:
        sid = session.sid
        session.call_tool("submit", {"fail": True})
    assert "internal error (KeyError)" in str(failure.value)
    assert rigged.SECRET not in str(failure.value)
    logged = rigged_server.logged(sid)
    assert [(e["event"], rigged.SECRET in e["traceback"]) for e in logged] == [("fault", True)]


@pytest.mark.parametrize("level", [QUICK, SLOW])
def test_our_bug_in_a_build_shows_no_trace_and_leaves_no_session(wire, level):
    response = wire.create(spec(level, rigged.UNBUILDABLE), sid="unbuildable")
    assert response.status == 500
    assert response.json["detail"] == "internal error (KeyError); see the server's log"
    assert wire.request("POST", "/ping", sid="unbuildable").status == 404


@pytest.mark.parametrize("route", ["/create", "/call"])
def test_the_real_client_loses_nothing_with_a_lost_reply(rigged_server, open_session, route):
    with losing_first_reply(rigged_server.url, route) as (url, lost), open_session(url) as session:
        assert session.call_tool("submit", {}).reward == 0.75
        sid = session.sid
    assert len(lost) == 1
    assert [(e["event"], e["calls"]) for e in rigged_server.logged(sid)] == [("episode", 1)]


def test_a_submission_sent_again_while_it_is_graded_gets_the_grade(connect, gate):
    first, again = connect(), connect()
    sid, call = first.open(spec(QUICK)), {"name": "submit", "input": gate.arguments}
    first.send("POST", "/call", call, sid)
    wait_until(gate.reached, "grading to start")
    again.send("POST", "/call", call, sid)
    gate.open()
    assert first.receive().output == again.receive().output
    assert len(gate.reached()) == 1


@pytest.mark.parametrize("slow", ["wait", "submit"])
def test_many_slow_calls_hold_up_no_other_start_tool_or_grade(connect, wire, gate, slow):
    held = [connect() for _ in range(64)]
    for each in held:
        each.send("POST", "/call", {"name": slow, "input": gate.arguments}, each.open(spec(SLOW)))
    wait_until(lambda: len(gate.reached()) == len(held), "every call to start")
    for level in (QUICK, SLOW):
        sid = wire.open(spec(level, 1))
        assert wire.call(sid, "echo", {"text": "here"}).text == "here"
        assert wire.call(sid, "submit", {}).output["reward"] == 0.75
    gate.open()
    assert all(each.receive().result["ok"] for each in held)


def test_rollouts_share_one_build_which_outlives_its_worker(rigged_server, connect, build_gate):
    builds, wires = rigged_server.metric("fs_review_task_builds_total"), []
    for number in range(17):
        # The last is the first, retried. A mix's label does not make another task.
        task = spec(SLOW, rigged.GATED) | ({"mix": "hard"} if number == 3 else {})
        wires.append(connect())
        wires[-1].send("POST", "/create", {"task_spec": task}, f"rollout-{number % 16}")
    (worker,) = wait_until(build_gate.reached, "the build to start")
    os.kill(worker, signal.SIGKILL)
    build_gate.open()
    sids = [wire.receive().json["sid"] for wire in wires]
    assert builder(wires[0], sids[0]) not in (worker, rigged_server.process.pid)
    copies = {wires[0].call(sid, "submit", {}).output["metadata"]["copy"] for sid in sids}
    assert len(copies) == 1
    assert rigged_server.metric("fs_review_task_builds_total") == builds + 1
    assert rigged_server.logged("rollout-3")[0]["spec"]["mix"] == "hard"


def test_a_grade_survives_a_broken_connection_and_goes_to_no_other_session(connect, wire, gate):
    sid, call = wire.open(spec(QUICK)), {"name": "submit", "input": gate.arguments}
    with closing(connect()) as broken:
        broken.send("POST", "/call", call, sid)
        with broken.connection.getresponse() as stream:
            assert stream.readline() == b"event: task_id\r\n"
            resumed = call | {"task_id": stream.readline().decode().split()[1]}
    gate.open()
    for _ in range(40):
        assert wire.call(sid, "echo", {}).result["reason"] == "episode_finished"
    assert wire.request("POST", "/call", resumed, sid).output["reward"] == 0.75
    stranger = wire.request("POST", "/call", resumed, wire.open(spec(QUICK)))
    assert stranger.events == [("error", "unknown task_id")]


def test_the_log_has_kinds_malformed_submissions_and_abandoned_episodes(rigged_server, wire):
    graded, abandoned = wire.open(spec(QUICK)), wire.open(spec(QUICK))
    wire.request("GET", "/prompt", sid=graded)
    for name, arguments in (("echo", {}), ("submit", {"x": 1}), ("submit", {"notes": 1})):
        wire.call(graded, name, arguments)
    wire.call(graded, "submit", {})
    wire.call(abandoned, "submit", {"x": 1})
    for sid in (graded, abandoned):
        wire.delete(sid)
    (second,), (first,) = rigged_server.logged(abandoned), rigged_server.logged(graded)
    varying = {"time": first["time"], "seconds": first["seconds"]}
    assert first == varying | {
        "format": 1,
        "event": "episode",
        "outcome": "graded",
        "reward": 0.75,
        "spec": spec(QUICK),
        "session": graded,
        "calls": 4,
        "by_kind": {"slip": {"planted": 2, "found": 1}, "gap": {"planted": 1, "found": 1}},
        "malformed": 2,
        "prompted": True,
    }
    assert second.keys() == first.keys() - {"reward"}
    assert [second[key] for key in ("event", "outcome", "calls", "malformed", "prompted")] == [
        *("abandoned", "abandoned", 1, 1, False)
    ]
    unfound = {"slip": {"planted": 2, "found": 0}, "gap": {"planted": 1, "found": 0}}
    assert second["by_kind"] == unfound
    assert "a stray print" in rigged_server.stderr


@pytest.mark.parametrize("ending", ["graded", "deleted", "deleted during a call", "fault"])
def test_every_ending_closes_the_episode(connect, wire, gate, tmp_path, ending):
    sid, held = wire.open(spec(QUICK)), tmp_path / "held"
    wire.call(sid, "hold", {"path": str(held)})
    assert held.exists()
    if ending == "deleted during a call":
        connect().send("POST", "/call", {"name": "wait", "input": gate.arguments}, sid)
        wait_until(gate.reached, "the call to start")
        wire.send("POST", "/delete", sid=sid)
        wait_until(lambda: connect().request("POST", "/ping", sid=sid).status == 404, "deletion")
        assert held.exists()
        gate.open()
        wire.receive()
    elif ending == "deleted":
        wire.delete(sid)
    else:
        wire.call(sid, "submit", {"fail": ending == "fault"})
    assert not held.exists()


def test_idle_sessions_stalled_uploads_and_calls_that_outlast_a_stop_are_dropped(gate, tmp_path):
    with ExitStack() as stack:
        flags = ("--idle-seconds", 2, "--shutdown-seconds", 1)
        starting = running_server(*flags, command=rigged.COMMAND, cwd=ROOT)
        server = stack.enter_context(starting)
        wire, busy, stalled = (stack.enter_context(closing(Wire(server.url))) for _ in range(3))
        stalled.send("POST", "/call", b"{", "stalled", {"Content-Length": "100"})
        waiting, pinged, idle = (wire.open(spec(QUICK)) for _ in range(3))
        busy.send("POST", "/call", {"name": "wait", "input": gate.arguments}, waiting)
        wire.call(idle, "hold", {"path": str(held := tmp_path / "held")})

        def one_has_expired():
            assert wire.request("POST", "/ping", sid=pinged).status == 200
            return not held.exists()

        wait_until(one_has_expired, "the idle session to expire")
        gate.open()
        assert busy.receive().text == "done"
        for sid in (pinged, waiting):
            assert wire.call(sid, "submit", {}).output["reward"] == 0.75
        lost = wire.call(idle, "submit", {})
        assert (lost.status, "idle for over 2 s" in lost.json["detail"]) == (404, True)
        assert [(e["event"], e["outcome"]) for e in server.logged(idle)] == [
            ("abandoned", "expired")
        ]
        assert stalled.receive().status == 408

        (never := tmp_path / "never").mkdir()
        endless = wire.open(spec(QUICK))
        busy.send("POST", "/call", {"name": "wait", "input": {"gate": str(never)}}, endless)
        wait_until(rigged.Gate(never).reached, "the call to start")
        server.process.terminate()
        assert server.process.wait(60) == 0
        assert [e["outcome"] for e in server.logged(endless)] == ["stopped"]


def test_sigterm_lets_a_call_in_flight_finish(rigged_server, wire, gate, tmp_path):
    """This stops the server, so it comes last."""
    sid, unfinished = wire.open(spec(SLOW, 77)), wire.open(spec(QUICK))
    worker = builder(wire, sid)
    wire.call(unfinished, "hold", {"path": str(held := tmp_path / "held")})
    wire.send("POST", "/call", {"name": "submit", "input": gate.arguments}, sid)
    wait_until(gate.reached, "grading to start")
    rigged_server.process.terminate()
    wait_until(lambda: not accepts_connections(rigged_server), "the server to stop listening")
    time.sleep(0.2)
    gate.open()
    assert wire.receive().output["reward"] == 0.75
    assert rigged_server.process.wait(30) == 0
    assert [e["outcome"] for e in rigged_server.logged(sid)] == ["graded"]
    assert [e["outcome"] for e in rigged_server.logged(unfinished)] == ["stopped"]
    assert not held.exists()
    assert set(rigged_server.stderr.splitlines()[3:]) == {"a stray print"}
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)


def accepts_connections(server):
    with closing(Wire(server.url)) as probe:
        try:
            return probe.request("GET", "/health").status == 200
        except ConnectionError:
            return False
