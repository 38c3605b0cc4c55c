"""The environments that the package serves. A new one is one package, and one line here."""

from functools import cache

from fs_review.audit.environment import FS_AUDIT
from fs_review.core.environment import Environment
from fs_review.reconcile.environment import SPREADSHEET_OPS
from fs_review.review.environment import review_environment


@cache
def built_in() -> tuple[Environment, ...]:
    # These two are the root's statements.py and grading.py, which users edit. They are read on
    # first use, so that they can import the package themselves.
    from fs_review.review.fixed_grading import f1_score
    from fs_review.review.fixed_sets import TEST_STATEMENTS, TRAIN_STATEMENTS

    return (
        review_environment(TRAIN_STATEMENTS, TEST_STATEMENTS, f1_score),
        SPREADSHEET_OPS,
        FS_AUDIT,
    )
