"""Figures that no sum covers, such as interest paid, agreed to where the filing repeats them."""

from collections.abc import Collection

from fs_review.readers.xbrl.facts import FactIndex
from fs_review.readers.xbrl.notes import finest, in_units
from fs_review.readers.xbrl.statement import Statement
from fs_review.tieout.model import Column, Figure, Line, Table
from fs_review.tieout.tie_out import repeat_role


def find_repeats(
    statement: Statement, position: int, covered: Collection[Figure], index: FactIndex
) -> Table | None:
    """`position` is the statement's place among the tables."""
    lines = []
    heading = ""
    for number, line in enumerate(statement.table.lines):
        heading = heading if line.figures else line.label.rstrip(":")
        figures = [
            None if figure is None or figure in covered else _repeat(statement, figure, index)
            for figure in line.figures
        ]
        if any(figures):
            label = f"{heading}: {line.label}" if heading and len(line.label) < 20 else line.label
            role = repeat_role(position, number)
            lines.append(Line(label, figures, role, monetary=line.monetary))
    columns = [Column(column.label) for column in statement.table.columns]
    title = f"Repeated elsewhere in the filing: {statement.table.title}"
    return Table(title, columns, lines) if lines else None


def _repeat(statement: Statement, figure: Figure, index: FactIndex) -> Figure | None:
    fact = statement.facts.get(figure)
    if fact is None:
        return None
    other = finest(
        other
        for other in index.of(fact.concept)
        if (other.period, other.dimensions, other.unit) == (fact.period, fact.dimensions, fact.unit)
        and other.element is not fact.element
        # Two tags may be wrapped round the same printed digits.
        and fact.element not in (other.element.getparent(), *other.element)
    )
    sign = fact.sign * (-1 if figure.value < 0 else 1)
    return in_units(other, fact.scale, sign) if other else None
