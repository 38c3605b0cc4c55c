"""The statement of retained earnings, and the statement of equity in both of its layouts."""

import re

from fs_review.readers.workbooks import labels
from fs_review.readers.workbooks.draft import Draft
from fs_review.readers.workbooks.mapping import Mapping
from fs_review.readers.workbooks.periods import Calendar, date_columns, has_period_columns
from fs_review.readers.workbooks.rolls import (
    Roll,
    RollCaster,
    date_rolls,
    find_rolls,
    give_roll_roles,
)

_MOVEMENTS = {
    name: name
    for name in (
        *("net_income", "oci", "share_issue", "share_based_pay"),
        *("buyback", "dividends", "nci_distribution"),
    )
}


def read_equity(draft: Draft, mapping: Mapping, calendar: Calendar) -> None:
    rolls = find_rolls(draft)
    by_period = has_period_columns(draft)
    is_chained = any(roll.opening is other.closing for roll in rolls for other in rolls)
    if by_period and not (is_chained and len(draft.headers) == 1):
        date_columns(draft, calendar)
    else:
        date_rolls(draft, rolls, calendar)
    if not by_period:
        _name_components(draft)
    for column, header in zip(draft.table.columns, draft.headers, strict=True):
        if counts_shares(labels.plain(header)):
            column.period = None
    RollCaster(draft, mapping, rolls).cast()
    is_only = len(rolls) == 1 or (is_chained and len(draft.headers) == 1)
    components = [_component(draft, roll, is_only) if by_period else None for roll in rolls]
    for roll, component in zip(rolls, components, strict=True):
        if by_period and not is_only and components.count(component) > 1:
            component = f"part_{roll.closing.index}"
        give_roll_roles(roll, "equity", _MOVEMENTS, f":{component}" if component else "")
    if not rolls:
        draft.note("no opening and closing balances were recognised; name them under [lines]")


def _component(draft: Draft, roll: Roll, is_only: bool) -> str | None:
    """What a roll is of, where no column says so. None is total equity."""
    keys = [roll.closing.key, roll.opening.key, roll.opening.heading]
    if len(draft.headers) == 1:
        keys.append(labels.plain(draft.headers[0]))
    if is_only:
        keys.append(labels.plain(draft.table.title))
    for key in keys:
        if counts_shares(key):
            return f"shares_{roll.closing.index}"
        if name := labels.component_in(key):
            return name
        if key and labels.means(key, "total_equity"):
            return None
    if labels.plain(draft.table.title) == "re":
        return "retained_earnings"
    return None if is_only else f"part_{roll.closing.index}"


def _name_components(draft: Draft) -> None:
    keys = [labels.plain(header) for header in draft.headers]
    totals = [at for at, key in enumerate(keys) if is_total_column(key)]
    names = [labels.component_in(key) for key in keys]
    for at, (column, key) in enumerate(zip(draft.table.columns, keys, strict=True)):
        if at in totals:
            is_parent = "nci" in names[at + 1 :] or (at != totals[-1] and "nci" in names)
            column.component = "parent_equity" if is_parent else None if at == totals[-1] else key
        elif counts_shares(key):
            column.component = f"shares_{at}"
        else:
            # Two classes of stock cannot each be the whole of it.
            alike = [x for x, name in zip(keys, names, strict=True) if name == names[at]]
            is_one = names[at] and sum(not counts_shares(other) for other in alike) == 1
            column.component = names[at] if is_one else f"part_{at}"


def is_total_column(key: str) -> bool:
    if labels.totalled(key) is not None:
        return True
    names_part = labels.component_in(key) or re.search(r"\b(par value|amount)\b", key)
    return labels.means(key, "total_equity") and not names_part


def counts_shares(key: str) -> bool:
    """In IFRS wording, "Treasury shares" and "Ordinary shares" head columns of money."""
    if re.fullmatch(r"(treasury|own|ordinary|common|preferred|preference) shares", key):
        return False
    return bool(re.search(r"\b(shares|units|outstanding)$|^shares\b|number of", key))
