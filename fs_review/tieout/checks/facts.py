"""The figures of a set of statements, looked up by role and period."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from itertools import combinations

from fs_review.tieout import roles
from fs_review.tieout.checks.tie import Tie
from fs_review.tieout.model import Line, Period, Statements, Table, Term

_NONE: dict[Period, list[Term]] = {}


class Facts:
    """Lines that share a role and a period are summed."""

    def __init__(self, statements: Statements) -> None:
        self.statements = statements
        self.by_role: dict[str, dict[Period, list[Term]]] = {}
        # Lines that sum others, by family, in printed order.
        self.totals: defaultdict[str, list[tuple[Table, Line]]] = defaultdict(list)
        for table in statements.tables:
            self._add(table)

    def _add(self, table: Table) -> None:
        by_role, columns = self.by_role, table.columns
        for line in table.lines:
            if line.terms:
                self.totals[_family(line.role or "")].append((table, line))
            if line.role is None:
                continue
            for index, figure in enumerate(line.figures):
                column = columns[index]
                period = line.period or column.period
                if figure is not None and figure.placed and period is not None:
                    role = f"{line.role}:{column.component}" if column.component else line.role
                    term = line.sign, figure
                    if role in by_role:
                        by_role[role].setdefault(period, []).append(term)
                    else:
                        by_role[role] = {period: [term]}

    def __getitem__(self, role: str) -> dict[Period, list[Term]]:
        return self.by_role.get(role, _NONE)

    def during(self, role: str, period: Period) -> list[Term]:
        return self.by_role.get(role, _NONE).get(period, [])

    def at(self, role: str, day: date | None) -> list[Term]:
        """A balance, such as a line of the balance sheet."""
        return self.during(role, Period(None, day)) if day else []

    def ending(self, role: str, day: date | None) -> list[Term]:
        """The first figure whose period ends on that day."""
        return next((terms for period, terms in self[role].items() if period.end == day), [])

    def starting_with(self, prefix: str) -> list[str]:
        return [role for role in self.by_role if role.startswith(prefix)]

    def agree(self, *names: str) -> Iterator[Tie]:
        """Tie every pair, so that whichever two an auditor compares, the gap is in the key."""
        printed = [self.by_role[role] for role in names if role in self.by_role]
        for first, second in combinations(printed, 2):
            for period, stated in first.items():
                if expected := second.get(period):
                    yield Tie(stated, expected)

    def balances(self, roll: str, component: str = "") -> Iterator[tuple[date, list[Term]]]:
        """Each closing and opening balance of a roll-forward, with its date."""
        for period, terms in self[f"{roll}.closing{component}"].items():
            yield period.end, terms
        for period, terms in self[f"{roll}.opening{component}"].items():
            if period.start:
                yield period.start, terms

    def less_rise(self, role: str, period: Period) -> list[Term] | None:
        """Opening less closing balance: empty without such a line, None without both dates."""
        if not self[role]:
            return []
        opening, closing = self.at(role, period.start), self.at(role, period.end)
        if not opening or not closing:
            return None
        return [*opening, *((-sign, figure) for sign, figure in closing)]


def _family(role: str) -> str:
    """Every sum down a column belongs to one check. Its role says which."""
    if role.startswith("published."):
        # Last year's statements are a reference, and are not under review.
        return "published"
    if role in (roles.CASH_CHANGE, roles.CLOSING_CASH):
        return "cash"
    if role.startswith(roles.CLOSING_EQUITY):
        return "equity"
    return "note" if role.endswith(".closing") else "cast"


def terms_in_column(line: Line, column: int) -> list[Term]:
    return [
        (sign, figure) for sign, part in line.terms if (figure := part.figures[column]) is not None
    ]
