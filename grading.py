"""The F1 grader that scores `submit_findings`, for use on plain lists of defect kinds."""

from collections.abc import Iterable

from fs_review.core.grade import f1_scores

__all__ = ["f1_score"]


def f1_score(reported: Iterable[str], planted: Iterable[str]) -> float:
    """The reward in `train` and `test`. Order and repeats change nothing."""
    said, true = set(reported), set(planted)
    return float(f1_scores(len(said & true), len(true - said), len(said - true)).f1)
