"""Says in words exactly which sums and comparisons a real set of statements is graded on.

A reader cannot tie everything that the rules describe. Whatever it left untied is put out of
scope here, so that an agent which keeps to the prompt is never marked wrong for a true finding.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import combinations, product

from fs_review.review.dating import is_balance, period_words, time_of
from fs_review.tieout.checks import Tie
from fs_review.tieout.model import Figure, Line, Period, Statements, Table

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
_GENERAL = (
    "These statements leave out the lines that no rule covers. The list below is the whole"
    " scope: do not report a sum or a comparison that it does not name, even where a rule's"
    " wording would cover it. Numbers inside labels are out of scope too.",
    "Skip a sum where its total is blank, or all of its parts are. A formula takes each line with"
    " its printed sign. “A” to “B” adds those two lines and the lines between, less any that a"
    " subtotal or a closing balance among them has taken in. A formula of columns holds in each"
    " row of money amounts.",
    "A comparison is made for the dates or periods given with it, between whichever of its sides"
    " are printed for the same one. An opening balance has the date on which the period before it"
    " ends. In a ratio, scale each figure as its caption or label says.",
)


def describe_scope(statements: Statements, ties: Sequence[Tie]) -> tuple[str, ...]:
    """Call it before planting, so that no word can depend on a defect."""
    sums = {tie.stated[0][1]: tie.kind for tie in ties if tie.kind in _DOWN}
    lines = [*_GENERAL]
    lines += filter(None, (_describe_sums(table, sums) for table in statements.tables))
    lines += _describe_balance(statements, [tie for tie in ties if tie.kind == _BALANCE])
    return (*lines, *_Comparisons(statements).describe(ties))


def _describe_balance(statements: Statements, ties: Sequence[Tie]) -> Iterator[str]:
    for table in statements.tables:
        names = {f: name for line, name in _names(table).items() for f in line.figures if f}
        pairs = (_equation(tie, names) for tie in ties if tie.subject in names)
        if listed := "; ".join(dict.fromkeys(pairs)):
            yield f"Comparisons under {_BALANCE}. At each date of “{table.title}”: {listed}."


def _describe_sums(table: Table, sums: dict[Figure, str]) -> str:
    names, headings = _names(table), _headings(table)
    by_kind: dict[str, list[str]] = {}
    for line in table.lines:
        kinds = dict.fromkeys(sums[figure] for figure in line.figures if figure and figure in sums)
        if kinds:
            by_kind.setdefault(" or ".join(sorted(kinds)), []).append(_total(table, line, names))
    across = [
        f"{heading} = {_formula([(sign, headings[index]) for sign, index in column.terms])}"
        for column, heading in zip(table.columns, headings, strict=True)
        if column.terms
    ]
    if across:
        by_kind[_ACROSS] = across
    parts = [f"Under {kind}: {'; '.join(totals)}." for kind, totals in by_kind.items()]
    return f"Sums in {table.title}. {' '.join(parts)}" if parts else ""


def _total(table: Table, line: Line, names: dict[Line, str]) -> str:
    parts = [part for _, part in line.terms]
    is_run = len(parts) > 3 and parts == _open_lines(table, parts[0], line)
    if is_run and all(sign > 0 for sign, _ in line.terms):
        return f"{names[line]} = {names[parts[0]]} to {names[parts[-1]]}"
    return f"{names[line]} = {_formula([(sign, names[part]) for sign, part in line.terms])}"


def _open_lines(table: Table, first: Line, total: Line) -> list[Line]:
    """The lines from `first` down to the total that no subtotal among them has taken in."""
    between = table.lines[table.lines.index(first) : table.lines.index(total)]
    summed = {part for line in between for _, part in line.terms}
    return [line for line in between if line.figures and line not in summed]


def _names(table: Table) -> dict[Line, str]:
    lines = [line for line in table.lines if line.figures]
    return dict(zip(lines, _quoted([line.label for line in lines]), strict=True))


def _headings(table: Table) -> list[str]:
    return list(_quoted([column.label for column in table.columns]))


def _quoted(labels: list[str]) -> Iterator[str]:
    counts, seen = Counter(labels), Counter[str]()
    for label in labels:
        seen[label] += 1
        yield f"“{label}”" + (f" (no. {seen[label]} of that name)" if counts[label] > 1 else "")


def _formula(terms: list[tuple[int, str]]) -> str:
    return " ".join(f"{'+' if sign > 0 else '−'} {name}" for sign, name in terms).removeprefix("+ ")


class _Comparisons:
    """Each wording names exactly the ties that are graded: the shortest that does is used."""

    def __init__(self, statements: Statements) -> None:
        # A figure's row or column, which its date narrows down; and its very cell.
        self._places: dict[Figure, str] = {}
        self._cells: dict[Figure, str] = {}
        self._times: dict[Figure, Period] = {}
        self._printed: defaultdict[str, list[Figure]] = defaultdict(list)
        for table in statements.tables:
            headings = _headings(table)
            for line, name in _names(table).items():
                for index, figure in enumerate(line.figures):
                    if figure and line.role:
                        column = f"in the column {headings[index]}"
                        self._cells[figure] = f"{name} {column} [{table.title}]"
                        # A statement whose rows carry the dates may run over several tables.
                        row = "each balance" if is_balance(line.role) else f"“{line.label}”"
                        place = f"{row} {column}" if line.period else f"{name} [{table.title}]"
                        self._places[figure] = place
                        self._printed[place].append(figure)
                        if period := line.period or table.columns[index].period:
                            self._times[figure] = time_of(line.role, period)

    def describe(self, ties: Sequence[Tie]) -> Iterator[str]:
        for kind in dict.fromkeys(tie.kind for tie in ties if tie.kind not in _WITHIN_A_TABLE):
            by_time: dict[str, list[str]] = {}
            for group in self._groups([tie for tie in ties if tie.kind == kind]):
                for words, periods in self._comparisons(group).items():
                    by_time.setdefault(_times(periods), []).append(words)
            groups = (f"{when}: {'; '.join(named)}." for when, named in by_time.items())
            yield f"Comparisons under {kind}. {' '.join(groups)}"

    def _comparisons(self, group: list[Tie]) -> dict[str, set[Period]]:
        equal = {frozenset(tie.figures()) for tie in group if _is_plain(tie)}
        places = [*dict.fromkeys(self._places[f] for tie in group for f in tie.figures())]
        periods = {self._time(tie) for tie in group}
        is_chain = len(places) > 2 and all(map(_is_plain, group))
        if is_chain and all(self._pairs(places, period) <= equal for period in periods):
            return {" = ".join(places): periods}
        worded: dict[str, set[Period]] = {}
        for tie in group:
            named = [self._places[figure] for figure in tie.figures()]
            if _is_plain(tie):
                is_exact = self._pairs(named, self._time(tie)) <= equal
            else:
                is_exact = all(
                    self._found(self._places[figure], self._times[figure]) == [figure]
                    for figure in tie.figures()
                )
            words = self._words(tie, self._places if is_exact else self._cells)
            worded.setdefault(words, set()).add(self._time(tie))
        return worded

    def _words(self, tie: Tie, places: dict[Figure, str]) -> str:
        period = self._time(tie)
        ends = {Period(None, period.end): " at the end"} if period.start else {}
        ends |= {Period(None, period.start): " at the start"} if period.start else {}
        names = {f: places[f] + ends.get(self._times[f], "") for f in tie.figures()}
        words = _equation(tie, names)
        return f"{words} ÷ {_formula([(tie.per[0], names[tie.per[1]])])}" if tie.per else words

    def _time(self, tie: Tie) -> Period:
        times = [self._times[figure] for figure in tie.figures()]
        return next((time for time in times if time.start), times[0])

    def _found(self, place: str, time: Period) -> list[Figure]:
        """What a reader would take those words to mean."""
        return [figure for figure in self._printed[place] if self._times.get(figure, time) == time]

    def _pairs(self, places: list[str], time: Period) -> set[frozenset[Figure]]:
        return {
            frozenset(pair)
            for one, other in combinations(places, 2)
            for pair in product(self._found(one, time), self._found(other, time))
        }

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


def _is_plain(tie: Tie) -> bool:
    """Two figures that should be printed alike."""
    return len(tie.figures()) == 2 and tie.stated[0][0] == tie.expected[0][0]


def _equation(tie: Tie, names: dict[Figure, str]) -> str:
    first = tie.stated[0][0]
    return " = ".join(
        _formula([(first * sign, names[figure]) for sign, figure in side])
        for side in (tie.stated, tie.expected)
    )


def _times(periods: set[Period]) -> str:
    ordered = sorted(periods, key=lambda period: (period.end, period.start or date.min))
    return f"{'For the' if ordered[0].start else 'At'} {' and '.join(map(period_words, ordered))}"
