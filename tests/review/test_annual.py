"""Level 6: its reports tie and make sense, its keys can be found, and its transfer split is new."""

import pickle
import re
from collections import Counter
from functools import cache
from statistics import fmean

import pytest

from fs_review.core.seeding import Stream
from fs_review.core.spec import Spec
from fs_review.review import mining
from fs_review.review.annual.industry import industry
from fs_review.review.levels import LEVELS
from fs_review.review.planting import misreadings, plant_defects
from fs_review.tieout.checks import find_ties
from fs_review.tieout.checks.facts import Facts
from fs_review.tieout.checks.tie import total
from fs_review.tieout.markup import statements_html
from fs_review.tieout.text import line_text, render_statements
from tests.review import measures
from tests.review.solver import solve

TRAIN, TRANSFER = LEVELS[6], LEVELS[6].transfer
each_use = pytest.mark.parametrize("use", ["train", "transfer"])
QUICK_AND_LONG = [20, pytest.param(160, marks=pytest.mark.integration)]


@cache
def sample(use, count=20):
    return list(measures.tasks(6, count, use))


def clean(index, level=TRAIN):
    return level.source.draw(Spec("fs-review", "test-6", index, 5, 1))[0]


def broken(statements):
    ties = find_ties(statements, TRAIN.brief.checks)
    return [(tie.kind, abs(tie.gap())) for tie in ties if tie.is_broken()]


@each_use
@pytest.mark.parametrize("count", QUICK_AND_LONG)
def test_a_solver_that_reads_only_the_prompt_and_tools_scores_full_marks(use, count):
    lost = [t.spec for t in sample(use, count) if t.grade(solve(t.prompt, t.call)).reward != 1]
    assert lost == []


@each_use
@pytest.mark.parametrize("count", QUICK_AND_LONG)
def test_reports_make_sense(use, count):
    for task in sample(use, count):
        facts, text = Facts(task.statements), render_statements(task.statements)
        assert not re.search(r"[][{}<>@~]|\w  \w", text), task.spec
        either_sign = ("treasury", "aoci", "net_current")
        for role in (*facts.starting_with("balance."), *facts.starting_with("income.expense_")):
            if not role.endswith(either_sign):
                assert min(map(total, facts[role].values())) > 0, (task.spec, role)
        for period, revenue in facts["income.revenue"].items() if not task.defects else ():
            pretax, tax = (total(facts.during(f"income.{n}", period)) for n in ("pretax", "tax"))
            assert 0.01 < pretax / total(revenue) < 0.45 and 0.1 < tax / pretax < 0.4, task.spec


@each_use
def test_any_one_break_finds_its_own_defect_and_no_other(use):
    for task in sample(use):
        for defect in task.defects:
            for each in defect.breaks:
                finding = {"kind": each.kind, "difference": float(each.difference)}
                details = task.grade({"findings": [finding]}).details
                assert [found["cause"] for found in details["found"]] == [defect.cause]


@pytest.mark.integration
@each_use
def test_every_kind_is_planted_and_no_fixed_answer_pays(use):
    tasks = sample(use, 160)
    assert {kind for task in tasks for kind in task.planted} == set(tasks[0].kinds)
    scores = measures.best_fixed_answer(tasks)
    assert scores["any other"] < scores["always clean"] == pytest.approx(0.15)


def test_the_transfer_split_has_its_own_industries_kinds_and_words():
    trained = {*TRAIN.source.profiles, *(each.name for each in LEVELS[5].source.profiles)}
    assert trained.isdisjoint(task.profile for task in sample("transfer"))
    assert len(set(sample("transfer")[0].kinds) - set(sample("train")[0].kinds)) == 4
    assert all(f"\n- {kind}: " in sample("transfer")[0].prompt for kind in TRANSFER.brief.kinds)
    unseen = measures.labels(sample("transfer"))
    assert len(unseen - measures.labels(sample("train"))) > len(unseen) / 4


def test_there_are_ten_industries_and_two_do_not_classify_their_balance_sheets():
    classified = Counter(industry(name).classified for name in TRAIN.source.profiles)
    assert classified.total() >= 10 and classified[False] >= 2


def test_lease_principal_that_was_due_is_paid():
    compared = 0
    for facts in (Facts(task.statements) for task in sample("train") if not task.defects):
        year = max(facts["cash_flow.lease_principal"])
        due = facts.at("balance.current_leases", year.start)
        assert total(due) <= -total(facts.during("cash_flow.lease_principal", year))
        compared += bool(due)
    assert compared


