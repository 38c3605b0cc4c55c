"""The spreadsheet-ops environment, as its hosts see it."""

from fs_review.core.spec import Spec
from fs_review.core.task import Environment
from fs_review.reconcile import month, two_sheets
from fs_review.reconcile.matching import reconcile
from fs_review.reconcile.policies import POLICIES
from fs_review.reconcile.report import SUBMIT_REPORT
from fs_review.reconcile.stored import open_stored
from fs_review.reconcile.task import Case, ReconcileTask

# The level of `train` and `test`.
STARTER_LEVEL = 2


def generate(spec: Spec) -> ReconcileTask:
    level = spec.level or STARTER_LEVEL
    if level in two_sheets.LEVELS:
        books, planted = two_sheets.generate(spec, two_sheets.LEVELS[level])
        scoring = spec.scoring or "standard"
    else:
        books, planted = month.generate(spec, month.LEVELS[level])
        scoring = "balanced"
    result = reconcile(books)
    # The rules make the key. What was planted only confirms it.
    if {outcome.row.id: outcome.status for outcome in result.outcomes} != planted:
        raise AssertionError(f"the key of {spec} differs from what was planted")
    return ReconcileTask(spec, Case.of(books, result, large=level == 5), scoring)


ENVIRONMENT = Environment(
    name="spreadsheet-ops",
    submit_tool=SUBMIT_REPORT,
    generator=1,
    starter_sizes={"train": 96, "test": 24},
    has_scorings=True,
    generate=generate,
    open_stored=open_stored,
    policies=POLICIES,
)
