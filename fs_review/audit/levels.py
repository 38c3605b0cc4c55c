"""The levels of fs-audit. Each lists all that shapes its tasks."""

from dataclasses import dataclass, replace

from fs_review.audit.faults.circumstances import (
    CIRCUMSTANCES,
    TRANSFER_CIRCUMSTANCES,
    Circumstance,
)
from fs_review.audit.faults.mechanisms import (
    MECHANISMS,
    PLAIN_MECHANISMS,
    TRANSFER_MECHANISMS,
    Mechanism,
)
from fs_review.audit.world.industries import INDUSTRIES, TRANSFER_INDUSTRIES, Industry
from fs_review.audit.world.kinds import CYCLES
from fs_review.core.spec import Spec


@dataclass(frozen=True, kw_only=True)
class Level:
    entries: int
    # One of these sets of cycles is in scope.
    scopes: tuple[tuple[str, ...], ...] = (CYCLES,)
    sites: int
    foreign_suppliers: bool = False
    industries: tuple[Industry, ...] = INDUSTRIES
    mechanisms: tuple[Mechanism, ...] = MECHANISMS
    circumstances: tuple[Circumstance, ...] = ()
    # How often a fault takes two of them together.
    paired_percent: int = 0
    # The fewest and the most.
    faults: tuple[int, int]
    # For every hundred faults.
    innocent_events: int = 0
    # The spread of sound prices and quantities.
    noise_bp: int
    # A rescaling runs until its trace is this many tenths of a standard deviation, under exactly
    # the right test, and until it has this many entries. None runs it for the whole year.
    trace_tenths: tuple[int, int] | None
    fewest_entries: int
    # The least and the most misstatement of a fault, in dollars.
    sizes: tuple[int, int] = (1, 10**9)
    # How much of a rescaling may fall on entries that another has touched.
    overlap_percent: int = 0
    # How often a rescaling is drawn to run beside the previous one, and against it.
    offset_percent: int = 0
    inexact_totals: bool = False
    silent_percent: int = 0
    # The hours, as the number of vouches that they would buy.
    vouches: int


_FOUR = Level(
    entries=10_000,
    sites=3,
    circumstances=CIRCUMSTANCES,
    faults=(10, 13),
    innocent_events=150,
    noise_bp=450,
    trace_tenths=(65, 75),
    fewest_entries=30,
    sizes=(6_000, 22_000),
    overlap_percent=15,
    inexact_totals=True,
    vouches=90,
)
_FIVE = replace(
    _FOUR,
    entries=40_000,
    sites=4,
    paired_percent=40,
    faults=(12, 16),
    noise_bp=650,
    trace_tenths=(58, 68),
    sizes=(10_000, 36_000),
    silent_percent=20,
    vouches=115,
)

LEVELS = {
    1: Level(
        entries=200,
        scopes=(("purchases",), ("sales",)),
        sites=2,
        mechanisms=PLAIN_MECHANISMS,
        faults=(1, 1),
        noise_bp=80,
        trace_tenths=None,
        fewest_entries=8,
        vouches=60,
    ),
    2: Level(
        entries=1_000,
        scopes=(("purchases", "sales"),),
        sites=2,
        mechanisms=PLAIN_MECHANISMS,
        faults=(1, 1),
        noise_bp=200,
        trace_tenths=(120, 140),
        fewest_entries=40,
        vouches=25,
    ),
    3: Level(
        entries=4_000,
        scopes=(("purchases", "sales", "inventory"), ("purchases", "sales", "cash")),
        sites=3,
        faults=(4, 6),
        innocent_events=100,
        noise_bp=350,
        trace_tenths=(70, 85),
        fewest_entries=25,
        sizes=(4_000, 22_000),
        vouches=55,
    ),
    4: _FOUR,
    5: _FIVE,
    6: replace(
        _FIVE,
        entries=100_000,
        sites=6,
        foreign_suppliers=True,
        paired_percent=90,
        faults=(15, 19),
        noise_bp=800,
        trace_tenths=(56, 65),
        sizes=(13_000, 48_000),
        overlap_percent=30,
        offset_percent=25,
        vouches=110,
    ),
}

TRANSFER_LEVELS = {
    number: replace(
        LEVELS[number],
        industries=TRANSFER_INDUSTRIES,
        mechanisms=TRANSFER_MECHANISMS,
        circumstances=TRANSFER_CIRCUMSTANCES,
    )
    for number in (5, 6)
}


def level_of(spec: Spec) -> Level:
    assert spec.level is not None
    return (TRANSFER_LEVELS if spec.transfer else LEVELS)[spec.level]
