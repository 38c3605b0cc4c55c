"""One statement: its table in the model, with the fact behind each figure."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import TypeVar

from fs_review.readers.structure_labels import Hint, Totality
from fs_review.readers.xbrl import concepts
from fs_review.readers.xbrl.facts import Fact, last_digit
from fs_review.readers.xbrl.grid import Row
from fs_review.readers.xbrl.locate import Located, column_period
from fs_review.tieout.model import Column, Figure, Line, Number, Period, Table

T = TypeVar("T")

_DEEPEST_INDENT = 4
_YEAR = re.compile(r"\b(19|20)\d\d\b")


class Statement:
    def __init__(self, located: Located) -> None:
        grid = located.grid
        self.kind = located.kind
        self.facts: dict[Figure, Fact] = {}
        self.concepts: dict[Line, str] = {}
        self.hints: dict[Line, Hint] = {}
        self.column_facts = [grid.column_facts(column) for column in range(len(grid.headers))]
        money = [fact for fact in grid.facts() if fact.unit == "money"]
        self.scale = commonest(fact.scale for fact in money) or Decimal(1)
        self._step = commonest(last_digit(f.digits) for f in money if f.digits) or Decimal(1)
        offsets = sorted({round(row.offset / 4) for row in grid.rows if row.label})
        lines = [self._line(row, offsets) for row in grid.rows]
        columns = [Column(header) for header in grid.headers]
        self.table = Table(located.title, columns, lines, located.caption)

    def date_columns(self) -> None:
        """For a statement whose columns are periods. One for part of the group is set apart."""
        for column, facts in zip(self.table.columns, self.column_facts, strict=True):
            column.period = column_period(facts)
            if all(fact.unit in ("other", "shares") for fact in facts):
                column.component = "memo"
            elif all(fact.dimensions for fact in facts) and not self._all_of_a_part():
                column.component = commonest(fact.dimensions[0][1] for fact in facts)
        labels = [column.label for column in self.table.columns]
        for column in self.table.columns:
            if column.period and (labels.count(column.label) > 1 or not _YEAR.search(column.label)):
                column.label = f"{column.label} ({period_text(column.period)})".lstrip()

    def line_facts(self, line: Line) -> list[Fact]:
        return [self.facts[figure] for figure in line.figures if figure in self.facts and figure]

    def lines(self, concept: re.Pattern[str]) -> Iterator[Line]:
        """Lines of that concept. Those for a part, such as one class of stock, come last."""
        found = [line for line, name in self.concepts.items() if concept.fullmatch(name)]
        return iter(sorted(found, key=self.is_part))

    def is_part(self, line: Line) -> bool:
        return all(fact.dimensions for fact in self.line_facts(line)) and not self._all_of_a_part()

    def give(self, role: str, concept: re.Pattern[str], *, last: bool = False) -> Line | None:
        """Give the role to the first, or last, whole line of that concept that has none."""
        free = [line for line in self.lines(concept) if not line.role and not self.is_part(line)]
        if not free:
            return None
        line = free[-1 if last else 0]
        line.role = role
        return line

    def with_role(self, role: str) -> Line | None:
        return next((line for line in self.table.lines if line.role == role), None)

    def tagged_sign(self, line: Line) -> int:
        """What turns the printed figures into the concept's values."""
        signs = (
            self.facts[figure].sign * (1 if figure.value > 0 else -1)
            for figure in line.figures
            if figure and figure.value and figure in self.facts
        )
        return commonest(signs) or 1

    def _all_of_a_part(self) -> bool:
        return all(fact.dimensions for fact in self.facts.values())

    def _line(self, row: Row, offsets: list[int]) -> Line:
        facts = row.facts()
        indent = sum(offset < round(row.offset / 4) for offset in offsets)
        line = Line(row.label, indent=min(indent, _DEEPEST_INDENT))
        line.monetary = not facts or any(fact.unit == "money" for fact in facts)
        steps = (last_digit(fact.digits) for fact in facts if fact.digits)
        nil_step = self._step if line.monetary else commonest(steps) or self._step
        for amount in row.amounts:
            if amount is None:
                line.figures.append(None)
                continue
            step = last_digit(amount.value) if amount.value else nil_step
            scale = amount.fact.scale if amount.fact else self.scale
            figure = Figure(plain(amount.value), plain(step), max(1, int(scale)))
            line.figures.append(figure)
            if amount.fact:
                self.facts[figure] = amount.fact
        if facts:
            self.concepts[line] = row.concept
        self.hints[line] = Hint(_totality(row))
        return line


def _totality(row: Row) -> Totality:
    whole = any(not fact.dimensions for fact in row.facts())
    if whole and concepts.CERTAIN_TOTALS.fullmatch(row.concept):
        return Totality.CERTAIN
    likely = row.ruled or concepts.LIKELY_TOTALS.fullmatch(row.concept)
    return Totality.LIKELY if likely else Totality.UNKNOWN


def commonest(items: Iterable[T]) -> T | None:
    return next((item for item, _ in Counter(items).most_common(1)), None)


def plain(number: Decimal) -> Number:
    """An int where no decimals are printed."""
    return int(number) if last_digit(number) == 1 else number


def period_text(period: Period) -> str:
    end = f"{period.end:%b} {period.end.day}, {period.end.year}"
    if period.start is None:
        return end
    return f"{round((period.end - period.start).days / 30.4)} months to {end}"
