"""Roles and sums of the statement of equity, in both of its layouts.

Most filers print a column for each component and a row for each date and movement. The others
print a column for each period, and a section for each component.
"""

import re
from dataclasses import replace
from datetime import date
from itertools import pairwise

from fs_review.readers.structure import infer_run
from fs_review.readers.structure_equity import infer_cross_casts, infer_roll_forwards
from fs_review.readers.xbrl import concepts
from fs_review.readers.xbrl.facts import Fact
from fs_review.readers.xbrl.grid import Grid
from fs_review.readers.xbrl.locate import Located
from fs_review.readers.xbrl.statement import Statement, commonest
from fs_review.tieout.model import Line, Period

_TOTALS = (None, "parent_equity")
_ADJUSTS = re.compile(r"adoption|cumulative|\beffect of|\bimpact of")
_HELD = re.compile(r"Equity|Capital|Outstanding|Retained|Accumulated|Treasury|StockValue|Interest")
_OPENS_OR_CLOSES = re.compile(r"(?P<both>beginning and end)|(?P<opens>beginning|opening)|\bend")


def split_side_by_side(located: Located) -> list[Located]:
    """Two periods may stand side by side, each with all its columns. Each becomes a table."""
    grid = located.grid
    width = len(grid.headers)
    columns = [grid.column_facts(column) for column in range(width)]
    names = [_component(facts) for facts in columns]
    blocks = names.count("retained_earnings")
    if located.kind != "equity" or blocks < 2 or width % blocks or width < 3 * blocks:
        return [located]
    if names != names[: width // blocks] * blocks:
        return [located]
    parts = []
    for start in range(0, width, width // blocks):
        block = slice(start, start + width // blocks)
        rows = [replace(row, amounts=row.amounts[block]) for row in grid.rows]
        parts.append(replace(located, grid=Grid(grid.headers[block], rows)))
    return parts


def read_equity(statement: Statement) -> list[str]:
    days = [{fact.period.end for fact in statement.line_facts(line)} for line in statement.concepts]
    if 2 * sum(len(ends) > 1 for ends in days) > len(days) or _starts_differ(statement):
        return _read_by_period(statement)
    return _read_by_component(statement)


def _starts_differ(statement: Statement) -> bool:
    """A single column can hold several sections, as can a quarter beside its year to date."""
    members = [{_component([fact]) for fact in facts} for facts in statement.column_facts]
    return all("retained_earnings" in names and len(names) > 2 for names in members)


def _component(facts: list[Fact]) -> str | None:
    """The component that most of these facts belong to. None is the total."""
    money = [fact for fact in facts if fact.unit == "money"]
    if not money or 3 * len(money) < len(facts):
        return "shares"
    balances = [fact for fact in money if not fact.period.start] or money
    members = (
        next((m for axis, m in fact.dimensions if concepts.COMPONENT_AXIS.fullmatch(axis)), "")
        for fact in balances
    )
    member, concept = commonest(members) or "", commonest(fact.concept for fact in balances) or ""
    if concepts.MEZZANINE.fullmatch(concept) or member.startswith("Redeemable"):
        return "mezzanine_equity"
    for name, (known_member, known_concept) in concepts.COMPONENTS.items():
        if known_member.fullmatch(member) or (not member and known_concept.fullmatch(concept)):
            return name
    if concepts.PARENT_MEMBER.fullmatch(member):
        return "parent_equity"
    return member or (None if concepts.EQUITY.fullmatch(concept) else concept)


def _movement_role(statement: Statement, line: Line) -> str | None:
    names = {fact.concept for fact in statement.line_facts(line)}
    if any(concepts.PROFIT.fullmatch(n) or concepts.COMMON_PROFIT.fullmatch(n) for n in names):
        return "equity.net_income"
    return "equity.oci" if any(map(concepts.OTHER_COMPREHENSIVE.fullmatch, names)) else None


def _read_by_component(statement: Statement) -> list[str]:
    table = statement.table
    components = [_component(facts) for facts in statement.column_facts]
    for index, (column, name) in enumerate(zip(table.columns, components, strict=True)):
        # Two columns of one member, such as two classes of stock, cannot each be the whole of it.
        column.component = name if components.count(name) == 1 else f"{name}_{index}"
        column.label = column.label or f"Column {index + 1}"
    for line in statement.concepts:
        # A row may tag only its shares. It is not one of the rows if they stand under amounts.
        facts = (statement.facts.get(figure) if figure else None for figure in line.figures)
        line.monetary = line.monetary or all(
            fact.unit == "shares" and name == "shares"
            for fact, name in zip(facts, components, strict=True)
            if fact
        )
    _date_rows(statement)
    notes = infer_roll_forwards(table, statement.hints)
    amounts = [index for index, name in enumerate(components) if name != "shares"]
    totals = [index for index in amounts if components[index] in _TOTALS]
    return notes + (infer_cross_casts(table, amounts, totals) if len(amounts) > 1 else [])


def _date_rows(statement: Statement) -> None:
    balances: list[tuple[Line, date]] = []
    moved: set[Line] = set()
    for line in (line for line in statement.concepts if line.monetary):
        facts = statement.line_facts(line)
        period = commonest(fact.period for fact in facts)
        if period and _is_balance(facts, line):
            balances.append((line, period.end))
        else:
            line.period, line.role = period, _movement_role(statement, line)
            moved.update(balance for balance, _ in balances[-1:])
    for line, day in balances[:1]:
        line.role, line.period = "equity.opening", Period(day, day)
    for (before, start), (line, day) in pairwise(balances):
        if before in moved and day >= start:
            line.role, line.period = "equity.closing", Period(start, day)
            if before.role == "equity.opening":
                before.period = line.period
            if day == start:
                # The balance after a restatement. Either may be the one on the balance sheet.
                for figure in (*line.figures, *before.figures):
                    if figure:
                        figure.placed = False
        else:
            line.role, line.period = "equity.opening", Period(day, day)


def _is_balance(facts: list[Fact], line: Line) -> bool:
    """The effect of a new standard is tagged as a balance too, but it is a movement."""
    dated = [fact for fact in facts if not fact.period.start]
    adjusting = any(
        member.endswith("AdjustmentMember") for fact in dated for _, member in fact.dimensions
    )
    label = line.label.lower()
    if "balance" not in label:
        held = any(_HELD.search(fact.concept) for fact in dated)
        if adjusting or not held or _ADJUSTS.search(label):
            return False
    return 2 * len(dated) > len(facts) and any(f.unit in ("money", "shares") for f in dated)


def _read_by_period(statement: Statement) -> list[str]:
    statement.date_columns()
    table = statement.table
    names = [_component(facts) for facts in statement.column_facts]
    for column in table.columns:
        column.component = None
    notes = []
    rolled: set[Line] = set()
    for opening, closing in _sections(statement):
        run = table.lines[table.lines.index(opening) : table.lines.index(closing) + 1]
        name = _component(statement.line_facts(closing))
        suffix = f":{name}" if name else ""
        for line in run[1:-1]:
            if role := _movement_role(statement, line):
                line.role = role + suffix
        opening.role, closing.role = f"equity.opening{suffix}", f"equity.closing{suffix}"
        for line in run:
            counted = any(fact.unit == "shares" for fact in statement.line_facts(line))
            line.monetary = line.monetary or (counted and "shares" in (name, *names))
        notes += infer_run(table, run, statement.hints, subtracts=False, closed=True)
        rolled.update(run[:-1])
    if "shares" in names:
        for column, name in zip(table.columns, names, strict=True):
            column.component = "shares" if name == "shares" else None
    rest = [line for line in table.lines if line not in rolled]
    for line in rest:
        # Each section's opening balance is summed already, so the opening total stays out.
        said = _OPENS_OR_CLOSES.search(line.label.lower())
        if said and said["opens"]:
            rolled.add(line)
    rest = [line for line in rest if line not in rolled]
    return notes + infer_run(table, rest, statement.hints, subtracts=False)


def _sections(statement: Statement) -> list[tuple[Line, Line]]:
    """Each opening balance with the next closing balance, if both are of one component."""
    sections = []
    opening: Line | None = None
    for line in statement.concepts:
        facts = statement.line_facts(line)
        if not _is_balance(facts, line):
            continue
        said = _OPENS_OR_CLOSES.search(line.label.lower())
        closes = commonest(
            statement.facts[figure].period.end == column.period.end
            for column, figure in zip(statement.table.columns, line.figures, strict=True)
            if figure and figure in statement.facts and column.period
        )
        if said and not said["both"]:
            closes = not said["opens"]
        if not closes:
            # An opening balance as restated is a subtotal within the section.
            restated = opening and _component(statement.line_facts(opening)) == _component(facts)
            opening = opening if restated else line
        elif opening:
            name = _component(facts)
            lines = statement.table.lines
            # Total equity at both dates may be printed side by side, under all the sections.
            has_movements = name is not None or lines.index(line) > lines.index(opening) + 1
            if _component(statement.line_facts(opening)) == name and has_movements:
                sections.append((opening, line))
            opening = None
    return sections
