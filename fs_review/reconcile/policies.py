"""Ways to answer without doing the work, for `fs-review baselines`. They read only the sheets."""

from collections import Counter
from functools import partial
from typing import Any

from fs_review.core.environment import Policy
from fs_review.core.episode import Episode
from fs_review.core.task import Task
from fs_review.reconcile.report import MATCHED, MISSING, Evidence, Report, ReportRow, Total
from fs_review.reconcile.task import ReconcileTask


def _empty(task: Task, _: Episode) -> dict[str, Any]:
    return Report([], [], []).to_json()


def _guess(if_joined: str, if_alone: str, task: Task, _: Episode) -> dict[str, Any]:
    """A report in which a row's status depends at most on whether anything joins to it."""
    assert isinstance(task, ReconcileTask)
    first_settlements = {
        (row["reference"], row.get("event")): row["settlement_id"]
        for row in sorted(_records(task, "settlements"), key=lambda row: -row.get("part", 1))
    }
    report = Report([], [], [])
    expected: Counter[str] = Counter()
    settled: Counter[str] = Counter()
    for row in _records(task, "ledger", "open_items"):
        name, amount = row["transaction_id"], row["amount_minor"]
        settlement_id = first_settlements.get((row["reference"], row.get("event")))
        status = if_alone if settlement_id is None else if_joined
        expected[row["currency"]] += amount
        if status != MATCHED:
            report.rows.append(ReportRow(name, status, None, amount))
            report.exceptions.append(Evidence.of(status, [name], []))
            continue
        settled[row["currency"]] += amount
        if not task.large:
            report.rows.append(ReportRow(name, status, settlement_id, amount))
    report.totals.extend(Total(code, expected[code], settled[code]) for code in expected)
    return report.to_json()


def _records(task: ReconcileTask, *names: str) -> list[dict[str, Any]]:
    return [
        dict(zip(sheet.header, row, strict=True))
        for sheet in task.sheets
        if sheet.name in names
        for row in sheet.rows
    ]


POLICIES: dict[str, Policy] = {
    "empty": _empty,
    "all matched": partial(_guess, MATCHED, MATCHED),
    "all missing": partial(_guess, MISSING, MISSING),
    "join only": partial(_guess, MATCHED, MISSING),
}
