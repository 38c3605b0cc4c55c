"""A spreadsheet-ops task, and the case behind it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from fs_review.core.grade import Grade
from fs_review.core.spec import Spec
from fs_review.core.task import Task
from fs_review.reconcile.books import DISPUTES, Books
from fs_review.reconcile.matching import Reconciliation, orphan_type
from fs_review.reconcile.prompt import write_prompt, write_rules
from fs_review.reconcile.reading import READING_TOOLS, SheetReader
from fs_review.reconcile.report import (
    EXCEPTION_TYPES,
    IN_TRANSIT,
    MATCHED,
    ORPHAN,
    PAYOUT,
    STATUSES,
    SUBMIT_REPORT,
    UNRECORDED,
    Report,
)
from fs_review.reconcile.rules import rules_in_force
from fs_review.reconcile.scoring import Key
from fs_review.reconcile.sheets import sheets_of
from fs_review.sandbox.tables import Sheet


@dataclass(frozen=True, slots=True)
class Case:
    """All that a task is, as plain data. A large case has reading tools and a short report."""

    prompt: str
    sheets: Sequence[Sheet]
    key: Report
    workings: str
    large: bool
    # For the page. An imported task keeps only its prompt, so it is offered every choice.
    rules: str | None = None
    statuses: Sequence[str] = STATUSES
    exception_types: Sequence[str] = EXCEPTION_TYPES

    @classmethod
    def of(cls, books: Books, result: Reconciliation, *, large: bool) -> "Case":
        sheets = sheets_of(books)
        prompt = write_prompt(
            books, sheets, large=large, shared_references=result.has_shared_references
        )
        rules = write_rules(books, large=large, shared_references=result.has_shared_references)
        statuses = [*(rule.status for rule in rules_in_force(books)), MATCHED]
        types = [status for status in statuses if status not in (MATCHED, IN_TRANSIT)] + [ORPHAN]
        types += [UNRECORDED] * bool(books.settlement_events.intersection(DISPUTES))
        types += [PAYOUT] * (books.bank is not None)
        return cls(
            prompt, sheets, result.report(), _workings(result), large, rules, statuses, types
        )


class ReconcileTask(Task):
    submit_tool = SUBMIT_REPORT

    def __init__(self, spec: Spec, case: Case, scoring: str) -> None:
        super().__init__(spec)
        self.sheets = case.sheets
        self.large = case.large
        self.scoring = scoring
        self.working_tools = READING_TOOLS if case.large else ()
        self._reader = SheetReader(case.sheets)
        ids = (
            cell
            for sheet in case.sheets
            for name in sheet.header
            if name.endswith("_id") or name == "reference"
            for cell in sheet.column(name)
        )
        self._key = Key(case.key, ids, large=case.large)
        self._case = replace(case, key=self._key.answer)

    @property
    def prompt(self) -> str:
        return self._case.prompt

    @property
    def answer(self) -> dict[str, Any]:
        return self._key.answer.to_json()

    @property
    def planted(self) -> tuple[str, ...]:
        return tuple(exception.type for exception in self._case.key.exceptions)

    def score(self, submission: dict[str, Any]) -> Grade:
        return self._key.grade(Report.from_json(submission), self.scoring)

    def free_data(self) -> dict[str, str]:
        return {sheet.name: sheet.to_csv() for sheet in self.sheets}

    def view(self) -> dict[str, Any]:
        case = self._case
        return {
            "script": "reconcile",
            "rules": case.rules or case.prompt,
            "statuses": case.statuses,
            "exception_types": case.exception_types,
            "large": case.large,
            "sheets": [sheet._asdict() for sheet in case.sheets],
        }

    def run_tool(self, name: str, arguments: dict[str, Any]) -> str:
        return self._reader.run(name, arguments)

    def workings(self) -> str:
        return self._case.workings


def _workings(result: Reconciliation) -> str:
    unmatched = [outcome for outcome in result.outcomes if outcome.status != MATCHED]
    count = len(result.outcomes)
    lines = [f"{count - len(unmatched)} of {count} ledger rows are matched. In minor units:", ""]
    for row, status, settlements, reason in sorted(unmatched, key=lambda outcome: outcome.status):
        cited = "".join(f", {settlement.id}" for settlement in settlements)
        lines.append(f"- {status}: {row.id} ({row.reference or 'blank'}{cited}): {reason}")
    lines += [
        f"- {orphan_type(row)}: {row.id} ({row.reference or 'blank'}): "
        f"no ledger row for this {row.event or 'settlement'} of {row.amount} {row.currency}"
        for row in result.orphans
    ]
    lines += [f"- {PAYOUT}: {payout.id}: {payout.reason}" for payout in result.broken_payouts]
    lines += [
        f"- {currency} total: expected {expected}, settled {settled}"
        for currency, expected, settled in result.totals()
    ]
    return "\n".join(lines)
