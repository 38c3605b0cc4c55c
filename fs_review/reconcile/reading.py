"""The tools through which an agent reads sheets that are too long for a prompt."""

import threading
from collections.abc import Sequence
from typing import Any

from fs_review.core.errors import InvalidSubmission, shown
from fs_review.core.tools import Tool
from fs_review.reconcile.report import closed_object
from fs_review.reconcile.sheets import Sheet, csv_text
from fs_review.reconcile.sql import database_image, run_query
from fs_review.reconcile.sql_worker import CPU_SECONDS, MEMORY_MIB

MOST_ROWS = 200
MOST_TEXT = 24_000
LONGEST_QUERY = 20_000

DESCRIBE = Tool(
    "describe_sheets",
    "List the sheets, with their sizes, column types and first rows.",
    closed_object(),
)
READ = Tool(
    "read_sheet",
    "Read a page of one sheet as CSV.",
    closed_object(
        sheet={"type": "string", "description": "the sheet's name"},
        offset={
            "type": "integer",
            "minimum": 0,
            "description": "rows to skip; 0 starts at the top",
        },
        limit={"type": "integer", "minimum": 1, "maximum": MOST_ROWS},
    ),
)
QUERY = Tool(
    "query_sheets",
    "Run one read-only SQLite SELECT, with CTEs and window functions if you wish. Each sheet is a "
    f"table, and blank cells are NULL. Returns CSV of at most {MOST_ROWS} rows and {MOST_TEXT} "
    f"characters. A query may use {CPU_SECONDS} s and {MEMORY_MIB} MiB, and keeps no state.",
    closed_object(sql={"type": "string", "maxLength": LONGEST_QUERY}),
)
READING_TOOLS = (DESCRIBE, READ, QUERY)


class SheetReader:
    """Safe to call from several threads at once. It never sees the key."""

    def __init__(self, sheets: Sequence[Sheet]) -> None:
        self._sheets = {sheet.name: sheet for sheet in sheets}
        self._image = b""
        self._lock = threading.Lock()

    def run(self, name: str, arguments: dict[str, Any]) -> str:
        if name == DESCRIBE.name:
            return "\n".join(map(_description, self._sheets.values()))
        if name == READ.name:
            return self._read(arguments["sheet"], int(arguments["offset"]), int(arguments["limit"]))
        return self._query(arguments["sql"])

    def _read(self, name: str, offset: int, limit: int) -> str:
        if name not in self._sheets:
            names = ", ".join(self._sheets)
            raise InvalidSubmission(f"no sheet is named {shown(name)}; the sheets are {names}.")
        sheet = self._sheets[name]
        if offset and offset >= len(sheet.rows):
            raise InvalidSubmission(
                f"the offset is past the end: {name} has {len(sheet.rows)} rows."
            )
        text, count = _fitting(sheet.header, sheet.rows[offset : offset + limit])
        return f"{text}({count} rows from offset {offset}, of {len(sheet.rows)})"

    def _query(self, sql: str) -> str:
        with self._lock:
            self._image = self._image or database_image(list(self._sheets.values()))
        header, *rows = run_query(self._image, sql, MOST_ROWS, MOST_TEXT)
        text, count = _fitting(header, rows[:MOST_ROWS])
        if count < len(rows):
            return f"{text}(cut off after {count} rows; use ORDER BY, LIMIT and OFFSET for more)"
        return f"{text}({count} rows)"


def _description(sheet: Sheet) -> str:
    types = zip(sheet.header, sheet.column_types(), strict=True)
    return (
        f"## {sheet.name}: {len(sheet.rows)} rows\n"
        f"Columns: {', '.join(f'{name} {kind}' for name, kind in types)}\n"
        "First rows:\n"
        f"{csv_text([sheet.header, *sheet.rows[:3]])}"
    )


def _fitting(header: Sequence[object], rows: Sequence[Sequence[object]]) -> tuple[str, int]:
    """As many whole rows as fit in MOST_TEXT, and how many that is."""
    lines: list[str] = []
    room = MOST_TEXT
    for row in (header, *rows):
        line = csv_text([row])
        if (room := room - len(line)) < 0:
            break
        lines.append(line)
    if len(lines) < (2 if rows else 1):
        raise InvalidSubmission(f"one row is longer than {MOST_TEXT} characters. Select less.")
    return "".join(lines), len(lines) - 1
