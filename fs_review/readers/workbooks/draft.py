"""A table on its way from a sheet to the model: its lines, with what was seen about each."""

from dataclasses import dataclass, field

from fs_review.readers.workbooks import labels
from fs_review.readers.workbooks.dates import Wording
from fs_review.readers.workbooks.labels import Kind
from fs_review.tieout.model import Line, Number, Table


@dataclass(slots=True, eq=False)
class Entry:
    line: Line
    # Its place among the table's lines, and its row in the sheet.
    index: int
    row: int
    # The label in plain form, or the one that the mapping file reads it as.
    key: str
    # The key of the nearest heading above.
    heading: str
    after_gap: bool
    # Printed for information: it is in no sum.
    is_memo: bool = False

    def means(self, *names: str) -> bool:
        return labels.means(self.key, *names)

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

    @property
    def name(self) -> str:
        """As the mapping file names it."""
        return f"{self.line.label} (row {self.row})".strip()


@dataclass(slots=True, eq=False)
class Draft:
    kind: Kind
    table: Table
    # One for each line.
    entries: list[Entry]
    # The period in the table's titles, and each column's header as the mapping file reads it.
    wording: Wording
    headers: list[str]
    # What could not be placed.
    notes: list[str] = field(default_factory=list)

    @property
    def amounts(self) -> list[Entry]:
        return [x for x in self.entries if x.line.figures and x.line.monetary and not x.is_memo]

    def having(self, *names: str) -> list[Entry]:
        return [entry for entry in self.amounts if entry.means(*names)]

    def with_role(self, role: str) -> Entry | None:
        return next((entry for entry in self.entries if entry.line.role == role), None)

    def note(self, text: str) -> None:
        self.notes.append(f"{self.table.title}: {text}")
