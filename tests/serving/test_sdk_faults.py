"""The SDK's faults that the server works around, shown on the SDK's own server.

When one of these fails, the SDK has been fixed: delete the workaround that its docstring names.
"""

import inspect
from contextlib import closing

import pytest
import uvicorn
from openreward.api.errors import ToolFailed
from openreward.environments import (
    Environment,
    ListToolsOutput,
    Server,
    TextBlock,
    ToolOutput,
    tool,
)

from tests.serving.wire import Wire, running_app

PADDED = " " * 10_000
BY_INDEX = {"split": "train", "index": 0}


class Plain(Environment):
    @classmethod
    def list_splits(cls):
        return ["train"]

    @classmethod
    def list_tasks(cls, split):
        return [{}]

    def list_task_tools(self):
        return ListToolsOutput(tools=self.list_tools().tools)

    def get_prompt(self):
        return []

    @tool
    def padded(self) -> ToolOutput:
        return ToolOutput(blocks=[TextBlock(text=PADDED)])

    @tool
    def fail(self) -> ToolOutput:
        raise KeyError("the key")

    @tool
    def submit(self) -> ToolOutput:
        return ToolOutput(blocks=[], reward=1.0, finished=True)


class Other(Plain):
    pass


@pytest.fixture(scope="module")
def url():
    with running_app(Server([Plain, Other], return_errors="none").app) as address:
        yield address


@pytest.fixture
def session(client, url):
    with client.environments.get("plain", base_url=url).session(**BY_INDEX) as opened:
        yield opened


@pytest.fixture
def wire(url):
    with closing(Wire(url)) as opened:
        yield opened


def call(wire, sid, name, **more):
    return wire.request("POST", "/plain/call", {"name": name, "input": {}, **more}, sid)


def test_text_is_lost_between_chunks(session):
    """`result_events` in calls.py."""
    assert len(session.call_tool("padded").blocks[0].text) < len(PADDED)


def test_an_exception_s_text_reaches_the_client(session):
    """The Refusal that `Session.call` raises in its place."""
    with pytest.raises(ToolFailed, match="the key"):
        session.call_tool("fail")


def test_a_task_s_own_form_of_a_tool_is_listed_beside_the_class_s(session):
    """The instance's `list_tools` in environments.py."""
    assert [each.name for each in session.list_tools()].count("submit") == 2


def test_a_repeated_submission_loses_its_reward(wire):
    """`_final_events` in calls.py."""
    sid = wire.open({})
    assert call(wire, sid, "submit").output["reward"] == 1.0
    assert call(wire, sid, "submit").result["reason"] == "episode_finished"


def test_a_repeated_create_is_refused(wire):
    """`Sessions.open`, which gives a retry the first reply."""
    assert wire.create({}, wire.open({})).status == 400


def test_any_session_can_resume_a_call(wire):
    """`Session.call_ids`."""
    graded = call(wire, wire.open({}), "submit")
    assert call(wire, wire.open({}), "submit", task_id=graded.call_id).output["reward"] == 1.0


def test_a_deployment_s_name_chooses_no_environment(wire):
    """naming.py."""
    reply = wire.request("GET", "/splits", headers={"X-Deployment": "other"})
    assert reply.headers["Location"] == "/plain/splits"


def test_a_header_that_is_not_utf_8_is_a_500(wire):
    """`SdkRequest`, which passes on no header of the client's."""
    assert wire.request("GET", "/health", headers={"X-User-ID": b"\xff"}).status == 500


def test_the_idle_time_cannot_be_set():
    """`Sessions.expire_idle`."""
    assert list(inspect.signature(Server).parameters) == ["environments", "return_errors"]
    assert list(inspect.signature(Server.run).parameters) == ["self", "host", "port"]


def test_the_sdk_s_event_streams_hook_uvicorn_s_exit_to_cut_off_calls():
    """`_PatientServer` in app.py."""
    assert uvicorn.Server.handle_exit.__module__.startswith("sse_starlette")
