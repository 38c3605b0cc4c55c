"""Whole episodes in a real browser, against the default server."""

import json

import pytest

import fs_review
from tests.page.player import expect, first_task

pytestmark = pytest.mark.integration


def cells(defects, side):
    return {cell for defect in defects for each in defect["breaks"] for cell in each[side]}


def test_a_review_is_graded_by_the_server_and_marked_in_place(player, server):
    task = first_task("fs-review", "test-4", lambda task: len(task.defects) >= 2)
    found = task.answer["findings"][0]
    grade = task.grade({"findings": [found, {"kind": "eps_error", "difference": 987.5}]})
    player.open(server, **task.spec)
    player.show("Model's text")
    assert player.page.locator("#prompt").text_content() == task.prompt

    player.add_finding(found["kind"], f"({found['difference']:,})")
    player.add_finding("eps_error", "lots")
    expect(player.answer.get_by_role("group", name="Finding 2")).to_contain_text("per share ≠")
    player.press("Submit answer")
    expect(player.answer.get_by_role("alert")).to_contain_text("Finding 2: give the difference")
    expect(player.box("Difference").last).to_be_focused()
    assert not player.marked_figures(":is(.broken, .involved)")

    player.box("Difference").last.fill("987.5")
    assert player.submit() == f"{grade.reward:.2f}" != "0.00"
    expect(player.verdicts("Found")).to_contain_text([found["kind"]])
    expect(player.verdicts("Missed")).to_have_count(len(task.defects) - 1)
    expect(player.verdicts("Invented")).to_have_text(["eps_error of 987.5"])
    missed, every = grade.details["missed"], grade.details["missed"] + grade.details["found"]
    assert player.marked_figures("[data-verdict=missed]") == cells(missed, "stated_cells")
    stated = cells(every, "stated_cells")
    assert player.marked_figures(".broken") == stated
    assert player.marked_figures(".involved") == cells(every, "expected_cells") - stated
    expect(player.page.locator(".figure[data-verdict=missed]").first).to_be_in_viewport()
    (graded,) = server.logged(player.sid)
    assert (graded["spec"], graded["reward"], graded["calls"]) == (task.spec, grade.reward, 1)

    player.press("Try again")
    assert not player.marked_figures(":is(.broken, .involved)")
    player.show("JSON")
    player.box("Arguments of").fill('{"findings": [')
    player.press("Submit answer")
    expect(player.answer.get_by_role("alert")).to_contain_text("This is not JSON")
    player.box("Arguments of").fill(json.dumps(task.answer))
    assert player.submit() == "1.00"


def test_a_month_is_reconciled_in_the_form_alone_across_a_reload(player, server):
    task = fs_review.load_task("spreadsheet-ops", "test-4", 0)
    player.open(server, **task.spec)
    player.press("Submit answer")
    expect(player.answer.get_by_role("alert")).to_contain_text(
        f"Row {task.sheets[0].rows[0][0]}: choose"
    )

    for row in task.answer["rows"]:
        if row["status"] != "matched":
            label = f"Status of {row['transaction_id']}"
            player.page.get_by_label(label).select_option(row["status"])
    for shortcut in ("Mark the rest matched", "Sum from my rows", "Draft from my rows"):
        player.press(shortcut)
    player.page.reload()
    for exception in task.answer["exceptions"]:
        if not exception["ledger_ids"]:
            player.add_exception(**exception)
    assert player.submit() == "1.00"
    expect(player.verdicts("Found exceptions")).to_have_count(len(task.answer["exceptions"]))
    assert not player.marked_rows("missed")


def test_mistakes_are_marked_in_the_sheets_on_a_phone(player, server):
    task = fs_review.load_task("spreadsheet-ops", "test-1", 0)
    found, *missed = sorted(task.answer["exceptions"], key=lambda each: not each["ledger_ids"])
    sound = next(row for row in task.answer["rows"] if row["status"] == "matched")
    player.page.set_viewport_size({"width": 375, "height": 700})
    player.open(server, **task.spec)
    player.choice(f"Status of {found['ledger_ids'][0]}").select_option(found["type"])
    player.choice(f"Status of {sound['transaction_id']}").select_option("amount_mismatch")
    for shortcut in ("Mark the rest matched", "Sum from my rows", "Draft from my rows"):
        player.press(shortcut)
    assert player.page.evaluate("document.documentElement.scrollWidth") == 375
    player.show("JSON")
    grade = task.grade(json.loads(player.box("Arguments of").input_value()))
    player.show("Form")

    assert player.submit() == f"{grade.reward:.2f}"
    expect(player.page.locator("#reward")).to_be_in_viewport()
    assert player.marked_rows("found") == {*found["ledger_ids"], *found["settlement_ids"]}
    assert player.marked_rows("invented") == {sound["transaction_id"], sound["settlement_id"]}
    cited = {name for each in missed for name in each["ledger_ids"] + each["settlement_ids"]}
    assert player.marked_rows("missed") == cited
    player.verdicts("Found exceptions").get_by_role("button").click()
    expect(player.page.locator("[data-sheet=ledger] .findable").first).to_be_in_viewport()
    assert not player.marked_rows("missed")


