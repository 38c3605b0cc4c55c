"""Runs one SQL query in a process of its own, as a script that imports nothing of the package.

A process is the only unit that can be held to a limit on memory, and stopped inside one slow
SQLite operation, without harm to other episodes. The request comes on stdin and the reply goes
to stdout, both in `marshal` form.
"""

import marshal
import os
import sqlite3
import sys
import time

CPU_SECONDS = 3
MEMORY_MIB = 128
LONGEST_VALUE = 100_000
MOST_COLUMNS = 100

TOO_SLOW = f"the query ran past its limit of {CPU_SECONDS} s. Narrow it, or join on `reference`."
_TOO_LARGE = f"the query needs more than its limit of {MEMORY_MIB} MiB. Narrow it."
_READ_ONLY = "only one SELECT on the sheets is allowed; nothing can be written, attached or loaded."

_READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_RECURSIVE)
_BARRED_FUNCTIONS = ("load_extension", "fts3_tokenizer")

Reply = tuple[str, list[tuple[object, ...]]]


def _limit_process() -> None:
    """What holds where SQLite's own limits do not: inside one operation, and outside its heap."""
    if sys.platform == "win32":
        return
    import resource

    os.nice(5)
    for kind, limit in (
        (resource.RLIMIT_CPU, CPU_SECONDS + 1),
        (resource.RLIMIT_AS, 4 * MEMORY_MIB << 20),
        (resource.RLIMIT_FSIZE, 0),
        (resource.RLIMIT_CORE, 0),
    ):
        # The limit may be lower already, and macOS has none on address space.
        try:  # noqa: SIM105 - importing contextlib would slow every query
            resource.setrlimit(kind, (limit, limit))
        except (ValueError, OSError):
            pass


def _authorize(action: int, _: str | None, name: str | None, *__: str | None) -> int:
    if action in _READING or (action == sqlite3.SQLITE_FUNCTION and name not in _BARRED_FUNCTIONS):
        return sqlite3.SQLITE_OK
    return sqlite3.SQLITE_DENY


def _open(image: bytes) -> sqlite3.Connection:
    database = sqlite3.connect(":memory:", isolation_level=None)
    database.deserialize(image)
    database.execute(f"PRAGMA hard_heap_limit = {len(image) + (MEMORY_MIB << 20)}")
    database.execute("PRAGMA temp_store = MEMORY")
    database.execute("PRAGMA query_only = ON")
    # The first use of a table-valued function declares a table, which the authorizer would refuse.
    if database.execute("SELECT 1 FROM pragma_function_list WHERE name = 'json'").fetchall():
        database.execute("SELECT 1 FROM json_each('0'), json_tree('0')").fetchall()
    database.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, LONGEST_VALUE)
    database.setlimit(sqlite3.SQLITE_LIMIT_COLUMN, MOST_COLUMNS)
    database.set_authorizer(_authorize)
    database.text_factory = lambda data: data.decode(errors="replace")
    deadline = time.process_time() + CPU_SECONDS
    database.set_progress_handler(lambda: time.process_time() > deadline, 20_000)
    return database


def _query(database: sqlite3.Connection, sql: str, most_rows: int, most_text: int) -> Reply:
    """A refusal, or the header and rows, which end just past whichever limit comes first."""
    try:
        cursor = database.execute(sql)
        if cursor.description is None:
            return _READ_ONLY, []
        rows: list[tuple[object, ...]] = [tuple(column[0] for column in cursor.description)]
        for row in cursor:
            rows.append(tuple(cell.hex() if isinstance(cell, bytes) else cell for cell in row))
            most_text -= sum(len(cell) for cell in rows[-1] if isinstance(cell, str))
            if len(rows) > most_rows + 1 or most_text < 0:
                break
    except MemoryError:
        return _TOO_LARGE, []
    except (sqlite3.Error, ValueError) as error:
        return _refusal(error), []
    return "", rows


def _refusal(error: Exception) -> str:
    code = getattr(error, "sqlite_errorcode", None)
    if code == sqlite3.SQLITE_INTERRUPT:
        return TOO_SLOW
    if code == sqlite3.SQLITE_TOOBIG:
        return f"a value in the query is longer than {LONGEST_VALUE} bytes."
    if code in (sqlite3.SQLITE_AUTH, sqlite3.SQLITE_READONLY) or "not authorized" in str(error):
        return _READ_ONLY
    return f"the query failed: {str(error)[:300]}"


if __name__ == "__main__":
    _limit_process()
    image, *request = marshal.loads(sys.stdin.buffer.read())
    sys.stdout.buffer.write(marshal.dumps(_query(_open(image), *request)))
