"""Dates and periods as statements word them.

A date near the turn of a month counts as that month's end. So a balance "at 1 January" is the one
at 31 December, and a year of 52 weeks ends where the next one starts.
"""

import calendar
import re
from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from fs_review.tieout.model import Period

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_YEAR = r"(?:19[7-9]\d|20\d\d)"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?"
_DATE = re.compile(
    rf"(?<![a-z\d])(?:(?P<iso>{_YEAR}([-/.])[01]?\d\2[0-3]?\d)"
    rf"|(?P<numeric>[0-3]?\d([-/.])[0-3]?\d\4(?:{_YEAR}|\d\d))"
    rf"|(?P<day>{_DAY})[ .-]+(?:of )?(?P<month>{_MONTH})\b\.?(?:[ ,-]+(?P<year>{_YEAR}|\d\d))?"
    rf"|(?P<month2>{_MONTH})\b\.?(?: (?:\d\d? ?- ?)?(?P<day2>{_DAY})\b"
    rf"(?:,? ?(?P<year2>{_YEAR})|, ?(?P<year4>\d\d))?"
    rf"|[ ,'-]+(?P<year3>{_YEAR}|\d\d))?)(?!\d)"
)
_BARE_YEAR = re.compile(
    rf"(?<![\d.,$])(?P<year>{_YEAR})(?: ?[/-] ?(?P<next>{_YEAR}|\d\d))?(?![\d,.]\d|\d)"
    r"|\b(?:fy|cy|ye|[qh][1-4]) ?'?(?P<short>\d\d)(?!\d)"
)
_COUNTS = {"one": 1, "three": 3, "six": 6, "nine": 9, "twelve": 12}
STAMP = re.compile(r"export|print|generat|prepared on|creat|updated|download|approved|\d:\d\d")


class Wording(NamedTuple):
    """As much of a period as a piece of text gives."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    # The period's length.
    months: int | None = None
    # Of a fiscal year: 3 for Q1, 12 for H2.
    months_into_year: int | None = None

    @property
    def end(self) -> date | None:
        if self.year is None or self.month is None:
            return None
        last = month_end(self.year, self.month)
        if self.day is None or self.day > 22:
            return last
        return months_before(last, 1) if self.day <= 7 else last.replace(day=self.day)


def month_end(year: int, month: int) -> date:
    return date(year, month, calendar.monthrange(year, month)[1])


def months_before(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 - months, 12)
    last = month_end(year, month + 1)
    return last if (day + timedelta(days=1)).day == 1 else last.replace(day=min(day.day, last.day))


def months_between(start: date, end: date) -> int:
    return round((end - start).days / 30.44)


def period_text(period: Period) -> str:
    end = f"{period.end:%b} {period.end.day}, {period.end.year}"
    return f"{months_between(period.start, period.end)} months to {end}" if period.start else end


def read_period(text: str) -> Wording:
    text = " ".join(re.sub("[–—]", "-", text.casefold()).replace("’", "'").split())
    dates = list(_dates(text))
    months, into_year = _length(text)
    year = None
    if bare := _BARE_YEAR.search(_DATE.sub(" ", text)):
        year = _full_year(bare["short"] or bare["year"])
        if bare["next"] and _full_year(bare["next"]) == year + 1:
            year += 1
    if not dates:
        if year and (month := re.fullmatch(rf"{year}[-/](0[1-9]|1[0-2])", text)):
            return Wording(year, int(month[1]))
        return Wording(year, months=months, months_into_year=into_year)
    is_range = len(dates) == 2 and " and " not in text
    last = dates[-1] if is_range else dates[0]
    last = last._replace(year=last.year or year)
    if is_range and not months and (first := dates[0]).month and last.month:
        years = last.year - first.year if first.year and last.year else first.month > last.month
        months = 12 * years + last.month - first.month + ((first.day or 1) <= 7)
    return last._replace(months=months if months and months > 0 else None)


def read_caption(lines: list[str]) -> Wording:
    """The period in a table's titles. The day on which it was exported is none."""
    found = [read_period(line) for line in lines if not STAMP.search(line.casefold())]
    best = max(
        reversed(found), key=lambda one: (bool(one.month), bool(one.year)), default=Wording()
    )
    lengths = (one.months for one in (best, *found) if one.months)
    return best._replace(months=next(lengths, None))


def _full_year(digits: str) -> int:
    return int(digits) + (2000 if len(digits) == 2 else 0)


def _dates(text: str) -> Iterator[Wording]:
    for found in _DATE.finditer(text):
        if found["iso"]:
            year, month, day = map(int, re.split("[-/.]", found["iso"]))
            options = [Wording(year, month, day)]
        elif found["numeric"]:
            first, second, last = re.split("[-/.]", found["numeric"])
            pairs = {(int(first), int(second)), (int(second), int(first))}
            options = [Wording(_full_year(last), month, day) for month, day in pairs]
        else:
            written_day = re.sub(r"\D", "", found["day"] or found["day2"] or "")
            written_year = found["year"] or found["year2"] or found["year3"] or found["year4"]
            month = _MONTHS.index((found["month"] or found["month2"])[:3]) + 1
            if (
                found["day2"]
                and not written_year
                and int(written_day) < 28
                and len(written_day) > 1
            ):
                # "Dec 24" is a month of 2024.
                written_day, written_year = "", written_day
            options = [
                Wording(
                    _full_year(written_year) if written_year else None,
                    month,
                    int(written_day) if written_day else None,
                )
            ]
        options = [one for one in options if 1 <= (one.month or 0) <= 12 and (one.day or 1) <= 31]
        # Periods start on the first of a month, so 01/04 is in April. 03/04 stays unread.
        options = options if len(options) == 1 else [one for one in options if one.day == 1]
        yield from options


def _length(text: str) -> tuple[int | None, int | None]:
    if part := re.search(r"\b(?:([qh])([1-4])|([1-4])([qh]))(?![a-eg-z])", text):
        months = 3 if "q" in part[0] else 6
        return months, months * int(part[2] or part[3])
    if counted := re.search(rf"\b(\d\d?|{'|'.join(_COUNTS)})[ -](month|week)s?\b", text):
        count = _COUNTS.get(counted[1]) or int(counted[1])
        return count if counted[2] == "month" else round(count * 12 / 52), None
    words = {
        r"half[ -]year|first half": 6,
        r"\bquarter": 3,
        r"\bmonth end": 1,
        r"\byears? (end|to (?!date))": 12,
    }
    return next((months for word, months in words.items() if re.search(word, text)), None), None
