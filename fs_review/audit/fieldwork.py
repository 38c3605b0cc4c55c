"""One episode's state: its hours, the evidence bought, and the sandbox's variables."""

import json
from collections.abc import Sequence
from typing import Any

from fs_review.audit.procedures import PROCEDURES, Engagement, Request, Sources, inquiry
from fs_review.audit.scoring import Key
from fs_review.audit.tools import (
    MOST_IN_CODE,
    QUERY_BOOKS,
    REQUEST_EVIDENCE,
    SUBMIT_ADJUSTMENTS,
    lines_or_variable,
)
from fs_review.core.errors import InvalidSubmission, LimitReached
from fs_review.core.grade import Grade
from fs_review.sandbox.python import Interpreter
from fs_review.sandbox.sql import query_text, run_query

_MOST_TEXT_IN_CODE = 24_000_000


class Fieldwork:
    def __init__(self, engagement: Engagement, sources: Sources, books: bytes, key: Key) -> None:
        self._engagement = engagement
        self._sources = sources
        self._books = books
        self._key = key
        self._bought: set[tuple[str, ...]] = set()
        self._spent = dict.fromkeys(PROCEDURES, 0)
        self._python = Interpreter()

    def run_tool(self, name: str, arguments: dict[str, Any]) -> str:
        if name == QUERY_BOOKS.name:
            return query_text(self._books, arguments["sql"])
        if name == REQUEST_EVIDENCE.name:
            return json.dumps(self._buy(arguments["requests"]), separators=(",", ":"))
        functions = {"sql": self._sql, "request_evidence": self._request_from_code}
        return self._python.run(arguments["code"], functions)

    def score(self, submission: dict[str, Any]) -> Grade:
        lines = lines_or_variable(submission)
        if isinstance(lines, str):
            held = SUBMIT_ADJUSTMENTS.validate({"lines": self._python.value(lines)})
            if "lines" not in held:
                raise InvalidSubmission(f"{lines} is None or blank, and must be a list of lines")
            lines = held["lines"]
        grade = self._key.grade(lines)
        spent = {procedure: hours / 100 for procedure, hours in self._spent.items()}
        hours = {"hours": self._engagement.hours / 100, "hours_spent": spent}
        return Grade(grade.reward, grade.details | hours)

    def close(self) -> None:
        self._python.forget()

    def _buy(self, requests: Sequence[Request]) -> dict[str, Any]:
        """All of them or none."""
        inquiries = []
        for position, request in enumerate(requests):
            try:
                inquiries.append(inquiry(request, self._engagement))
            except InvalidSubmission as error:
                raise InvalidSubmission(
                    f"requests[{position}]: {error}. Nothing was spent."
                ) from None
        new = {each.subject: each.price for each in inquiries if each.subject not in self._bought}
        price, left = sum(new.values()), self._engagement.hours - sum(self._spent.values())
        if price > left:
            raise LimitReached(
                f"that would take {price / 100:g} hours, and {left / 100:g} are left. "
                "Nothing was spent."
            )
        self._bought.update(new)
        for (procedure, *_), hours in new.items():
            self._spent[procedure] += hours
        replies = [each.answer(self._sources) for each in inquiries]
        return {"replies": replies, "hours_left": (left - price) / 100}

    def _request_from_code(self, requests: object) -> dict[str, Any]:
        is_whole = isinstance(requests, dict) and "requests" in requests
        limits = {limit.name: MOST_IN_CODE.requests for limit in REQUEST_EVIDENCE.item_limits}
        arguments = REQUEST_EVIDENCE.validate(
            requests if is_whole else {"requests": requests}, limits
        )
        return self._buy(arguments["requests"])

    def _sql(self, query: object) -> list[tuple[object, ...]]:
        sql = QUERY_BOOKS.validate({"sql": query})["sql"]
        _, *rows = run_query(self._books, sql, MOST_IN_CODE.rows, _MOST_TEXT_IN_CODE)
        text = sum(len(cell) for row in rows for cell in row if isinstance(cell, str))
        if len(rows) > MOST_IN_CODE.rows or text > _MOST_TEXT_IN_CODE:
            raise LimitReached(
                f"sql() returns at most {MOST_IN_CODE.rows} rows and {_MOST_TEXT_IN_CODE} "
                "characters. Select less."
            )
        return rows
