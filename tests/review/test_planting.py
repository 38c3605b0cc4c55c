"""Planted defects are plain to see, independent, and made in many ways."""

import pytest

from fs_review.core.seeding import Stream
from fs_review.core.spec import Spec
from fs_review.review.levels import LEVELS
from fs_review.review.planting import plant_defects
from fs_review.tieout.checks import CHECKS, find_ties
from tests.review.measures import FIRST_LEVELS, sample

each_level = pytest.mark.parametrize("level", FIRST_LEVELS)


def test_there_are_at_least_18_kinds_and_each_is_planted():
    planted = {defect.kind for task in sample(5) for defect in task.defects}
    assert planted == set(CHECKS) and len(planted) >= 18


@each_level
def test_defect_counts_span_the_level_s_range(level):
    counts = {len(task.defects) for task in sample(level)}
    assert counts == set(range(LEVELS[level].brief.most_defects + 1))


@each_level
def test_the_key_is_exactly_what_the_checks_find_in_print(level):
    for task in sample(level):
        printed = [(t.kind, abs(t.gap())) for t in find_ties(task.statements) if t.is_broken()]
        breaks = [broken for defect in task.defects for broken in defect.breaks]
        assert sorted(printed) == sorted((broken.kind, broken.difference) for broken in breaks)
        assert all(b.kind in task.kinds and b.difference >= 5 * b.tolerance for b in breaks)


@each_level
def test_any_one_break_finds_its_own_defect_and_no_other(level):
    for task in sample(level)[:100]:
        for defect in task.defects:
            for broken in defect.breaks:
                finding = {"kind": broken.kind, "difference": float(broken.difference)}
                details = task.grade({"findings": [finding]}).details
                assert [found["cause"] for found in details["found"]] == [defect.cause]
                assert details["invented"] == []


def test_a_level_1_defect_breaks_one_identity_only():
    assert all(len({b.kind for b in d.breaks}) == 1 for t in sample(1) for d in t.defects)


def test_errors_are_made_in_the_ways_that_real_ones_are():
    defects = [defect for task in sample(4) + sample(5) for defect in task.defects]
    causes = " ".join(defect.cause for defect in defects)
    for way in ("late adjustment", "transposed", "years swapped", "leaves out", " twice"):
        assert way in causes
    for way in ("reversed", "ignores what bridges", "takes up the difference", "totals carry it"):
        assert way in causes
    kinds = [{broken.kind for broken in defect.breaks} for defect in defects]
    assert sum("casting_error" not in broken for broken in kinds) > len(kinds) / 2
    assert sum(len(broken) > 2 for broken in kinds) > len(kinds) / 10


def test_a_set_that_does_not_tie_raises_instead_of_giving_a_wrong_key():
    statements, _ = LEVELS[2].source.draw(Spec("fs-review", "test-2", 0, 1, 1))
    next(statements.cells())[1].value += 500
    with pytest.raises(RuntimeError, match="disagree"):
        plant_defects(statements, list(CHECKS), 0, Stream(1))
