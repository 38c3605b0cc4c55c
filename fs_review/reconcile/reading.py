"""The tools through which an agent reads sheets that are too long for a prompt."""

from collections.abc import Sequence
from typing import Any

from fs_review.core.errors import InvalidSubmission, shown
from fs_review.core.tools import Tool, closed_object
from fs_review.sandbox.sql import LONGEST_QUERY, query_text
from fs_review.sandbox.sql_worker import CPU_SECONDS, MEMORY_MIB
from fs_review.sandbox.tables import (
    MOST_ROWS,
    MOST_TEXT,
    Sheet,
    csv_text,
    database_image,
    fitting_csv,
)

_INDEXED = ("transaction_id", "settlement_id", "reference", "payout_id")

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

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_image": b""}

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
        text, count = fitting_csv(sheet.header, sheet.rows[offset : offset + limit])
        return f"{text}({count} rows from offset {offset}, of {len(sheet.rows)})"

    def _query(self, sql: str) -> str:
        # Threads that race here build equal images. A lock would keep the task from being pickled.
        self._image = self._image or database_image(self._sheets.values(), _INDEXED)
        return query_text(self._image, sql)


def _description(sheet: Sheet) -> str:
    types = zip(sheet.header, sheet.column_types(), strict=True)
    return (
        f"## {sheet.name}: {len(sheet.rows)} rows\n"
        f"Columns: {', '.join(f'{name} {kind}' for name, kind in types)}\n"
        "First rows:\n"
        f"{csv_text([sheet.header, *sheet.rows[:3]])}"
    )
