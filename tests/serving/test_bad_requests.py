"""Seeded bad requests and tool calls give no 5xx or fault, and the server keeps serving."""

import json
import random
from collections import Counter
from urllib.parse import quote

import pytest

from fs_review import load_task
from tests.servers import ROOT

NAMES = ("fs-review", "spreadsheet-ops")

# As JSON text, since some of these have no Python value.
BAD_VALUES = [
    *("NaN", "Infinity", "-Infinity", "1e999", "-1e999", "1e308", "1e-999", "-0.0", "0.5", "1.0"),
    *("0", "-1", str(2**63), str(-(2**64)), "9" * 400, "9" * 5_000, "1" + "0" * 400 + ".0"),
    *(r'"\ud800"', r'"a\udfffb"', r'"\u0000"', '""', '" "', f'"{"x" * 30_000}"', '"%s{0}"'),
    *('"١٢٣"', '"１２"', '"१२"', '"²"', '"1e999"', '"NaN"', '"../.."', "١٢٣"),
    *("null", "true", "false", "[]", "{}", "[null]", "[[]]", '{"": {}}', r'{"\ud800": 1}'),
    *("[" * depth + "]" * depth for depth in (29, 40, 990, 20_000)),
    *('{"a":' * depth + "1" + "}" * depth for depth in (29, 990)),
]
BAD_BYTES = [b"", b"\xff\xfe", b"\x00", b"\xef\xbb\xbf", b"\xed\xa0\x80", b'"', b"\\", b"]}", b"\n"]
BAD_HEADERS = [b"", b" ", b"\xff\xfe", "١٢٣".encode(), b"x" * 5_000, b"a/b/c", b"%00", b"{}", b"=="]
HEADERS = ["X-Session-ID", "X-Deployment", "X-Secrets", "X-User-ID", "X-API-Key", "Content-Type"]
HEADERS += ["Host", "Accept", "Range", "If-Modified-Since", "Last-Event-ID"]
SEGMENTS = ["", "..", "%00", "%ff", "%ed%a0%80", "%d9%a1", "%0d%0a", "static", "page", "fs-review"]
SEGMENTS += ["call", "prompt", "docs", "tools", "x" * 3_000, "?%ff=1", "{env_name}"]
METHODS = ["GET", "POST", "PUT", "DELETE", "HEAD", "OPTIONS", "PATCH"]
READINGS = {
    "read_sheet": {"sheet": "ledger", "offset": 0, "limit": 5},
    "query_sheets": {"sql": "SELECT 1"},
    "read_section": {"section": 1},
    "search_report": {"query": "cash"},
    "calculate": {"expression": "1 + 1"},
}
HOLE = "<hole>"


def holed(value, draw):
    """A copy with one of its values or keys, at any depth, replaced by HOLE."""
    if not isinstance(value, dict | list) or not value or draw.random() < 0.08:
        return HOLE
    if isinstance(value, list):
        place = draw.randrange(len(value))
        return [*value[:place], holed(value[place], draw), *value[place + 1 :]]
    name = draw.choice(list(value))
    return value | ({HOLE: 1} if draw.random() < 0.08 else {name: holed(value[name], draw)})


def spoiled(value, draw):
    body = json.dumps(value).replace(f'"{HOLE}"', draw.choice(BAD_VALUES)).encode()
    if draw.random() < 0.05:
        place = draw.randrange(len(body))
        body = body[:place] + draw.choice(BAD_BYTES) + body[place + draw.randrange(3) :]
    return body


def bad_request(task, draw):
    message = {"role": "user", "blocks": [{"type": "text", "text": "a"}]}
    bodies = {
        "/create": draw.choice([{"task_spec": task.spec}, {"split": "test", "index": 0}])
        | {"env_name": task.spec["environment"], "toolset_name": None},
        "/tasks": {"split": "test"},
        "/num_tasks": {"split": "test"},
        "/task": {"split": "test", "index": 0},
        "/task_range": {"split": "test", "start": 0, "stop": 2},
        "/call": {"name": task.submit_tool.name, "input": {}, "task_id": None},
        "/score_group": {"candidates": [{"messages": [message]}]},
        "/create_session": {"env": {}},
    }
    method, path, headers = "POST", draw.choice([*bodies, "/create", "/create"]), {}
    body = spoiled(holed(bodies[path], draw), draw)
    if draw.random() < 0.3:
        others = ["/", "/ping", "/prompt", "/messages", "/task_tools", "/tools", "/splits"]
        method, path = draw.choice([*METHODS, "GET", "GET"]), draw.choice([*bodies, *others])
        headers = {draw.choice(HEADERS): draw.choice(BAD_HEADERS)}
    if draw.random() < 0.05:
        index = quote(draw.choice(BAD_VALUES)[:5_000])
        method, path = "GET", f"/page/private/view?environment=fs-review&split=test&index={index}"
    if draw.random() < 0.1:
        method, path = draw.choice(METHODS), "/" + "/".join(draw.choices(SEGMENTS, k=2))
    return method, path, body, headers


def bad_call(task, draw):
    name = draw.choice([tool.name for tool in (task.submit_tool, *task.working_tools)])
    if name == "submit_findings":
        arguments = {"findings": [{"kind": "cash_mismatch", "difference": 1, "explanation": "a"}]}
    elif name == "submit_report":
        arguments = {part: items[:2] for part, items in task.answer.items()}
    else:
        arguments = READINGS.get(name, {"unwanted": 1})
    return "POST", "/call", spoiled({"name": name, "input": holed(arguments, draw)}, draw), {}


@pytest.mark.parametrize("count", [2_000, pytest.param(10_000, marks=pytest.mark.integration)])
def test_bad_requests_and_calls(server, wire, count):
    draw, seen = random.Random(count), Counter()
    quick = [load_task(name, split, 0) for name in NAMES for split in ("test", "test-1")]
    slow = [load_task(name, "test-5", 0) for name in NAMES]
    faults = server.metric("fs_review_faults_total")
    for round_number in range(count // 20):
        task = draw.choice(slow if round_number % 8 == 0 else quick)
        sid = wire.open(task.spec)
        for _ in range(20):
            method, path, body, headers = draw.choice([bad_request, bad_call])(task, draw)
            creates = path == "/create"
            response = wire.request(method, path, body, "bad-create" if creates else sid, headers)
            request = (method, path, body[:300], headers, response.body[:300])
            assert response.status < 500, request
            assert b"Traceback" not in response.body, request
            assert b"internal error" not in response.body, request
            assert b"event: error" not in response.body or b"unknown task_id" in response.body
            assert str(ROOT).encode() not in response.body, request
            seen[response.status] += 1
            if creates and response.status == 200:
                wire.delete(response.json["sid"])
            if b'"finished":true' in response.body:
                assert 0 <= response.output["reward"] <= 1, request
                seen["graded"] += 1
                wire.delete(sid)
                sid = wire.open(task.spec)
        assert wire.call(sid, task.submit_tool.name, task.answer).output["reward"] == 1.0
        wire.delete(sid)
    assert server.metric("fs_review_faults_total") == faults
    assert "Traceback" not in server.stderr
    assert {event["event"] for event in server.log()} <= {"episode", "abandoned"}
    # The requests reach every layer, and are not all stopped at the first.
    assert all(seen[kind] > count / 200 for kind in (200, 400, 404, 405, 422, "graded")), seen
