"""Runs one SQL query in a process of its own, as a script that imports nothing of the package.

A process is the only unit that can be held to a limit on memory, and stopped inside one slow
SQLite operation, without harm to other episodes. The request comes on stdin and the reply goes
to stdout, both in `marshal` form. The database follows the request, as raw bytes.
"""

import marshal
import os
import sqlite3
import sys
import time
from functools import lru_cache, partial

CPU_SECONDS = 3
MEMORY_MIB = 128
LONGEST_VALUE = 100_000
MOST_COLUMNS = 100

TOO_SLOW = (
    f"the query ran past its limit of {CPU_SECONDS} s. Narrow it, or join on equal IDs or keys."
)
_TOO_LARGE = f"the query needs more than its limit of {MEMORY_MIB} MiB. Narrow it."
_READ_ONLY = "only one SELECT on the tables is allowed; nothing can be written, attached or loaded."
_UNREPEATABLE = (
    "a query must give the same result every time, so it cannot use random numbers or the clock. "
    "Write any date out."
)

# A query that has used this much CPU gives way to those that have just begun.
_QUICK_SECONDS = 0.1
_NICENESS = 10

_READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_RECURSIVE)
_BARRED_FUNCTIONS = ("load_extension", "fts3_tokenizer")
_UNREPEATABLE_FUNCTIONS = (
    *("random", "randomblob", "current_date", "current_time", "current_timestamp"),
    *("sqlite_version", "sqlite_source_id", "sqlite_compileoption_get"),
    *("sqlite_compileoption_used", "fts5_source_id"),
)
# Which arguments of each date function are times. With none, or with one of _NOW, it is the clock.
_TIME_ARGUMENTS = {
    **dict.fromkeys(("date", "time", "datetime", "julianday", "unixepoch"), slice(0, 1)),
    "strftime": slice(1, 2),
    "timediff": slice(0, 2),
}
_NOW = ("now", "subsec", "subsecond")
_EXPLAINED = ["addr", "opcode", "p1"]

Reply = tuple[str, list[tuple[object, ...]]]


def _limit_process(image_size: int) -> None:
    """What holds where SQLite's own limits do not: inside one operation, and outside its heap."""
    if sys.platform == "win32":
        return
    import resource

    for kind, limit in (
        (resource.RLIMIT_CPU, round(time.process_time()) + CPU_SECONDS + 1),
        (resource.RLIMIT_AS, 2 * image_size + (4 * MEMORY_MIB << 20)),
        (resource.RLIMIT_FSIZE, 0),
        (resource.RLIMIT_CORE, 0),
    ):
        # The limit may be lower already, and macOS has none on address space.
        try:  # noqa: SIM105 - importing contextlib would slow every query
            resource.setrlimit(kind, (limit, limit))
        except (ValueError, OSError):
            pass


class _Clock:
    """SQLite calls it as a query runs, and stops the query when it returns True."""

    def __init__(self) -> None:
        self._start = time.process_time()
        self._quick = True

    def __call__(self) -> bool:
        used = time.process_time() - self._start
        if self._quick and used > _QUICK_SECONDS and sys.platform != "win32":
            self._quick = False
            os.nice(_NICENESS)
        return used > CPU_SECONDS


def _authorize(action: int, _: str | None, name: str | None, *__: str | None) -> int:
    barred = name in _BARRED_FUNCTIONS or name in _UNREPEATABLE_FUNCTIONS
    if action in _READING or (action == sqlite3.SQLITE_FUNCTION and not barred):
        return sqlite3.SQLITE_OK
    return sqlite3.SQLITE_DENY


# Dates repeat, so few calls get past the cache.
@lru_cache(maxsize=1024, typed=True)
def _date_function(plain: sqlite3.Connection, name: str, *arguments: object) -> str | float | None:
    """SQLite's own function, on any time but the present."""
    times = arguments[_TIME_ARGUMENTS[name]]
    # SQLite reads a blob as text, and text up to its first NUL.
    texts = (each.decode("latin-1") if isinstance(each, bytes) else str(each) for each in times)
    if not times or any(text.partition("\0")[0].lower() in _NOW for text in texts):
        raise ValueError(_UNREPEATABLE)
    call = f"SELECT {name}({','.join('?' * len(arguments))})"
    value: str | float | None = plain.execute(call, arguments).fetchone()[0]
    return value


def _connect() -> sqlite3.Connection:
    database = sqlite3.connect(":memory:", isolation_level=None)
    database.text_factory = lambda data: data.decode(errors="replace")
    return database


def _open(image: bytes) -> sqlite3.Connection:
    database, plain = _connect(), _connect()
    database.deserialize(image)
    # There is room to sort the tables, however large they are.
    database.execute(f"PRAGMA hard_heap_limit = {2 * len(image) + (MEMORY_MIB << 20)}")
    database.execute("PRAGMA temp_store = MEMORY")
    database.execute("PRAGMA query_only = ON")
    functions = {name for (name,) in plain.execute("SELECT name FROM pragma_function_list")}
    # The first use of a table-valued function declares a table, which the authorizer would refuse.
    if "json" in functions:
        database.execute("SELECT 1 FROM json_each('0'), json_tree('0')").fetchall()
    for name in functions.intersection(_TIME_ARGUMENTS):
        database.create_function(name, -1, partial(_date_function, plain, name), deterministic=True)
    database.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, LONGEST_VALUE)
    database.setlimit(sqlite3.SQLITE_LIMIT_COLUMN, MOST_COLUMNS)
    database.set_authorizer(_authorize)
    database.set_progress_handler(_Clock(), 5_000)
    return database


def _query(database: sqlite3.Connection, sql: str, most_rows: int, most_text: int) -> Reply:
    """A refusal, or the header and rows, which end just past whichever limit comes first."""
    try:
        cursor = database.execute(sql)
        # EXPLAIN lists SQLite's program, with addresses in memory.
        if cursor.description is None or [c[0] for c in cursor.description[:3]] == _EXPLAINED:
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
    function = str(error).lower().partition("not authorized to use function: ")[2]
    if function in _UNREPEATABLE_FUNCTIONS or "user-defined function" in str(error):
        return _UNREPEATABLE
    if code in (sqlite3.SQLITE_AUTH, sqlite3.SQLITE_READONLY) or "not authorized" in str(error):
        return _READ_ONLY
    return f"the query failed: {str(error)[:300]}"


if __name__ == "__main__":
    # A forked copy of the caller may hold stdin open, so nothing waits for its end.
    size, *request = marshal.load(sys.stdin.buffer)
    tables = _open(sys.stdin.buffer.read(size))
    _limit_process(size)
    sys.stdout.buffer.write(marshal.dumps(_query(tables, *request)))
