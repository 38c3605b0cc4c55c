"""Verifiable-reward environments for finance agents.

The names in `__all__` are the public interface. Every submodule is private and may change.
"""

from fs_review.core.episode import Episode, Step
from fs_review.core.errors import InvalidSubmission
from fs_review.core.grade import Grade
from fs_review.core.task import Task
from fs_review.loading import load_task, task_from_spec
from fs_review.review.statement_set import StatementSet
from fs_review.training.curriculum import Curriculum

__all__ = [
    "Curriculum",
    "Episode",
    "Grade",
    "InvalidSubmission",
    "StatementSet",
    "Step",
    "Task",
    "load_task",
    "task_from_spec",
]
