"""The sets of entries that a fault can follow."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from fs_review.audit.faults.circumstances import Circumstance
from fs_review.audit.world.company import Company
from fs_review.audit.world.events import Entry

PLAIN_COLUMNS = (("site",), ("channel",), ("clerk",), ("party",), ("item",), ("site", "channel"))
# What can narrow a derived circumstance.
NARROWING_COLUMNS = ((), ("site",), ("channel",))
# A circumstance that holds for more of a kind than this is the ordinary way of working.
_WIDEST_PERCENT = 35


class Group(NamedTuple):
    circumstance: Circumstance | None
    columns: tuple[str, ...]
    values: tuple[str, ...]
    # Positions in the register, in order.
    members: list[int]

    @property
    def words(self) -> str:
        """Completes "entries …"."""
        named = [
            f"{column} {value}" for column, value in zip(self.columns, self.values, strict=True)
        ]
        plain = [f"with {' and '.join(named)}"] if named else []
        return ", ".join([*plain, *([self.circumstance.words] if self.circumstance else [])])


class Register:
    """The entries of one kind, in the order keyed."""

    def __init__(self, entries: Sequence[Entry], company: Company) -> None:
        self.entries = entries
        self._company = company
        self._groups: dict[tuple[Circumstance | None, tuple[str, ...]], list[Group]] = {}

    def groups(self, circumstance: Circumstance | None, columns: tuple[str, ...]) -> list[Group]:
        """One for each value that the columns take among the entries in that circumstance."""
        if (circumstance, columns) not in self._groups:
            self._groups[circumstance, columns] = self._gather(circumstance, columns)
        return self._groups[circumstance, columns]

    def _gather(self, circumstance: Circumstance | None, columns: tuple[str, ...]) -> list[Group]:
        if not columns:
            members = self.members(circumstance)
            ordinary = circumstance and 100 * len(members) > _WIDEST_PERCENT * len(self.entries)
            return [Group(circumstance, (), (), members)] if members and not ordinary else []
        fields = [Entry._fields.index(column) for column in columns]
        by_values = defaultdict(list)
        for whole in self.groups(circumstance, ()):
            for position in whole.members:
                entry = self.entries[position]
                by_values[tuple([str(entry[field]) for field in fields])].append(position)
        return [Group(circumstance, columns, *each) for each in by_values.items() if all(each[0])]

    def members(self, circumstance: Circumstance | None) -> list[int]:
        if circumstance is None:
            return list(range(len(self.entries)))
        test, company = circumstance.test, self._company
        if not circumstance.key:
            return [n for n, entry in enumerate(self.entries) if test(entry, company, ())]
        members = []
        before: dict[str, list[Entry]] = defaultdict(list)
        for position, entry in enumerate(self.entries):
            earlier = before[getattr(entry, circumstance.key)]
            if test(entry, company, earlier):
                members.append(position)
            earlier.append(entry)
        return members
