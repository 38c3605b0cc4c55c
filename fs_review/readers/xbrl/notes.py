"""Figures that a filing gives outside its statements, in the units of the one that they support."""

import re
from collections.abc import Collection, Iterable, Iterator
from datetime import date
from decimal import Decimal

from fs_review.readers.engine.cash_flows import OtherCash
from fs_review.readers.engine.fit import fit_lines
from fs_review.readers.xbrl.facts import NUMBER_TAG, Fact, FactIndex, whole_or_decimal
from fs_review.readers.xbrl.grid import printed_text
from fs_review.readers.xbrl.statement import Statement
from fs_review.tieout import roles
from fs_review.tieout.model import Column, Figure, Line, Period, Table, size
from fs_review.tieout.tie_out import repeat_role

_UNIT_NAMES = {10**3: "(in thousands)", 10**6: "(in millions)", 10**9: "(in billions)"}
_ANY_CASH = re.compile("Cash(?!Flow)")
# Members that put cash on some other line of the balance sheet.
_ELSEWHERE = re.compile(r"Other\w*Assets|Prepaid|Disposal|Discontinued|HeldFor[Ss]ale|Restricted")
_LONGEST_BRIDGE = 30


def units_text(scale: Decimal) -> str:
    return _UNIT_NAMES.get(int(scale), "")


def _finest(facts: Iterable[Fact]) -> Fact | None:
    """Prose often repeats a table's figure with fewer digits."""
    return min(facts, key=lambda fact: fact.precision if fact.digits else 0, default=None)


def _in_units(fact: Fact | None, scale: Decimal, sign: int = 1) -> Figure | None:
    """A figure printed as "$1.2 billion" becomes 1,200 with a step of 100."""
    if fact is None:
        return None
    step = (fact.precision / scale).normalize() if fact.digits else Decimal(1)
    value = (sign * fact.amount / scale).quantize(min(step, Decimal(1))) + 0
    rounding = whole_or_decimal(step) if fact.digits else 0
    return Figure(whole_or_decimal(value), rounding, max(1, int(scale)))


def other_cash(
    balance: Statement, flows: Statement, index: FactIndex, days: list[date]
) -> list[OtherCash]:
    """What the filing calls cash, and the balance sheet has no line for. Most precise first."""
    on_face = {(fact.concept, fact.dimensions) for fact in balance.facts.values()}
    by_name: dict[tuple[str, object], list[Fact]] = {}
    for fact in _named_as_cash(flows, index):
        name = fact.concept, fact.dimensions
        is_whole = fact.means("cash") and not fact.dimensions
        dated = fact.unit == "money" and not fact.period.start and fact.period.end in days
        if dated and name not in on_face and not is_whole and not _is_analysis(fact):
            by_name.setdefault(name, []).append(fact)
    found = []
    for facts in by_name.values():
        chosen = (_finest(fact for fact in facts if fact.period.end == day) for day in days)
        figures = [_in_units(fact, balance.scale) for fact in chosen]
        if any(figure and figure.value for figure in figures):
            step = max(figure.step for figure in figures if figure)
            label = _label(facts) + f" (rounded to the nearest {step:,})" * (step > 1)
            is_owed = facts[0].means("overdraft")
            found.append((step, OtherCash(figures, "Less: " * is_owed + label, 1 - 2 * is_owed)))
    return [part for _, part in sorted(found, key=lambda pair: pair[0])]


def _named_as_cash(flows: Statement, index: FactIndex) -> Iterator[Fact]:
    """Any small table that ends in the cash-flow total is a bridge, however it is tagged."""
    yield from flows.facts.values()
    closing = flows.draft.with_role(roles.CLOSING_CASH)
    concept = flows.line_facts(closing.line)[0].concept if closing else ""
    totals = index.of(concept) if "Restricted" in concept else ()
    for table in dict.fromkeys(fact.table for fact in totals):
        if table is not None and len(nodes := [*table.iter(NUMBER_TAG)]) <= _LONGEST_BRIDGE:
            yield from filter(None, map(index.fact, nodes))
    yield from index.meaning("other_cash")
    for fact in (fact for name in filter(_ANY_CASH.match, index.names) for fact in index.of(name)):
        if len(fact.dimensions) == 1 and _ELSEWHERE.search(fact.dimensions[0][1]):
            yield fact


def _is_analysis(fact: Fact) -> bool:
    """Cash split by instrument or fair-value level is cash that has been counted already."""
    if not re.search(r"Restricted|Disposal|Discontinued|HeldForSale", fact.concept):
        words = " ".join(axis + member for axis, member in fact.dimensions)
        return bool(words) and not _ELSEWHERE.search(words)
    return any("FairValue" in axis for axis, _ in fact.dimensions)


