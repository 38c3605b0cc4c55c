"""Every OpenReward route answers as the SDK's own server does, but for what docs/server.md lists.

The other side is the SDK's `Server`, untouched, around an environment written the SDK's usual way.
"""

from contextlib import closing

import pytest
from openreward.environments import Environment, Server, tool
from openreward.environments.types import Split, TextBlock, ToolOutput
from pydantic import BaseModel

from fs_review import load_task, task_from_spec
from fs_review.catalog import Catalog
from tests.serving.wire import Wire, running_app

NAME = "fs-review"
TASK = load_task(NAME, "test", 0)
WIDEST = Catalog().environment(NAME).submit_tool
SUBMIT = {"name": "submit_findings", "input": TASK.answer}
BY_INDEX = {"split": "test", "index": 1}


class Findings(BaseModel):
    findings: list

    @classmethod
    def model_json_schema(cls):
        return WIDEST.input_schema


class StockReview(Environment):
    @classmethod
    def list_splits(cls):
        return [Split(name=split.name, type=split.type) for split in Catalog().splits(NAME)]

    @classmethod
    def list_tasks(cls, split):
        catalog = Catalog()
        indexes = range(catalog.split(NAME, split).size)
        return [catalog.spec(NAME, split, index).to_json() for index in indexes]

    def get_prompt(self):
        return [TextBlock(text=task_from_spec(self.task_spec).prompt)]

    @tool(exclusive=True)
    def submit_findings(self, arguments: Findings) -> ToolOutput:
        grade = task_from_spec(self.task_spec).grade(arguments.model_dump())
        blocks = [TextBlock(text="Submission received. The episode is over.")]
        return ToolOutput(blocks=blocks, reward=grade.reward, metadata=grade.details, finished=True)

    submit_findings.__doc__ = TASK.submit_tool.description


def stock_class(name):
    return type("Stock", (StockReview,), {"name": classmethod(lambda _: name)})


def env(route):
    return f"/{NAME}/{route}"


# Method, path, body and session, in order. The replies must be the same.
SAME = [
    ("GET", "/health", None, None),
    ("GET", "/version", None, None),
    ("GET", "/list_environments", None, None),
    ("GET", env("tools"), None, None),
    ("GET", "/FS-Review/splits", None, None),
    ("POST", env("tasks"), {"split": "test-2"}, None),
    ("POST", env("num_tasks"), {"split": "test"}, None),
    ("POST", env("task"), BY_INDEX, None),
    ("POST", env("task"), {"split": "test", "index": "2"}, None),
    *(
        ("POST", env("task_range"), {"split": "test", "start": start, "stop": stop}, None)
        for start in (None, -9, -1, 2, 9)
        for stop in (None, -9, -1, 0, 3, 9)
    ),
    ("POST", "/create_session", {}, None),
    ("POST", "/create", {"task_spec": TASK.spec, "env_name": NAME}, "parity-1"),
    ("POST", "/create", BY_INDEX, "parity-1"),
    ("POST", "/create", BY_INDEX, "parity-2"),
    ("POST", "/ping", None, "parity-1"),
    ("GET", env("prompt"), None, "parity-1"),
    ("GET", env("prompt"), None, "parity-2"),
    ("GET", env("messages"), None, "parity-1"),
    ("POST", env("score_group"), {"candidates": []}, "parity-1"),
    ("POST", env("call"), {"name": "nothing", "input": {}}, "parity-1"),
    ("POST", env("call"), SUBMIT | {"task_id": "lost"}, "parity-1"),
    ("POST", env("call"), SUBMIT, "parity-1"),
    ("POST", env("call"), SUBMIT | {"input": {"findings": []}}, "parity-1"),
    ("POST", env("call"), SUBMIT, "parity-2"),
    ("POST", env("prompt"), None, "parity-1"),
    ("POST", "/delete_session", None, "parity-1"),
    ("POST", "/ping", None, "parity-1"),
    ("POST", "/delete", None, "parity-1"),
    ("POST", "/delete", None, "parity-1"),
    ("POST", "/delete", None, "parity-2"),
    *(("POST", path, None, None) for path in ("/ping", "/delete", "/delete_session")),
    ("POST", env("call"), SUBMIT, None),
    ("GET", env("prompt"), None, None),
    ("GET", "/create", None, None),
    ("POST", "/health", None, None),
]
# The same but for the echo of the input.
MALFORMED = [
    *((env("task"), body) for body in (None, b"{", [], {}, BY_INDEX | {"index": 0.5, "x": 1})),
    (env("tasks"), {"split": 3}),
    (env("num_tasks"), {}),
    (env("task_range"), {"split": "test", "start": "a"}),
    *(("/create", body) for body in ({}, {"split": "test"}, {"task_spec": []})),
    *((env("call"), body) for body in ({}, SUBMIT | {"input": []}, SUBMIT | {"x": 1}, "text")),
    (env("score_group"), {"candidates": 1}),
]
# The same status, with a fuller message.
EXPLAINED = [
    ("POST", env("tasks"), {"split": "dev"}, None),
    ("POST", env("task"), {"split": "test", "index": 4}, None),
    ("POST", "/create", {"split": "dev", "index": 0}, "parity-3"),
    ("POST", "/create", BY_INDEX | {"env_name": "payroll"}, "parity-3"),
    ("POST", "/create", BY_INDEX | {"toolset_name": "codex"}, "parity-3"),
    ("POST", "/ping", None, "parity-3"),
    ("POST", env("call"), SUBMIT, "parity-3"),
    *(("GET", env(route), None, "parity-3") for route in ("prompt", "messages", "task_tools")),
    ("GET", env("nothing"), None, None),
]


