"""What each level shows, and how many defects it can hold."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Level:
    years: int
    most_defects: int
    # Four short statements, where each defect breaks one basic identity and nothing else.
    small: bool = False
    # A statement of changes in equity, per-share figures and notes.
    notes: bool = False
    rounded: bool = False
    look_alikes: bool = False
    # Segments, narrative and last year's statements, read through tools.
    annual_report: bool = False


LEVELS = {
    1: Level(years=1, most_defects=1, small=True),
    2: Level(years=2, most_defects=2),
    3: Level(years=2, most_defects=3, notes=True),
    4: Level(years=2, most_defects=4, notes=True, rounded=True, look_alikes=True),
    5: Level(
        years=3, most_defects=6, notes=True, rounded=True, look_alikes=True, annual_report=True
    ),
}
