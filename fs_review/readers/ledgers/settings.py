"""What a user can say about one file, where the file does not say it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from fs_review.readers.ledgers.words import VOID, Meanings, squeezed

Side = Literal["ledger", "settlement"]


@dataclass(frozen=True, slots=True)
class Settings:
    """Each field is the option `--SIDE-FIELD`. A column is named by its header or its letter."""

    side: Side
    id: str | None = None
    # A row's reference is the first of these columns that it fills.
    reference: Sequence[str] = field(default_factory=list)
    amount: str | None = None
    debit: str | None = None
    credit: str | None = None
    # A column, or the code of every row's currency.
    currency: str | None = None
    type: str | None = None
    status: str | None = None
    sign: str | None = None
    # Statuses and types whose rows are money paid, and those whose rows are not.
    count: Sequence[str] = field(default_factory=list)
    skip: Sequence[str] = field(default_factory=list)
    units: Literal["major", "minor"] | None = None
    decimal: Literal["point", "comma"] | None = None
    sheet: str | None = None
    encoding: str | None = None

    def option(self, name: str) -> str:
        return f"--{self.side}-{name}"

    def meanings(self, counted: str) -> Meanings:
        lists = ((self.count, counted), (self.skip, VOID))
        return tuple((squeezed(word), meant) for words, meant in lists for word in words)
