"""A task as the page shows it. Nothing here reads the key, as a view is sent before grading."""

import re
from typing import Any

from fs_review.core.task import Task
from fs_review.reconcile.report import EXCEPTION_TYPES, STATUSES
from fs_review.reconcile.task import ReconcileTask
from fs_review.review.task import ReviewTask
from fs_review.serving.bodies import encode
from fs_review.tieout.markup import statements_html

_KINDS_HEADING = "# Kinds of defect\n"
_AFTER_THE_RULES = "\n\nCall `submit_report` once"


def encoded_view(task: Task) -> bytes:
    """Encoded in a thread, which keeps a long one off the event loop."""
    assert isinstance(task, ReviewTask | ReconcileTask)
    view = _review(task) if isinstance(task, ReviewTask) else _reconciliation(task)
    return encode({"spec": task.spec, "submit_tool": task.submit_tool.name, **view})


# Rules are cut from the prompt, since an imported task keeps the wording that it was made with.


def _review(task: ReviewTask) -> dict[str, Any]:
    # The last such heading is ours: the statements come before it.
    rules = _KINDS_HEADING + task.prompt.rpartition(_KINDS_HEADING)[2]
    stated = dict(re.findall(r"^- (\w+): (.+)$", rules, re.MULTILINE))
    return {
        "rules": rules,
        "kinds": {kind: stated[kind] for kind in task.kinds},
        "by_kind_alone": task.by_kind_alone,
        "entity": task.statements.entity,
        "caption": task.statements.caption,
        "statements": statements_html(task.statements),
    }


def _reconciliation(task: ReconcileTask) -> dict[str, Any]:
    rules = task.prompt.partition(_AFTER_THE_RULES)[0]
    return {
        "rules": rules,
        "statuses": [status for status in STATUSES if f"`{status}`" in rules],
        "exception_types": [name for name in EXCEPTION_TYPES if f"`{name}`" in rules],
        "large": task.large,
        "sheets": [sheet._asdict() for sheet in task.sheets],
    }
