"""An audit task: the kept books, the world behind them, and the key."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from typing import Any

from fs_review.audit.fieldwork import Fieldwork
from fs_review.audit.procedures import Engagement, Sources
from fs_review.audit.prompt import offers
from fs_review.audit.scoring import Key
from fs_review.audit.tools import (
    QUERY_BOOKS,
    REQUEST_EVIDENCE,
    RUN_PYTHON,
    SUBMIT_ADJUSTMENTS,
    lines_or_variable,
)
from fs_review.audit.world.accounts import NAMES
from fs_review.core.errors import InvalidSubmission
from fs_review.core.grade import Grade
from fs_review.core.spec import Spec
from fs_review.core.task import Task
from fs_review.sandbox.sql import query_text
from fs_review.sandbox.tables import csv_text


class AuditTask(Task):
    submit_tool = SUBMIT_ADJUSTMENTS
    working_tools = (QUERY_BOOKS, RUN_PYTHON, REQUEST_EVIDENCE)

    def __init__(
        self,
        spec: Spec,
        engagement: Engagement,
        prompt: str,
        books: bytes,
        statements: str,
        sources: Sources,
        key: Key,
    ) -> None:
        super().__init__(spec)
        self.engagement = engagement
        self.profile = engagement.company.industry.name
        self._prompt = prompt
        self._books = books
        self._statements = statements
        self._sources = sources
        self._key = key

    @property
    def prompt(self) -> str:
        return self._prompt

    @property
    def answer(self) -> dict[str, Any]:
        return {"lines": self._key.lines()}

    @property
    def planted(self) -> tuple[str, ...]:
        return tuple(fault.kind for fault in self._key.faults)

    def score(self, submission: dict[str, Any]) -> Grade:
        lines = lines_or_variable(submission)
        if isinstance(lines, str):
            raise InvalidSubmission("only an episode from task.start() has variables")
        return self._key.grade(lines)

    def run_tool(self, name: str, arguments: dict[str, Any]) -> str:
        return query_text(self._books, arguments["sql"])

    def workspace(self) -> Fieldwork:
        return Fieldwork(self.engagement, self._sources, self._books, self._key)

    def table(self, name: str) -> list[Sequence[Any]]:
        """The header and rows of one table of the free data."""
        with closing(sqlite3.connect(":memory:")) as database:
            database.deserialize(self._books)
            rows = database.execute(f"SELECT * FROM {name}")
            return [[column[0] for column in rows.description], *rows]

    def free_data(self) -> dict[str, str]:
        tables = {name: csv_text(self.table(name)) for name in self._table_names()}
        return tables | {"statements": self._statements}

    def view(self) -> dict[str, Any]:
        tables = {name: self.table(name) for name in self._table_names()}
        return {
            "script": "audit",
            "rules": self._prompt,
            "sheets": [{"name": n, "header": t[0], "rows": t[1:]} for n, t in tables.items()],
            "accounts": NAMES,
            "hours": self.engagement.hours,
            "offers": [offer._asdict() for offer in offers(self.engagement)],
            "processes": self.engagement.processes,
        }

    def _table_names(self) -> list[str]:
        return [name for kind, name, *_ in self.table("sqlite_schema")[1:] if kind == "table"]

    def workings(self) -> str:
        return "\n".join(
            f"{number}. {fault.what} Keyed from {fault.first_day} to {fault.last_day}: "
            f"{len(fault.entries)} wrong, by {self._key.misstatement(fault.entries):,} cents in "
            f"all. The trace: {fault.trace}."
            for number, fault in enumerate(self._key.faults, 1)
        )
