"""A user's books as the "task" object of a task file, and back.

The prompt and the key are stored, so a later change to the rules leaves the task as it was.
"""

from collections.abc import Iterable, Iterator
from typing import Any, cast

from fs_review.core.errors import InputError, shown
from fs_review.core.sources import Source
from fs_review.core.spec import Spec
from fs_review.core.validation import LARGEST_NUMBER
from fs_review.reconcile.books import Books
from fs_review.reconcile.matching import reconcile
from fs_review.reconcile.report import MATCHED, Evidence, Report, ReportRow, Total
from fs_review.reconcile.sheets import sheets_of
from fs_review.reconcile.task import Case, ReconcileTask
from fs_review.reconcile.variants import variants
from fs_review.sandbox.tables import Sheet

MOST_ROWS = 100_000
LONGEST_CELL = 500
# A model has to write the report out.
MOST_REPORT_ITEMS = 2_000
# Past either of these, the sheets go behind the reading tools.
MOST_PRINTED_ROWS = 400
LONGEST_PROMPT = 60_000


def imported_tasks(books: Books, count: int, seed: int) -> Iterator[dict[str, Any]]:
    """Objects for `write_task_file`. Raises InputError for books that make no fair task."""
    _require_fit(books)
    return map(stored_task, variants(books, count, seed))


def stored_task(books: Books) -> dict[str, Any]:
    """The IDs of each sheet must be distinct."""
    for name, rows in (("ledger", books.ledger), ("settlement file", books.settlements)):
        if sum(abs(row.amount) for row in rows) > LARGEST_NUMBER:
            raise InputError(f"the {name}'s amounts sum past {LARGEST_NUMBER} minor units")
    result = reconcile(books)
    large = len(books.ledger) + len(books.settlements) > MOST_PRINTED_ROWS
    case = Case.of(books, result, large=large)
    if not large and len(case.prompt) > LONGEST_PROMPT:
        case = Case.of(books, result, large=True)
    items = sum(row.status != MATCHED for row in case.key.rows) + len(case.key.totals)
    items += sum(len(exception.settlement_ids) or 1 for exception in case.key.exceptions)
    if items > MOST_REPORT_ITEMS:
        raise InputError(
            f"the right report would list {items:,} items, and a task may have "
            f"{MOST_REPORT_ITEMS:,}; check the reference columns, or import a shorter period"
        )
    return {
        "prompt": case.prompt,
        "large": case.large,
        "sheets": [
            {"name": name, "header": list(header), "rows": [list(row) for row in rows]}
            for name, header, rows in case.sheets
        ],
        "key": {
            "rows": [list(row) for row in case.key.rows],
            "totals": [list(total) for total in case.key.totals],
            "exceptions": [exception.to_json() for exception in case.key.exceptions],
        },
        "workings": case.workings,
    }


def open_stored(spec: Spec, stored: dict[str, Any]) -> ReconcileTask:
    try:
        key = Report(
            [ReportRow(*row) for row in stored["key"]["rows"]],
            [Total(*total) for total in stored["key"]["totals"]],
            [Evidence.of(**exception) for exception in stored["key"]["exceptions"]],
        )
        sheets = tuple(Sheet(**sheet) for sheet in stored["sheets"])
        case = Case(stored["prompt"], sheets, key, stored["workings"], stored["large"])
    except (KeyError, TypeError) as error:
        raise InputError(f"task {spec.id} is not a spreadsheet-ops task: {error!r}") from None
    return ReconcileTask(spec, case, "balanced")


def books_source(books: Books) -> Source:
    return _source(sheets_of(books))


def stored_source(stored: dict[str, Any]) -> Source:
    return _source(Sheet(**sheet) for sheet in stored["sheets"])


def _source(sheets: Iterable[Sheet]) -> Source:
    return Source.of(
        (f"{name} {row[header.index('reference')]}", cast(int, row[header.index("amount_minor")]))
        for name, header, rows in sheets
        if {"reference", "amount_minor"} <= set(header)
        for row in rows
    )


def _require_fit(books: Books) -> None:
    if not books.ledger:
        raise InputError("the ledger has no rows, so there is nothing to reconcile")
    for name, rows in (("ledger", books.ledger), ("settlement file", books.settlements)):
        if len(rows) > MOST_ROWS:
            raise InputError(f"the {name} has {len(rows):,} rows; a task may have {MOST_ROWS:,}")
        for row in rows:
            for cell in row:
                if isinstance(cell, str) and (len(cell) > LONGEST_CELL or "\0" in cell):
                    raise InputError(
                        f"the {name} has the cell {shown(cell)}; a task's cells may have "
                        f"{LONGEST_CELL} characters, and no NUL"
                    )
