"""The one list of checks. It makes the keys, the prompt's rules, and `fs-review check`."""

from fs_review.tieout.checks import cash, equity, notes, ratios, report, sums  # noqa: F401
from fs_review.tieout.checks.registry import CHECKS, Check, find_ties
from fs_review.tieout.checks.tie import Tie

__all__ = ["CHECKS", "Check", "Tie", "find_ties"]
