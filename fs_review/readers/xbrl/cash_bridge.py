"""What the cash-flow statement counts as cash, besides the balance sheet's cash line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import combinations

from fs_review.readers.structure_fit import fit, series
from fs_review.readers.xbrl import concepts
from fs_review.readers.xbrl.facts import NUMBER_TAG, Fact, FactIndex
from fs_review.readers.xbrl.notes import finest, in_units, row_label, units_text
from fs_review.readers.xbrl.statement import Statement, period_text
from fs_review.tieout.model import Column, Figure, Line, Period, Table

_MOST_CANDIDATES = 16
_MOST_PARTS = 4
_NAMES_MORE = re.compile(r"restricted|held.for.sale|discontinued|overdraft", re.IGNORECASE)
_ANY_CASH = re.compile("^Cash(?!Flow)")
# Members that put cash on some other line of the balance sheet.
_ELSEWHERE = re.compile(r"Other\w*Assets|Prepaid|Disposal|Discontinued|HeldFor[Ss]ale|Restricted")
_RESTRICTED = re.compile(r"restricted.*(cash|deposit)|cash.*restricted", re.IGNORECASE)


@dataclass(slots=True)
class _Candidate:
    # One for each date. Where `line` is set, they are the balance sheet's own.
    figures: list[Figure | None]
    label: str
    line: Line | None = None
    sign: int = 1


def bridge_cash(
    balance: Statement, flows: Statement, index: FactIndex
) -> tuple[Table | None, list[str]]:
    """Give the bridging lines their role. Returns those found only in notes, and what failed.

    Only amounts that the filing itself calls cash can bridge, and one set of them must serve for
    every date. So a wrong figure at one date cannot be explained away by a choice of lines.
    """
    cash = balance.with_role("balance.cash")
    stated = dict(_cash_flow_balances(flows))
    places = {
        column.period.end: place
        for place, column in enumerate(balance.table.columns)
        if column.period and not column.component and column.period.end in stated
    }
    if cash is None or not places:
        return None, []
    candidates = _candidates(balance, cash, flows, index, places)
    total = series(stated[day] for day in places)
    on_face = series(cash.figures[place] for place in places.values())

    def dates_tied(parts: tuple[_Candidate, ...]) -> int:
        figures = [on_face, *(series(part.figures) for part in parts)]
        return len(places) - fit(total, figures, (1, *(part.sign for part in parts))).failed

    choices = (c for size in range(_MOST_PARTS + 1) for c in combinations(candidates, size))
    best = max(choices, key=dates_tied)
    if not dates_tied(best):
        closing = flows.with_role("cash_flow.closing")
        if len(places) > 1 and (candidates or (closing and _NAMES_MORE.search(closing.label))):
            cash.role = None
            return None, [
                "Cash on the cash-flow statement differs from the balance sheet's at every date,"
                " and no restricted or other cash that the filing tags makes up the difference"
            ]
        best = tuple(part for part in candidates if part.line) or tuple(candidates[:1])
    notes = []
    for position, (day, place) in enumerate(places.items()):
        # A quarterly report may bridge its own dates only, and not the year end between them.
        silent = best and all(not part.line and not part.figures[position] for part in best)
        figure = cash.figures[place]
        if silent and figure and figure.value + figure.step < stated[day].value:
            figure.placed = False
            notes.append(
                f"Cash at {period_text(Period(None, day))} is not agreed to the cash-flow"
                " statement: the filing does not give its other cash at that date"
            )
    for part in best:
        if part.line:
            part.line.role, part.line.sign = "cash_bridge.other", part.sign
    lines = [
        Line(_with_precision(part), part.figures, "cash_bridge.other", part.sign)
        for part in best
        if not part.line
    ]
    columns = [Column(period_text(Period(None, day)), Period(None, day)) for day in places]
    title = "From the notes: other cash that the cash-flow statement includes"
    return (Table(title, columns, lines, units_text(balance.scale)) if lines else None), notes


def _cash_flow_balances(flows: Statement) -> Iterator[tuple[date, Figure]]:
    for role in ("cash_flow.opening", "cash_flow.closing"):
        line = flows.with_role(role)
        for column, figure in zip(flows.table.columns, line.figures if line else (), strict=False):
            if figure and column.period and column.period.start and not column.component:
                yield column.period.start if role.endswith("opening") else column.period.end, figure


def _candidates(
    balance: Statement, cash: Line, flows: Statement, index: FactIndex, places: dict[date, int]
) -> list[_Candidate]:
    """The balance sheet's own lines first, then the notes, most precise first."""
    found = []
    on_face: set[tuple[str, object]] = set()
    closing = flows.with_role("cash_flow.closing")
    for line, concept in balance.concepts.items():
        on_face.update((fact.concept, fact.dimensions) for fact in balance.line_facts(line))
        named = concepts.OTHER_CASH.search(concept) or _RESTRICTED.search(line.label)
        in_its_name = closing and line.label and line.label.lower() in closing.label.lower()
        counted = any(part is line for _, part in cash.terms)
        if (named or in_its_name) and not counted and not line.role and not line.terms:
            figures = [line.figures[place] for place in places.values()]
            found.append(_Candidate(figures, line.label, line, _sign(concept)))
    by_name: dict[tuple[str, object], list[Fact]] = {}
    for fact in (*_beside_the_total(flows, index), *_other_cash(index)):
        name = fact.concept, fact.dimensions
        is_whole = concepts.CASH.fullmatch(fact.concept) and not fact.dimensions
        dated = fact.unit == "money" and not fact.period.start and fact.period.end in places
        if dated and name not in on_face and not is_whole and not _is_analysis(fact):
            by_name.setdefault(name, []).append(fact)
    in_notes = []
    for facts in by_name.values():
        chosen = [finest(fact for fact in facts if fact.period.end == day) for day in places]
        figures = [in_units(fact, balance.scale) if fact else None for fact in chosen]
        if any(figure and figure.value for figure in figures):
            in_notes.append(_Candidate(figures, _label(facts), sign=_sign(facts[0].concept)))
    in_notes.sort(key=lambda part: max(figure.step for figure in part.figures if figure))
    return (found + in_notes)[:_MOST_CANDIDATES]


