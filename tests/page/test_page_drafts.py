"""A person's work is never lost or graded by accident, and each error says what to mend."""

import json
import re

import pytest

import fs_review
from tests.page.player import expect, first_task

pytestmark = pytest.mark.integration


@pytest.fixture
def review(player, server):
    task = first_task("fs-review", "test-2", lambda task: task.defects)
    player.open(server, **task.spec)
    return task


def test_a_draft_is_kept_for_its_task(player, review):
    page = player.page
    player.add_finding("cash_mismatch", "1,2")

    def next_and_back():
        player.press("Next")
        expect(player.button("Add finding")).to_be_visible()
        expect(player.box("Difference")).to_have_count(0)
        page.go_back()

    def down_and_back():
        player.choice("Split").press("ArrowDown")
        expect(page).to_have_title("fs-review test-3 0")
        page.go_back()

    for leave in (page.reload, lambda: player.press("Open"), next_and_back, down_and_back):
        leave()
        expect(player.box("Difference")).to_have_value("1,2")
        expect(player.choice("Kind")).to_have_value("cash_mismatch")


def test_a_double_click_on_submit_leaves_the_grade(player, review):
    page = player.page
    player.submit()
    url = page.url
    box = player.button("Next task").bounding_box()
    page.mouse.move(box["x"] + 9, box["y"] + 9)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert page.url == url
    page.reload()
    expect(page.locator("#reward")).to_have_text("0.00")
    player.press("Next task")
    expect(player.button("Submit answer")).to_be_visible()


def test_the_form_and_the_json_are_one_answer(player, review):
    player.show("JSON")
    raw = player.box("Arguments of")
    for text, cause in [("{", "This is not JSON"), ('{"findings": [7], "x": 1}', "cannot show")]:
        raw.fill(text)
        player.show("Form")
        expect(player.problem()).to_contain_text(cause)
        expect(raw).to_have_value(text)
    raw.fill(json.dumps(review.answer))
    player.show("Form")
    expect(player.choice("Kind")).to_have_count(len(review.defects))
    player.add_finding("cash_mismatch", 3)
    player.show("JSON")
    added = {"kind": "cash_mismatch", "difference": 3}
    assert json.loads(raw.input_value())["findings"] == [*review.answer["findings"], added]
    player.show("Form")
    player.button("Remove").last.click()
    assert player.submit() == "1.00"


def test_a_blank_field_gets_a_short_request_beside_it(player, review):
    player.page.set_viewport_size({"width": 375, "height": 700})
    player.press("Add finding")
    player.press("Submit answer")
    expect(player.problem()).to_have_text("Finding 1: choose a kind.")
    field, message = player.choice("Kind").bounding_box(), player.problem().bounding_box()
    assert 0 < message["y"] - field["y"] < 150 and message["height"] < 60
    expect(player.choice("Kind")).to_be_focused()
    player.choice("Kind").select_option("cash_mismatch")
    expect(player.problem()).to_be_empty()
    player.press("Submit answer")
    expect(player.problem()).to_have_text("Finding 1: give the difference as a number.")
    expect(player.page.locator("#reward")).to_have_count(0)


def test_a_submission_that_hangs_shows_progress_and_can_be_sent_again(player, review):
    player.page.route(re.compile("/call$"), lambda route: None, times=1)
    player.press("Submit answer")
    expect(player.answer.get_by_role("status")).to_have_text("Grading…")
    player.press("Send it again")
    expect(player.page.locator("#reward")).to_have_text("0.00")


def test_exceptions_follow_the_rows(player, server):
    task = fs_review.load_task("spreadsheet-ops", "test-1", 0)
    sound = next(row["transaction_id"] for row in task.answer["rows"] if row["status"] == "matched")
    faulty = [row for row in task.answer["rows"] if row["status"] != "matched"]
    player.open(server, **task.spec)
    for name in (sound, faulty[0]["transaction_id"]):
        wrong = next(s for s in task.view()["statuses"] if s != faulty[0]["status"])
        player.choice(f"Status of {name}").select_option(wrong)
    player.press("Draft from my rows")
    for exception in task.answer["exceptions"]:
        if not exception["ledger_ids"]:
            player.add_exception(**exception)
    for row in task.answer["rows"]:
        player.choice(f"Status of {row['transaction_id']}").select_option(row["status"])
    player.press("Draft from my rows")
    player.press("Sum from my rows")
    assert player.submit() == "1.00"


def test_long_sheets_show_whole_figures_and_take_ids_as_typed(player, server):
    page, task = player.page, fs_review.load_task("spreadsheet-ops", "test-5", 0)
    page.set_viewport_size({"width": 1280, "height": 800})
    player.open(server, **task.spec)
    settlements = page.locator("[data-sheet=settlements]")
    table = settlements.get_by_role("group")
    table.scroll_into_view_if_needed()
    table.evaluate("table => { table.scrollTop = 5000 }")
    expect(settlements.get_by_role("button", name="fee_")).to_be_in_viewport(ratio=1)
    assert table.evaluate("table => table.scrollWidth <= table.clientWidth")
    page.set_viewport_size({"width": 700, "height": 800})
    expect(settlements.locator("td.cut").first).to_be_attached()
    assert table.evaluate(
        """table => [...table.querySelectorAll("td.number:not(.cut)")].every(
            cell => cell.getBoundingClientRect().right
                <= table.getBoundingClientRect().right + 1)"""
    )

    ledger, search = task.sheets[0], page.get_by_role("searchbox")
    column = ledger.header.index("amount_minor")
    page.locator("[data-sheet=ledger]").get_by_role("button", name="amount_").click()
    high, low = max(ledger.rows, key=lambda r: r[column]), min(ledger.rows, key=lambda r: r[column])
    for separator in (",", " ", ", "):
        search.fill("nothing at all")
        expect(player.cells("ledger", 1)).to_have_count(0)
        search.fill(f"{high[0]}{separator}{low[0]}")
        expect(player.cells("ledger", 1)).to_have_text([low[0], high[0]])
    search.fill(f"{high[column]:,}")
    expect(player.cells("ledger", 1)).to_have_text([high[0]])

    page.get_by_text("Add several rows").click()
    pasted, names = player.box("holds transaction IDs"), ledger.column("transaction_id")
    for text, outcome in [
        ("a b", "holds no transaction_id"),
        (f"{names[0]} {names[1]}\t{names[2]}", "Choose their status"),
    ]:
        pasted.fill(text)
        player.press("Add these")
        expect(player.answer).to_contain_text(outcome)
    player.choice("Their status").select_option("duplicate_settlement")
    player.press("Add these")
    expect(player.answer).to_contain_text("Added 3 rows.")


def test_the_focus_follows_links_to_tools_notes_and_figures(player, server):
    page, task = player.page, first_task("fs-review", "test-6", lambda task: task.defects)
    player.open(server, **task.spec)
    url = page.url
    link = page.get_by_role("link", name="Note").first
    number = link.text_content()
    link.press("Enter")
    expect(page.locator(":focus")).to_contain_text(f"Note {number}:")
    expect(page.locator(":focus")).to_be_in_viewport()
    assert page.url == url
    player.button("Use the tools").press("Enter")
    expect(page.get_by_role("tab", name="Tools")).to_be_focused()
    player.submit()
    player.button("Show the figures").first.press("Enter")
    expect(page.locator(".figure.shown:focus")).to_be_in_viewport()
