"""The episodes of runs, in a database on disk, so that a log of any length fits in memory."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from fs_review.core.seeding import digest
from fs_review.training.episode_logs import Gap, LoggedEpisode

# In place of a kind, for a task that has nothing to find.
CLEAN = "(clean)"
_AT_ONCE = 2_000

_TABLES = """
CREATE TABLE episodes (run, environment, split, mix, task, time, reward, unanswered, malformed);
CREATE TABLE finds (environment, kind, task, reward, planted, found);
"""
_BY_TASK = """
CREATE TABLE tasks AS SELECT run, environment, split, mix, task, count(*) AS episodes,
  total(reward) AS reward, max(reward) - min(reward) < 1e-9 AS all_equal,
  sum(unanswered) AS unanswered, total(malformed) AS malformed, count(malformed) AS known
FROM episodes GROUP BY 1, 2, 3, 4, 5;
CREATE INDEX tasks_by_split ON tasks (run, environment, split);
CREATE TABLE kinds AS SELECT environment, kind, task, count(*) AS episodes,
  total(reward) AS reward, sum(planted) AS planted, total(found) AS found
FROM finds GROUP BY 1, 2, 3;
CREATE INDEX kinds_by_kind ON kinds (environment, kind);
"""
_GAPS = {
    "cut off": "line {line} is cut off, and was left out",
    "unreadable": "lines that are no episodes were left out: {count}, from line {line}",
    "unplayed": "sessions that the server stopped, or that nobody played, were left out: {count}",
    "fault": "faults of the environment were left out: {count}",
    "older": "episodes in an older format: {count}. Such a log has no kinds, no malformed "
    "submissions and no abandoned episodes, so its mean may be too high",
    "no kinds": "episodes without kinds or malformed submissions: {count}",
    "unfinished": "the evaluation did not finish",
}


class Runs:
    """Run 0 is the one reported, and run 1 the one that it is compared against."""

    def __init__(self) -> None:
        # With no name, SQLite keeps a temporary file.
        self._database = sqlite3.connect("")
        self._database.executescript(_TABLES)
        self.notes: list[str] = []

    def add(self, run: int, name: str, entries: Iterable[LoggedEpisode | Gap]) -> int:
        """Returns the number of episodes."""
        counts: Counter[str] = Counter()
        first_lines: dict[str, int | None] = {}
        batch = []
        for entry in entries:
            if isinstance(entry, Gap):
                counts[entry.what] += 1
                first_lines.setdefault(entry.what, entry.line)
                continue
            counts["episodes"] += 1
            batch.append(entry)
            if len(batch) == _AT_ONCE:
                self._insert(run, batch)
                batch = []
        self._insert(run, batch)
        for what, line in first_lines.items():
            self.notes.append(f"{name}: {_GAPS[what].format(count=counts[what], line=line)}.")
        return counts["episodes"]

    def group_by_task(self) -> None:
        self._database.executescript(_BY_TASK)

    def rows(self, sql: str, *values: object) -> Iterator[Any]:
        return self._database.execute(sql, values)

    def close(self) -> None:
        self._database.close()

    def _insert(self, run: int, batch: list[LoggedEpisode]) -> None:
        episodes, finds = [], []
        for each in batch:
            spec = {name: value for name, value in each.spec.items() if value is not None}
            environment, split = str(spec.get("environment")), str(spec.get("split"))
            mix = str(spec.pop("mix", ""))
            task = digest(spec)
            malformed = None if each.malformed is None else each.malformed > 0
            facts = each.time.timestamp(), each.reward, each.outcome != "graded", malformed
            episodes.append((run, environment, split, mix, task, *facts))
            if run == 0 and each.by_kind is not None:
                kinds = [
                    (kind, n.planted, n.found) for kind, n in each.by_kind.items() if n.planted
                ]
                for kind, planted, found in kinds or [(CLEAN, 0, 0)]:
                    finds.append((environment, kind, task, each.reward, planted, found))
        self._database.executemany("INSERT INTO episodes VALUES (?,?,?,?,?,?,?,?,?)", episodes)
        self._database.executemany("INSERT INTO finds VALUES (?,?,?,?,?,?)", finds)
