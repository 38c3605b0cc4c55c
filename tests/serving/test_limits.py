"""The key and each limit, on a server whose limits are set low."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import aiohttp
import pytest
from openreward import OpenReward
from openreward.api._session.http import AuthenticationError
from openreward.api.environments.types import Task

from fs_review import load_task
from fs_review.catalog import Catalog
from fs_review.core.spec import Spec
from fs_review.core.task_files import write_task_file
from fs_review.reconcile import two_sheets
from fs_review.reconcile.stored import stored_task
from fs_review.serving.limits import FIELDS, MIB, flag
from tests.environments import ENVIRONMENTS
from tests.servers import ROOT, running_server, wait_until
from tests.serving.wire import Wire

KEY = "correct horse"
TASK = load_task("spreadsheet-ops", "test-1", 0)
LIMITS = (
    *("--max-body-mib", 1, "--max-depth", 8, "--max-rows", 60, "--max-calls", 3),
    *("--max-sessions", 40, "--max-memory-mib", 2, "--max-listed", 100, "--cache-mib", 1),
    *("--workers", 1),
)
SETTINGS = ("--env", "spreadsheet-ops", "--seed", 7, "--scoring", "balanced", "--test-size", 9)


def spec(split, index):
    return Catalog().spec("spreadsheet-ops", split, index).to_json()


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tasks") / "march"
    books, _ = two_sheets.generate(Spec.from_json(TASK.spec), two_sheets.LEVELS[1])
    write_task_file(folder, "spreadsheet-ops", stored_task(books))
    return folder


@pytest.fixture(scope="module")
def strict(imported):
    flags = (*LIMITS, *SETTINGS, "--tasks", imported)
    with running_server(*flags, env={"FS_REVIEW_API_KEY": KEY}) as running:
        yield running


@pytest.fixture
def wire(strict):
    with closing(Wire(strict.url, KEY)) as opened:
        yield opened


@pytest.fixture
def sid(wire):
    opened = wire.open(TASK.spec)
    yield opened
    wire.delete(opened)


def test_the_docs_give_each_limit_and_its_default():
    page = (ROOT / "docs" / "server.md").read_text()
    for limit in FIELDS:
        default = "CPUs" if limit.name == "workers" else f"{limit.default:,} |"
        assert f"| `{flag(limit.name)}` | {default}" in page
    for environment in ENVIRONMENTS.values():
        for limit in environment.submit_tool.item_limits:
            assert f"| `{flag(limit.name)}` | {limit.default:,} |" in page


def test_flags_choose_what_is_served(strict):
    with OpenReward(api_key=KEY) as client:
        # TRL's name for a server that it knows only by its address.
        environment = client.environments.get("env", base_url=strict.url)
        tasks = environment.list_tasks("test-2")
        task = load_task("spreadsheet-ops", "test-2", 8, seed=7, scoring="balanced")
        assert (len(tasks), tasks[8].task_spec) == (9, task.spec)
        with environment.session(task=tasks[8]) as session:
            assert session.call_tool("submit_report", task.answer).reward == 1.0


def test_imported_tasks_are_a_split(strict, imported):
    task = load_task("spreadsheet-ops", "march", 0, tasks=imported)
    with OpenReward(api_key=KEY) as client:
        environment = client.environments.get("spreadsheet-ops", base_url=strict.url)
        with environment.session(split="march", index=0) as session:
            assert session.get_prompt()[0].text == task.prompt
            with pytest.raises(aiohttp.ClientResponseError) as refusal:
                session.call_tool("submit_report", {"rows": "x" * 4 * MIB})
            assert refusal.value.status == 413
            assert session.call_tool("submit_report", task.answer).reward == 1.0


def test_an_environment_that_is_not_served_is_refused_however_it_is_named(wire):
    assert wire.request("GET", "/list_environments").json == ["spreadsheet-ops"]
    for response in (
        wire.request("GET", "/fs-review/splits"),
        wire.request("GET", "/splits", headers={"X-Deployment": "acme/fs-review"}),
        wire.create(load_task("fs-review", "test", 0).spec),
    ):
        assert response.status == 404
        assert "this server has spreadsheet-ops" in response.json["detail"]


@pytest.mark.parametrize("key", [None, "correct", f"{KEY}!", "côrrect horse"])
def test_every_route_but_health_and_the_page_needs_the_key(strict, wire, sid, key):
    paths = wire.request("GET", "/openapi.json").json["paths"]
    routes = [(method.upper(), path) for path, methods in paths.items() for method in methods]
    others = ("/metrics", "/docs", "/page/x", "/x", "/v1/environments/a/b/required-secrets")
    routes += [("GET", path) for path in others]
    assert len(routes) > 20
    with closing(Wire(strict.url, key)) as stranger:
        for method, path in routes:
            for prefix in ("/spreadsheet-ops", ""):
                full = path.replace("/{env_name}", prefix)
                status = stranger.request(method, full, sid=sid).status
                assert status == (200 if path == "/health" else 401), full
        assert stranger.request("GET", "/").status != 401
        for path in ("/static/prompt", "/static/../prompt", "/static/%2e%2e/metrics"):
            assert stranger.request("GET", path, sid=sid).status == 404
    assert wire.request("POST", "/ping", sid=sid).status == 200


def test_the_client_reports_a_wrong_key(strict):
    with OpenReward(api_key="wrong") as client, pytest.raises(AuthenticationError):
        client.environments.get("spreadsheet-ops", base_url=strict.url).list_splits()


def test_a_body_at_the_limit_is_graded_and_one_past_it_gets_413(wire, sid):
    call = json.dumps({"name": "submit_report", "input": TASK.answer}).encode()
    assert wire.request("POST", "/call", call.ljust(MIB + 1), sid).status == 413
    assert wire.request("POST", "/tasks", b"{}".ljust(MIB // 2)).status == 413
    assert wire.request("POST", "/call", call.ljust(MIB), sid).output["reward"] == 1.0


def test_a_huge_body_is_refused_before_it_is_sent(strict):
    with closing(Wire(strict.url, KEY)) as wire:
        response = wire.request("POST", "/call", sid="x", headers={"Content-Length": str(10**12)})
    assert response.status == 413


def test_a_body_of_unstated_length_is_limited_too(wire, sid):
    chunks = (b" " * 65_536 for _ in range(20))
    wire.connection.request("POST", "/call", chunks, {"X-API-Key": KEY, "X-Session-ID": sid})
    assert wire.receive().status == 413


def test_large_bodies_in_flight_are_limited_together(strict, wire, sid):
    call = json.dumps({"name": "submit_report", "input": {}}).encode().ljust(MIB)
    refusals = strict.metric("fs_review_refusals_total", reason="memory")
    uploads = [Wire(strict.url, KEY) for _ in range(17)]
    for upload in uploads:
        upload.send("POST", "/call", call[:-1], sid, {"Content-Length": str(MIB)})
    wait_until(
        lambda: strict.metric("fs_review_refusals_total", reason="memory") > refusals, "a refusal"
    )
    for upload in uploads:
        upload.close()
    wait_until(lambda: wire.request("POST", "/call", call, sid).status == 200, "room again")


def test_endless_headers_are_cut_off(strict):
    with socket.create_connection(("127.0.0.1", int(strict.url.rpartition(":")[2])), 30) as raw:
        raw.sendall(b"GET /health HTTP/1.1\r\nX-Padding: " + b"a" * 65_536)
        assert raw.recv(100).startswith(b"HTTP/1.1 400")


@pytest.mark.parametrize(("kib", "status"), [(63, 200), (65, 400), (100, 400)])
@pytest.mark.parametrize("place", ["one header", "many headers", "query"])
def test_a_whole_head_past_64_kib_is_refused(wire, place, kib, status):
    path = f"/health?{'a' * kib * 1024}" if place == "query" else "/health"
    count = {"one header": 1, "many headers": kib, "query": 0}[place]
    headers = {f"X-{number:03}": "a" * (kib * 1024 // count - 9) for number in range(count)}
    assert wire.request("GET", path, headers=headers).status == status


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (b'{"rows":%b}' % (b"[" * 7 + b"]" * 7), "nested more than 8 deep"),
        (b'{"rows":%b}' % (b"[" * 200_000 + b"]" * 200_000), "nested more than 8 deep"),
        (b'{"rows":%b}' % (b"9" * 5_000), "too many digits"),
        (json.dumps(TASK.answer | {"rows": [{}] * 61}).encode(), "rows may hold at most 60"),
    ],
    ids=["deep", "very deep", "long number", "many rows"],
)
def test_arguments_past_a_limit_get_a_message_and_the_episode_goes_on(wire, sid, arguments, cause):
    refused = wire.request("POST", "/call", b'{"name":"submit_report","input":%b}' % arguments, sid)
    assert cause in refused.text
    assert (refused.output["reward"], refused.output["finished"]) == (None, False)
    assert wire.call(sid, "submit_report", TASK.answer).output["reward"] == 1.0


def test_other_deep_bodies_get_400(wire):
    response = wire.request("POST", "/tasks", b"[" * 9 + b"]" * 9)
    assert (response.status, response.json) == (
        400,
        {"detail": "the JSON is nested more than 8 deep"},
    )


@pytest.mark.parametrize(("last", "reward"), [(TASK.answer, 1.0), ({}, 0.0)], ids=["valid", "not"])
def test_past_the_call_limit_a_model_is_warned_and_has_one_more_call(wire, sid, last, reward):
    texts = [wire.call(sid, "submit_report", {}).text for _ in range(4)]
    assert ["used its 3 tool calls" in text for text in texts] == [False, False, False, True]
    ending = wire.call(sid, "submit_report", last).output
    assert (ending["reward"], ending["finished"]) == (reward, True)
    assert wire.call(sid, "submit_report", {}).result["reason"] == "episode_finished"


def test_calls_that_the_sdk_cannot_run_count_too(strict, wire, sid):
    for name in ("nothing", "teardown"):
        assert wire.call(sid, name, {}).result["reason"] == "not_found"
    assert "nested" in wire.call(sid, "submit_report", {"rows": [[[[[[[[]]]]]]]]}).text
    assert "used its 3 tool calls" in wire.call(sid, "nothing", {}).text
    ending = wire.call(sid, "nothing", {}).output
    assert (ending["reward"], ending["finished"]) == (0.0, True)
    assert wire.call(sid, "submit_report", TASK.answer).output["reward"] is None
    assert [(e["outcome"], e["calls"]) for e in strict.logged(sid)] == [("call_limit", 5)]


def test_a_listing_past_the_limit_points_to_ranges(wire):
    refused = wire.request("POST", "/tasks", {"split": "train-1"})
    assert (refused.status, "get_task_range" in refused.json["detail"]) == (400, True)
    listed = wire.request("POST", "/task_range", {"split": "train-1", "start": -100})
    assert len(listed.json["tasks"]) == 100


@pytest.mark.parametrize(
    ("specs", "reason"),
    [([TASK.spec] * 41, "sessions"), ([spec("test-4", i) for i in range(39)], "memory")],
    ids=["sessions", "memory"],
)
def test_a_full_server_answers_503_until_a_session_closes(strict, wire, specs, reason):
    sids, refusals = [], strict.metric("fs_review_refusals_total", reason=reason)
    while (response := wire.create(specs[len(sids)])).status == 200:
        sids.append(response.json["sid"])
    assert (response.status, response.headers["Retry-After"]) == (503, "5")
    assert response.headers["X-Backend-State"] == "starting"
    if reason == "memory":
        # The rest of a group must not wait for those of it that are waiting for them.
        sids.insert(0, wire.open(specs[0]))
    assert strict.metric("fs_review_refusals_total", reason=reason) == refusals + 1
    assert wire.call(sids[0], "submit_report", TASK.answer).output["finished"]
    for sid in sids:
        wire.delete(sid)
    wire.delete(wire.open(specs[len(sids) - 1]))
    assert strict.metric("fs_review_session_bytes") == 0
    assert 0 < strict.metric("fs_review_cache_bytes") <= MIB


@pytest.mark.integration
def test_the_real_client_waits_for_room_on_a_full_server(strict, wire):
    def play():
        environment = client.environments.get("spreadsheet-ops", base_url=strict.url)
        with environment.session(Task("x", "spreadsheet-ops", TASK.spec, None)) as session:
            return session.call_tool("submit_report", TASK.answer).reward

    def refusals():
        return strict.metric("fs_review_refusals_total", reason="sessions")

    sids, before = [wire.open(TASK.spec) for _ in range(40)], refusals()
    with OpenReward(api_key=KEY) as client, ThreadPoolExecutor(1) as pool:
        playing = pool.submit(play)
        # After an ordinary 503 it would have given up at the third.
        wait_until(lambda: refusals() >= before + 3, "three refusals")
        for sid in sids:
            wire.delete(sid)
        assert playing.result() == 1.0


def test_a_burst_of_slow_tasks_cannot_all_pass_the_memory_limit(strict):
    builds, wires = strict.metric("fs_review_task_builds_total"), []
    for index in range(12):
        wires.append(Wire(strict.url, KEY))
        wires[-1].send("POST", "/create", {"task_spec": spec("test-5", index)}, f"burst-{index}")
    statuses = [wire.receive().status for wire in wires]
    for index, wire in enumerate(wires):
        wire.delete(f"burst-{index}")
        wire.close()
    # Each of these tasks fills the limit alone, and there is one worker.
    assert sorted(statuses) == [200, *[503] * 11]
    assert strict.metric("fs_review_task_builds_total") == builds + 1
    assert strict.metric("fs_review_session_bytes") == 0


def test_findings_are_limited(server):
    task = load_task("fs-review", "test", 0)
    with closing(Wire(server.url)) as wire:
        sid = wire.open(task.spec)
        refused = wire.call(sid, "submit_findings", {"findings": ["cash_mismatch"] * 1_001})
        assert "at most 1000" in refused.text
        assert wire.call(sid, "submit_findings", task.answer).output["reward"] == 1.0
        wire.delete(sid)
