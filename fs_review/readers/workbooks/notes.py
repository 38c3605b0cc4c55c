"""Notes: on cash, receivables, inventory, fixed assets, debt and tax. Any other is only cast."""

import re

from fs_review.readers.structure_fit import Signs
from fs_review.readers.workbooks import labels
from fs_review.readers.workbooks.casting import MINUS, PLUS, give_role
from fs_review.readers.workbooks.dates import read_period
from fs_review.readers.workbooks.draft import Draft, Entry
from fs_review.readers.workbooks.equity import is_total_column
from fs_review.readers.workbooks.labels import Kind
from fs_review.readers.workbooks.mapping import Mapping
from fs_review.readers.workbooks.periods import Calendar, date_columns, has_period_columns
from fs_review.readers.workbooks.rolls import (
    Roll,
    RollCaster,
    date_rolls,
    find_rolls,
    give_roll_roles,
)
from fs_review.tieout.model import Period

# The role of the last total, and what it may be called besides "Total".
_BOTTOM_LINES: dict[Kind, tuple[str, str]] = {
    "cash_bridge": ("cash_bridge.total", "closing"),
    "receivables": ("receivables.net", "receivables"),
    "inventory": ("inventory.total", "inventory"),
    "fixed_assets": ("fixed_assets.net", "fixed_assets"),
    "maturities": ("maturities.total", "long_term_debt"),
    "tax": ("tax.total", "tax"),
    "tax_rate": ("tax_rate.total", "tax"),
}
_ITEMS: dict[Kind, dict[str, str]] = {
    "cash_bridge": {"cash": "cash", "restricted_cash": "other"},
    "receivables": {"allowance": "allowance"},
    "maturities": {"first_year": "first_year"},
    "tax": {"deferred_tax": "deferred"},
    "tax_rate": {"pretax": "pretax"},
}
_WEAR = re.compile(r"depreciation|amorti[sz]ation")


def read_note(draft: Draft, mapping: Mapping, calendar: Calendar) -> None:
    rolls = find_rolls(draft)
    draft.kind = _kind(draft, rolls)
    if has_period_columns(draft):
        date_columns(draft, calendar)
    else:
        date_rolls(draft, rolls, calendar)
        for at, column in enumerate(draft.table.columns):
            is_total = is_total_column(labels.plain(draft.headers[at]))
            column.component = None if is_total else f"part_{at}"
    bottom = None if rolls else _bottom_line(draft)
    caster = _NoteCaster(draft, mapping, rolls, bottom)
    caster.date_book_values(calendar)
    caster.cast()
    if bottom:
        bottom.line.role = _BOTTOM_LINES[draft.kind][0]
        if draft.kind == "fixed_assets":
            for column in draft.table.columns:
                column.period = column.period and Period(None, column.period.end)
    for meaning, role in _ITEMS.get(draft.kind, {}).items():
        found = [entry for entry in draft.having(meaning) if entry is not bottom]
        give_role(draft, f"{draft.kind}.{role}", found, every=True)
    if (allowance := draft.with_role("receivables.allowance")) and allowance.is_negative:
        allowance.line.sign = -1
    for entry in draft.entries:
        if draft.kind == "tax_rate" and entry.line.figures and entry.means("effective_rate"):
            entry.line.role = "tax_rate.effective"
    for roll in rolls:
        _give_roll(draft, roll, is_only=len(rolls) == 1)


def _kind(draft: Draft, rolls: list[Roll]) -> Kind:
    """A note may hold several tables under one title."""
    keys = [entry.key for entry in draft.amounts]
    if draft.kind == "tax" and any(re.search(r"statutory|standard rate|tax at", k) for k in keys):
        return "tax_rate"
    if draft.kind == "receivables" and rolls:
        return "allowance"
    if draft.kind == "debt" and not rolls:
        return "maturities" if draft.having("first_year") else "note"
    is_rolled = draft.kind in ("allowance", "debt", "fixed_assets")
    return "note" if rolls and not is_rolled else draft.kind


