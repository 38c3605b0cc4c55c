"""Draws faults, and as many innocent events again that leave the same traces."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from fs_review.audit.faults.groups import NARROWING_COLUMNS, PLAIN_COLUMNS, Group, Register
from fs_review.audit.faults.mechanisms import (
    Backdating,
    Duplication,
    Mechanism,
    Omission,
    Rescaling,
)
from fs_review.audit.levels import Level
from fs_review.audit.world.company import Company
from fs_review.audit.world.draws import WHOLE
from fs_review.audit.world.events import Event
from fs_review.audit.world.kinds import KINDS, correction
from fs_review.core.seeding import Stream

MOST_FAULTS = 20
# From ten faults on, none may exceed a fifth of the misstatement. Overlaps shift it a little.
_LARGEST_PERCENT = 18
_PLAIN_PERCENT = 8
# The entries of a fault that takes their whole amount.
_WHOLE_ENTRIES = (10, 15)
# An omission's documents must be dense enough in their series to be worth tracing.
_OMITTED_PERCENT = 22
_SHORTEST_DAYS = 12
_TRIES = 40
_MOST_MECHANISMS_TRIED = 2000


@dataclass(frozen=True)
class Run:
    """A mechanism at work on a group, from one day of keying to another."""

    mechanism: Mechanism
    group: Group
    first_day: int
    last_day: int
    positions: list[int]
    size: int


class Planter:
    """`true` and `kept` hold each kind's events at the same positions."""

    def __init__(
        self, events: dict[str, list[Event]], company: Company, level: Level, stream: Stream
    ) -> None:
        self.true = events
        self.kept = {kind: list(each) for kind, each in events.items()}
        self._company = company
        self._level = level
        self._stream = stream
        self._registers = {
            kind: Register([event.entry for event in each], company)
            for kind, each in events.items()
        }
        self._touched: dict[str, set[int]] = {kind: set() for kind in events}

    def plant(self, cycles: Sequence[str]) -> list[Run]:
        """Faults and innocent events take turns, so that neither gets the better places."""
        level = self._level
        mechanisms = [each for each in level.mechanisms if KINDS[each.kind].cycle in cycles]
        fault_runs, innocent_runs = self._runs(mechanisms), self._runs(mechanisms)
        wanted = self._stream.between(*level.faults)
        faults: list[Run] = []
        innocents = 0
        while len(faults) < wanted or (10 <= len(faults) < MOST_FAULTS and _is_lopsided(faults)):
            faults.append(next(fault_runs))
            self._apply(faults[-1], self.kept)
            while 100 * innocents < level.innocent_events * len(faults):
                self._apply(next(innocent_runs), self.kept, self.true)
                innocents += 1
        return faults

    def _apply(self, run: Run, *books: dict[str, list[Event]]) -> None:
        self._touched[run.mechanism.kind].update(run.positions)
        for events in (each[run.mechanism.kind] for each in books):
            for position in run.positions:
                events[position] = run.mechanism.distort(events[position], self._company)

    def _runs(self, mechanisms: Sequence[Mechanism]) -> Iterator[Run]:
        """Goes through the mechanisms like a deck, passing over one that finds no room."""
        deck: list[Mechanism] = []
        for _ in range(_MOST_MECHANISMS_TRIED):
            deck = deck or self._stream.shuffled(mechanisms)
            if run := self._find(deck.pop()):
                yield run
                if self._stream.chance(self._level.offset_percent):
                    yield from self._offsetting(run, deck)
        raise AssertionError("the books have no room for the level's faults")

    def _offsetting(self, run: Run, deck: list[Mechanism]) -> Iterator[Run]:
        lean = self._lean(run.mechanism, run.positions)
        for rival in deck:
            if rival.kind == run.mechanism.kind and lean * self._lean(rival, run.positions) < 0:
                if against := self._find(rival, run.first_day):
                    deck.remove(rival)
                    yield against
                return

    def _lean(self, mechanism: Mechanism, positions: list[int]) -> int:
        if not isinstance(mechanism, Rescaling):
            return 0
        return sum(self._shift_bp(mechanism, position) for position in positions)

    def _shift_bp(self, mechanism: Rescaling, position: int) -> int:
        entry = self._registers[mechanism.kind].entries[position]
        booked, true = mechanism.ratio(entry, self._company)
        return 2 * WHOLE * (booked - true) // (booked + true)

    def _find(self, mechanism: Mechanism, first_day: int | None = None) -> Run | None:
        stream, level = self._stream, self._level
        if not level.circumstances or stream.chance(_PLAIN_PERCENT):
            derived = 0
        elif isinstance(mechanism, Omission):
            derived = stream.below(2)
        else:
            derived = 2 if stream.chance(level.paired_percent) else 1
        for _ in range(_TRIES):
            group = self._group(mechanism, derived)
            if group and (run := self._run(mechanism, group, first_day)):
                return run
        return None

    def _group(self, mechanism: Mechanism, derived: int) -> Group | None:
        """One that has this many derived circumstances."""
        stream, register = self._stream, self._registers[mechanism.kind]
        # Adding or dropping entries would change which came before another.
        alone = isinstance(mechanism, Omission | Duplication)
        suited = [
            each
            for each in self._level.circumstances
            if each.suits(mechanism.kind) and not (alone and each.key)
        ]
        columns = stream.choice((PLAIN_COLUMNS, NARROWING_COLUMNS, ((),))[derived])
        groups = register.groups(tuple(stream.shuffled(suited)[:derived]), columns)
        return stream.choice(groups) if groups else None

    def _run(self, mechanism: Mechanism, group: Group, first_day: int | None) -> Run | None:
        level, entries = self._level, self._registers[mechanism.kind].entries
        if isinstance(mechanism, Backdating):
            first_day = self._company.year_end + self._stream.between(-2, 4)
        elif level.trace_tenths is None:
            first_day = 0
        elif first_day is None:
            first_day = entries[self._stream.choice(group.members)].entered_on
        start = bisect_left(group.members, first_day, key=lambda n: entries[n].entered_on)
        positions = self._reach(mechanism, group.members[start:])
        if not positions or not self._has_room(mechanism, positions):
            return None
        events = [self.true[mechanism.kind][position] for position in positions]
        size = sum(self._misstatement(mechanism, event) for event in events)
        if not 100 * level.sizes[0] <= size <= 100 * level.sizes[1]:
            return None
        days = entries[positions[0]].entered_on, entries[positions[-1]].entered_on
        return Run(mechanism, group, *days, positions, size)

    def _reach(self, mechanism: Mechanism, onward: list[int]) -> list[int]:
        """The first of these positions that leave the level's trace, in whole days."""
        level, entries = self._level, self._registers[mechanism.kind].entries
        if isinstance(mechanism, Rescaling):
            if level.trace_tenths is None:
                changed = sum(bool(self._shift_bp(mechanism, each)) for each in onward)
                fits = level.fewest_entries <= changed and 4 * len(onward) <= len(entries)
                return onward if fits else []
            length = self._length_of_trace(mechanism, onward, level.trace_tenths)
        else:
            length = self._stream.between(*_WHOLE_ENTRIES)
        if length > len(onward):
            return []
        last_day = entries[onward[length - 1]].entered_on
        return onward[: bisect_left(onward, last_day + 1, key=lambda n: entries[n].entered_on)]

    def _length_of_trace(
        self, mechanism: Rescaling, onward: list[int], tenths: tuple[int, int]
    ) -> int:
        """More than there are, if they do not reach it."""
        wanted = (self._stream.between(*tenths) * self._level.noise_bp) ** 2 // 100
        squares = changed = 0
        for length, position in zip(count(1), onward):
            shift = self._shift_bp(mechanism, position)
            squares += shift * shift
            changed += bool(shift)
            if squares >= wanted and changed >= self._level.fewest_entries:
                return length
        return len(onward) + 1

    def _has_room(self, mechanism: Mechanism, positions: list[int]) -> bool:
        entries = self._registers[mechanism.kind].entries
        shared = len(self._touched[mechanism.kind].intersection(positions))
        days = entries[positions[-1]].entered_on - entries[positions[0]].entered_on
        if isinstance(mechanism, Rescaling):
            allowed = self._level.overlap_percent * len(positions)
            return days >= _SHORTEST_DAYS and 100 * shared <= allowed
        if isinstance(mechanism, Omission):
            span = positions[-1] - positions[0] + 1
            return not shared and 100 * len(positions) >= _OMITTED_PERCENT * span
        return not shared

    def _misstatement(self, mechanism: Mechanism, event: Event) -> int:
        booked = mechanism.distort(event, self._company)
        if booked.copies == event.copies:
            gaps = correction(booked.entry, event.entry, self._company)
        else:
            gaps = correction(None, event.entry, self._company)
        return sum(map(abs, gaps.values()))


def _is_lopsided(faults: list[Run]) -> bool:
    sizes = [fault.size for fault in faults]
    return 100 * max(sizes) > _LARGEST_PERCENT * sum(sizes)
