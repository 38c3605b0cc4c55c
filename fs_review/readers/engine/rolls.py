"""Roll-forwards, and the statement of equity in both of its layouts.

Most print a column for each component, and a row for each date and movement. The others print a
column for each period, and a section for each component.
"""

import re
from itertools import pairwise
from typing import NamedTuple

from fs_review.readers.dates import months_before, months_between
from fs_review.readers.engine import labels
from fs_review.readers.engine.grid import Draft, Entry, Source, outermost
from fs_review.readers.engine.sums import infer_sums
from fs_review.tieout import roles
from fs_review.tieout.model import Period

_RESTATED = re.compile(r"\b(restated|adjusted)\b")
_KEPT = re.compile(r"retained (profit|earnings|loss) for the .*")
_REDUCES = re.compile(
    r"^(less|deduct)\b|dividends?|distributions?|drawings|withdrawals|repurchase|buy ?back|repaid"
    r"|repayments?|disposals?|written off|write offs?|utilised|depreciation|amorti[sz]ation|d and a"
)
_TRACED = ("share_issue", "share_based_pay", "buyback", "dividends", "nci_distribution")


class Roll(NamedTuple):
    opening: Entry
    movements: list[Entry]
    closing: Entry
    # It only restates its opening balance, so either end may be the one on the balance sheet.
    restates: bool = False


def is_by_period(draft: Draft) -> bool:
    return any(column.period for column in draft.table.columns)


def find_rolls(draft: Draft) -> list[Roll]:
    """Where rows carry the dates, a closing balance opens the next roll too."""
    chains = not is_by_period(draft) or (len(draft.table.columns) == 1 and not draft.is_tagged)
    rolls = []
    opening: Entry | None = None
    movements: list[Entry] = []
    for entry in draft.amounts:
        if not entry.means("balance"):
            movements.append(entry)
            continue
        days = (opening.day, entry.day) if opening and opening.day and entry.day else None
        says_restated = _RESTATED.search(entry.line.label.lower()) and len(movements) < 4
        reopens = says_restated or (draft.is_tagged and not chains)
        restates = days[0] == days[1] if days else bool(reopens) and not entry.means("closing")
        is_moved = movements or (
            entry.means("closing") and (entry.component or not draft.is_tagged)
        )
        follows = opening and opening.component == entry.component and is_moved
        follows = follows and not (days and days[1] < days[0])
        if opening and follows and (restates or not entry.means("opening")):
            rolls.append(Roll(opening, movements, entry, restates))
            opening = entry if chains or restates else None
        else:
            opening = entry if chains or not entry.means("closing") else None
        movements = []
    is_unclosed = draft.kind == "equity" and not rolls and len(movements) > 1
    if opening and is_unclosed and movements[-1].means("retained_earnings"):
        # The closing balance is often called just "Retained earnings".
        movements[-1].meanings |= {"balance"}
        rolls.append(Roll(opening, movements[:-1], movements[-1]))
    is_chained = any(one.closing is two.opening for one, two in pairwise(rolls))
    if not is_by_period(draft) or (chains and is_chained):
        _date_rolls(draft, rolls)
    _pin_rolls(draft, rolls)
    return rolls


def _date_rolls(draft: Draft, rolls: list[Roll]) -> None:
    """An undated roll ends where the next one starts."""
    assert draft.period and draft.period.start
    end, months = draft.period.end, months_between(draft.period.start, draft.period.end)
    for roll in reversed(rolls):
        start, end = roll.opening.day, roll.closing.day or end
        if roll.restates:
            start = end
        elif start is None or start >= end:
            start = months_before(end, months)
        for entry in roll.movements:
            entry.line.period = entry.line.period or Period(start, end)
        roll.opening.line.period = roll.closing.line.period = Period(start, end)
        is_chained = any(roll.opening is other.closing for other in rolls)
        end = start if is_chained or draft.kind == "equity" else end


def _pin_rolls(draft: Draft, rolls: list[Roll]) -> None:
    for roll in rolls:
        opening, closing = roll.opening, roll.closing
        opening.start = opening.place if opening.start is None else opening.start
        closing.start, closing.is_result = opening.place, True
        opening.is_fence = closing.is_fence = True
        profit = None
        for entry in roll.movements if not draft.is_tagged else ():
            profit = entry if entry.means("net_income") else profit
            if profit and (entry.means("comprehensive_income") or _KEPT.fullmatch(entry.key)):
                draft.pin(entry, profit.place)
            # Where accumulated depreciation is printed as a negative, its disposals are positive.
            if entry.is_positive and (draft.kind == "equity" or not opening.is_negative):
                is_sure = entry.means("dividends", "debt_repaid") or entry.key.startswith("less ")
                entry.lowers = entry.surely_lowers = is_sure or entry.sign < 0
                entry.may_lower = not entry.lowers and bool(_REDUCES.search(entry.key))


def give_roll_roles(roll: Roll, table: str, names: dict[str, str], component: str | None) -> None:
    """`names` gives the role of each kind of movement. Call it once the table is cast."""
    opening, closing = roll.opening.line, roll.closing.line
    opening.role = opening.role or roles.of(table, "opening", component)
    closing.role = roles.of(table, "closing", component)
    for figure in filter(None, [*opening.figures, *closing.figures] if roll.restates else ()):
        figure.placed = False
    signs = {part: sign for x in (roll.closing, *roll.movements) for sign, part in x.line.terms}
    for meaning, name in names.items():
        for entry in outermost([x for x in roll.movements if x.means(meaning)]):
            entry.line.role = roles.of(table, name, component)
            entry.line.sign = signs.get(entry.line, entry.sign)


def read_equity(draft: Draft) -> None:
    rolls = find_rolls(draft)
    rolled = {entry for roll in rolls for entry in (roll.opening, roll.closing)}
    loose = [entry for entry in draft.having("balance") if entry not in rolled]
    for entry in loose:
        if is_by_period(draft):
            # Each section's opening balance is summed already, so their total stays out.
            entry.is_memo = entry.means("opening") and not entry.component
            entry.meanings -= {"balance"}
        elif entry.day:
            entry.start = entry.place
            entry.line.role, entry.line.period = roles.OPENING_EQUITY, Period(entry.day, entry.day)
    infer_sums(draft)
    names = ("net_income", "oci", *(_TRACED if draft.source is Source.TYPED else ()))
    ends = [roll for roll in rolls if not roll.restates]
    is_only = len(ends) == 1 or any(roll.closing.line.period for roll in ends)
    components = [_component(draft, roll, is_only) for roll in ends]
    for roll in rolls:
        component = _component(draft, roll, is_only)
        if not is_only and not draft.is_tagged and components.count(component) > 1:
            component = f"part_{roll.closing.place}"
        give_roll_roles(roll, "equity", dict(zip(names, names, strict=True)), component)
    if not rolls:
        draft.note("no opening and closing balances were recognised")


def _component(draft: Draft, roll: Roll, is_only: bool) -> str | None:
    """What a roll is of, where no column says so. None is total equity."""
    if draft.is_tagged or not is_by_period(draft):
        return roll.closing.component
    keys = [roll.closing.key, roll.opening.key, roll.opening.heading]
    keys += [labels.plain(column.label) for column in draft.table.columns[:1]]
    for key in [*keys, labels.plain(draft.table.title)] if is_only else keys:
        if labels.counts_shares(key):
            return f"shares_{roll.closing.place}"
        if name := labels.component_in(key) or "retained_earnings" * (key == "re"):
            return name
        if "total_equity" in labels.meanings(key):
            return None
    return None if is_only else f"part_{roll.closing.place}"
