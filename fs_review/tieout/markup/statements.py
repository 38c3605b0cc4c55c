"""Statements as an HTML fragment, and the stylesheet that goes with it."""

from collections.abc import Mapping
from html import escape
from importlib.resources import files
from typing import NamedTuple

from fs_review.tieout.model import Cell, Line, Statements, Table
from fs_review.tieout.text import cites_notes, format_number, sentence_parts

_DEEPEST_INDENT = 4


class Mark(NamedTuple):
    """How one figure is shown."""

    # The stylesheet knows "ticked", "broken" and "involved" (compared with a broken figure).
    css_class: str
    # Shown on hover.
    title: str = ""
    # Findings that it is part of. Each becomes a link to the element with the id "finding-N".
    findings: tuple[int, ...] = ()


Marks = Mapping[str, Mark]
# The position of the table with each note number.
_Notes = Mapping[int | None, int]


def stylesheet() -> str:
    return (files("fs_review.tieout.markup") / "style.css").read_text(encoding="utf-8")


def statements_html(statements: Statements, marks: Marks | None = None) -> str:
    """A section for each table. Each figure has `data-cell`, its `Cell.id`, which keys `marks`."""
    # A note can have several tables, and a reference goes to the first.
    notes = {table.note: n for n, table in reversed(list(enumerate(statements.tables)))}
    sections = (
        _section(table, position, statements.negatives, marks or {}, notes)
        for position, table in enumerate(statements.tables)
    )
    return f'<div class="statements">\n{"".join(sections)}</div>'


def _section(table: Table, position: int, negatives: str, marks: Marks, notes: _Notes) -> str:
    caption = f'<p class="caption">{escape(table.caption)}</p>' if table.caption else ""
    if table.prose:
        lines = (_sentence(line, position, row, marks) for row, line in enumerate(table.lines))
        body = "".join(lines)
    else:
        heads = "".join(f'<th scope="col">{escape(column.label)}</th>' for column in table.columns)
        heads = '<th scope="col">Note</th>' * cites_notes(table) + heads
        rows = (
            _row(table, position, row, negatives, marks, notes) for row in range(len(table.lines))
        )
        body = (
            f'<div class="scroll" tabindex="0"><table>\n<thead><tr><td></td>{heads}</tr></thead>\n'
            f"<tbody>\n{''.join(rows)}</tbody></table></div>"
        )
    wide = " wide" if len(table.columns) > 5 else ""
    return (
        f'<section class="statement{wide}" id="table-{position}">'
        f"<h3>{escape(table.title)}</h3>{caption}{body}</section>\n"
    )


def _row(table: Table, position: int, row: int, negatives: str, marks: Marks, notes: _Notes) -> str:
    line = table.lines[row]
    indent = f"indent-{min(line.indent, _DEEPEST_INDENT)}"
    if not line.figures:
        width = len(table.columns) + 1 + cites_notes(table)
        return (
            f'<tr class="heading"><th colspan="{width}" class="{indent}">'
            f"{escape(line.label)}</th></tr>\n"
        )
    cells = []
    if cites_notes(table):
        cells.append(f'<td class="note">{_note_link(line, notes)}</td>')
    for column, figure in enumerate(line.figures):
        text = format_number(figure.value, negatives) if figure else ""
        shown = _figure(text, Cell(position, row, column), marks) if figure else ""
        cells.append(f"<td>{shown}</td>")
    opening = '<tr class="total">' if line.terms else "<tr>"
    label = f'<th scope="row" class="{indent}">{escape(line.label)}</th>'
    return f"{opening}{label}{''.join(cells)}</tr>\n"


def _note_link(line: Line, notes: _Notes) -> str:
    if line.note is None:
        return ""
    number = int(line.note.value)
    if number not in notes:
        return str(number)
    return f'<a href="#table-{notes[number]}" aria-label="Note {number}">{number}</a>'


def _sentence(line: Line, position: int, row: int, marks: Marks) -> str:
    if not line.figures:
        return f"<p>{escape(line.label)}</p>\n"
    parts = [
        _figure(text, Cell(position, row, column), marks)
        if column < len(line.figures)
        else escape(text)
        for column, text in enumerate(sentence_parts(line))
    ]
    return f"<p>{escape(line.label).format(*parts)}</p>\n"


def _figure(text: str, cell: Cell, marks: Marks) -> str:
    mark = marks.get(cell.id, Mark(""))
    classes = " ".join(filter(None, ["figure", "bracketed" * text.endswith(")"), mark.css_class]))
    title = f' title="{escape(mark.title)}"' if mark.title else ""
    links = "".join(f'<a class="ref" href="#finding-{n:d}">{n:d}</a>' for n in mark.findings)
    return f'{links}<span class="{escape(classes)}" data-cell="{cell.id}"{title}>{text}</span>'
