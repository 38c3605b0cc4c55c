"""The payload of an imported task. It holds the prompt and the key as they were made, so a later
change to the checks or the wording leaves the task as it is."""

import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from fs_review.core.errors import InputError, shown
from fs_review.core.sources import Source
from fs_review.core.spec import Spec
from fs_review.review.task import ReviewTask
from fs_review.tieout.key import Break, Defect
from fs_review.tieout.model import Column, Figure, Line, Number, Period, Statements, Table

VERSION = 1
UNNAMED = "Unnamed registrant"

Json = dict[str, Any]


def store_task(
    statements: Statements, prompt: str, kinds: Sequence[str], defects: Sequence[Defect]
) -> Json:
    return {
        "version": VERSION,
        "prompt": prompt,
        "kinds": list(kinds),
        "defects": [
            {"cause": defect.cause, "breaks": [_store_break(each) for each in defect.breaks]}
            for defect in defects
        ],
        "statements": store_statements(statements),
    }


def open_stored(spec: Spec, stored: Json) -> ReviewTask:
    if stored.get("version") != VERSION:
        raise InputError(
            f"task {spec.id} has version {shown(stored.get('version'))};"
            f" this release reads {VERSION}"
        )
    try:
        defects = [
            Defect(tuple(map(_open_break, defect["breaks"])), defect["cause"])
            for defect in stored["defects"]
        ]
        statements = open_statements(stored["statements"])
        return ReviewTask(spec, statements, stored["prompt"], stored["kinds"], defects)
    except (LookupError, TypeError, ValueError, ArithmeticError) as error:
        raise InputError(f"task {spec.id} is damaged ({error!r}); import it again") from None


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
    statements = open_statements(stored["statements"])
    # Statements that name no company go by their file's name, which is seldom several words.
    is_named = " " in statements.entity and statements.entity != UNNAMED
    return source_of_statements(statements, statements.entity if is_named else "")


def store_statements(statements: Statements) -> Json:
    return {
        "entity": statements.entity,
        "caption": statements.caption,
        "negatives": statements.negatives,
        "tables": [_store_table(table) for table in statements.tables],
    }


def open_statements(stored: Json) -> Statements:
    tables = [_open_table(table) for table in stored["tables"]]
    return Statements(stored["entity"], tables, stored["caption"], stored["negatives"])


def _store_table(table: Table) -> Json:
    positions = {line: position for position, line in enumerate(table.lines)}
    return {
        "title": table.title,
        "caption": table.caption,
        "prose": table.prose,
        "columns": [
            {
                "label": column.label,
                "period": _store_period(column.period),
                "component": column.component,
                "terms": [list(term) for term in column.terms],
            }
            for column in table.columns
        ],
        "lines": [
            {
                "label": line.label,
                "figures": [figure and _store_figure(figure) for figure in line.figures],
                "role": line.role,
                "sign": line.sign,
                "terms": [[sign, positions[part]] for sign, part in line.terms],
                "period": _store_period(line.period),
                "indent": line.indent,
                "monetary": line.monetary,
            }
            for line in table.lines
        ],
    }


def _open_table(stored: Json) -> Table:
    columns = [
        Column(
            column["label"],
            _open_period(column["period"]),
            column["component"],
            [(sign, index) for sign, index in column["terms"]],
        )
        for column in stored["columns"]
    ]
    lines = [
        Line(
            line["label"],
            [figure and _open_figure(*figure) for figure in line["figures"]],
            role=line["role"],
            sign=line["sign"],
            period=_open_period(line["period"]),
            indent=line["indent"],
            monetary=line["monetary"],
        )
        for line in stored["lines"]
    ]
    for line, source in zip(lines, stored["lines"], strict=True):
        line.terms = [(sign, lines[position]) for sign, position in source["terms"]]
    return Table(stored["title"], columns, lines, stored["caption"], stored["prose"])


def _store_figure(figure: Figure) -> list[object]:
    return [_store_number(figure.value), _store_number(figure.step), figure.scale, figure.placed]


def _open_figure(value: int | str, step: int | str, scale: int, placed: bool) -> Figure:
    return Figure(_open_number(value), _open_number(step), scale, placed)


def _store_break(broken: Break) -> Json:
    exact = {name: _store_number(getattr(broken, name)) for name in ("difference", "tolerance")}
    return {
        "kind": broken.kind,
        **exact,
        "workings": broken.workings,
        "stated_cells": list(broken.stated_cells),
        "expected_cells": list(broken.expected_cells),
    }


def _open_break(stored: Json) -> Break:
    return Break(
        stored["kind"],
        _open_number(stored["difference"]),
        _open_number(stored["tolerance"]),
        stored["workings"],
        tuple(stored["stated_cells"]),
        tuple(stored["expected_cells"]),
    )


def _store_number(number: Number) -> int | str:
    """A decimal goes as text, which keeps its digits and its trailing zeros."""
    return number if isinstance(number, int) else f"{number:f}"


def _open_number(stored: int | str) -> Number:
    return stored if isinstance(stored, int) else Decimal(stored)


def _store_period(period: Period | None) -> list[str | None] | None:
    return None if period is None else [day.isoformat() if day else None for day in period]


def _open_period(stored: list[Any] | None) -> Period | None:
    if stored is None:
        return None
    start, end = stored
    return Period(start and date.fromisoformat(start), date.fromisoformat(end))
