"""The world outside the books. What it tells depends on the question alone."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from fs_review.audit.world import accounts as to
from fs_review.audit.world.company import Company
from fs_review.audit.world.draws import WHOLE
from fs_review.audit.world.events import Entry, Event
from fs_review.audit.world.kinds import KINDS, postings
from fs_review.audit.world.settling import STOCK_MOVES

# How far another's record of one event can be from the documents, where totals are inexact.
TOLERANCE_BP = 1200
TRANSIT_DAYS = 3

_BANKED = tuple(kind.name for kind in KINDS.values() if kind.cycle == "cash")
_INVOICED = ("purchase", "expense", "works", "sale", "service")


class Outside:
    def __init__(
        self,
        company: Company,
        named_events: Sequence[tuple[str, Event]],
        opening_stock: dict[tuple[str, str], int],
        *,
        inexact: bool,
    ) -> None:
        self._company = company
        self._opening_stock = opening_stock
        self._inexact = inexact
        # Columns are a fraction of the size of records, in memory and in a pickle.
        rows = [(*event.entry, event.measure, event.luck, name) for name, event in named_events]
        names = (*Entry._fields, "measure", "luck", "name")
        self._columns: dict[str, Sequence[Any]] = dict(
            zip(names, zip(*rows, strict=True), strict=True)
        )

    def behind(self, entry: str) -> Event | None:
        return self._event(self._by_name[entry]) if entry in self._by_name else None

    def numbered(self, document: str) -> Event | None:
        return self._event(self._by_document[document]) if document in self._by_document else None

    def invoiced(self, party: str, first_day: int, last_day: int) -> int:
        """The party's own total of invoices, before tax."""
        events = self._where(party=party.__eq__, kind=_INVOICED.__contains__)
        return self._total(events, first_day, last_day)

    def banked(self, first_day: int, last_day: int) -> int:
        """The net movement on the bank's statement. It differs only by the days to clear."""
        return sum(
            dict(postings(event.entry, self._company))[to.BANK]
            for event in self._where(kind=_BANKED.__contains__)
            if first_day <= self._day_cleared(event) <= last_day
        )

    def site_total(self, site: str, kind: str, first_day: int, last_day: int) -> int:
        return self._total(self._where(site=site.__eq__, kind=kind.__eq__), first_day, last_day)

    def stock(self, site: str, item: str) -> int:
        moves = self._where(item=item.__eq__, site=site.__eq__, kind=STOCK_MOVES.__contains__)
        moved = sum(
            STOCK_MOVES[event.entry.kind] * self._their_figure(event, event.entry.quantity)
            for event in moves
            if event.entry.dated <= self._company.year_end
        )
        return max(0, self._opening_stock.get((site, item), 0) + moved)

    def seconds_run(self, asset: str) -> int:
        readings = self._where(item=asset.__eq__, kind="depreciation".__eq__)
        return sum(
            self._their_figure(event, event.measure)
            for event in readings
            if event.entry.dated <= self._company.year_end
        )

    def _total(self, events: Iterable[Event], first_day: int, last_day: int) -> int:
        return sum(
            self._their_figure(event, event.entry.amount)
            for event in events
            if first_day <= self._their_day(event) <= last_day
        )

    def _their_day(self, event: Event) -> int:
        return event.entry.dated + self._inexact * ((event.luck >> 8) % (TRANSIT_DAYS + 1))

    def _day_cleared(self, event: Event) -> int:
        day = self._their_day(event)
        while day > event.entry.dated and not self._company.is_open(day):
            day -= 1
        return day

    def _their_figure(self, event: Event, figure: int) -> int:
        """The difference belongs to the event, so that overlapping totals cannot average it."""
        difference = (event.luck >> 10) % (2 * TOLERANCE_BP + 1) - TOLERANCE_BP
        return figure + self._inexact * (figure * difference // WHOLE)

    def _where(self, **tests: Callable[[str], bool]) -> Iterator[Event]:
        positions: Sequence[int] = range(len(self._columns["name"]))
        for name, test in tests.items():
            column = self._columns[name]
            positions = [position for position in positions if test(column[position])]
        return map(self._event, positions)

    def _event(self, position: int) -> Event:
        *fields, measure, luck, _ = (column[position] for column in self._columns.values())
        return Event(Entry._make(fields), measure, luck)

    @cached_property
    def _by_name(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self._columns["name"])}

    @cached_property
    def _by_document(self) -> dict[str, int]:
        return {number: position for position, number in enumerate(self._columns["document"])}
