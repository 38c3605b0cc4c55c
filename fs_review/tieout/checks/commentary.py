"""Checks of a management commentary: its amounts, units, percentages and directions.

A sentence's role is `commentary.MEASURE` or `margin.MEASURE`, and its figures are a `Sentence`.
"""

from collections.abc import Iterator
from datetime import date
from functools import partial
from typing import NamedTuple

from fs_review.tieout.checks.annual import DEBT
from fs_review.tieout.checks.check import check
from fs_review.tieout.checks.facts import Facts
from fs_review.tieout.checks.tie import Assertion, Quotation, Tie, UnsignedRatio, negated, total
from fs_review.tieout.model import Figure, Term

# The roles that a measure adds, and those that it deducts. Any other measure is a role.
_MEASURES = {
    "debt": (DEBT, ()),
    "organic_revenue": (("income.revenue",), ("acquisition.contributed",)),
    "capex": ((), ("cash_flow.capex",)),
    "dividends": ((), ("cash_flow.dividends",)),
}


class Sentence(NamedTuple):
    amount: Figure | None = None
    amount_unit: Figure | None = None
    before: Figure | None = None
    before_unit: Figure | None = None
    change: Figure | None = None
    change_unit: Figure | None = None
    percent: Figure | None = None
    direction: Figure | None = None


def measured(facts: Facts, measure: str, day: date | None) -> list[Term]:
    added, deducted = _MEASURES.get(measure, ((measure,), ()))
    terms = [term for role in added for term in facts.ending(role, day)]
    return terms + negated([term for role in deducted for term in facts.ending(role, day)])


def _sentences(facts: Facts, prefix: str) -> Iterator[tuple[Sentence, list[Term], list[Term]]]:
    """Each with its measure for the year, and for the year before or, in a margin, revenue."""
    for table in facts.statements.tables:
        for line in table.lines if table.prose else ():
            if line.period and line.role and line.role.startswith(prefix):
                measure, (start, end) = line.role.removeprefix(prefix), line.period
                base = ("income.revenue", end) if prefix == "margin." else (measure, start)
                yield Sentence(*line.figures), measured(facts, measure, end), measured(facts, *base)


def _quotations(facts: Facts) -> Iterator[Quotation]:
    for said, now, before in _sentences(facts, "commentary."):
        for figure, unit, terms in (
            (said.amount, said.amount_unit, now),
            (said.before, said.before_unit, before),
            (said.change, said.change_unit, now + negated(before)),
        ):
            if figure and unit:
                yield Quotation([(1, figure)], terms, unit=unit)


@check(
    rule="an amount in the commentary, or the size of a change, ≠ the statements; for a wrong"
    " unit use unit_error, and for a wrong direction direction_error",
    needs="a commentary that quotes amounts",
)
def narrative_mismatch(facts: Facts) -> Iterator[Tie]:
    return _quotations(facts)


@check(
    rule="an amount in the commentary has the right digits and the wrong unit, such as billion for"
    " million; give that amount as the statements show it, in the units of the tables, as the"
    " difference",
    needs="a commentary that quotes amounts",
)
def unit_error(facts: Facts) -> Iterator[Tie]:
    for quoted in _quotations(facts):
        yield Assertion(
            [(1, quoted.unit)], quoted.expected, holds=quoted.has_right_unit, quotation=quoted
        )


@check(
    rule="a percentage in the commentary (the size of a change on the year before, or a share of"
    " revenue) ≠ the one that the statements give; the difference is in percentage points",
    needs="a commentary that quotes percentages",
)
def percentage_error(facts: Facts) -> Iterator[Tie]:
    for said, now, before in _sentences(facts, "commentary."):
        if said.percent:
            yield UnsignedRatio([(1, said.percent)], now + negated(before), before[0], 100)
    for said, now, [revenue] in _sentences(facts, "margin."):
        if said.percent:
            yield UnsignedRatio([(1, said.percent)], now, revenue, 100)


def _goes_that_way(direction: Figure, movement: list[Term]) -> bool:
    return direction.value * total(movement) > 0


@check(
    rule="the commentary says that a figure rose where the statements show that it fell, or the"
    " reverse (a cost or an outflow rises when it gets larger); give the movement that the"
    " statements show, in the units of the tables, as the difference",
    needs="a commentary that says which way figures moved",
)
def direction_error(facts: Facts) -> Iterator[Tie]:
    for said, now, before in _sentences(facts, "commentary."):
        if said.direction:
            movement = now + negated(before)
            holds = partial(_goes_that_way, said.direction, movement)
            quoted = None
            if said.change and said.change_unit:
                quoted = Quotation([(1, said.change)], movement, unit=said.change_unit)
            yield Assertion([(1, said.direction)], movement, holds=holds, quotation=quoted)