def _label(facts: list[Fact]) -> str:
    def words(name: str) -> str:
        return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub("Member$|AtCarryingValue", "", name))

    if _ANY_CASH.match(facts[0].concept) and facts[0].dimensions:
        return f"Cash within {words(facts[0].dimensions[0][1]).lower()}"
    for fact in facts:
        row = next(fact.element.iterancestors("{*}tr"), None)
        label = next(filter(None, map(printed_text, () if row is None else row)), "")
        if 2 < len(label) <= 120 and label[0].isalpha():
            # A note may deduct from the total what the bridge adds to cash.
            return re.sub(r"(?i)^less:? +", "", label)
    return words(facts[0].concept).capitalize()


def share_counts(income: Statement, index: FactIndex) -> Table | None:
    """Keep the earnings per share that are profit ÷ shares. Returns counts that only notes give."""
    draft = income.draft
    profit = draft.with_role(roles.PARENT_INCOME) or draft.with_role(roles.NET_INCOME)
    periods = [None if column.component else column.period for column in income.table.columns]
    lines = []
    for basis in ("basic", "diluted"):
        per_share = draft.with_role(roles.of("income", f"{basis}_eps"))
        if not profit or not per_share:
            continue
        pairs = zip(periods, per_share.line.figures, profit.line.figures, strict=True)
        for period, figure, amount in pairs:
            if figure and period and amount:
                figure.placed = not _is_adjusted(index, basis, period, amount)
        if not draft.with_role(role := roles.of("income", f"{basis}_shares")):
            facts = [fact for fact in index.meaning(f"{basis}_shares") if not fact.dimensions]
            counts = [_finest(fact for fact in facts if fact.period == p) for p in periods]
            if scale := next((fact.scale for fact in counts if fact), None):
                label = f"Weighted-average shares, {basis} {units_text(scale)}".rstrip()
                lines.append(
                    Line(label, [_in_units(x, scale) for x in counts], role, monetary=False)
                )
    for name in ("basic_eps", "diluted_eps", "diluted_shares"):
        # Continuing + discontinued earnings per share, and basic + dilutive shares.
        terms = [(1, entry.line) for entry in draft.entries if entry.means(f"{name}_part")]
        for total in [entry.line for entry in draft.entries if entry.means(name)][:1]:
            if len(terms) == 2 and (found := fit_lines(total, terms)).tied >= max(1, found.failed):
                total.terms = terms
    columns = [Column(c.label, c.period, c.component) for c in income.table.columns]
    return Table("From the notes: share counts", columns, lines) if lines else None


def _is_adjusted(index: FactIndex, basis: str, period: Period, profit: Figure) -> bool:
    adjustments = index.meaning("adjusts_basic", f"adjusts_{basis}")
    return any(x.period == period and x.digits and x.unit == "money" for x in adjustments) or any(
        abs(abs(fact.amount) - size(profit.value) * profit.scale) > fact.precision
        for fact in index.meaning("common_income", f"{basis}_income")
        if fact.period == period and not fact.dimensions
    )


def repeats(
    statement: Statement, position: int, covered: Collection[Figure], index: FactIndex
) -> Iterator[Table]:
    """Figures in no sum, such as interest paid, where the filing repeats them; and figures in a
    sum, where their tags give them another scale. `position` is the statement's own."""

    def repeated(figure: Figure, fact: Fact) -> Fact | None:
        same = (fact.period, fact.dimensions, fact.unit)
        return (
            None
            if figure in covered
            else _finest(
                other
                for other in index.of(fact.concept)
                if (other.period, other.dimensions, other.unit) == same
                # Two tags may be wrapped round the same printed digits.
                and fact.element not in (other.element, other.element.getparent(), *other.element)
            )
        )

    def misscaled(figure: Figure, fact: Fact) -> Fact | None:
        is_odd = fact.unit == "money" and fact.digits and fact.scale != statement.scale
        return fact if is_odd and figure in covered else None

    for title, find in (
        ("Repeated elsewhere in the filing", repeated),
        ("As tagged, with a scale that differs from its column's", misscaled),
    ):
        lines = []
        heading = ""
        for number, line in enumerate(statement.table.lines):
            heading = heading if line.figures else line.label.rstrip(":")
            figures: list[Figure | None] = [None] * len(line.figures)
            for at, figure in enumerate(line.figures):
                if figure and (fact := statement.facts.get(figure)):
                    scale = fact.scale if find is repeated else statement.scale
                    sign = fact.sign * (-1 if figure.value < 0 else 1)
                    figures[at] = _in_units(find(figure, fact), scale, sign)
            if any(figures):
                label = (
                    f"{heading}: {line.label}" if heading and len(line.label) < 20 else line.label
                )
                lines.append(
                    Line(label, figures, repeat_role(position, number), monetary=line.monetary)
                )
        if lines:
            columns = [Column(column.label) for column in statement.table.columns]
            yield Table(f"{title}: {statement.table.title}", columns, lines)
