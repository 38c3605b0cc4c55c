"""Roles and sums of the balance sheet and of the statements of income and cash flows."""

import re

from fs_review.readers.structure import infer_sums
from fs_review.readers.structure_labels import Hint, Totality
from fs_review.readers.xbrl import concepts
from fs_review.readers.xbrl.statement import Statement, commonest
from fs_review.tieout.model import Line

_OUTSIDE_CASH = re.compile(r"discontinued|held.for.sale|restricted", re.IGNORECASE)
_PART_OF_CHANGE = re.compile(r"reclassif|held.for.sale|from (dis)?continu", re.IGNORECASE)
_MINORITY = re.compile(r"non-?\s?controlling|minority interest", re.IGNORECASE)
_WITH_MINORITY = re.compile(r"\b(before|including)\b", re.IGNORECASE)


def read_balance_sheet(statement: Statement) -> list[str]:
    statement.give("balance.total_assets", concepts.ASSETS, last=True)
    statement.give("balance.total_liabilities", concepts.LIABILITIES, last=True)
    grand = statement.give("balance.total_liabilities_and_equity", concepts.LIABILITIES_AND_EQUITY)
    equity = [line for line in statement.lines(concepts.EQUITY) if not statement.is_part(line)]
    for name, (_, concept) in concepts.COMPONENTS.items():
        lines = list(statement.lines(concept))
        # Classes of stock make up one component together, unless their total is printed too.
        for line in [line for line in lines if not statement.is_part(line)][-1:] or lines:
            line.role = f"balance.{name}"
    if equity:
        order = statement.table.lines.index
        minority = statement.with_role("balance.nci")
        if minority and order(minority) > order(equity[-1]):
            equity[-1].role = "balance.parent_equity"
        else:
            equity[-1].role = "balance.total_equity"
            if len(equity) > 1 and minority:
                equity[-2].role = "balance.parent_equity"
    if not grand:
        for line in statement.lines(concepts.MEZZANINE):
            line.role = "balance.mezzanine"
    notes = infer_sums(statement.table, statement.hints)
    # A bank lists its kinds of cash and then totals them.
    if cash := sorted(statement.lines(concepts.CASH), key=lambda line: not line.terms):
        cash[0].role = "balance.cash"
    return notes


def read_income(statement: Statement) -> list[str]:
    notes = infer_sums(statement.table, statement.hints, subtracts=True)
    whole = statement.give("income.net_income", concepts.WHOLE_PROFIT)
    role = "income.parent_income" if whole else "income.net_income"
    parent = statement.give(role, concepts.PARENT_PROFIT)
    minority = [line for line in statement.concepts if _is_minority(statement, line)]
    if not parent and (minority or not whole):
        parent = statement.give(role, concepts.COMMON_PROFIT)
    if not whole and not parent:
        whole = statement.give("income.net_income", concepts.CONTINUING, last=True)
    if whole and not parent:
        parent = _profit_after(statement, whole, minority)
    if parent and not whole:
        whole = _profit_before(minority, parent)
    for line in filter(None, (whole, parent)):
        # A loss may be printed without brackets, under the label "Net loss".
        line.sign = statement.tagged_sign(line)
    if whole and parent:
        whole.role, parent.role = "income.net_income", "income.parent_income"
        _attribute(whole, parent, minority)
    return notes


def read_comprehensive(statement: Statement) -> list[str]:
    return infer_sums(statement.table, statement.hints, subtracts=True)


def read_cash_flows(statement: Statement) -> list[str]:
    lines = statement.table.lines
    last_section = max(map(lines.index, statement.lines(concepts.CASH_SECTION)), default=0)
    changes = [
        line
        for line in statement.lines(concepts.CASH_CHANGE)
        if lines.index(line) > last_section and not _PART_OF_CHANGE.search(line.label)
    ]
    for line in changes[:1]:
        line.role = "cash_flow.net_change"
    for line, concept in statement.concepts.items():
        if "Discontinued" in concept and line not in changes:
            statement.hints[line] = Hint(stands_alone=True)
    openings = [line for line in lines if _balance_at(statement, line) == "start"]
    closings = [line for line in lines[last_section:] if _balance_at(statement, line) == "end"]
    for line in closings:
        statement.hints[line] = Hint(Totality.LIKELY, bool(_OUTSIDE_CASH.search(line.label)))
    if len(openings) == 1 and closings:
        after = [line for line in closings if lines.index(line) > lines.index(openings[0])]
        if len(after) == 1 or (after and lines.index(after[0]) == lines.index(openings[0]) + 1):
            statement.hints[after[0]] = Hint(Totality.CERTAIN)
    notes = infer_sums(statement.table, statement.hints)
    for closing in closings:
        opening = next((part for part in _parts(closing) if part in openings), None)
        if opening:
            opening.role, closing.role = "cash_flow.opening", "cash_flow.closing"
            break
    else:
        if closing_line := next((x for x in statement.lines(concepts.CASH) if x in closings), None):
            closing_line.role = "cash_flow.closing"
    return notes


def _is_minority(statement: Statement, line: Line) -> bool:
    concept = statement.concepts[line]
    if line.role or not line.monetary or "Comprehensive" in concept:
        return False
    named = _MINORITY.search(line.label) and not _WITH_MINORITY.search(line.label)
    return bool(named or concepts.NCI_PROFIT.fullmatch(concept))


def _parts(line: Line) -> list[Line]:
    return [part for _, part in line.terms]


def _balance_at(statement: Statement, line: Line) -> str | None:
    """Whether a line is cash at the "start" or at the "end" of each column's period."""
    if "Cash" not in statement.concepts.get(line, ""):
        return None
    places = []
    for column, figure in zip(statement.table.columns, line.figures, strict=True):
        if figure in statement.facts and figure and column.period:
            period = statement.facts[figure].period
            ends = "end" if period.end == column.period.end else "start"
            places.append(None if period.start else ends)
    return commonest(places)


def _profit_before(minority: list[Line], parent: Line) -> Line | None:
    """Profit for the whole group, where the filer tagged it with a concept of its own."""
    others = [part for part in _parts(parent) if part not in minority]
    return others[0] if len(others) == 1 and len(parent.terms) > 1 else None


def _profit_after(statement: Statement, whole: Line, minority: list[Line]) -> Line | None:
    """The parent's share, where the filer tagged it some other way."""
    for line in statement.table.lines:
        others = [part for part in _parts(line) if part not in minority]
        if others == [whole] and len(line.terms) > 1 and line not in minority:
            return line
    return None


def _attribute(whole: Line, parent: Line, minority: list[Line]) -> None:
    """The minority's share gets its role where the layout makes it all that lies between."""
    for line, other in ((parent, None), *((line, parent) for line in minority)):
        signs = {part: sign for sign, part in line.terms}
        rest = [part for part in signs if part is not whole and part is not other]
        if whole not in signs or not set(rest) <= set(minority):
            continue
        if other is None:
            for part in rest:
                part.role, part.sign = "income.nci_income", -signs[part] * parent.sign
        elif other in signs and not rest:
            line.role, line.sign = "income.nci_income", signs[whole] * whole.sign
