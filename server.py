"""Serve both environments, with the sets in statements.py. `--help` lists the flags."""

import sys

from fs_review.cli.serve import main
from statements import TEST_STATEMENTS, TRAIN_STATEMENTS

if __name__ == "__main__":
    sys.exit(main(train_statements=TRAIN_STATEMENTS, test_statements=TEST_STATEMENTS))