def _bottom_line(draft: Draft) -> Entry | None:
    if draft.kind not in _BOTTOM_LINES or len(draft.amounts) < 2:
        return None
    last = draft.amounts[-1]
    is_named = last.is_total or last.means(_BOTTOM_LINES[draft.kind][1], "net_book_value")
    return last if is_named or re.search(r"^net\b|\bnet$", last.key) else None


def _give_roll(draft: Draft, roll: Roll, *, is_only: bool) -> None:
    if draft.kind == "fixed_assets" and _is_wear(roll):
        give_roll_roles(roll, "depreciation", {"depreciation": "charge"})
        for entry in roll.movements:
            if re.match("charge|provided", entry.key):
                entry.line.role = "depreciation.charge"
    elif draft.kind == "fixed_assets":
        give_roll_roles(roll, "cost", {"additions": "additions"})
    elif draft.kind == "debt" and is_only:
        give_roll_roles(roll, "debt", {"debt_raised": "raised", "debt_repaid": "repaid"})
    elif draft.kind == "allowance" and is_only:
        give_roll_roles(roll, "allowance", {})
    else:
        give_roll_roles(roll, labels.plain(f"{draft.table.title} {roll.opening.heading}"), {})
    if roll.opening.is_negative and roll.closing.is_negative:
        for entry in (roll.opening, *roll.movements, roll.closing):
            entry.line.sign = -1


def _is_wear(roll: Roll) -> bool:
    return bool(_WEAR.search(f"{roll.opening.heading} {roll.opening.key}"))


class _NoteCaster(RollCaster):
    def __init__(
        self, draft: Draft, mapping: Mapping, rolls: list[Roll], bottom: Entry | None
    ) -> None:
        super().__init__(draft, mapping, rolls)
        self._bottom = bottom
        self._all_rolls = rolls
        self._book_values: dict[Entry, list[Entry]] = {}

    def date_book_values(self, calendar: Calendar) -> None:
        """Each net book value is cost less depreciation at its own date."""
        costs = [roll for roll in self._all_rolls if not _is_wear(roll)]
        wear = [roll for roll in self._all_rolls if _is_wear(roll)]
        if self.draft.kind != "fixed_assets" or not costs or not wear:
            return
        for entry in self.draft.amounts:
            if not (entry.means("net_book_value") or labels.means(entry.heading, "net_book_value")):
                continue
            day = calendar.end_of(read_period(entry.line.label), self.draft.wording)
            parts = [_balance_at(rolls, day, entry.means("opening")) for rolls in (costs, wear)]
            if parts[0] and parts[1]:
                self._book_values[entry] = [parts[0], parts[1]]
                if period := costs[-1].closing.line.period:
                    entry.line.role = "fixed_assets.net"
                    own = costs[0].opening.line.period or period
                    ends = (own.start or own.end) if entry.means("opening") else period.end
                    entry.line.period = Period(None, day or ends)
            else:
                self.draft.note(f"no cost and depreciation stand at the date of “{entry.name}”")

    def parts_of(self, total: Entry) -> list[Entry] | None:
        if total is self._bottom:
            return [entry for entry in self.open if not entry.means("pretax")]
        return self._book_values.get(total) or super().parts_of(total)

    def signs_of(self, part: Entry, total: Entry) -> Signs:
        if total in self._book_values:
            return MINUS if part is self._book_values[total][1] and part.is_positive else PLUS
        if not self._all_rolls:
            return super(RollCaster, self).signs_of(part, total)
        return super().signs_of(part, total)


def _balance_at(rolls: list[Roll], day: object, is_opening: bool) -> Entry | None:
    if day is None or rolls[-1].closing.line.period is None:
        return rolls[0].opening if is_opening else rolls[-1].closing
    for roll in rolls:
        if (period := roll.closing.line.period) and day in period:
            return roll.closing if day == period.end else roll.opening
    return None
