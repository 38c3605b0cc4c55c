"""Roles that join one statement to another, given only where the two should really agree."""

import re
from collections.abc import Iterator

from fs_review.readers.dates import months_between
from fs_review.readers.engine.grid import Draft
from fs_review.tieout import roles
from fs_review.tieout.checks.facts import Facts
from fs_review.tieout.checks.tie import Tie
from fs_review.tieout.model import Figure, Line, Period, Statements

_ALL_EQUITY = re.compile(r"\b(equity|total|funds|capital|net assets|shares?|stock)\b")


def link_profit(income: Draft, other: Draft) -> None:
    """Cash flows and comprehensive income start from the group's profit or from the parent's."""
    whole, parent = income.with_role(roles.NET_INCOME), income.with_role(roles.PARENT_INCOME)
    entry = next(iter(other.having("net_income", "parent_income")), None)
    if entry is None or whole is None or entry.line.role:
        return
    entry.line.sign = entry.sign
    is_parents = False
    if parent:
        own = _amounts(other, entry.line)
        matches = [len(own & _amounts(income, x.line)) for x in (whole, parent)]
        by_name = all(x.means("parent_income") for x in (entry, parent))
        is_parents = matches[1] > matches[0] or (matches[1] == matches[0] and by_name)
    if not is_parents:
        entry.line.role = roles.of(other.kind, "net_income")
    elif other.kind == "cash_flow":
        entry.line.role = roles.CASH_FLOW_PARENT_INCOME


def link_equity(equity: Draft, balance: Draft | None, income: Draft | None) -> None:
    mezzanine = bool(balance and balance.having("mezzanine"))
    minority = bool(balance and balance.having("nci"))
    minority |= bool(income and income.with_role(roles.PARENT_INCOME))
    names = {name for name, _, _ in _cells(equity)}
    if minority and "nci" not in names and "parent_equity" not in names:
        # A statement with no place for the minority totals the parent's equity alone.
        _total_is(equity, "parent_equity")
    # Redeemable holders take their share of profit outside equity, and some filers put the
    # minority's share in a row of other changes.
    cells = [(name, roles.line_in(str(x.role)), figure) for name, x, figure in _cells(equity)]
    is_shown = any(cell[:2] == ("nci", "net_income") and cell[2].value for cell in cells)
    for name, movement, figure in cells if minority else ():
        if movement == "net_income" and name in (None, "nci") and (mezzanine or not is_shown):
            figure.placed = False
        if movement == "oci" and (name == "aoci" or mezzanine):
            figure.placed = False
    if treasury := balance and balance.with_role(roles.TREASURY):
        # Always a deduction, whether or not each statement prints it in brackets.
        held = sum(f.value for name, x, f in _cells(equity) if name == "treasury" and x.terms)
        treasury.line.sign = -1 if held * sum(treasury.values) < 0 else 1


def name_unnamed_roll(statements: Statements, equity: Draft) -> None:
    """Under the title "Equity", a bare "Ending balance" may be that of retained earnings."""
    if any(name for name, _, _ in _cells(equity)):
        return
    if any(entry.line.role and _ALL_EQUITY.search(entry.key) for entry in equity.entries):
        return
    facts = Facts(statements)

    def ties(role: str) -> bool:
        pairs = ((stated, facts.at(role, day)) for day, stated in facts.balances("equity"))
        return any(face and not Tie(stated, face).is_broken() for stated, face in pairs)

    if ties(roles.RETAINED_EARNINGS) and not ties(roles.TOTAL_EQUITY):
        _total_is(equity, "retained_earnings")


def link_current_earnings(balance: Draft, income: Draft | None, has_equity: bool) -> None:
    """Accounting packages show the year's profit as a line of equity."""
    found = balance.having("current_earnings")
    if len(found) != 1:
        return
    line = found[0].line
    periods = [column.period for column in (income.table.columns if income else ())]
    years = {x.end: x for x in periods if x and x.start and months_between(x.start, x.end) == 12}
    days = [column.period and column.period.end for column in balance.table.columns]
    if has_equity:
        line.role = roles.RETAINED_EARNINGS
    elif latest := max((day for day in days if day and day in years), default=None):
        line.role, line.period = roles.EQUITY_NET_INCOME, years[latest]
        for day, column, figure in zip(days, balance.table.columns, line.figures, strict=True):
            if figure:
                figure.placed = day == latest and not column.component


def pair_amortisation(income: Draft, flows: Draft) -> None:
    """Depreciation with amortisation ties between these two, where no note gives depreciation."""
    pair = [draft.having("depreciation_and_amortisation") for draft in (income, flows)]
    is_alone = not income.with_role(roles.DEPRECIATION) and not flows.having("depreciation")
    if is_alone and all(len(found) == 1 for found in pair):
        for (entry,), role in zip(pair, (roles.DEPRECIATION, roles.CASH_FLOW_DEPRECIATION)):  # noqa: B905
            entry.line.role, entry.line.sign = role, -1 if entry.is_negative else 1


def set_repeats_apart(drafts: list[Draft]) -> None:
    """Figures that share a role and a period are summed, so a second printing must not count.

    A second balance sheet of one date, as of a parent beside its group, still has to balance.
    """
    seen: set[tuple[str, Period | None]] = set()
    for number, draft in enumerate(drafts):
        lines = sorted((x for x in draft.table.lines if x.role), key=lambda line: not line.terms)
        here = set()
        for at, column in enumerate(draft.table.columns):
            keys = [
                (roles.within(str(x.role), column.component), x.period or column.period)
                for x in lines
            ]
            if draft.kind == "balance" and not seen.isdisjoint(keys):
                column.component = f"table_{number}_{at}"
                draft.note("an earlier table has the same date, so this one is tied to no other")
                continue
            for line, key in zip(lines, keys, strict=True):
                if (figure := line.figures[at]) and figure.placed:
                    figure.placed = key not in seen
                    here.add(key)
                    if roles.line_in(key[0]) in ("opening", "closing", "oci"):
                        seen.add(key)
        seen |= here


def _amounts(draft: Draft, line: Line) -> set[object]:
    pairs = zip(draft.table.columns, line.figures, strict=True)
    return {(column.period, line.sign * figure.value) for column, figure in pairs if figure}


def _cells(equity: Draft) -> Iterator[tuple[str | None, Line, Figure]]:
    """Each figure that has a role, with its component."""
    for line in equity.table.lines:
        for column, figure in zip(equity.table.columns, line.figures, strict=False):
            if figure and line.role:
                yield column.component or roles.component_in(line.role), line, figure


def _total_is(equity: Draft, component: str) -> None:
    by_period = any(column.period for column in equity.table.columns)
    for column in equity.table.columns if not by_period else ():
        column.component = column.component or component
    for line in equity.table.lines if by_period else ():
        if line.role and not roles.component_in(line.role):
            line.role = roles.within(line.role, component)
