"""The payload of an imported task. It holds the prompt and the key as they were made, so a later
change to the checks or the wording leaves the task as it is."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import NonNegativeInt, PlainSerializer, StrictInt

from fs_review.core.errors import InputError, shown
from fs_review.core.sources import Source
from fs_review.core.spec import Spec
from fs_review.core.validation import as_json, validated
from fs_review.review.task import ReviewTask
from fs_review.tieout.key import Break, Defect
from fs_review.tieout.model import Column, Figure, Line, Period, Statements, Table

VERSION = 1
UNNAMED = "Unnamed registrant"

Json = dict[str, Any]
# A decimal goes as text, which keeps its digits and its trailing zeros.
_Number = Annotated[
    StrictInt | Decimal, PlainSerializer(lambda n: n if isinstance(n, int) else f"{n:f}")
]


@dataclass(slots=True)
class _Line:
    label: str
    # Value, step, scale, placed.
    figures: list[tuple[_Number, _Number, int, bool] | None]
    role: str | None
    sign: int
    # Sign, and the position of the part.
    terms: list[tuple[int, NonNegativeInt]]
    period: Period | None
    indent: int
    monetary: bool


@dataclass(slots=True)
class _Table:
    title: str
    caption: str
    prose: bool
    columns: list[Column]
    lines: list[_Line]

    def __post_init__(self) -> None:
        if any(part >= len(self.lines) for line in self.lines for _, part in line.terms):
            raise ValueError(f"a total in {shown(self.title)} sums a line that is not there")


@dataclass(slots=True)
class _Statements:
    entity: str
    caption: str
    negatives: Literal["brackets", "minus"]
    tables: list[_Table]


@dataclass(slots=True)
class _Break:
    kind: str
    difference: _Number
    tolerance: _Number
    workings: str
    stated_cells: tuple[str, ...]
    expected_cells: tuple[str, ...]


@dataclass(slots=True)
class _Defect:
    cause: str
    breaks: list[_Break]


@dataclass(slots=True)
class _Task:
    version: int
    prompt: str
    kinds: list[str]
    defects: list[_Defect]
    statements: _Statements


def store_task(
    statements: Statements, prompt: str, kinds: Sequence[str], defects: Sequence[Defect]
) -> Json:
    key = [_Defect(d.cause, [_Break(**asdict(each)) for each in d.breaks]) for d in defects]
    return as_json(_Task(VERSION, prompt, list(kinds), key, _stored(statements)))


def open_stored(spec: Spec, stored: Json) -> ReviewTask:
    task = _validated(stored, f"task {spec.id}")
    defects = [
        Defect(tuple(Break(**asdict(each)) for each in defect.breaks), defect.cause)
        for defect in task.defects
    ]
    return ReviewTask(spec, _opened(task.statements), task.prompt, task.kinds, defects)


def store_statements(statements: Statements) -> Json:
    return as_json(_stored(statements))


def source_of_statements(statements: Statements, company: str) -> Source:
    lines = [line for table in statements.tables for line in table.lines]
    columns = [column for table in statements.tables for column in table.columns]
    dated: list[Line | Column] = [*lines, *columns]
    return Source.of(
        (
            (" ".join(re.findall(r"\w+", line.label.casefold())), figure.value)
            for line in lines
            for figure in filter(None, line.figures)
        ),
        company,
        max((str(each.period.end) for each in dated if each.period), default=""),
    )


def stored_source(stored: Json) -> Source:
    statements = _opened(_validated(stored, "a task").statements)
    # Statements that name no company go by their file's name, which is seldom several words.
    is_named = " " in statements.entity and statements.entity != UNNAMED
    return source_of_statements(statements, statements.entity if is_named else "")


def _validated(stored: Json, name: str) -> _Task:
    if (version := stored.get("version")) != VERSION:
        raise InputError(f"{name} has version {shown(version)}; this release reads {VERSION}")
    return validated(_Task, stored, f"{name} is damaged, so import it again: its file")


def _stored(statements: Statements) -> _Statements:
    tables = [
        _Table(table.title, table.caption, table.prose, table.columns, _stored_lines(table))
        for table in statements.tables
    ]
    return _Statements(statements.entity, statements.caption, statements.negatives, tables)


def _stored_lines(table: Table) -> list[_Line]:
    positions = {line: position for position, line in enumerate(table.lines)}
    return [
        _Line(
            line.label,
            [(f.value, f.step, f.scale, f.placed) if f else None for f in line.figures],
            line.role,
            line.sign,
            [(sign, positions[part]) for sign, part in line.terms],
            line.period,
            line.indent,
            line.monetary,
        )
        for line in table.lines
    ]


def _opened(stored: _Statements) -> Statements:
    tables = [
        Table(table.title, table.columns, _opened_lines(table), table.caption, table.prose)
        for table in stored.tables
    ]
    return Statements(stored.entity, tables, stored.caption, stored.negatives)


def _opened_lines(table: _Table) -> list[Line]:
    lines = [
        Line(
            line.label,
            [figure and Figure(*figure) for figure in line.figures],
            line.role,
            line.sign,
            period=line.period,
            indent=line.indent,
            monetary=line.monetary,
        )
        for line in table.lines
    ]
    for line, stored in zip(lines, table.lines, strict=True):
        line.terms = [(sign, lines[position]) for sign, position in stored.terms]
    return lines
