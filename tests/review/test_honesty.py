"""The rules for an honest reward, on seeded samples."""

import re
from statistics import fmean

import pytest

import fs_review
from fs_review.review.levels import LEVELS
from fs_review.review.policies import naive_identities
from tests.review import measures
from tests.review.measures import FIRST_LEVELS, sample
from tests.review.solver import solve

each_level = pytest.mark.parametrize("level", FIRST_LEVELS)


@each_level
def test_a_solver_that_reads_only_the_prompt_scores_full_marks(level):
    lost = [t.spec for t in sample(level) if t.grade(solve(t.prompt, t.call)).reward != 1]
    assert lost == []


@pytest.mark.parametrize("split", ["train", "test"])
def test_the_solver_also_wins_the_fixed_sets(split):
    fixed = [fs_review.load_task("fs-review", split, index) for index in range(4)]
    assert [task.grade(solve(task.prompt, task.call)).reward for task in fixed] == [1] * 4


def test_the_solver_shares_no_code_with_the_package(pytestconfig):
    sources = list((pytestconfig.rootpath / "tests/review/solver").rglob("*.py"))
    assert sources
    assert not any(re.search(r"(from|import) fs_review", p.read_text()) for p in sources)


@each_level
def test_no_fixed_answer_beats_saying_clean(level):
    scores = measures.best_fixed_answer(sample(level))
    assert scores["any other"] < scores["always clean"] == pytest.approx(0.15)


def test_the_naive_identities_win_level_1_and_fail_level_4():
    def mean(level):
        return fmean(
            task.grade(naive_identities(task, task.start())).reward for task in sample(level)
        )

    assert mean(1) == 1
    assert mean(4) <= 0.25


def test_no_two_tasks_share_their_figures_across_splits_and_seeds():
    seen = [
        measures.figures_of(task)
        for level in FIRST_LEVELS
        for split in ("train", "test")
        for seed in (7, 8)
        for task in measures.tasks(level, 25, split, seed)
    ]
    assert len(set(seen)) == len(seen)


@each_level
def test_the_rules_in_the_prompt_are_the_same_whatever_the_key(level):
    assert len({task.prompt.split("# Kinds of defect")[1] for task in sample(level)}) == 1


@pytest.fixture(scope="module")
def card(pytestconfig):
    """The cells of the card's row for each kind."""
    text = (pytestconfig.rootpath / "docs/fs-review.md").read_text()
    rows = re.findall(r"^\| `(\w+_\w+)` \|(.*)\|$", text, re.MULTILINE)
    return {kind: [cell.strip() for cell in rest.split("|")] for kind, rest in rows}


def test_the_card_states_each_rule_as_the_prompt_does(card):
    released = LEVELS[5].brief.checks
    assert {c.kind: card[c.kind][0] for c in released} == {c.kind: c.rule for c in released}


@each_level
def test_each_kind_has_its_documented_share(level, card):
    count = sum(len(task.defects) for task in sample(level))
    shares = measures.kind_shares(sample(level))
    assert set(shares) == set(sample(level)[0].kinds)
    for kind, share in shares.items():
        documented = float(card[kind][level])
        standard_error = (documented * (100 - documented) / count) ** 0.5
        assert abs(share - documented) < 3.5 * standard_error, kind


@pytest.mark.integration
@each_level
def test_surface_features_do_not_tell_clean_from_defective(level):
    features, defective = [], []
    for task in measures.tasks(level, 3000):
        features.append(measures.surface_features(task))
        defective.append(bool(task.defects))
    assert measures.surface_auc(features, defective) <= 0.55


@pytest.mark.integration
def test_the_classifier_would_find_a_leak():
    features = [measures.surface_features(task) for task in sample(1)]
    defective = [bool(task.defects) for task in sample(1)]
    leaky = [[*row, flag] for row, flag in zip(features, defective, strict=True)]
    assert measures.surface_auc(leaky, defective) > 0.95
