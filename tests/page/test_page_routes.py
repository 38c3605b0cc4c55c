"""The page's files and private routes, without a browser."""

import re
from dataclasses import replace

import httpx
import pytest

import fs_review
from fs_review.reconcile.report import Report
from fs_review.reconcile.task import ReconcileTask
from tests.page.player import first_task


@pytest.fixture(scope="module")
def http(server):
    with httpx.Client(base_url=server.url, timeout=60) as client:
        yield client


def test_every_file_that_the_page_names_is_served_under_a_strict_policy(http):
    index = http.get("/")
    waiting, seen = set(re.findall(r'"static/([^"]+)"', index.text)), set()
    waiting |= {"review.js", "reconcile.js", "audit.js", "plain.js"}
    while waiting:
        seen.add(name := waiting.pop())
        file = http.get(f"/static/{name}")
        assert file.status_code == 200, name
        waiting |= set(re.findall(r'from "\./([^"]+)"', file.text)) - seen
    assert {"workpaper.css", "episode.js"} <= seen
    policy = index.headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert set(re.findall(r"-src ([^;]+)", policy)) == {"'none'", "'self'"}


@pytest.mark.parametrize("name", ["routes.py", "..%2Froutes.py", "index.html", "a/b.js", "%ff"])
def test_no_other_file_is_served(http, name):
    assert http.get(f"/static/{name}").status_code == 404


@pytest.mark.parametrize(
    ("change", "status", "message"),
    [
        ({"environment": "chess"}, 404, "this server has fs-review, spreadsheet-ops"),
        ({"split": "test-9"}, 400, "has no split 'test-9'"),
        ({"split": "test", "index": "99"}, 400, "past the end of test"),
        *(
            ({"index": index}, 400, "index must be a whole number")
            for index in ("-1", "1.5", "", "٣", "9" * 16, "9" * 5000)
        ),
    ],
)
def test_a_bad_choice_is_refused_with_its_cause(http, change, status, message):
    query = {"environment": "fs-review", "split": "test-1", "index": "0"} | change
    reply = http.get("/page/private/view", params=query)
    assert reply.status_code == status
    assert message in reply.json()["detail"]


@pytest.mark.parametrize("level", [1, 2, 3, 4, 5, 6])
def test_a_view_of_statements_is_the_same_without_the_key(level):
    task = first_task("fs-review", f"test-{level}", lambda task: task.defects)
    view = task.view()
    task.defects = ()
    assert task.view() == view
    kinds = view["kinds"]
    assert tuple(kinds) == task.kinds
    assert all(f"- {kind}: {rule}\n" in task.prompt for kind, rule in kinds.items())


@pytest.mark.parametrize("level", [1, 2, 3, 4, 5])
def test_a_view_of_sheets_is_the_same_without_the_key_and_offers_all_of_it(level):
    task = fs_review.load_task("spreadsheet-ops", f"test-{level}", 0)
    keyless = replace(task._case, key=Report([], [], []), workings="")
    view = task.view()
    assert ReconcileTask(task.identity, keyless, task.scoring).view() == view
    assert {row["status"] for row in task.answer["rows"]} <= set(view["statuses"])
    assert {each["type"] for each in task.answer["exceptions"]} <= set(view["exception_types"])
    offered = [*view["statuses"], *view["exception_types"]]
    assert all(f"`{name}`" in task.prompt for name in offered) and view["rules"] in task.prompt
    assert ("fee_mismatch" in view["statuses"]) == (level >= 4)
    assert "# Statuses" in view["rules"] and "```" not in view["rules"]


def test_a_view_of_an_audit_needs_neither_the_key_nor_the_evidence():
    task = fs_review.load_task("fs-audit", "test-1", 0)
    view = task.view()
    task._key = task._sources = None
    assert task.view() == view
    assert [sheet["name"] for sheet in view["sheets"][:2]] == ["entries", "journal"]
