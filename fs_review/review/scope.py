"""Says in words exactly which sums and comparisons a real set of statements is graded on.

A reader cannot tie everything that the rules describe. Whatever it left untied is put out of
scope here, so that an agent which keeps to the prompt is never marked wrong for a true finding.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from fs_review.tieout.checks import Tie
from fs_review.tieout.model import Column, Figure, Line, Period, Statements, Table, Term

_DOWN = (
    "casting_error",
    "cash_rollforward_error",
    "retained_earnings_mismatch",
    "equity_rollforward_error",
    "note_rollforward_error",
)
_ACROSS = "cross_casting_error"
_BALANCE = "unbalanced_balance_sheet"
_WITHIN_A_TABLE = (*_DOWN, _ACROSS, _BALANCE)
_PLAINLY_A_TOTAL = re.compile(r"total\b|.*\b(operating|investing|financing) activities$", re.I)
_GENERAL = (
    "These are real statements, less the lines that no rule covers. The list below is the whole"
    " scope: do not report a sum or a comparison that it does not name, even where a rule's"
    " wording would cover it. Numbers inside labels are out of scope too.",
    "Skip a sum where its total is blank, or all of its parts are. Unless a formula is given for"
    " it, a total adds the lines of its section with their printed signs, and a closing balance"
    " adds the movements above it to the balance before them. “A” to “B” adds those two lines and"
    " the lines between. In every sum, lines that a subtotal or a closing balance has taken in are"
    " not counted again.",
    "A comparison is made for the dates or periods given with it, between whichever of its sides"
    " are printed for the same one. An opening balance has the date on which the period before it"
    " ends. In a ratio, scale each figure as its caption or label says.",
)


def describe_scope(statements: Statements, ties: Sequence[Tie]) -> tuple[str, ...]:
    """Call it before planting: the words are then the same for a clean task and its variants."""
    sums = {tie.stated[0][1]: tie.kind for tie in ties if tie.kind in _DOWN}
    lines = [*_GENERAL]
    lines += filter(None, (_describe_sums(table, sums) for table in statements.tables))
    lines += _describe_balance(statements, [tie for tie in ties if tie.kind == _BALANCE])
    return (*lines, *_Comparisons(statements).describe(ties))


def _describe_balance(statements: Statements, ties: Sequence[Tie]) -> Iterator[str]:
    names = {
        figure: _name(table, line)
        for table in statements.tables
        for line in table.lines
        for figure in filter(None, line.figures)
    }
    pairs = (f"{_side(tie.stated, names)} = {_side(tie.expected, names)}" for tie in ties)
    if listed := "; ".join(dict.fromkeys(pairs)):
        yield f"Comparisons under {_BALANCE}. At each date of the balance sheet: {listed}."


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
        is_plain = len(parts) > 2 and _PLAINLY_A_TOTAL.match(line.label)
        if rolls or (is_plain and _opens_section(table, parts[0])):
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
        # Each figure that has a role: where it stands, and its date or period.
        self._places: dict[Figure, str] = {}
        self._rows: dict[Figure, str] = {}
        self._times: dict[Figure, Period] = {}
        for table in statements.tables:
            for line in table.lines:
                for column, figure in zip(table.columns, line.figures, strict=False):
                    if figure and line.role and (period := line.period or column.period):
                        self._places[figure] = _place(table, line, column)
                        self._rows[figure] = _row(table, line, column)
                        self._times[figure] = _time(line.role, period)

    def describe(self, ties: Sequence[Tie]) -> Iterator[str]:
        for kind in dict.fromkeys(tie.kind for tie in ties if tie.kind not in _WITHIN_A_TABLE):
            by_time: dict[str, list[str]] = {}
            for words, periods in self._comparisons([tie for tie in ties if tie.kind == kind]):
                by_time.setdefault(_times(periods), []).append(words)
            groups = (f"{when}: {'; '.join(named)}." for when, named in by_time.items())
            yield f"Comparisons under {kind}. {' '.join(groups)}"

    def _comparisons(self, ties: list[Tie]) -> Iterator[tuple[str, set[Period]]]:
        for group in self._groups(ties):
            figures = dict.fromkeys(figure for tie in group for figure in tie.figures())
            places = dict.fromkeys(self._places[figure] for figure in figures)
            periods = {self._times[tie.expected[0][1]] for tie in group}
            implied = (f for f, place in self._places.items() if place in places)
            exact = all(f in figures for f in implied if self._times[f] in periods)
            if exact and len(places) > 2 and all(len(tie.figures()) == 2 for tie in group):
                yield " = ".join(places), periods
                continue
            pairs: dict[str, set[Period]] = {}
            names = self._places if exact else self._rows
            for tie in group:
                pair = f"{_side(tie.stated, names)} = {_side(tie.expected, names)}"
                pair += f" ÷ {_side([tie.per], names)}" if tie.per else ""
                pairs.setdefault(pair, set()).add(self._times[tie.expected[0][1]])
            yield from pairs.items()

    def _groups(self, ties: list[Tie]) -> list[list[Tie]]:
        """Ties that share a place go together, so that one chain of equals can name them all."""
        groups: list[tuple[set[str], list[Tie]]] = []
        for tie in ties:
            places = {self._places[figure] for figure in tie.figures()}
            joined = [group for group in groups if group[0] & places]
            groups = [group for group in groups if not group[0] & places]
            members = [member for _, others in joined for member in others]
            groups.append((places.union(*(names for names, _ in joined)), [*members, tie]))
        return [members for _, members in groups]


def _side(terms: list[Term], names: dict[Figure, str]) -> str:
    places = [(sign, names[figure]) for sign, figure in terms]
    return _formula(places) if len(places) > 1 else places[0][1]


def _row(table: Table, line: Line, column: Column) -> str:
    part = f" in the column “{column.label}”" if column.component or line.period else ""
    return f"{_name(table, line)}{part} [{table.title}]"


def _place(table: Table, line: Line, column: Column) -> str:
    if line.period is None:
        return _row(table, line, column)
    # The rows carry the dates, and one statement may run over several such tables.
    is_balance = re.search(r"\.(opening|closing)", line.role or "")
    row = "each balance" if is_balance else f"“{line.label}”"
    return f"{row} in the column “{column.label}”"


def _time(role: str, period: Period) -> Period:
    if ".opening" in role and period.start:
        return Period(None, period.start)
    return Period(None, period.end) if ".closing" in role else period


def _times(periods: set[Period]) -> str:
    ordered = sorted(periods, key=lambda period: (period.end, period.start or date.min))
    words = [
        f"{round((end - start).days / 30.4)} months to {_day(end)}" if start else _day(end)
        for start, end in ordered
    ]
    return f"{'For the' if ordered[0].start else 'At'} {' and '.join(words)}"


def _day(day: date) -> str:
    return f"{day.day} {day:%b %Y}"
