"""Verifiable-reward environments for finance agents.

The names in `__all__` are the public interface. Every submodule is private and may change.
"""

from fs_review.errors import InvalidSubmission
from fs_review.grading import Grade
from fs_review.loading import load_task, task_from_spec
from fs_review.review.statement_set import StatementSet
from fs_review.task import Task

__all__ = ["Grade", "InvalidSubmission", "StatementSet", "Task", "load_task", "task_from_spec"]
