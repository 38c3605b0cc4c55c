"""Register the environments and serve them. `--help` lists the flags."""

import sys

from fs_review.audit.environment import FS_AUDIT
from fs_review.cli.serve import serve
from fs_review.core.environment import Environment
from fs_review.reconcile.environment import SPREADSHEET_OPS
from fs_review.review.environment import review_environment
from grading import f1_score
from statements import TEST_STATEMENTS, TRAIN_STATEMENTS


def environments() -> list[Environment]:
    """The first is the default, for a client that names none."""
    return [
        review_environment(TRAIN_STATEMENTS, TEST_STATEMENTS, grader=f1_score),
        SPREADSHEET_OPS,
        FS_AUDIT,
    ]


if __name__ == "__main__":
    sys.exit(serve(environments))
