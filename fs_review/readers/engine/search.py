"""Work out what each total of a table sums, from its hints and its figures.

Going down a table, each line either stays open or closes the last few open lines as their total.
Whole readings of the table compete, and the one that explains the most digits with the fewest
oddities wins. A sum has one shape in every column, so where one column is wrong the others still
show the shape, and the checks then report the wrong one.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, product, takewhile
from math import gcd, inf, log10
from typing import NamedTuple

from fs_review.readers.engine.fit import FLOAT_NOISE, Fit, Signs, fit, flipped, series, tying_flips
from fs_review.readers.engine.grid import Draft, Entry, Source, Totality

# Scores are in digits of agreement: see `Fit.digits`.
_AS_TOTAL = {Totality.UNKNOWN: -3.0, Totality.LIKELY: -1.0, Totality.NAMED: 1, Totality.CERTAIN: 1}
_UNEXPLAINED = {Totality.NAMED: 2.0, Totality.CERTAIN: 6.0}
_FAILED_COLUMN = 1.0
_TIES_NOWHERE = 2.0
_ODD_START = 0.7
_LEFT_OPEN = 0.4
_READINGS_KEPT = 8
_SUMS_TRIED = 4
_COLUMNS_TRIED = 12
# Past this many open lines, a sum is tried only from the start of a section.
LONG_SUM = 40
_LONGEST_SUM = 400
# How many signs may go against the labels, by the most terms that a sum can then have.
_REVERSALS = ((8, 3), (14, 2), (LONG_SUM, 1))


class Sum(NamedTuple):
    total: Entry
    parts: tuple[Entry, ...]
    signs: Signs
    fit: Fit
    score: float
    # The parts whose sign only the figures suggest.
    reversed: tuple[Entry, ...] = ()


@dataclass(slots=True, eq=False)
class _Open:
    """A reading: its last open line, on top of the others. Readings share what is below."""

    entry: Entry
    below: "_Open | None"
    score: float
    # The first line that it covers, its sum, and the open lines that the sum closed.
    first: Entry
    found: Sum | None = None
    closed: tuple["_Open", ...] = ()


def _downwards(top: _Open | None) -> Iterator[_Open]:
    while top:
        yield top
        top = top.below


def expects_parts(entry: Entry) -> bool:
    """A total that opens its section, such as total revenue alone, has nothing to sum."""
    return entry.totality >= Totality.NAMED and not entry.follows_heading


def best_sums(draft: Draft, entries: list[Entry]) -> list[Sum]:
    """The sums of the best reading of these lines, in the order of their totals."""
    search = _Search(draft, entries)
    readings: list[_Open | None] = [None]
    for entry in entries:
        best: dict[object, _Open | None] = {}
        following = (after for before in readings for after in search.steps(before, entry))
        for reading in sorted(following, key=lambda reading: -reading.score):
            best.setdefault((reading.below, reading.first), reading)
        readings = list(best.values())[:_READINGS_KEPT]
    ends = [list(_downwards(reading)) for reading in readings]
    nodes = max(ends, key=lambda end: end[0].score - _LEFT_OPEN * len(end) if end else 0)
    for node in nodes:
        nodes += node.closed
    return sorted((node.found for node in nodes if node.found), key=lambda one: one.total.place)


class _Search:
    def __init__(self, draft: Draft, entries: list[Entry]) -> None:
        self.subtracts = draft.kind in ("income", "comprehensive")
        is_unsigned = draft.kind == "cash_flow" and sum(entry.lowers for entry in entries) > 2
        self.may_reverse = self.subtracts or is_unsigned or draft.source is Source.RENDERED
        self.is_tagged = draft.is_tagged
        columns = sorted(
            range(len(draft.table.columns)),
            key=lambda at: -sum(bool(x.line.figures[at]) for x in entries),
        )[:_COLUMNS_TRIED]
        self.series = {
            x: series(x.line.figures[at] for at in columns) for x in draft.entries if x.line.figures
        }
        self.grain = gcd(*(int(value * 100) for x in entries for value in x.values)) / 100 or 1
        self._fitted: dict[tuple[Entry, tuple[Entry, ...]], Sum] = {}

    def steps(self, top: _Open | None, entry: Entry) -> Iterator[_Open]:
        score = top.score if top else 0.0
        start = inf if entry.start is None else entry.start
        pinned = list(takewhile(lambda node: node.entry.place >= start, _downwards(top)))
        if entry.formula and not _stops_short(entry, pinned):
            yield self._by_formula(top, entry, score)
            return
        options = []
        if pinned:
            found = self._signed(entry, tuple(self._in_every_column(pinned)))
            options.append((found.score, pinned, found))
            if not found.fit.tied and not entry.means("balance") and not entry.formula:
                options += (x for x in self._sums(top, entry) if _may_replace(x, pinned))
        else:
            is_free = entry.start is None and not entry.line.terms
            cost = _UNEXPLAINED[entry.totality] if is_free and expects_parts(entry) else 0
            yield _Open(entry, top, score - cost, entry)
            options += self._sums(top, entry) if is_free else ()
        for gain, closed, found in sorted(options, key=lambda option: -option[0])[:_SUMS_TRIED]:
            yield _Open(entry, closed[-1].below, score + gain, closed[-1].first, found, (*closed,))

    def _by_formula(self, top: _Open | None, entry: Entry, score: float) -> _Open:
        """A formula may pass over lines, which stay open."""
        signs, parts = zip(*entry.formula, strict=True)
        wanted, highest = set(parts), min(part.place for part in parts)
        reached = list(takewhile(lambda node: node.entry.place >= highest, _downwards(top)))
        below = reached[-1].below if reached else top
        for node in reversed(reached):
            if node.entry not in wanted:
                below = _Open(node.entry, below, score, node.first, node.found, node.closed)
        found = fit(self.series[entry], [self.series[part] for part in parts], signs)
        closed = tuple(node for node in reached if node.entry in wanted)
        first = closed[-1].first if closed else entry
        return _Open(entry, below, score, first, Sum(entry, parts, signs, found, 0), closed)

    def _sums(self, top: _Open | None, entry: Entry) -> Iterator[tuple[float, list[_Open], Sum]]:
        """Each way for the line to close open lines: its score, those lines, and the sum."""
        closed: list[_Open] = []
        long_sums = 0
        is_fenced = False
        is_signed = self.may_reverse and (self.is_tagged or entry.totality)
        # What is left of the line in each column, with its parts as printed and as labelled.
        rests = [[x[0] if x else inf for x in self.series[entry]] for _ in range(2)]
        slack = max((x[1] for x in self.series[entry] if x), default=0)
        for node in islice(_downwards(top), _LONGEST_SUM if entry.totality else LONG_SUM):
            closed.append(node)
            count, part, below = len(closed), node.entry, node.below
            is_fenced |= part.is_fence
            is_signed = is_signed or part.may_lower
            for at, term in enumerate(self.series[part]):
                if term:
                    rests[0][at] -= term[0]
                    rests[1][at] -= term[0] if part.lowers == entry.lowers else -term[0]
                    slack += term[1] / 2 + abs(term[0]) * FLOAT_NOISE
            natural = not below or below.found or below.entry.is_fence
            natural = natural or node.first.follows_heading or node.first.after_gap
            may_be_wrong = natural and expects_parts(entry) and not is_fenced
            if (count > LONG_SUM and not natural) or (count == 1 and not entry.totality):
                continue
            is_near = min(map(abs, chain(*rests))) <= slack or (self.may_reverse and count < 5)
            if not (may_be_wrong or is_signed or is_near):
                continue
            long_sums += count > LONG_SUM
            if long_sums > _SUMS_TRIED:
                return
            found = self._signed(entry, tuple(each.entry for each in reversed(closed)))
            if found.fit.tied or may_be_wrong:
                gain = found.score + _AS_TOTAL[entry.totality] - (0 if natural else _ODD_START)
                if count == 1 and entry.totality < Totality.NAMED:
                    # Two equal lines in a row are common, and no sum unless one is a total.
                    gain -= found.fit.digits / 2 + 2 * found.fit.failed
                if gain > -_LEFT_OPEN * count or entry.totality >= Totality.NAMED:
                    yield gain, [*closed], found

    def _in_every_column(self, nodes: list[_Open]) -> Iterator[Entry]:
        """A subtotal that is printed in only some columns gives way to its parts."""
        for node in reversed(nodes):
            parts = node.found.parts if node.found else ()
            blank = [at for at, term in enumerate(self.series[node.entry]) if term is None]
            is_partial = any(self.series[part][at] for part in parts for at in blank)
            yield from parts if is_partial else (node.entry,)

    def _signed(self, total: Entry, parts: tuple[Entry, ...]) -> Sum:
        if (total, parts) not in self._fitted:
            self._fitted[total, parts] = max(self._signings(total, parts), key=lambda s: s.score)
        return self._fitted[total, parts]

    def _signings(self, total: Entry, parts: tuple[Entry, ...]) -> Iterator[Sum]:
        figures = [self.series[part] for part in parts]
        is_profit = total.is_result and not total.lowers
        sure = [at for at, part in enumerate(parts) if is_profit and part.surely_lowers]
        for signs, cost, against in self._sign_patterns(total, parts):
            found = fit(self.series[total], figures, signs, self.grain)
            # One column cannot show that a cost is meant to be added.
            if found.tied < 2 and any(signs[at] > 0 for at in sure):
                continue
            if found.tied or not against:
                score = found.digits - cost - _FAILED_COLUMN * found.failed - found.miss / 10
                if found.failed and not found.tied:
                    score = -_TIES_NOWHERE - cost / 10 - found.miss / found.failed
                yield Sum(total, parts, signs, found, score, against)
                if found.tied and not found.failed:
                    return

    def _sign_patterns(
        self, total: Entry, parts: tuple[Entry, ...]
    ) -> Iterator[tuple[Signs, float, tuple[Entry, ...]]]:
        """Likeliest first, each with its cost and the parts whose label it goes against."""
        plus = (1,) * len(parts)
        labelled = tuple(1 if part.lowers == total.lowers else -1 for part in parts)
        doubtful = [at for at, part in enumerate(parts) if at and part.may_lower][:6]
        deducted = tuple(-1 if at and part.may_lower else 1 for at, part in enumerate(parts))
        for base in dict.fromkeys([plus, labelled, deducted]):
            for signs, count in flipped(base, doubtful, 3):
                yield signs, 0.2 * count + 0.3 * (base != plus), ()
        if not self.may_reverse or len(parts) == 1:
            return
        less_the_rest = (1, *(-1 for _ in parts[1:]))
        yield less_the_rest, 0.3, ()
        most = next((count for terms, count in _REVERSALS if len(parts) <= terms), 0)
        most = min(most, 1 + total.totality * 2)
        figures = [self.series[part] for part in parts]
        bases = dict.fromkeys([labelled, less_the_rest, plus])
        for count, base in product(range(1, most + 1), bases):
            for signs in tying_flips(self.series[total], figures, base, count):
                against = tuple(p for p, a, b in zip(parts, base, signs, strict=True) if a != b)
                yield signs, count * (0.5 + log10(len(parts))), against


def _may_replace(option: tuple[float, list[_Open], Sum], pinned: list[_Open]) -> bool:
    """A total that leaves out a row is the commonest error in a spreadsheet, and is no reading."""
    _, closed, found = option
    drops_a_row = len(closed) == len(pinned) - 1 and not pinned[-1].found
    return bool(found.fit.tied) and (found.total.is_result or not drops_a_row)


def _stops_short(total: Entry, pinned: list[_Open]) -> bool:
    """Whether a formula misses just the first or the last row of what its label takes in."""
    if total.is_given or total.is_result or len(pinned) != len(total.formula) + 1:
        return False
    parts = {part for _, part in total.formula}
    missed = [node for node in pinned if node.entry not in parts]
    return len(missed) == 1 and missed[0] in (pinned[0], pinned[-1]) and not missed[0].found
