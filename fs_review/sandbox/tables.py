"""Tables as an agent gets them: as CSV, or as a SQLite database."""

import csv
import io
import sqlite3
from collections.abc import Collection, Iterable, Sequence
from contextlib import closing
from typing import NamedTuple

from fs_review.core.errors import InvalidSubmission

MOST_ROWS = 200
MOST_TEXT = 24_000

Cell = str | int


class Sheet(NamedTuple):
    """A column holds only text or only integers. A blank cell is ""."""

    name: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def to_csv(self) -> str:
        return csv_text([self.header, *self.rows])

    def column(self, name: str) -> list[Cell]:
        position = self.header.index(name)
        return [row[position] for row in self.rows]

    def column_types(self) -> list[str]:
        firsts = (
            next((row[position] for row in self.rows if row[position] != ""), "")
            for position in range(len(self.header))
        )
        return ["INTEGER" if isinstance(cell, int) else "TEXT" for cell in firsts]


def database_image(sheets: Iterable[Sheet], indexed: Collection[str]) -> bytes:
    """Blank cells become NULL. Every column that `indexed` names gets an index."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("PRAGMA temp_store = MEMORY")
        for sheet in sheets:
            # Names of sheets and columns are ours; a user's text is only ever a bound value.
            columns = zip(sheet.header, sheet.column_types(), strict=True)
            definition = ", ".join(f"{name} {kind}" for name, kind in columns)
            database.execute(f"CREATE TABLE {sheet.name} ({definition})")
            values = ", ".join(["nullif(?, '')"] * len(sheet.header))
            database.executemany(f"INSERT INTO {sheet.name} VALUES ({values})", sheet.rows)
            for name in indexed:
                if name in sheet.header:
                    database.execute(f"CREATE INDEX {sheet.name}_{name} ON {sheet.name} ({name})")
        database.commit()
        return database.serialize()


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    rows = list(rows)
    text = _written(rows, csv.QUOTE_MINIMAL)
    # Before Python 3.13, a lone carriage return gets no quotes under this line ending.
    return _written(rows, csv.QUOTE_ALL) if "\r" in text else text


def fitting_csv(header: Sequence[object], rows: Sequence[Sequence[object]]) -> tuple[str, int]:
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


def _written(rows: list[Sequence[object]], quoting: int) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n", quoting=quoting).writerows(rows)  # type: ignore[arg-type]
    return buffer.getvalue()
