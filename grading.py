"""The grader of the sets in statements.py."""

from collections.abc import Iterable


def f1_score(reported: Iterable[str], planted: Iterable[str]) -> float:
    """F1 on two lists of defect kinds. Order and repeats change nothing."""
    said, true = set(reported), set(planted)
    if not said and not true:
        return 1.0
    return 2 * len(said & true) / (len(said) + len(true))
