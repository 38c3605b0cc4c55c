"""Numbers the entries, and takes the key as the difference between the two sets of books."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fs_review.audit.world.company import Company
from fs_review.audit.world.events import Entry, Event, second_copy
from fs_review.audit.world.kinds import KINDS, correction
from fs_review.core.seeding import Stream

# By entry and account, what must be added to the kept books.
Gaps = dict[str, dict[str, int]]


class Booking(NamedTuple):
    """An event and its entry. An omission has no entry, and a duplicate no event."""

    name: str
    kept: Entry | None
    true: Event | None
    # Where the planter knows it from.
    place: tuple[str, int]


def book(
    kept: dict[str, list[Event]],
    true: dict[str, list[Event]],
    cycles: Sequence[str],
    stream: Stream,
) -> list[Booking]:
    """In the order of the entries' numbers, which is random. Events out of scope get none."""
    pairs = [
        (booked, happened, (kind, position))
        for kind in true
        for position, both in enumerate(zip(kept[kind], true[kind], strict=True))
        for booked, happened in _copies(*both)
    ]
    bookings = []
    number = 100_000
    for booked, happened, place in stream.shuffled(pairs):
        if KINDS[place[0]].cycle not in cycles:
            name = ""
        elif booked is None:
            assert happened is not None
            name = happened.entry.document
        else:
            number += 1
            name = f"E{number}"
        bookings.append(Booking(name, booked, happened, place))
    return bookings


def entries_of(events: dict[str, list[Event]]) -> list[Entry]:
    return [
        booked
        for each in events.values()
        for event in each
        for booked, _ in _copies(event, event)
        if booked
    ]


def gaps_between(bookings: Sequence[Booking], company: Company) -> Gaps:
    gaps = {}
    for name, kept, true, _ in bookings:
        right = true.entry if true else None
        if kept != right and (gap := correction(kept, right, company)):
            gaps[name] = gap
    return gaps


def _copies(kept: Event, true: Event) -> Iterator[tuple[Entry | None, Event | None]]:
    if kept.copies or true.copies:
        yield kept.entry if kept.copies else None, true
    if kept.copies == 2:
        yield second_copy(kept).entry, second_copy(true) if true.copies == 2 else None
