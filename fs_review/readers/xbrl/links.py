"""Roles that join one statement to another, given only where the two should really agree."""

from collections.abc import Iterator

from fs_review.readers.xbrl import concepts
from fs_review.readers.xbrl.statement import Statement, commonest
from fs_review.tieout.checks import Tie, find_ties
from fs_review.tieout.model import Column, Figure, Line, Period, Statements
from fs_review.tieout.tie_out import is_finding

# These ties rest on a filer's tags meaning the same in two places, which they may not.
_BY_TAG = ("net_income_mismatch", "equity_balance_mismatch", "oci_mismatch", "eps_error")
# A figure's role, component and period.
_Key = tuple[str | None, str | None, Period | None]


def link_profit(income: Statement, other: Statement) -> None:
    """Cash flows and comprehensive income start from the group's profit or from the parent's."""
    whole, parent = (income.with_role(f"income.{name}_income") for name in ("net", "parent"))
    line = next((x for x in other.concepts if concepts.PROFIT.fullmatch(other.concepts[x])), None)
    if line is None or whole is None or line.role:
        return
    line.sign = other.tagged_sign(line)
    is_parents = False
    if parent:
        by_tag = other.concepts[line] == income.concepts.get(parent) != income.concepts.get(whole)
        matches = [len(_amounts(other, line) & _amounts(income, x)) for x in (whole, parent)]
        is_parents = matches[1] > matches[0] or (matches[1] == matches[0] and by_tag)
    if not is_parents:
        line.role = f"{other.kind}.net_income"
    elif other.kind == "cash_flow":
        line.role = "cash_flow.parent_income"


def link_equity(equity: Statement, balance: Statement | None, income: Statement | None) -> None:
    mezzanine = bool(balance and any(balance.lines(concepts.MEZZANINE)))
    minority = bool(balance and balance.with_role("balance.nci"))
    minority |= bool(income and income.with_role("income.parent_income"))
    names = {name for name, _, _ in _cells(equity)}
    if minority and "nci" not in names and "parent_equity" not in names:
        _as_parents(equity)
    # Redeemable holders take their share of profit outside equity, and some filers put the
    # minority's share in a row of other changes.
    minority_cells = ((line, figure) for name, line, figure in _cells(equity) if name == "nci")
    shown = any("net_income" in str(line.role) and figure.value for line, figure in minority_cells)
    for name, line, figure in _cells(equity):
        role = (line.role or "").partition(":")[0]
        if role == "equity.net_income":
            partial = name in (None, "nci") and minority and (mezzanine or not shown)
            fact = equity.facts.get(figure)
            if partial or (fact and "Comprehensive" in fact.concept):
                figure.placed = False
        if role == "equity.oci" and minority and (name == "aoci" or mezzanine):
            figure.placed = False
    treasury = balance and balance.with_role("balance.treasury")
    if treasury:
        # Always a deduction, whether or not each statement prints it in brackets.
        held = (f for name, x, f in _cells(equity) if name == "treasury" and x.terms)
        treasury.sign = _usual_sign(held) * _usual_sign(iter(treasury.figures))


def link_comprehensive(statement: Statement) -> None:
    statement.give("comprehensive.other", concepts.OTHER_COMPREHENSIVE, last=True)


def withdraw_repeats(statements: list[Statement]) -> None:
    """Figures that share a role and period are summed, so a second printing must not count."""
    seen: set[_Key] = set()
    for statement in statements:
        here: set[_Key] = set()
        for line in sorted(statement.table.lines, key=lambda line: not line.terms):
            for column, figure in zip(statement.table.columns, line.figures, strict=False):
                key = line.role, column.component, line.period or column.period
                if figure and line.role and figure.placed:
                    figure.placed = key not in seen
                    may_be_split = line.role.startswith(("balance.", "income.nci", "equity.net_"))
                    (here if may_be_split and not line.terms else seen).add(key)
        seen |= here


def withdraw_unlike(statements: Statements) -> list[str]:
    """Two lines that differ in most periods are taken to be unlike things, and are reported so.

    One wrong figure leaves the other periods agreeing, and so stays a finding.
    """
    homes = {
        figure: (table.title, line, column)
        for table in statements.tables
        for line in table.lines
        for column, figure in zip(table.columns, line.figures, strict=False)
    }
    groups: dict[tuple[object, ...], list[Tie]] = {}
    for tie in find_ties(statements):
        if tie.kind in _BY_TAG:
            sides = (_role(*homes[side[0][1]][1:]) for side in (tie.stated, tie.expected))
            groups.setdefault((tie.kind, *sides), []).append(tie)
    notes = []
    for (kind, _, expected), ties in groups.items():
        live = [tie for tie in ties if all(figure.placed for figure in tie.figures())]
        broken = {tie.expected[0][1] for tie in live if is_finding(tie)}
        compared = {tie.expected[0][1] for tie in live}
        is_core = expected in ("balance.retained_earnings", "balance.total_equity")
        least = 2 if is_core or kind in ("net_income_mismatch", "eps_error") else 1
        if len(broken) >= least and 2 * len(broken) > len(compared):
            for tie in ties:
                for _, figure in tie.stated:
                    figure.placed = False
            one, other = (homes[side[0][1]] for side in (ties[0].stated, ties[0].expected))
            notes.append(
                f"{_place(*one)} is not agreed to {_place(*other)}: they differ in most periods,"
                " so they may not be the same thing"
            )
    return notes


def _role(line: Line, column: Column) -> str:
    role = (line.role or "").replace(".opening", ".closing")
    return f"{role}:{column.component}" if column.component else role


def _place(title: str, line: Line, column: Column) -> str:
    return f"“{column.label if column.component else line.label}” ({title})"


def _amounts(statement: Statement, line: Line) -> set[object]:
    pairs = zip(statement.table.columns, line.figures, strict=True)
    return {(column.period, line.sign * figure.value) for column, figure in pairs if figure}


def _cells(equity: Statement) -> Iterator[tuple[str | None, Line, Figure]]:
    """Each figure that has a role, with its component."""
    for line in equity.table.lines:
        for column, figure in zip(equity.table.columns, line.figures, strict=False):
            if figure and line.role:
                yield column.component or line.role.partition(":")[2] or None, line, figure


def _as_parents(equity: Statement) -> None:
    """A statement with no place for the minority totals the parent's equity alone."""
    for column in equity.table.columns:
        if column.period is None and column.component is None:
            column.component = "parent_equity"
    if any(column.period for column in equity.table.columns):
        for line in equity.table.lines:
            if line.role and ":" not in line.role:
                line.role += ":parent_equity"


def _usual_sign(figures: Iterator[Figure | None]) -> int:
    return commonest(1 if f.value > 0 else -1 for f in figures if f and f.value) or 1
