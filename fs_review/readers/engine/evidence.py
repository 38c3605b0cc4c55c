"""Comparisons between statements that a sound set can fail are listed, and are no findings."""

import re
from typing import NamedTuple

from fs_review.readers.engine.grid import Draft, Source
from fs_review.tieout import roles
from fs_review.tieout.checks import Tie, find_ties
from fs_review.tieout.key import Workings
from fs_review.tieout.model import Column, Figure, Line, Statements, size
from fs_review.tieout.text import format_number
from fs_review.tieout.tie_out import is_finding

# These rest on a tag meaning the same in two places, which it may not.
_BY_TAG = ("net_income_mismatch", "equity_balance_mismatch", "oci_mismatch", "eps_error")
_TRACED = (
    *("working_capital_mismatch", "equity_flow_mismatch", "dividends_mismatch"),
    *("capex_mismatch", "borrowings_mismatch", "depreciation_mismatch"),
)
# Lines that can part two figures by up to their own size, and the statements that show them.
_NON_CASH = (
    r"exchange rate|foreign (currency|exchange)|currency translation|discontinued|divest|\bfx\b"
    r"|acquisitions?\b(?! of (property|equip|plant|fixed|tangible))|business(es)? (comb|acq)",
    "cash_flow",
    "acquisitions or exchange rates move balances too",
)
_OWNERS = "noncontrolling|minority|redeemable", "income", "other owners have a share in it"
_CLAIMS = "prefer|participating|noncontrolling|minority", "income", "others have a claim on profit"
_EXCUSES = dict.fromkeys(_TRACED, _NON_CASH) | {
    "net_income_mismatch": _OWNERS,
    "eps_error": _CLAIMS,
}
_MANY_TIES = 24


class _Home(NamedTuple):
    draft: Draft
    line: Line
    column: Column

    @property
    def role(self) -> str:
        role = (self.line.role or "").replace(".opening", ".closing")
        return roles.within(role, self.column.component)

    def __str__(self) -> str:
        label = self.column.label if self.column.component else self.line.label
        return f"“{label}” ({self.draft.table.title})"


def withhold_unproved(statements: Statements, drafts: list[Draft]) -> None:
    homes = {
        figure: _Home(draft, line, column)
        for draft in drafts
        for line in draft.table.lines
        for column, figure in zip(draft.table.columns, line.figures, strict=False)
    }
    groups: dict[tuple[str, str, str], list[Tie]] = {}
    for tie in find_ties(statements):
        home, other = homes.get(tie.subject), homes.get(tie.counterpart)
        is_sum = home and other and home.draft is other.draft and not tie.per
        is_sum = is_sum and tie.kind not in ("opening_balance_mismatch", "profit_attribution_error")
        if home and other and (tie.kind in _BY_TAG or not (is_sum or home.draft.is_tagged)):
            groups.setdefault((tie.kind, home.role, other.role), []).append(tie)
    # Most real flows part from the balances behind them. A set shows whether its own are meant to.
    traced = [is_finding(x) for ties in groups.values() for x in ties if x.kind in _TRACED]
    is_group = any("consolidated" in draft.table.title.lower() for draft in drafts)
    is_traced = 2 * sum(traced) <= len(traced) + 1
    every = [is_finding(tie) for ties in groups.values() for tie in ties]
    is_well_tied = len(every) >= _MANY_TIES and 4 * sum(every) <= len(every)
    workings = Workings(statements)
    for (kind, _, _), ties in groups.items():
        live = [tie for tie in ties if all(figure.placed for figure in tie.figures())]
        broken = [tie for tie in live if is_finding(tie)]
        home, other = homes[ties[0].subject], homes[ties[0].counterpart]
        periods = [len({tie.counterpart for tie in some}) for some in (broken, live)]
        # One gap at every date is one error, carried forward.
        is_carried = len({size(tie.gap()) for tie in broken}) == 1
        is_slip = home.draft.source is other.draft.source is Source.TYPED
        is_slip &= is_carried or (is_well_tied and periods[0] <= 2)
        is_unlike = not is_slip and _is_unlike(kind, home, other, *periods)
        if is_group and periods[0] == periods[1] and not home.draft.is_tagged:
            is_unlike |= kind not in ("cash_mismatch", "net_income_mismatch")
        if broken and (is_unlike or (kind in _TRACED and not is_traced)):
            _withdraw(ties)
            statements.unplaced.append(
                f"{home} is not agreed to {other}: they differ in {periods[0]} of {periods[1]}"
                " periods, and may not be the same thing"
            )
            continue
        for tie in broken if not home.draft.is_tagged else ():
            if excuse := _excuse(tie, homes, drafts, is_group):
                _withdraw([tie])
                statements.unplaced.append(
                    f"{workings.place(tie.subject)} is {format_number(size(tie.gap()))} from"
                    f" {workings.place(tie.counterpart)}, which may be right: {excuse}"
                )


def _withdraw(ties: list[Tie]) -> None:
    for _, figure in (term for tie in ties for term in tie.stated):
        figure.placed = False


def _is_unlike(kind: str, home: _Home, other: _Home, broken: int, compared: int) -> bool:
    """One wrong figure leaves the other periods agreeing, and so stays a finding."""
    sources = {home.draft.source, other.draft.source}
    is_core = other.role in (roles.RETAINED_EARNINGS, roles.TOTAL_EQUITY, roles.CASH)
    if sources & {Source.DIGEST, Source.RENDERED} or (broken > 2 and Source.TYPED in sources):
        return True
    least = 1 if kind in ("equity_balance_mismatch", "oci_mismatch") and not is_core else 2
    return broken >= least and 2 * broken > compared


def _excuse(
    tie: Tie, homes: dict[Figure | None, _Home], drafts: list[Draft], is_group: bool
) -> str | None:
    home, other, gap = homes[tie.subject], homes[tie.counterpart], tie.gap()
    if tie.kind == "cash_mismatch":
        # Restricted cash that no line shows is among the other assets.
        at = other.draft.table.columns.index(other.column)
        assets = other.draft.with_role(roles.TOTAL_ASSETS)
        most = assets and assets.line.figures[at]
        is_named = any(re.search("restricted|held for sale", x.key) for x in home.draft.entries)
        if is_named and len(tie.expected) == 1 and most and 0 < gap <= most.value:
            return "the cash flows include restricted cash that no line shows"
    if tie.per and is_group and 50 * size(gap) <= size(tie.subject.value):
        return "unvested shares take a small part of a group's profit and dividends"
    if tie.kind not in _EXCUSES:
        return None
    pattern, kind, reason = _EXCUSES[tie.kind]
    if tie.per:
        gap *= tie.per[1].value * tie.per[1].scale // tie.counterpart.scale
    period = home.line.period or home.column.period
    room = sum(
        size(figure.value) + figure.step
        for draft in drafts
        for entry in draft.amounts
        if draft.kind == kind and re.search(pattern, entry.key)
        for column, figure in zip(draft.table.columns, entry.line.figures, strict=True)
        if figure and figure.value and column.period == period
    )
    return reason if size(gap) <= room * (2 if tie.per else 1) else None