def test_an_annual_report_is_read_through_its_tools(player, server):
    task = first_task("fs-review", "test-5", lambda task: task.defects)
    player.open(server, **task.spec)
    assert player.use_tool("read_section", section=3) == task.call("read_section", {"section": 3})
    assert player.use_tool("calculate", expression="1,250 / 4") == "312.5"
    assert player.use_tool("read_section", section="x").startswith("Error: section must be")
    player.page.reload()
    player.show("Tools")
    expect(player.page.get_by_role("log")).to_contain_text("312.5")
    assert player.submit() == "0.00"
    expect(player.verdicts("Missed")).to_have_count(len(task.defects))
    (graded,) = server.logged(player.sid)
    assert (graded["spec"], graded["calls"]) == (task.spec, 4)


def test_a_long_ledger_is_queried_and_only_its_unmatched_rows_are_reported(player, server):
    task = fs_review.load_task("spreadsheet-ops", "test-5", 1)
    player.open(server, **task.spec)
    ledger = player.page.locator("[data-sheet=ledger]")
    ledger.get_by_role("group").evaluate("table => { table.scrollTop = 24 * 120 }")
    expect(ledger.locator("tbody td").first).to_have_text(task.sheets[0].rows[100][0])
    ledger.get_by_role("button", name="amount_").click()
    lowest = min(task.sheets[0].column("amount_minor"))
    expect(ledger.locator("tbody .number").first).to_have_text(str(lowest))
    name, reference = task.sheets[0].rows[0][:2]
    player.page.get_by_role("searchbox").fill(name[2:].upper())
    expect(ledger.locator("tbody tr")).to_have_count(1)
    ledger.get_by_text(reference).click()
    settled = player.page.locator("[data-sheet=settlements] tbody tr")
    sheet = next(sheet for sheet in task.sheets if sheet.name == "settlements")
    expect(settled).to_have_count(sheet.column("reference").count(reference))
    # Longer than one event of the reply's stream.
    query = {"sql": "SELECT * FROM settlements"}
    assert len(expected := task.call("query_sheets", query)) > 17_000
    assert player.use_tool("query_sheets", **query) == expected

    first, *others = task.answer["rows"]
    player.press("Add row")
    player.box("Transaction ID").first.fill(first["transaction_id"])
    player.choice("Status").select_option(first["status"])
    player.page.get_by_text("Add several rows").click()
    for status in sorted({row["status"] for row in others}):
        ids = [f"{row['transaction_id']},ref" for row in others if row["status"] == status]
        player.box("holds transaction IDs").fill("\n".join(["transaction_id,reference", *ids]))
        player.choice("Their status").select_option(status)
        player.press("Add these")
    player.press("Sum from my rows")
    player.press("Draft from my rows")
    drafted = [each for each in task.answer["exceptions"] if each["ledger_ids"]]
    grade = task.grade(task.answer | {"exceptions": drafted})
    assert player.submit() == f"{grade.reward:.2f}"
    expect(player.answer).to_contain_text("Rows 1.00 · Totals 1.00")
    assert player.marked_rows("found") >= {row["transaction_id"] for row in task.answer["rows"]}


def test_the_choice_lives_in_the_url(player, server):
    page = player.page
    page.goto(server.url)
    player.choice("Split").select_option("test-2")
    player.press("Next")
    entity = fs_review.load_task("fs-review", "test-2", 1).statements.entity
    expect(page.get_by_role("heading", name=entity)).to_be_visible()
    assert page.url == f"{server.url}/?environment=fs-review&split=test-2&index=1"
    page.get_by_role("radio", name="spreadsheet-ops").check()
    expect(page.get_by_role("tab", name="Sheets")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("heading", name=entity)).to_be_visible()
    expect(player.choice("Split")).to_have_value("test-2")

    player.open(server, "fs-review", "test", 99)
    expect(page.locator("#fault")).to_contain_text("index 99 is past the end of test")
    player.press("Next")
    expect(player.button("Submit answer")).to_be_visible()


def test_an_episode_needs_only_the_keyboard(player, server):
    task = first_task("fs-review", "test-1", lambda task: task.defects)
    (finding,) = task.answer["findings"]
    keyboard = player.page.keyboard

    def tab_to(control):
        for _ in range(30):
            keyboard.press("Tab")
            if control.evaluate("node => node === document.activeElement"):
                return
        pytest.fail(f"Tab never reaches {control}")

    player.open(server, **task.spec)
    tab_to(player.page.get_by_role("tab", name="Statements"))
    keyboard.press("ArrowRight")
    expect(player.page.get_by_role("heading", name="Conventions")).to_be_visible()
    tab_to(player.button("Add finding"))
    keyboard.press("Enter")
    keyboard.type(finding["kind"][:4])
    keyboard.press("Tab")
    keyboard.type(str(finding["difference"]))
    tab_to(player.button("Submit answer"))
    keyboard.press("Enter")
    expect(player.page.locator("#reward")).to_have_text("1.00")