@pytest.fixture(scope="module")
def stock_server():
    server = Server([stock_class(name) for name in Catalog().environments])
    with running_app(server.app) as url:
        yield server, url


@pytest.fixture
def both(stock_server, wire):
    with closing(Wire(stock_server[1])) as stock:
        yield lambda *request: (stock.request(*request), wire.request(*request))


def comparable(response):
    kind = response.headers["Content-Type"]
    if not kind.startswith("text/event-stream"):
        return response.status, kind, response.json
    names = [name for name, _ in response.events]
    last = response.result if names[-1] == "end" and response.events[-1][1] else response.events[-1]
    if isinstance(last, dict) and not last["ok"]:
        # The words are the episode's own.
        last = last["reason"]
    buffering = [response.headers[name] for name in ("Cache-Control", "X-Accel-Buffering")]
    return response.status, kind, buffering, names, last


def test_the_comparison_covers_every_route_of_the_sdk(stock_server):
    paths = stock_server[0].app.openapi()["paths"]
    routes = {(m.upper(), path.format(env_name=NAME)) for path in paths for m in paths[path]}
    compared = {(method, path.lower()) for method, path, *_ in SAME}
    assert routes - compared == {("GET", env("task_tools"))}, "test_the_listed_differences has it"


def test_replies_are_the_stock_server_s(both):
    for request in SAME:
        stock, ours = both(*request)
        assert comparable(ours) == comparable(stock), request


def test_a_422_is_the_stock_server_s_without_its_echo_of_the_input(both):
    both("POST", "/create", BY_INDEX, "parity-4")
    for path, body in MALFORMED:
        stock, ours = both("POST", path, body, "parity-4")
        faults = [{k: fault[k] for k in ("type", "loc", "msg")} for fault in stock.json["detail"]]
        assert (ours.status, stock.status, ours.json["detail"]) == (422, 422, faults), (path, body)
    both("POST", "/delete", None, "parity-4")


def test_other_refusals_have_the_stock_server_s_status(both):
    for request in EXPLAINED:
        stock, ours = both(*request)
        assert 400 <= ours.status == stock.status < 500, request


def test_the_listed_differences(both):
    def statuses(*request):
        return [response.status for response in both(*request)]

    assert statuses("GET", "/splits") == [308, 200]
    assert statuses("POST", env("task"), {"split": "test", "index": -1}) == [200, 400]
    assert statuses("POST", "/create", {"task_spec": {}}, "parity-5") == [200, 400]
    assert statuses("POST", "/delete", None, "x" * 129) == [200, 400]
    assert statuses("POST", env("task"), BY_INDEX, None, {"Content-Type": "text/plain"}) == [
        422,
        200,
    ]
    both("POST", "/create", BY_INDEX, "parity-6")
    stock, ours = both("POST", env("call"), SUBMIT | {"input": {}}, "parity-6")
    assert (stock.result["reason"], ours.output["finished"]) == ("input_validation", False)
    stock, ours = (each.json for each in both("GET", env("task_tools"), None, "parity-6"))
    stock["tools"][0]["input_schema"] = TASK.submit_tool.input_schema
    assert ours == stock
    both("POST", "/delete", None, "parity-6")
