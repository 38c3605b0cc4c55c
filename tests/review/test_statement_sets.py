from dataclasses import replace

import pytest

import fs_review
from fs_review.catalog import Catalog
from fs_review.review.environment import review_environment
from fs_review.review.statement_set import BASIC_KINDS
from grading import f1_score
from statements import TEST_STATEMENTS, TRAIN_STATEMENTS

CLEAN = next(each for each in TRAIN_STATEMENTS if not each.defects)


def catalog_of(train):
    return Catalog([review_environment(train, TEST_STATEMENTS, f1_score)])


def keys(split):
    fixed = (fs_review.load_task("fs-review", split, index) for index in range(4))
    return [[finding["kind"] for finding in task.answer["findings"]] for task in fixed]


def test_each_split_has_one_clean_set_and_each_defect_in_its_own_order():
    wanted = sorted([[], *([kind] for kind in BASIC_KINDS)])
    assert sorted(keys("train")) == sorted(keys("test")) == wanted
    assert all(a != b for a, b in zip(keys("train"), keys("test"), strict=True))


def test_the_kind_alone_decides():
    task = fs_review.load_task("fs-review", "train", 0)
    findings = [{"kind": "cash_mismatch", "difference": 1}, "cash_mismatch"]
    assert task.grade({"findings": findings}).reward == 1


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"total_revenue": CLEAN.total_revenue + 7}, "does not cast: Total revenue.*gap of 7"),
        ({"closing_cash": CLEAN.closing_cash - 9}, "does not cast: Closing cash.*gap of 9"),
        ({"liabilities": {}}, "does not cast: Total liabilities"),
        ({"dividends": 40}, "undeclared retained_earnings_mismatch: Closing.*gap of 40"),
        ({"defects": ["cash_mismatch"]}, "declares cash_mismatch.*gap of 0"),
        ({"defects": ["typo"]}, "defects.0 must be .*'cash_mismatch', not 'typo'"),
        ({"defects": "cash_mismatch"}, "defects .*not allowed as a Sequence"),
        ({"cash": 1.5}, "cash must be a valid integer, not 1.5"),
        ({"revenue": {"Sales": "1,000"}}, "revenue.Sales must be a valid integer, not '1,000'"),
        ({"year_end": "30 June"}, "year_end must be a date"),
    ],
)
def test_a_bad_set_is_refused_by_name(changes, message):
    with pytest.raises(ValueError, match=f"set {CLEAN.id}.*{message}"):
        catalog_of([replace(CLEAN, **changes)])


def test_a_set_cannot_be_in_both_splits():
    with pytest.raises(ValueError, match=f"set again repeats set {CLEAN.id}"):
        review_environment(TRAIN_STATEMENTS, [replace(CLEAN, id="again")], f1_score)


def test_a_spec_survives_a_change_of_order():
    spec = Catalog().spec("fs-review", "train", 0)
    reordered = catalog_of(TRAIN_STATEMENTS[::-1])
    assert reordered.build(spec).prompt == Catalog().build(spec).prompt


def test_a_label_cannot_add_a_row_or_a_cell():
    odd = replace(CLEAN, revenue={"Sales | 9 |\n| Fake": CLEAN.total_revenue})
    prompt = catalog_of([odd]).task("fs-review", "train", 0).prompt
    assert f"|   Sales / 9 / / Fake | {CLEAN.total_revenue:,} |" in prompt
