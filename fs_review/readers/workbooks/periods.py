"""What each column stands for: its period, worked out across the whole file, or its component."""

import re
from collections.abc import Sequence
from datetime import date
from itertools import pairwise

from fs_review.readers.dates import Wording, month_end, months_before, months_between, read_period
from fs_review.readers.engine import labels
from fs_review.readers.engine.grid import Draft
from fs_review.tieout.model import Period

# Tables of balances. The others are of flows.
_AT_A_DATE = ("balance", "cash_bridge", "receivables", "inventory", "maturities")
_NO_PERIOD = re.compile(
    r"\b(variance|var|change|diff\w*|movement|vs|increase|budget|plan|target)\b"
)
_CURRENT = re.compile(r"(current|this)( year| period)?|cy|actuals?|(grand )?total|consolidated")
_PRIOR = re.compile(r"(prior|previous|last)( year| period)?|py|comparative")
# Stands in where a file prints no date at all.
_ANY_YEAR = 2000


class Calendar:
    """What the dates that a file prints say about those that it leaves out."""

    def __init__(
        self, headers: Sequence[str], captions: Sequence[Wording], rows: list[str]
    ) -> None:
        above = [read_period(text) for text in headers]
        dated = [end for one in (*above, *captions, *map(read_period, rows)) if (end := one.end)]
        bare = [one.year for one in above if one.year and not one.month]
        months = [one.month for one in captions if one.month]
        self._month = max(dated).month if dated else months[0] if months else 12
        # A retailer's "2024" ends early in 2025.
        self._shift = bool(dated and bare) and self._month <= 2 and max(dated).year == max(bare) + 1
        years = bare or [one.year for one in captions if one.year] or [_ANY_YEAR]
        self.latest = max(dated, default=month_end(max(years), self._month))
        self.is_nominal = not dated and years == [_ANY_YEAR]
        self._months = next((one.months for one in captions if one.months), 12)

    def date_table(self, draft: Draft, headers: list[str], caption: Wording) -> None:
        end = self._end_of(caption, Wording()) or self.latest
        draft.period = Period(months_before(end, caption.months or self._months), end)
        for entry in draft.having("balance", "net_book_value"):
            entry.day = self._end_of(read_period(entry.line.label), caption)
        keys = [labels.plain(header) for header in headers]
        draft.money_columns = [at for at, key in enumerate(keys) if not labels.counts_shares(key)]
        draft.total_columns = [at for at in draft.money_columns if _is_total(keys[at])]
        if any(key.startswith("elim") for key in keys):
            draft.total_columns = draft.total_columns or draft.money_columns[-1:]
        dated = sum(bool(read_period(x).year or _PRIOR.fullmatch(labels.plain(x))) for x in headers)
        is_face = draft.kind in ("balance", "income", "comprehensive", "cash_flow")
        if is_face or len(keys) == 1 or 2 * dated >= len(keys):
            self._date_columns(draft, headers, caption, end)
        else:
            _name_components(draft, keys)
        # Balances at several dates do not add across.
        if dated and (draft.kind in ("balance", "cash_flow") or draft.having("balance")):
            draft.total_columns = [] if dated > 1 else draft.total_columns

    def _end_of(self, wording: Wording, caption: Wording) -> date | None:
        if wording.year is None or wording.month is not None:
            return wording.end
        if wording.months_into_year:
            return months_before(month_end(wording.year, 12), 12 - wording.months_into_year)
        year = wording.year + self._shift
        return caption._replace(year=year).end or month_end(year, self._month)

    def _date_columns(self, draft: Draft, headers: list[str], caption: Wording, last: date) -> None:
        wordings = [read_period(text) for text in headers]
        ends = [self._end_of(wording, caption) for wording in wordings]
        days = sorted(set(filter(None, ends)))
        gap = min((months_between(*pair) for pair in pairwise(days)), default=0)
        # Columns a month or a quarter apart are months or quarters, whatever the title says.
        usual = gap if gap in (1, 3, 6) else caption.months or self._months
        seen = set()
        for at, column in enumerate(draft.table.columns):
            key, end, wording = labels.plain(headers[at]), ends[at], wordings[at]
            months = wording.months or (
                12 if usual == gap and wording.year and not wording.month else usual
            )
            if end is None and at in draft.total_columns and days:
                end, months = days[-1], months_between(days[0], days[-1]) + months
            elif end is None and (
                len(headers) == 1 or _CURRENT.fullmatch(key) or _PRIOR.fullmatch(key)
            ):
                end = months_before(last, 12) if _PRIOR.fullmatch(key) else last
            elif end is None and (count := re.fullmatch(r"(?:year|yr|y) ?(\d\d?)", key)):
                end = month_end(_ANY_YEAR + int(count[1]), 12)
            start = None if draft.kind in _AT_A_DATE else months_before(end or last, months)
            column.period = Period(start, end or last)
            if (
                end is None
                or _NO_PERIOD.search(key)
                or column.period in seen
                or at not in draft.money_columns
            ):
                # It still has to cast and to balance.
                column.component = f"column_{at}"
                if not draft.total_columns:
                    draft.note(f"the column “{column.label}” has no period of its own in the file")
            else:
                seen.add(column.period)


def _is_total(key: str) -> bool:
    names_part = labels.component_in(key) or re.search(r"\b(par value|amount)\b", key)
    return labels.totalled(key) is not None or (
        labels.means(key, "total_equity") and not names_part
    )


def _name_components(draft: Draft, keys: list[str]) -> None:
    totals = draft.total_columns
    names = [
        labels.component_in(key) if at in draft.money_columns else None
        for at, key in enumerate(keys)
    ]
    for at, column in enumerate(draft.table.columns):
        # Two classes of stock cannot each be the whole of it.
        is_one = draft.kind == "equity" and names[at] and names.count(names[at]) == 1
        column.component = names[at] if is_one else f"part_{at}"
        if at in totals and "nci" in names and (at != totals[-1] or 0 < at < names.index("nci")):
            column.component = "parent_equity"
        elif at in totals[-1:]:
            column.component = None
