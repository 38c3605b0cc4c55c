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


Circumstances = tuple[Circumstance, ...]


class Group(NamedTuple):
    """The entries for which all of the circumstances hold, and the columns have those values."""

    circumstances: Circumstances
    columns: tuple[str, ...]
    values: tuple[str, ...]
    # Positions in the register, in order.
    members: list[int]

    @property
    def words(self) -> str:
        """Completes "entries …"."""
        named = (
            f"with {each} {value}" for each, value in zip(self.columns, self.values, strict=True)
        )
        return ", and ".join([*named, *(each.words for each in self.circumstances)])


class Register:
    """The entries of one kind, in the order keyed."""

    def __init__(self, entries: Sequence[Entry], company: Company) -> None:
        self.entries = entries
        self._company = company
        self._groups: dict[tuple[Circumstances, tuple[str, ...]], list[Group]] = {}

    def groups(self, circumstances: Circumstances, columns: tuple[str, ...] = ()) -> list[Group]:
        """One for each value that the columns take among the entries in those circumstances."""
        key = circumstances, columns
        if key not in self._groups:
            self._groups[key] = self._by_values(*key) if columns else self._whole(circumstances)
        return self._groups[key]

    def _whole(self, circumstances: Circumstances) -> list[Group]:
        """None where a circumstance narrows things too little to be what a fault turns on."""
        if not circumstances:
            return [Group((), (), (), list(range(len(self.entries))))]
        if len(circumstances) == 1:
            members, among = self.members(*circumstances), len(self.entries)
        else:
            parts = [group.members for each in circumstances for group in self.groups((each,))]
            if len(parts) < len(circumstances):
                return []
            members, among = sorted(set(parts[0]).intersection(*parts[1:])), min(map(len, parts))
        narrow = 0 < 100 * len(members) <= _WIDEST_PERCENT * among
        return [Group(circumstances, (), (), members)] if narrow else []

    def _by_values(self, circumstances: Circumstances, columns: tuple[str, ...]) -> list[Group]:
        fields = [Entry._fields.index(column) for column in columns]
        by_values = defaultdict(list)
        for whole in self.groups(circumstances):
            for position in whole.members:
                entry = self.entries[position]
                by_values[tuple([str(entry[field]) for field in fields])].append(position)
        return [Group(circumstances, columns, *each) for each in by_values.items() if all(each[0])]

    def members(self, circumstance: Circumstance) -> list[int]:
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
