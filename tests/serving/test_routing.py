"""Each way that a client names an environment and a task reaches it, or hears why not."""

import aiohttp
import pytest
from openreward import OpenReward
from openreward.api.environments.types import Task

from fs_review import load_task
from fs_review.catalog import Catalog

SPEC = load_task("spreadsheet-ops", "test-1", 0).spec


@pytest.mark.parametrize(
    ("naming", "expected"),
    [
        ({"name": "fs-review"}, "fs-review"),
        ({"name": "spreadsheet-ops"}, "spreadsheet-ops"),
        ({"name": "acme/spreadsheet-ops"}, "spreadsheet-ops"),
        ({"name": "acme/Spreadsheet_Ops"}, "spreadsheet-ops"),
        ({"name": "fs-review", "variant": "spreadsheet-ops"}, "spreadsheet-ops"),
        ({"name": "spreadsheet-ops", "variant": "fs-review"}, "fs-review"),
        ({"name": "env"}, "fs-review"),
        ({"name": "acme/finance"}, "fs-review"),
    ],
)
def test_a_name_reaches_its_environment(client, server, naming, expected):
    environment = client.environments.get(**naming, base_url=server.url)
    task = load_task(expected, "test", 3)
    listed = environment.list_tasks("test")[3]
    assert listed.task_spec == task.spec
    assert [tool.name for tool in environment.list_tools()] == [task.submit_tool.name]
    ways = [{"task": listed}, {"split": "test", "index": 3}]
    if "variant" not in naming:
        # TRL keeps only the spec, and gives the deployment's name as the environment's.
        ways += [{"task": Task(environment.server, environment.name, task.spec, None)}]
    for way in ways:
        with environment.session(**way) as session:
            assert session.get_prompt()[0].text == task.prompt
            assert session.call_tool(task.submit_tool.name, task.answer).reward == 1.0


def test_splits_carry_their_types(wire):
    splits = wire.request("GET", "/spreadsheet-ops/splits").json
    assert len(splits) == 12
    assert all(split["type"] == split["name"].split("-")[0] for split in splits)


def test_a_long_listing_is_whole_and_in_order(client, server):
    environment = client.environments.get(name="spreadsheet-ops", base_url=server.url)
    tasks = environment.list_tasks("train-3")
    assert [task.task_spec["index"] for task in tasks] == list(range(20_000))
    assert tasks[-1].task_spec == Catalog().spec("spreadsheet-ops", "train-3", 19_999).to_json()


def test_required_secrets_are_none(server, monkeypatch):
    monkeypatch.setenv("OPENREWARD_API_URL", server.url)
    with OpenReward() as client:
        for name in ("acme/fs-review", "fs-review"):
            assert client.environments.get(name).list_required_secrets() == []


@pytest.mark.parametrize(
    ("way", "status", "cause"),
    [
        ({"split": "dev", "index": 0}, 400, "no split 'dev'; its splits are train, test,"),
        ({"split": "test", "index": 24}, 400, "index 24 is past the end of test"),
        ({"split": "test-1", "index": 500}, 400, "index 500 is past the end of test-1"),
        ({"split": "test", "index": -1}, 400, "index must be a whole number"),
        ({"spec": {}}, 400, "lacks format, environment, split"),
        ({"spec": SPEC | {"format": 2}}, 400, "format 2 is unknown"),
        ({"spec": SPEC | {"rows": 10**9}}, 400, "unknown field 'rows'"),
        ({"spec": SPEC | {"index": 10**30}}, 400, "index must be a whole number"),
        ({"spec": SPEC | {"generator": 99}}, 400, "generator 99 is unknown"),
        ({"spec": SPEC | {"split": "test-9"}}, 400, "no split 'test-9'"),
        ({"spec": SPEC | {"environment": "fs-review"}}, 400, "is for 'fs-review', not spread"),
        ({"split": "test", "index": 0, "toolset": "codex"}, 400, "no toolset"),
        ({"split": "test", "index": 0, "variant": "payroll"}, 404, "unknown environment 'payroll'"),
    ],
)
def test_a_bad_task_gets_a_4xx_that_names_the_cause(client, server, way, status, cause):
    way = dict(way)
    environment = client.environments.get("spreadsheet-ops", way.pop("variant", None), server.url)
    if "spec" in way:
        way["task"] = Task("spreadsheet-ops", "spreadsheet-ops", way.pop("spec"), None)
    with pytest.raises(aiohttp.ClientResponseError) as refusal, environment.session(**way):
        pass
    assert refusal.value.status == status
    assert cause in refusal.value.message


@pytest.mark.parametrize("route", ["tasks", "num_tasks", "task_range"])
def test_listing_an_unknown_split_names_it(wire, route):
    response = wire.request("POST", f"/{route}", {"split": "dev"})
    assert (response.status, "no split 'dev'" in response.json["detail"]) == (400, True)