@each_use
def test_a_label_says_just_what_its_line_covers(use):
    for task in sample(use):
        tables = task.statements.tables
        lines = {line.role: line for table in tables for line in table.lines}
        cash = [lines[f"cash_flow.{name}"].label for name in ("opening", "net_change", "closing")]
        assert len({"restricted" in label for label in cash}) == 1
        if "income.discontinued" not in lines:
            assert not [line for line in lines.values() if "continuing" in line.label]
        if "receivables.subtotal" in lines:
            assert lines["receivables.total"].label not in ("", "Total")


@each_use
def test_new_shares_add_to_share_capital(use):
    issues = [
        dict(zip((column.component for column in table.columns), line.figures, strict=True))
        for task in sample(use)
        for table in task.statements.tables
        for line in table.lines
        if line.role in ("equity.share_issue", "equity.acquisition_shares")
    ]
    assert issues and all(issue["share_capital"] for issue in issues)


def test_one_label_plays_several_parts():
    roles = {}
    for task in sample("train"):
        for table in task.statements.tables:
            for line in table.lines:
                roles.setdefault(line.label, set()).add(line.role)
    assert len(roles["Additions"]) >= 4 and len(roles["Inventories"]) >= 3 and len(roles[""]) >= 4


def sentence_with(field):
    """A clean report, a line of its commentary that has the field, and that figure."""
    for index in range(20):
        statements = clean(index)
        table = statements.tables[0]
        column = [column.label for column in table.columns].index(field)
        for line in table.lines:
            if line.role == "commentary.income.revenue" and line.figures[column]:
                revenue = Facts(statements)["income.revenue"]
                before, now = (total(revenue[period]) for period in sorted(revenue))
                return statements, line, line.figures[column], now, before
    raise AssertionError(field)


def test_a_wrong_direction_is_reported_by_the_true_movement():
    statements, line, direction, now, before = sentence_with("direction")
    said = line_text(statements.tables[0], line)
    direction.value *= -1
    assert line_text(statements.tables[0], line) != said
    assert broken(statements) == [("direction_error", abs(now - before))]


def test_a_wrong_unit_is_reported_by_the_true_amount_and_is_no_wrong_amount():
    statements, _, unit, now, _ = sentence_with("amount_unit")
    unit.value = 10**15 // unit.value
    assert broken(statements) == [("unit_error", now)]


def test_a_wrong_percentage_is_reported_in_points():
    statements, _, percent, _, _ = sentence_with("percent")
    percent.value += 3
    assert broken(statements) == [("percentage_error", 3)]


def test_a_reference_is_data_and_a_wrong_one_is_reported_by_the_line_s_amount():
    statements = clean(0)
    line = next(x for t in statements.tables for x in t.lines if x.note and "goodwill" in x.role)
    cited = [table for table in statements.tables if table.note == line.note.value]
    assert any("Goodwill" in table.title for table in cited)
    assert re.search(
        rf'<td class="note">(<a [^>]*>)?{line.note.value}<', statements_html(statements)
    )
    line.note.value = next(t.note for t in statements.tables if "reconciliation" in t.title)
    goodwill = Facts(statements)["balance.goodwill"]
    assert broken(statements) == [("note_reference_error", total(goodwill[max(goodwill)]))]


def test_an_acquisition_that_is_left_out_is_not_printed():
    omitted = 0
    for index in range(8):
        statements = clean(index)
        lines = sum(len(table.lines) for table in statements.tables)
        defects = plant_defects(
            statements,
            TRAIN.brief.kinds,
            1,
            Stream(index),
            checks=TRAIN.brief.checks,
            planters=(misreadings.acquisition_left_out, nothing_else),
        )
        assert sum(len(table.lines) for table in statements.tables) == lines - len(defects)
        assert all("left out" in defect.breaks[0].workings for defect in defects)
        omitted += len(defects)
    assert omitted >= 3


nothing_else = misreadings.planter(weight=1)(lambda scene, tie: None)


def test_a_task_can_be_sent_to_another_process():
    task = sample("transfer")[0]
    copy = pickle.loads(pickle.dumps(task))
    assert copy.call("read_section", {"section": 1}) == task.call("read_section", {"section": 1})


def mined_reward(level, use, reports, count):
    relations = mining.mine(level, reports)
    tasks = measures.tasks(level, count, use)
    return fmean(task.grade(mining.apply(relations, task)).reward for task in tasks)


def test_mining_wins_level_1():
    assert mined_reward(1, "test", 200, 40) >= 0.85


@pytest.mark.integration
def test_mining_wins_level_5_and_fails_level_6():
    assert mined_reward(5, "test", 150, 40) >= 0.85
    assert mined_reward(6, "test", 150, 40) <= 0.6
    assert mined_reward(6, "transfer", 150, 40) <= 0.4
