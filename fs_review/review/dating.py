"""Dates in words, and the dates that a real statement's labels leave to be guessed."""

import re
from datetime import date, timedelta

from fs_review.tieout.model import Line, Period, Statements, Table

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_LENGTHS = {3: "three", 6: "six", 9: "nine"}


def time_of(role: str, period: Period) -> Period:
    """An opening or a closing balance has one date of its period."""
    if ".opening" in role and period.start:
        return Period(None, period.start)
    return Period(None, period.end) if ".closing" in role else period


def is_balance(role: str | None) -> bool:
    return bool(re.search(r"\.(opening|closing)", role or ""))


def period_words(period: Period) -> str:
    day = f"{period.end.day} {_MONTHS[period.end.month - 1]} {period.end.year}"
    months = _months(period)
    return f"{months} month{'s' * (months != 1)} to {day}" if period.start else day


def spell_out_dates(statements: Statements) -> None:
    """The scope names figures by date, which "Fiscal 2023" or "Opening balance" does not give."""
    for table in statements.tables:
        for column in table.columns:
            if column.period and not _is_clear(table, column.label, column.period):
                column.label = f"{column.label} ({period_words(column.period)})".lstrip()
        _date_rows(table)


def _date_rows(table: Table) -> None:
    """A movement needs no date of its own between the balances that open and close its period."""
    since: date | None = None
    movements: list[Line] = []
    for line in table.lines:
        if line.period and line.role and not is_balance(line.role):
            movements.append(line)
        elif line.period and line.role:
            day = time_of(line.role, line.period).end
            # "Balance at 1 January" is that of the night before.
            if not _states(line.label, day) and not _states(line.label, day + timedelta(1)):
                line.label += f" ({period_words(Period(None, day))})"
            _date_movements(movements, Period(since, day))
            since, movements = day, []
    _date_movements(movements, None)


def _date_movements(movements: list[Line], implied: Period | None) -> None:
    for line in movements:
        if line.period and line.period != implied:
            line.label += f" ({period_words(line.period)})"


def _is_clear(table: Table, label: str, period: Period) -> bool:
    months = _months(period)
    if months not in (0, 12):
        length = rf"\b({months}|{_LENGTHS.get(months, months)})[ -]months"
        return _states(label, period.end) and bool(re.search(length, label, re.I))
    ends = {column.period.end for column in table.columns if column.period}
    is_alone = sum(end.year == period.end.year for end in ends) == 1
    numbers = re.findall(r"\d+", label)
    return _states(label, period.end) or (is_alone and numbers == [str(period.end.year)])


def _states(label: str, day: date) -> bool:
    month = rf"{_MONTHS[day.month - 1]}[a-z]*\.?"
    either_order = rf"\b({month} ?0?{day.day} ?,?|0?{day.day} {month}) ?{day.year}\b"
    return str(day) in label or bool(re.search(either_order, label, re.I))


def _months(period: Period) -> int:
    return round((period.end - period.start).days / 30.4) if period.start else 0
