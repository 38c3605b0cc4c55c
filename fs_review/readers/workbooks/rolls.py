"""Roll-forwards: an opening balance, its movements, and a closing balance."""

import re
from typing import NamedTuple

from fs_review.readers.structure_fit import Signs
from fs_review.readers.workbooks import labels
from fs_review.readers.workbooks.casting import MINUS, MINUS_OR_PLUS, PLUS, Caster
from fs_review.readers.workbooks.dates import months_before, read_period
from fs_review.readers.workbooks.draft import Draft, Entry
from fs_review.readers.workbooks.income import is_loss_without_brackets
from fs_review.readers.workbooks.mapping import Mapping
from fs_review.readers.workbooks.periods import Calendar
from fs_review.tieout.model import Period

_BALANCE = re.compile(r"(balances?|(as )?(at|of))\b.*|.* (balances? )?(as of|at) .*\d.*|.* balance")
_RESTATED = re.compile(r"\b(restated|adjusted)\b")
# As in "J. Smith, Capital, January 1".
_CAPITAL = re.compile(r"\b(capital|equity) (\d+ [a-z]+|[a-z]+ \d+)( \d{4})?$")
_KEPT = re.compile(r"retained (profit|earnings|loss) for the .*")
_REDUCES = re.compile(
    r"^(less|deduct)\b|dividends?|distributions?|drawings|withdrawals|repurchase|buy ?back|repaid"
    r"|repayments?|disposals?|written off|write offs?|utilised"
)


class Roll(NamedTuple):
    opening: Entry
    movements: list[Entry]
    closing: Entry


def find_rolls(draft: Draft) -> list[Roll]:
    """A closing balance opens the next roll too, unless another balance follows it."""
    rolls = []
    opening = None
    movements: list[Entry] = []
    for entry in draft.amounts:
        if not _is_balance(entry):
            movements.append(entry)
            continue
        says_opening = entry.means("opening")
        is_restated = _RESTATED.search(entry.line.label.lower()) and not entry.means("closing")
        if opening and is_restated and 0 < len(movements) < 3:
            # The opening balance with its adjustments: a subtotal, like one with no label.
            entry.key = ""
            movements.append(entry)
            continue
        if opening and not says_opening and (movements or entry.means("closing")):
            rolls.append(Roll(opening, movements, entry))
        opening, movements = entry, []
    is_unclosed = draft.kind == "equity" and not rolls and len(movements) > 1
    if opening and is_unclosed and movements[-1].means("retained_earnings"):
        # The closing balance is often called just "Retained earnings".
        rolls.append(Roll(opening, movements[:-1], movements[-1]))
    return rolls


def _is_balance(entry: Entry) -> bool:
    if entry.means("net_book_value", "dividends", "net_income") or "net book" in entry.heading:
        return False
    is_dated = read_period(entry.line.label).month and (
        len(entry.key.split()) <= 3 or labels.component_in(entry.key) or _CAPITAL.search(entry.key)
    )
    return entry.means("opening", "closing") or bool(_BALANCE.fullmatch(entry.key) or is_dated)


def date_rolls(draft: Draft, rolls: list[Roll], calendar: Calendar) -> None:
    """For a table whose rows carry the periods. An undated roll ends where the next one starts."""
    end = calendar.end_of_table(draft)
    for roll in reversed(rolls):
        printed = [read_period(entry.line.label) for entry in (roll.opening, roll.closing)]
        start, own_end = (calendar.end_of(wording, draft.wording) for wording in printed)
        end = own_end or end
        if start is None or start >= end:
            start = months_before(end, draft.wording.months or calendar.months or 12)
        for entry in (roll.opening, *roll.movements, roll.closing):
            entry.line.period = Period(start, end)
        is_chained = any(roll.opening is other.closing for other in rolls)
        end = start if is_chained or draft.kind == "equity" else end


class RollCaster(Caster):
    def __init__(self, draft: Draft, mapping: Mapping, rolls: list[Roll]) -> None:
        super().__init__(draft, mapping)
        self._rolls = {roll.closing: roll for roll in rolls}
        self._balances = {entry for roll in rolls for entry in (roll.opening, roll.closing)}
        # Where accumulated depreciation is printed as a negative, its disposals are positive.
        self._reversed = {
            entry for roll in rolls if roll.opening.is_negative for entry in roll.movements
        }

    def parts_of(self, total: Entry) -> list[Entry] | None:
        if total in self._rolls:
            return self.since(self._rolls[total].opening.index)
        if total in self._balances:
            return []
        if total.means("comprehensive_income") or _KEPT.fullmatch(total.key):
            recent = [x for x in self.open[::-1] if x.means("net_income") or x in self._balances]
            return self.since(recent[0].index) if recent and recent[0].means("net_income") else []
        return None

    def is_fence(self, entry: Entry) -> bool:
        return entry in self._balances or (
            self.draft.kind == "equity" and entry.means("net_income")
        )

    def signs_of(self, part: Entry, total: Entry) -> Signs:
        if part in self._balances or not part.is_positive or not part.values:
            return PLUS
        if part.means("net_income"):
            return MINUS if is_loss_without_brackets(part) else PLUS
        if part in self._reversed and self.draft.kind != "equity":
            return PLUS
        if part.means("dividends", "debt_repaid") or part.key.startswith("less "):
            return MINUS
        return MINUS_OR_PLUS if _REDUCES.search(part.key) else PLUS


def give_roll_roles(roll: Roll, prefix: str, movements: dict[str, str], suffix: str = "") -> None:
    """`movements` gives the role of each kind of line. Call it once the table is cast."""
    roll.opening.line.role = roll.opening.line.role or f"{prefix}.opening{suffix}"
    roll.closing.line.role = f"{prefix}.closing{suffix}"
    signs = {part: sign for sign, part in roll.closing.line.terms}
    for entry in roll.movements:
        signs |= {part: sign for sign, part in entry.line.terms}
    for meaning, role in movements.items():
        found = [entry for entry in roll.movements if entry.means(meaning)]
        inside = {part for entry in found for _, part in entry.line.terms}
        for entry in found:
            if entry.line not in inside:
                entry.line.role, entry.line.sign = (
                    f"{prefix}.{role}{suffix}",
                    signs.get(entry.line, 1),
                )
