"""fs-audit by hand, in a real browser."""

from itertools import groupby

import pytest

import fs_review
from tests.page.player import expect

pytestmark = pytest.mark.integration


def hours(hundredths):
    return f"{hundredths / 100:g} hour"


@pytest.mark.parametrize("width", [1400, 375])
def test_an_audit_is_played_to_its_grade_across_a_reload(player, server, width):
    page, task = player.page, fs_review.load_task("fs-audit", "test-1", width)
    budget, price = task.engagement.hours, task.engagement.prices.vouch
    (entry, lines), *_ = ((e, [*g]) for e, g in groupby(task.answer["lines"], lambda x: x["entry"]))
    page.set_viewport_size({"width": width, "height": 800})
    player.open(server, **task.spec)
    expect(page.get_by_role("heading", name="Accounting policies")).to_be_visible()

    player.show("Books")
    page.get_by_role("searchbox").fill(entry.lower())
    expect(player.cells("entries", 1)).to_have_text([entry])
    player.cells("entries", 1).click()
    query = {"sql": "SELECT count(*) FROM journal"}
    assert player.use_tool("query_books", **query) == task.call("query_books", query)
    player.show("Evidence")
    expect(page.get_by_role("textbox", name="entry", exact=True)).to_have_value(entry)
    expect(page.locator("#price")).to_contain_text(f"takes {hours(price)}")
    expect(page.locator("#price")).to_contain_text(f"will leave {hours(budget - price)}")
    papers = player.vouch(entry).get_by_role("article")
    expect(papers).to_contain_text(["net kg", "discount", f"In the books: {entry}"])
    expect(page.locator("#price")).to_contain_text("asking again is free")
    code = "kept = request_evidence([{'procedure': 'vouch', 'entry': 'E100002'}])"
    player.show("Tools")
    player.choice("Tool").select_option("run_python")
    player.use_tool("run_python", code=code)
    expect(page.locator("#hours")).to_contain_text(hours(budget - 2 * price))

    first, *others = ((line["account"], line["amount_minor"]) for line in lines)
    adjustment = player.add_adjustment(entry, (first[0], first[1] + 7), *others)
    expect(adjustment).to_contain_text("Does not balance: the lines sum to 7.")
    player.press("Submit answer")
    expect(player.problem()).to_have_text(f"Adjustment 1, {entry}: make the lines sum to 0, not 7.")

    page.reload()
    expect(page.locator("#hours")).to_contain_text(hours(budget - 2 * price))
    assert player.use_tool("run_python", code="print(len(kept['replies']))") == "1\n"
    player.show("Evidence")
    expect(papers).to_have_count(3)
    assert page.evaluate("document.documentElement.scrollWidth") == width
    adjustment.get_by_label("Change in cents").first.fill(str(first[1]))
    expect(adjustment).to_contain_text("Balanced.")

    grade = task.grade({"lines": lines})
    assert player.submit() == f"{grade.reward:.2f}"
    (fault,) = grade.details["faults"]
    explained = player.verdicts("Partly corrected")
    for part in (fault["what"], fault["trace"], f"{int(100 * grade.reward)}% corrected"):
        expect(explained).to_contain_text(part)
    spent = player.answer.get_by_role("row", name="vouch")
    expect(spent).to_contain_text(f"{2 * price / 100:.2f}")


def test_a_refused_request_says_why_and_costs_nothing(player, server):
    player.open(server, "fs-audit", "test-1")
    left = player.page.locator("#hours").text_content()
    player.show("Evidence")
    player.page.get_by_role("textbox", name="entry", exact=True).fill("E9")
    player.page.keyboard.press("Enter")
    task = player.page.get_by_role("region", name="Task")
    expect(task.get_by_role("alert")).to_have_text(
        "no entry in scope is numbered 'E9'. Nothing was spent."
    )
    expect(player.page.locator("#hours")).to_have_text(left)


def test_a_table_of_100_000_rows_scrolls_and_sorts_with_few_rows_drawn(player, server):
    player.page.set_default_timeout(120_000)
    player.open(server, "fs-audit", "test-6")
    player.show("Books")
    entries = player.page.locator("[data-sheet=entries]")
    count = int(entries.locator(".quiet").text_content().split()[0].replace(",", ""))
    assert count > 100_000
    table = entries.get_by_role("group")
    table.evaluate("table => { table.scrollIntoView(); table.scrollTop = table.scrollHeight }")
    expect(player.cells("entries", 1).last).to_have_text(f"E{100_000 + count}")
    expect(player.cells("entries", 1).last).to_be_in_viewport()
    entries.get_by_role("button", name="dated").click()
    expect(player.cells("entries", 3).first).to_contain_text("-01-0")
    dates = player.cells("entries", 3).all_text_contents()
    assert dates == sorted(dates) and len(dates) < 100
