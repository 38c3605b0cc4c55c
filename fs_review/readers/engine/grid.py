"""The plain grid that every format fills: labels, periods and figures, with the format's hints."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from enum import Enum, IntEnum, auto

from fs_review.readers.engine import labels
from fs_review.readers.engine.labels import Kind
from fs_review.tieout import roles
from fs_review.tieout.model import Line, Number, Period, Table


class Source(Enum):
    """Where a table comes from, which sets how much evidence a finding needs."""

    # Printed by a filer, with a concept behind each figure.
    TAGGED = auto()
    # Kept or exported by its owner.
    TYPED = auto()
    # Laid out by a machine from a filing's tags, which moves lines and drops signs.
    RENDERED = auto()
    # A data vendor's selection of lines and ratios.
    DIGEST = auto()


class Totality(IntEnum):
    UNKNOWN = 0
    LIKELY = 1
    # It calls itself a total, so it is listed if nothing explains it.
    NAMED = 2
    # Every statement of its kind sums to it.
    CERTAIN = 3


@dataclass(slots=True, eq=False)
class Entry:
    line: Line
    # How messages and the mapping file name it.
    name: str
    # The label in plain form, and what the label or the tag says that the line is.
    key: str
    meanings: frozenset[str]
    totality: Totality = Totality.UNKNOWN
    after_gap: bool = False
    # Printed for information: it is in no sum.
    is_memo: bool = False
    # What a formula says that it sums; or the user, if `is_given`.
    formula: list[tuple[int, "Entry"]] = field(default_factory=list)
    is_given: bool = False
    # -1 for a loss that is printed without brackets.
    sign: int = 1
    # For a balance in a roll-forward.
    day: date | None = None
    component: str | None = None

    # The engine sets the rest. `place` is the order in which lines are summed.
    place: float = 0
    heading: str = ""
    follows_heading: bool = False
    # Its label says that it sums every line from this place on.
    start: float | None = None
    # No ordinary subtotal reaches back over it.
    is_fence: bool = False
    # It is printed as a positive, and is perhaps, probably or surely subtracted.
    may_lower: bool = False
    lowers: bool = False
    surely_lowers: bool = False
    # A profit or a closing balance, as against the total of a section.
    is_result: bool = False

    def means(self, *names: str) -> bool:
        return not self.meanings.isdisjoint(names)

    @property
    def is_amount(self) -> bool:
        return self.line.monetary and not self.is_memo

    @property
    def is_total(self) -> bool:
        return not self.key or labels.totalled(self.key) is not None

    @property
    def values(self) -> list[Number]:
        return [figure.value for figure in self.line.figures if figure and figure.value]

    @property
    def is_positive(self) -> bool:
        return all(value > 0 for value in self.values)

    @property
    def is_negative(self) -> bool:
        return bool(self.values) and all(value < 0 for value in self.values)


@dataclass(slots=True, eq=False)
class Draft:
    kind: Kind
    source: Source
    table: Table
    # One for each line.
    entries: list[Entry]
    # The period in the table's titles, for rows that name none.
    period: Period | None = None
    # By index: the columns that hold money, and the totals among them.
    money_columns: list[int] = field(default_factory=list)
    total_columns: list[int] = field(default_factory=list)
    # What could not be placed.
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        heading, follows_heading = "", True
        for place, entry in enumerate(self.entries):
            entry.place, entry.heading, entry.follows_heading = place, heading, follows_heading
            follows_heading = not any(entry.line.figures)
            heading = entry.key if follows_heading else heading

    @property
    def is_tagged(self) -> bool:
        return self.source is Source.TAGGED

    @property
    def amounts(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.is_amount and any(entry.line.figures)]

    def having(self, *names: str) -> list[Entry]:
        return [entry for entry in self.amounts if entry.means(*names)]

    def with_role(self, role: str) -> Entry | None:
        return next((entry for entry in self.entries if entry.line.role == role), None)

    def note(self, text: str) -> None:
        self.notes.append(f"{self.table.title}: {text}")

    def pin(self, total: Entry, start: float) -> None:
        """A standard total sums all that is open from `start`. Tags make that needless."""
        if not self.is_tagged:
            total.start, total.is_fence, total.totality = start, True, Totality.CERTAIN

    def give(self, role: str, among: Iterable[Entry], *, every: bool = False) -> list[Entry]:
        """Give the role to the outermost lines that mean it. Unless `every`, to just one."""
        found = outermost([entry for entry in among if entry.means(roles.line_in(role))])
        if len(found) > 1 and not every:
            self.note(f"“{found[0].name}” and “{found[1].name}” mean the same, so neither is tied")
            return []
        for entry in found:
            entry.line.role = role
        return found


def outermost(entries: list[Entry]) -> list[Entry]:
    """Those that have no role yet, and that none of the others sums."""
    inside: set[Line] = set()
    waiting = [entry.line for entry in entries]
    while waiting:
        parts = [part for _, part in waiting.pop().terms if part not in inside]
        inside.update(parts)
        waiting += parts
    return [entry for entry in entries if entry.line not in inside and entry.line.role is None]
