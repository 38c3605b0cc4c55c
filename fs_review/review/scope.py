"""Says in words exactly which sums and comparisons a real set of statements is graded on.

A reader cannot tie everything that the rules describe. Whatever it left untied is put out of
scope here, so that an agent which keeps to the prompt is never marked wrong for a true finding.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from fs_review.review.checks import Tie
from fs_review.review.model import Column, Figure, Line, Period, Statements, Table, Term

_DOWN = (
    "casting_error",
    "cash_rollforward_error",
    "retained_earnings_mismatch",
    "equity_rollforward_error",
    "note_rollforward_error",
)
_ACROSS = "cross_casting_error"
_SELF_EXPLAINED = (*_DOWN, _ACROSS, "unbalanced_balance_sheet")
_PLAINLY_A_TOTAL = re.compile(r"total\b|.*\b(operating|investing|financing) activities$", re.I)
_GENERAL = (
    "These are real statements, less the lines that no rule covers. The list below is the whole"
    " scope: do not report a sum or a comparison that it does not name, even where a rule's"
    " wording would cover it. Numbers inside labels are out of scope too.",
    "A sum is tested only where its total and at least one of its parts are printed. Unless a"
    " formula is given for it, a total adds the lines of its section with their printed signs,"
    " and a closing balance adds the movements above it to the balance before them. “A” to “B” adds"
    " those two lines and the lines between. Lines inside a subtotal are never counted again.",
)


def describe_scope(statements: Statements, ties: Sequence[Tie]) -> tuple[str, ...]:
    """Call it before planting: the words are then the same for a clean task and its variants."""
    sums = {tie.stated[0][1]: tie.kind for tie in ties if tie.kind in _DOWN}
    lines = [*_GENERAL]
    lines += filter(None, (_describe_sums(table, sums) for table in statements.tables))
    return (*lines, *_Comparisons(statements).describe(ties))


def _describe_sums(table: Table, sums: dict[Figure, str]) -> str:
    by_kind: dict[str, list[str]] = {}
    for line in table.lines:
        kinds = dict.fromkeys(sums[figure] for figure in line.figures if figure and figure in sums)
        if kinds:
            by_kind.setdefault(" or ".join(sorted(kinds)), []).append(_total(table, line))
    across = [
        f"“{column.label}” = "
        + _formula([(sign, f"“{table.columns[index].label}”") for sign, index in column.terms])
        for column in table.columns
        if column.terms
    ]
    if across:
        by_kind[_ACROSS] = across
    parts = [f"Under {kind}: {'; '.join(totals)}." for kind, totals in by_kind.items()]
    return f"Sums in {table.title}. {' '.join(parts)}" if parts else ""


def _total(table: Table, line: Line) -> str:
    name = _name(table, line)
    parts = [part for _, part in line.terms]
    if all(sign > 0 for sign, _ in line.terms) and parts == _open_lines(table, parts[0], line):
        rolls = ".closing" in (line.role or "") and line.role != "cash_flow.closing"
        if rolls or (_PLAINLY_A_TOTAL.match(line.label) and _opens_section(table, parts[0])):
            return name
        if len(parts) > 3:
            first, last = _name(table, parts[0]), _name(table, parts[-1])
            return f"{name} = {first} to {last}"
    return f"{name} = {_formula([(sign, _name(table, part)) for sign, part in line.terms])}"


def _open_lines(table: Table, first: Line, total: Line) -> list[Line]:
    """The lines from `first` down to the total that no subtotal among them has taken in."""
    between = table.lines[table.lines.index(first) : table.lines.index(total)]
    summed = {part for line in between for _, part in line.terms}
    return [line for line in between if line.figures and line not in summed]


def _opens_section(table: Table, line: Line) -> bool:
    while line.terms and table.lines.index(line.terms[0][1]) < table.lines.index(line):
        line = line.terms[0][1]
    position = table.lines.index(line)
    return position == 0 or not table.lines[position - 1].figures


def _name(table: Table, line: Line) -> str:
    namesakes = [other for other in table.lines if other.label == line.label and other.figures]
    if len(namesakes) == 1:
        return f"“{line.label}”"
    return f"“{line.label}” (no. {namesakes.index(line) + 1} of that name)"


def _formula(terms: list[tuple[int, str]]) -> str:
    return " ".join(f"{'+' if sign > 0 else '−'} {name}" for sign, name in terms).removeprefix("+ ")


class _Comparisons:
    def __init__(self, statements: Statements) -> None:
        self._homes: dict[Figure, tuple[Table, Line, Column]] = {
            figure: (table, line, column)
            for table in statements.tables
            for line in table.lines
            for column, figure in zip(table.columns, line.figures, strict=False)
            if figure
        }

    def describe(self, ties: Sequence[Tie]) -> Iterator[str]:
        by_kind: dict[str, dict[str, set[Period]]] = {}
        for tie in ties:
            if tie.kind not in _SELF_EXPLAINED:
                pair = f"{self._side(tie.stated)} against {self._side(tie.expected)}"
                pair += f" ÷ {self._side([tie.per])}" if tie.per else ""
                by_kind.setdefault(tie.kind, {}).setdefault(pair, set()).add(self._when(tie))
        for kind, pairs in by_kind.items():
            by_time: dict[str, list[str]] = {}
            for pair, periods in pairs.items():
                by_time.setdefault(_times(periods), []).append(pair)
            groups = (f"{when}: {'; '.join(named)}." for when, named in by_time.items())
            yield f"Comparisons under {kind}. {' '.join(groups)}"

    def _side(self, terms: list[Term]) -> str:
        places = [(sign, self._place(figure)) for sign, figure in terms]
        return _formula(places) if len(places) > 1 else places[0][1]

    def _place(self, figure: Figure) -> str:
        table, line, column = self._homes[figure]
        if line.period is None:
            return f"{_name(table, line)} [{table.title}]"
        # The rows carry the dates, and one statement may run over several such tables.
        is_balance = re.search(r"\.(opening|closing)", line.role or "")
        row = "each balance" if is_balance else f"“{line.label}”"
        return f"{row} in the column “{column.label}” [{table.title}]"

    def _when(self, tie: Tie) -> Period:
        _, line, column = self._homes[tie.expected[0][1]]
        period = line.period or column.period
        assert period is not None
        return Period(None, period.end) if ".closing" in (line.role or "") else period


def _times(periods: set[Period]) -> str:
    ordered = sorted(periods, key=lambda period: (period.end, period.start or date.min))
    words = [
        f"{round((end - start).days / 30.4)} months to {_day(end)}" if start else _day(end)
        for start, end in ordered
    ]
    return f"{'For the' if ordered[0].start else 'At'} {' and '.join(words)}"


def _day(day: date) -> str:
    return f"{day.day} {day:%b %Y}"
