"""From a spec to a task: found a company, trade for a year, and book it with some faults."""

from collections.abc import Sequence
from decimal import Decimal

from fs_review.audit.booking import Booking, book, entries_of, gaps_between
from fs_review.audit.faults.planting import Planter, Run
from fs_review.audit.levels import Level, level_of
from fs_review.audit.procedures import Engagement, Prices, Sources
from fs_review.audit.prompt import write_prompt
from fs_review.audit.scoring import Fault, Key
from fs_review.audit.statements import statements_csv
from fs_review.audit.tables import books_tables
from fs_review.audit.task import AuditTask
from fs_review.audit.world.company import Company
from fs_review.audit.world.days import iso
from fs_review.audit.world.founding import found_company
from fs_review.audit.world.outside import Outside
from fs_review.audit.world.settling import settle
from fs_review.audit.world.trading import CYCLE_VOLUMES, trade
from fs_review.core.seeding import Stream
from fs_review.core.spec import Spec
from fs_review.sandbox.tables import database_image


def generate(spec: Spec) -> AuditTask:
    return build(spec, level_of(spec))


def build(spec: Spec, level: Level) -> AuditTask:
    setting = spec.stream("setting")
    cycles, industry = setting.choice(level.scopes), setting.choice(level.industries)
    size = level.entries * 1000 // sum(CYCLE_VOLUMES[cycle] for cycle in cycles)
    company = found_company(
        spec.stream("company"), industry, size, level.sites, foreign=level.foreign_suppliers
    )
    events = trade(company, spec.stream("trading"), size, level.noise_bp)
    planter = Planter(events, company, level, spec.stream("faults"))
    runs = planter.plant(cycles)

    settlements, opening = settle(company, spec.stream("settling"), entries_of(planter.kept))
    kept, true = planter.kept | settlements, planter.true | settlements
    bookings = book(kept, true, cycles, spec.stream("numbers"))
    sheets, closing = books_tables(bookings, company, opening)
    statements = statements_csv(company, opening.balances, closing)

    processes = _processes(level)
    prices = _prices(spec.stream("prices"))
    hours = int(
        level.vouches * prices.vouch * Decimal(str(1 if spec.budget is None else spec.budget))
    )
    numbers = range(100_001, 100_001 + sum(bool(each.name and each.kept) for each in bookings))
    engagement = Engagement(company, cycles, numbers, tuple(processes), prices, hours)

    named_events = [(each.name, each.true) for each in bookings if each.true]
    outside = Outside(company, named_events, opening.stock, inexact=level.inexact_totals)
    replies = spec.stream("replies")
    silent = frozenset(party for party in company.parties if replies.chance(level.silent_percent))
    return AuditTask(
        spec,
        engagement,
        write_prompt(engagement, level, sheets, statements),
        database_image(sheets, indexed=["entry"]),
        statements,
        Sources(outside, silent, processes),
        _key(bookings, runs, company),
    )


def _prices(stream: Stream) -> Prices:
    return Prices(
        vouch=25 * stream.between(3, 5),
        trace=25 * stream.between(5, 8),
        confirm=50 * stream.between(3, 6),
        count=50 * stream.between(3, 7),
        inspect_file=25 * stream.between(1, 3),
        inspect_process=100 * stream.between(9, 13),
    )


def _processes(level: Level) -> dict[str, list[str]]:
    """The same for every task of a level, so that a description says nothing of the faults."""
    processes: dict[str, list[str]] = {}
    for each in level.circumstances:
        processes.setdefault(each.process, []).append(f"Entries {each.words}.")
    return processes


def _key(bookings: Sequence[Booking], runs: Sequence[Run], company: Company) -> Key:
    gaps = gaps_between(bookings, company)
    wrong = [each for each in bookings if each.name in gaps]
    faults = []
    for run in runs:
        mechanism = run.mechanism
        places = {(mechanism.kind, position) for position in run.positions}
        faults.append(
            Fault(
                mechanism.name,
                f"{mechanism.words}, for {mechanism.kind} entries {run.group.words}.",
                tuple(each.name for each in run.group.circumstances),
                iso(run.first_day),
                iso(run.last_day),
                mechanism.trace,
                tuple(each.name for each in wrong if each.place in places),
            )
        )
    # The two sets of books make the key. What was planted only confirms it.
    explained = {name for fault in faults for name in fault.entries}
    if explained != gaps.keys() or not all(fault.entries for fault in faults):
        raise AssertionError("the key differs from what was planted")
    aliases = {each.kept.document: each.name for each in wrong if each.kept and each.kept.document}
    return Key(gaps, tuple(faults), aliases)
