"""Days are ordinals of the calendar, so that they add and compare as integers."""

from datetime import date
from functools import cache

FRIDAY, SATURDAY = 4, 5
HOUR = 3600

on = cache(date.fromordinal)


def day_of(year: int, month: int, day: int) -> int:
    return date(year, month, day).toordinal()


@cache
def iso(day: int) -> str:
    """Day 0 stands for none, and is blank."""
    return on(day).isoformat() if day else ""


@cache
def from_iso(text: str) -> int:
    return date.fromisoformat(text).toordinal() if text else 0


@cache
def month_of(day: int) -> str:
    return iso(day)[:7]


def month_before(day: int) -> str:
    return month_of(day - on(day).day)


def weekday(day: int) -> int:
    """Monday is 0."""
    return (day - 1) % 7
