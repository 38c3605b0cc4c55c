"""The period of each column, worked out across the whole file."""

import re
from collections.abc import Sequence
from datetime import date
from itertools import pairwise

from fs_review.readers.workbooks import labels
from fs_review.readers.workbooks.dates import (
    Wording,
    month_end,
    months_before,
    months_between,
    read_period,
)
from fs_review.readers.workbooks.draft import Draft
from fs_review.tieout.model import Column, Line, Period

# Tables of balances. The others are of flows.
_AT_A_DATE = ("balance", "cash_bridge", "receivables", "inventory", "maturities")
_NO_PERIOD = re.compile(r"\b(variance|var|change|difference|diff|movement|vs|increase)\b")
_SCENARIO = re.compile(r"\b(budget|plan|target)\b")
_CURRENT = re.compile(r"(current|this)( year| period)?|cy|actuals?")
_PRIOR = re.compile(r"(prior|previous|last)( year| period)?|py|comparative")
# Stands in where a file prints no date at all.
_ANY_YEAR = 2000


class Calendar:
    """What the dates that a file prints say about those that it leaves out."""

    def __init__(self, drafts: Sequence[Draft]) -> None:
        headers = [read_period(text) for draft in drafts for text in draft.headers]
        captions = [draft.wording for draft in drafts]
        balances = [
            read_period(entry.line.label)
            for draft in drafts
            for entry in draft.amounts
            if draft.kind == "equity"
        ]
        dated = [end for one in (*headers, *captions, *balances) if (end := one.end)]
        bare = [one.year for one in headers if one.year and not one.month]
        months = [one.month for one in captions if one.month]
        self._month = max(dated).month if dated else months[0] if months else 12
        # A retailer's "2024" ends early in 2025.
        is_early = bool(dated and bare) and self._month <= 2 and max(dated).year == max(bare) + 1
        self._shift = int(is_early)
        years = bare or [one.year for one in captions if one.year] or [_ANY_YEAR]
        self.latest = max(dated, default=month_end(max(years), self._month))
        self.is_nominal = not dated and years == [_ANY_YEAR]
        self.months = next((one.months for one in captions if one.months), None)

    def end_of(self, wording: Wording, context: Wording) -> date | None:
        """`context` is the period in the table's titles."""
        if wording.year is None:
            return None
        if wording.month is not None:
            return wording.end
        if wording.months_into_year:
            year_end = month_end(wording.year, 12)
            return months_before(year_end, 12 - wording.months_into_year)
        if context.month is not None:
            return context._replace(year=wording.year + self._shift).end
        return month_end(wording.year + self._shift, self._month)

    def end_of_table(self, draft: Draft) -> date:
        return self.end_of(draft.wording, Wording()) or self.latest


def has_period_columns(draft: Draft) -> bool:
    """Otherwise its columns are components, as in a statement of changes in equity."""
    keys = [labels.plain(header) for header in draft.headers]
    if len(keys) == 1:
        return True
    dated = sum(bool(read_period(text).year) for text in draft.headers)
    return 2 * (
        dated + sum(bool(_CURRENT.fullmatch(k) or _PRIOR.fullmatch(k)) for k in keys)
    ) >= len(keys)


def date_columns(draft: Draft, calendar: Calendar) -> None:
    wordings = [read_period(text) for text in draft.headers]
    keys = [labels.plain(text) for text in draft.headers]
    ends = [calendar.end_of(wording, draft.wording) for wording in wordings]
    days = sorted(set(filter(None, ends)))
    gaps = [months_between(*pair) for pair in pairwise(days)]
    # Columns a month or a quarter apart are months or quarters, whatever the title says.
    usual = min(gaps) if gaps and min(gaps) in (1, 3, 6) else draft.wording.months
    totals = [
        at for at, key in enumerate(keys) if re.fullmatch(r"(grand )?total|consolidated", key)
    ]
    seen = set()
    for at, column in enumerate(draft.table.columns):
        end, months = ends[at], wordings[at].months or usual or calendar.months or 12
        if (
            re.search(r"\b(fy|year)", keys[at])
            and not wordings[at].months
            and not wordings[at].month
        ):
            months = 12
        if _NO_PERIOD.search(keys[at]) or _SCENARIO.search(keys[at]):
            draft.note(f"the column “{column.label}” is cast, but tied to no other statement")
            continue
        if end is None and at in totals and days:
            end, months = days[-1], months_between(days[0], days[-1]) + months
        elif end is None and (len(keys) == 1 or at in totals or _CURRENT.fullmatch(keys[at])):
            end = calendar.end_of_table(draft)
        elif end is None and _PRIOR.fullmatch(keys[at]):
            end = months_before(calendar.end_of_table(draft), 12)
        elif end is None and (count := re.fullmatch(r"(?:year|yr|y) ?(\d\d?)", keys[at])):
            end = month_end(_ANY_YEAR + int(count[1]), 12)
        if end is None:
            if not totals:
                draft.note(
                    f"the column “{column.label}” names no period; give it one under [columns]"
                )
            continue
        period = Period(None if draft.kind in _AT_A_DATE else months_before(end, months), end)
        if period in seen:
            draft.note(f"the column “{column.label}” repeats a period, so it is only cast")
        else:
            column.period = period
        seen.add(period)


def keep_first_of_each_period(drafts: Sequence[Draft]) -> None:
    """Two balance sheets at one date, as of a group and its parent, must not be added up."""
    seen: set[tuple[str, Period | None]] = set()
    for draft in drafts:
        columns, lines = draft.table.columns, draft.table.lines
        own = {
            (f"{line.role}:{column.component}" if column.component else line.role, period)
            for line in lines
            for column in columns
            if line.role and (period := line.period or column.period)
        }
        repeated = {period for _, period in own & seen}
        seen |= own
        holders: list[Column | Line] = [*columns, *lines]
        for holder in holders:
            if holder.period in repeated:
                holder.period = None
        if repeated:
            draft.note("an earlier table has the same lines and period, so this one is only cast")
