"""Notes: on cash, receivables, inventory, fixed assets, debt and tax. Any other is only cast."""

import re

from fs_review.readers.engine import labels
from fs_review.readers.engine.grid import Draft, Entry
from fs_review.readers.engine.labels import Kind
from fs_review.readers.engine.rolls import Roll, find_rolls, give_roll_roles
from fs_review.readers.engine.sums import infer_sums
from fs_review.tieout import roles
from fs_review.tieout.model import Period

# What the last total may mean besides "Total", and the role of each kind of line in the note.
_LINES: dict[Kind, tuple[str, str, dict[str, str]]] = {
    "cash_bridge": ("closing", "total", {"cash": "cash", "restricted_cash": "other"}),
    "receivables": ("receivables", "net", {"allowance": "allowance"}),
    "inventory": ("inventory", "total", {}),
    "fixed_assets": ("fixed_assets", "net", {}),
    "maturities": ("long_term_debt", "total", {"first_year": "first_year"}),
    "tax": ("tax", "total", {"deferred_tax": "deferred"}),
    "tax_rate": ("tax", "total", {"pretax": "pretax"}),
}


def read_note(draft: Draft) -> None:
    rolls = find_rolls(draft)
    draft.kind = _kind(draft, rolls)
    meaning, name, items = _LINES.get(draft.kind, ("", "", {}))
    last = draft.amounts[-1]
    is_named = last.is_total or last.means(meaning, "net_book_value") or "net" in last.key.split()
    if name and is_named and not rolls and len(draft.amounts) > 1:
        last.line.role = roles.of(draft.kind, name)
        draft.pin(last, max((x.place + 1 for x in draft.having("pretax")), default=0))
    if draft.kind == "fixed_assets":
        _sum_book_values(draft, rolls)
    infer_sums(draft)
    for entry in draft.entries:
        entry.meanings |= {item for meaning, item in items.items() if entry.means(meaning)}
        if draft.kind == "tax_rate" and entry.line.figures and entry.means("effective_rate"):
            entry.line.role = roles.EFFECTIVE_TAX_RATE
    for item in items.values():
        draft.give(roles.of(draft.kind, item), draft.amounts[:-1], every=True)
    if (allowance := draft.with_role(roles.ALLOWANCE)) and allowance.is_negative:
        allowance.line.sign = -1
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
    return (
        "note" if rolls and draft.kind not in ("allowance", "debt", "fixed_assets") else draft.kind
    )


def _give_roll(draft: Draft, roll: Roll, *, is_only: bool) -> None:
    if draft.kind == "fixed_assets" and _is_wear(roll):
        give_roll_roles(roll, "depreciation", {"depreciation": "charge", "charge": "charge"}, None)
    elif draft.kind == "fixed_assets":
        give_roll_roles(roll, "cost", {"additions": "additions"}, None)
    elif draft.kind in ("debt", "allowance") and is_only:
        give_roll_roles(roll, draft.kind, {"debt_raised": "raised", "debt_repaid": "repaid"}, None)
    else:
        give_roll_roles(roll, labels.plain(f"{draft.table.title} {roll.opening.heading}"), {}, None)
    if roll.opening.is_negative and roll.closing.is_negative:
        for entry in (roll.opening, *roll.movements, roll.closing):
            entry.line.sign = -1


def _is_wear(roll: Roll) -> bool:
    return bool(re.search("depreciation|amorti", f"{roll.opening.heading} {roll.opening.key}"))


def _sum_book_values(draft: Draft, rolls: list[Roll]) -> None:
    """Each net book value is cost less depreciation at its own date."""
    costs = [roll for roll in rolls if not _is_wear(roll)]
    wear = [roll for roll in rolls if _is_wear(roll)]
    for column in draft.table.columns if not rolls else ():
        column.period = column.period and Period(None, column.period.end)
    for entry in draft.having("net_book_value") if costs and wear else ():
        cost, worn = _balance_at(costs, entry), _balance_at(wear, entry)
        if not cost or not worn:
            draft.note(f"no cost and depreciation stand at the date of “{entry.name}”")
            continue
        entry.formula, entry.is_given = [(1, cost), (-1 if worn.is_positive else 1, worn)], True
        if period := cost.line.period:
            is_opening = cost is costs[0].opening
            day = period.start if is_opening and period.start else period.end
            entry.line.role, entry.line.period = roles.NET_FIXED_ASSETS, Period(None, day)


def _balance_at(rolls: list[Roll], value: Entry) -> Entry | None:
    if value.day is None or rolls[-1].closing.line.period is None:
        return rolls[0].opening if value.means("opening") else rolls[-1].closing
    for roll in rolls:
        if (period := roll.closing.line.period) and value.day in period:
            return roll.closing if value.day == period.end else roll.opening
    return None
