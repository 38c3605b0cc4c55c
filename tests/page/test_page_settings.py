"""The page on servers with an API key, imported tasks, one environment and tight limits."""

import re
import sys
from dataclasses import replace

import httpx
import pytest

import fs_review
from fs_review.core.spec import Spec
from fs_review.core.task_files import write_task_file
from fs_review.reconcile.books import Books, LedgerRow, Settlement
from fs_review.reconcile.stored import stored_task
from fs_review.review.fixed_sets import TEST_STATEMENTS
from fs_review.review.statement_set import checked, fixed_task
from fs_review.review.stored import store_task
from grading import f1_score
from tests.page.player import expect
from tests.servers import running_server, wait_until

pytestmark = pytest.mark.integration

KEY = "clé-7f3a"
MARKUP = '<script>document.title="ran"</script><img src=x>'


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tasks") / "own-books"
    source = next(each for each in TEST_STATEMENTS if "retained_earnings_mismatch" in each.defects)
    revenue = {MARKUP: source.total_revenue}
    marked_up = replace(source, company=f"{MARKUP} Ltd", revenue=revenue)
    task = fixed_task(checked(marked_up), f1_score, Spec("fs-review", "test", id="any"))
    defects = [replace(defect, cause=MARKUP) for defect in task.defects]
    stored = store_task(task.statements, task.prompt, task.kinds, defects)
    write_task_file(folder, "fs-review", stored)
    books = Books(
        [LedgerRow(MARKUP, "a", 100, "USD"), LedgerRow("Smith, J 2", "b", 5, "USD")],
        [Settlement("s1", "a", 90, "USD"), Settlement("s 2", "b", 6, "USD")],
    )
    write_task_file(folder, "spreadsheet-ops", stored_task(books))
    with (
        running_server("--tasks", folder, env={"FS_REVIEW_API_KEY": KEY}) as locked,
        running_server("--env", "fs-audit", "--idle-seconds", 3) as single,
    ):
        yield locked, single


@pytest.fixture
def locked(servers):
    return servers[0]


@pytest.fixture
def single(servers):
    return servers[1]


def give_key(player, key):
    player.page.get_by_label("API key", exact=True).fill(key)
    player.page.keyboard.press("Enter")


def test_only_the_files_are_open(locked):
    view = "/page/private/view?environment=fs-review&split=test&index=0"
    statuses = {"/": 200, "/static/main.js": 200, "/page/private/splits": 401, view: 401}
    assert {path: httpx.get(locked.url + path).status_code for path in statuses} == statuses


def test_the_page_asks_for_the_key_until_it_is_right(player, locked):
    page, dialog = player.page, player.page.get_by_role("dialog")
    player.open(locked, "fs-review", "test-1")
    expect(dialog).to_be_visible()
    page.keyboard.press("Escape")
    player.press("Try again")
    give_key(player, "wrong")
    expect(dialog).to_contain_text("The server refused that key.")
    give_key(player, KEY)
    grade = fs_review.load_task("fs-review", "test-1", 0).grade({"findings": []})
    assert player.submit() == f"{grade.reward:.2f}"
    page.reload()
    expect(player.button("Next task")).to_be_visible()
    assert "7f3a" not in page.url


def test_markup_in_imported_tasks_shows_as_text(player, locked):
    page = player.page
    player.open(locked, "fs-review", "test")
    give_key(player, KEY)
    player.choice("Split").select_option("own-books")
    expect(page.get_by_role("rowheader", name=MARKUP)).to_be_visible()
    expect(page.get_by_role("heading", name=f"{MARKUP} Ltd")).to_be_visible()
    assert player.submit() == "0.00"
    expect(player.verdicts("Missed").first).to_contain_text(MARKUP)
    assert page.locator("body script, body img").count() == 0

    page.get_by_role("radio", name="spreadsheet-ops").check()
    expect(page.locator("[data-sheet=ledger]")).to_contain_text(MARKUP)
    for name in (MARKUP, "Smith, J 2"):
        player.choice(f"Status of {name}").select_option("amount_mismatch")
    player.press("Sum from my rows")
    player.press("Draft from my rows")
    assert player.submit() == "1.00"
    expect(player.verdicts("Found exceptions").first).to_contain_text(MARKUP)
    assert page.locator("body script, body img").count() == 0
    assert page.title() == "spreadsheet-ops own-books 0"


def test_one_environment_is_offered_and_an_open_page_keeps_its_episode(player, single):
    player.page.goto(single.url)
    expect(player.page.get_by_role("radio")).to_have_count(1)
    player.vouch("E100001")
    player.page.wait_for_timeout(4500)
    player.vouch("E100002")
    assert single.metric("fs_review_episodes_total", outcome="expired") == 0


def test_an_expired_episode_says_so_and_gives_no_new_hours_unasked(player, single):
    page, hours = player.page, player.page.locator("#hours")
    player.open(single, "fs-audit", "test-1", 1)
    whole = hours.text_content()
    player.vouch("E100001")
    left = hours.text_content()
    player.add_adjustment("E100001", ("1000", 5), ("3000", -5))
    page.goto(f"{single.url}/health")
    wait_until(lambda: single.metric("fs_review_open_sessions") == 0, "the session to expire")
    page.go_back()
    expect(page.locator("#fault")).to_contain_text("has expired, or the server was restarted")
    player.press("Submit answer")
    expect(player.problem()).to_contain_text("has expired")
    assert single.metric("fs_review_open_sessions") == 0 and hours.text_content() == left != whole

    player.press("Start a new episode")
    expect(hours).to_have_text(whole)
    expect(player.box("Entry, or")).to_have_value("E100001")
    assert player.submit() == "0.00"


def test_a_mix_and_a_fourth_environment_appear_as_they_are_declared(player, tmp_path):
    mix = tmp_path / "mix.toml"
    mix.write_text(
        'format = 1\n[splits.blend]\nenvironment = "fs-review"\nfrom = { test-1 = 1 }\nsize = 5\n'
    )
    with running_server("--mix", mix, command=(sys.executable, "-m", "tests.toy")) as server:
        player.page.goto(server.url)
        expect(player.choice("Split")).to_contain_text("transfer-6: a group's annual report")
        player.choice("Split").select_option(label="blend: a mix of test-1")
        assert player.submit() in ("0.00", "1.00")
        player.page.get_by_role("radio").last.check()
        player.box("Arguments of").fill('{"counts": [1, 2]}')
        assert player.submit() == "0.00"


def test_a_grade_lost_on_the_way_is_asked_for_again(player, server):
    def lose_reply(route):
        route.fetch()
        route.abort()

    player.open(server, "spreadsheet-ops", "test-1")
    player.press("Mark the rest matched")
    player.press("Sum from my rows")
    player.page.route(re.compile("/call$"), lose_reply, times=1)
    player.press("Submit answer")
    expect(player.answer.get_by_role("alert")).to_contain_text("The server cannot be reached")
    player.box("Expected").first.fill("1")
    assert 0 < float(player.submit()) < 1
    expect(player.answer).to_contain_text("An earlier version of your answer had reached")