def _other_cash(index: FactIndex) -> Iterator[Fact]:
    yield from index.matching(concepts.OTHER_CASH)
    for fact in index.matching(_ANY_CASH):
        if len(fact.dimensions) == 1 and _ELSEWHERE.search(fact.dimensions[0][1]):
            yield fact


def _beside_the_total(flows: Statement, index: FactIndex) -> Iterator[Fact]:
    """The facts of each small table that ends in the cash-flow total: a bridge, however tagged."""
    yield from flows.facts.values()
    closing = flows.with_role("cash_flow.closing")
    concept = flows.concepts.get(closing, "") if closing else ""
    if "Restricted" not in concept:
        return
    tables = (next(fact.element.iterancestors("{*}table"), None) for fact in index.of(concept))
    for table in dict.fromkeys(tables):
        nodes = [] if table is None else list(table.iter(NUMBER_TAG))
        if len(nodes) <= 30:
            yield from filter(None, map(index.fact, nodes))


def _is_analysis(fact: Fact) -> bool:
    """Cash split by instrument or fair-value level is cash that has been counted already."""
    if not re.search(r"Restricted|Disposal|Discontinued|HeldForSale", fact.concept):
        words = " ".join(axis + member for axis, member in fact.dimensions)
        return bool(words) and not _ELSEWHERE.search(words)
    return any("FairValue" in axis for axis, _ in fact.dimensions)


def _sign(concept: str) -> int:
    return -1 if "Overdraft" in concept else 1


def _label(facts: list[Fact]) -> str:
    if _ANY_CASH.match(facts[0].concept) and facts[0].dimensions:
        return f"Cash within {_words(facts[0].dimensions[0][1].removesuffix('Member')).lower()}"
    if label := next(filter(None, map(row_label, facts)), None):
        # A note may deduct from the total what the bridge adds to cash.
        return re.sub(r"(?i)^less:? +", "", label)
    return _words(facts[0].concept.replace("AtCarryingValue", "")).capitalize()


def _words(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)


def _with_precision(part: _Candidate) -> str:
    step = max(figure.step for figure in part.figures if figure)
    label = f"Less: {part.label}" if part.sign < 0 else part.label
    return f"{label} (rounded to the nearest {step:,})" if step > 1 else label
