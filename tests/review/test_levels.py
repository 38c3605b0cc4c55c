"""A level owns its parts, and a task offers only its own kinds."""

import json
from dataclasses import replace

import pytest

import fs_review
from fs_review.core.spec import Spec
from fs_review.review.books.profiles import HAULIER
from fs_review.review.generator import build
from fs_review.review.levels import LEVELS
from fs_review.tieout.checks import CHECKS
from fs_review.tieout.checks.check import check
from tests.record import recording
from tests.review.measures import sample


def test_a_level_with_a_new_check_and_profile_changes_no_other(pytestconfig, monkeypatch):
    @check(rule="the two totals of dividends differ", needs="a statement of equity")
    def dividend_column_mismatch(facts):
        return facts.agree("equity.dividends", "equity.dividends:retained_earnings")

    ferry = replace(HAULIER, name="ferry", trades=("Ferries",), dividend_percent=100)
    base = LEVELS[3]
    level = replace(
        base,
        source=replace(base.source, profiles=(ferry,)),
        brief=replace(base.brief, checks=(*base.brief.checks, dividend_column_mismatch)),
    )
    tasks = [build(Spec("fs-review", "train-9", index, 1, 1), level) for index in range(40)]
    assert all(task.profile == "ferry" and "Ferries" in task.prompt for task in tasks)
    assert any("dividend_column_mismatch" in task.planted for task in tasks)
    assert all(task.grade(task.answer).reward == 1 for task in tasks)

    assert "dividend_column_mismatch" not in CHECKS
    reviews = [row for row in recording.RECORDED if row[0] == "fs-review"]
    monkeypatch.setattr(
        recording, "RECORDED", [(*row[:1], row[1][:1], *row[2:]) for row in reviews]
    )
    pinned = json.loads((pytestconfig.rootpath / "tests/record/record.json").read_text())
    assert recording.record().items() <= pinned.items()


@pytest.mark.parametrize("split", ["test", "test-1", "test-2", "test-4"])
def test_a_task_offers_only_the_kinds_that_its_prompt_lists(split):
    task = fs_review.load_task("fs-review", split, 0)
    listed = sorted(kind for kind in CHECKS if f"\n- {kind}: " in task.prompt)
    episode = task.start()
    finding = episode.tools[0].input_schema["properties"]["findings"]["items"]
    assert finding["properties"]["kind"]["enum"] == listed
    step = episode.call("submit_findings", {"findings": [{"kind": "segment_mismatch"}]})
    assert not step.finished and sorted(kind for kind in CHECKS if kind in step.text) == listed


def test_a_kind_is_credited_only_where_it_was_reported():
    task, other = next(
        (task, broken)
        for task in sample(4)
        if len(task.defects) == 1
        for broken in task.defects[0].breaks
        if broken.kind != task.planted[0]
    )
    [kind] = task.planted
    grade = task.grade({"findings": [{"kind": other.kind, "difference": float(other.difference)}]})
    assert grade.reward == 1 and grade.details["found"][0]["matched"] == [other.kind]
    assert grade.details["by_kind"] == {kind: {"planted": 1, "found": 0}}
    assert task.grade(task.answer).details["by_kind"] == {kind: {"planted": 1, "found": 1}}


def test_a_task_names_its_profile():
    assert {task.profile for task in sample(2)} == {each.name for each in LEVELS[2].source.profiles}
