"""The spreadsheet-ops environment, as its hosts see it."""

from typing import Any

from fs_review.core.environment import Environment, Split, level_splits
from fs_review.core.spec import SCORINGS, Spec
from fs_review.reconcile import month, two_sheets
from fs_review.reconcile.matching import reconcile
from fs_review.reconcile.policies import POLICIES
from fs_review.reconcile.report import EXCEPTION_TYPES, SUBMIT_REPORT
from fs_review.reconcile.solving import explain, solve
from fs_review.reconcile.stored import open_stored, stored_source
from fs_review.reconcile.task import Case, ReconcileTask

# The level of `train` and `test`.
STARTER_LEVEL = 2


def generate(spec: Spec) -> ReconcileTask:
    level = spec.level or STARTER_LEVEL
    if level in two_sheets.LEVELS:
        books, planted = two_sheets.generate(spec, two_sheets.LEVELS[level])
        scoring = spec.scoring or "balanced"
    else:
        books, planted = month.generate(spec, month.LEVELS[level])
        scoring = "balanced"
    result = reconcile(books)
    # The rules make the key. What was planted only confirms it.
    if {outcome.row.id: outcome.status for outcome in result.outcomes} != planted:
        raise AssertionError(f"the key of {spec} differs from what was planted")
    return ReconcileTask(spec, Case.of(books, result, large=level == 5), scoring)


def _false_matches(details: dict[str, Any]) -> float:
    return float(details["false_matches"])


SPREADSHEET_OPS = Environment(
    name="spreadsheet-ops",
    summary="Reconcile a merchant ledger with a settlement file, and report with exact evidence.",
    levels={
        1: "a short ledger in one currency",
        2: "refunds and compound faults",
        3: "more rows, in two currencies",
        4: "a month with fees, FX and payouts",
        5: "thousands of rows, read through tools",
    },
    submit_tool=SUBMIT_REPORT,
    splits=(
        Split("train", 96, STARTER_LEVEL, scorings=SCORINGS),
        Split("test", 24, STARTER_LEVEL, scorings=SCORINGS),
        *(split for level in two_sheets.LEVELS for split in level_splits(level, scorings=SCORINGS)),
        *level_splits(4),
        *level_splits(5, slow=True),
    ),
    generate=generate,
    open_stored=open_stored,
    stored_source=stored_source,
    baselines=POLICIES,
    metrics={"false_matches": _false_matches},
    kinds=EXCEPTION_TYPES,
    solver=solve,
    explain=explain,
)
