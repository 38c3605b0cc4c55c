"""Work out what each total of a table sums, from its labels, layout and figures.

Going down a table, each line either stays open or closes the last few open lines as their total.
Whole readings of the table compete, and the one that explains the most digits with the fewest
oddities wins. A sum has one shape in every column, so where one column is wrong the others still
show the shape, and the checks then report the wrong one.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import log10
from typing import NamedTuple

from fs_review.readers.structure_fit import Fit, Signs, fit, flipped, series, tying_flips
from fs_review.readers.structure_labels import Hint, Totality, hint_for, is_cost
from fs_review.tieout.model import Line, Table

Hints = Mapping[Line, Hint]

# Scores are in digits of agreement: see `Fit.digits`.
_AS_TOTAL = {Totality.UNKNOWN: -3.0, Totality.LIKELY: -1.0, Totality.NAMED: 1, Totality.CERTAIN: 1}
_UNEXPLAINED = {Totality.NAMED: 2.0, Totality.CERTAIN: 6.0}
_FAILED_COLUMN = 1.0
_TIES_NOWHERE = 2.0
_ODD_START = 0.7
_LEFT_OPEN = 0.4
_READINGS_KEPT = 8
_SUMS_TRIED = 4
# Past this many open lines, a sum is tried only from the start of a section.
_LONG_SUM = 40
# How many signs may go against the labels, by the most terms that a sum can then have.
_REVERSALS = ((8, 3), (14, 2), (_LONG_SUM, 1))


class _Sum(NamedTuple):
    total: int
    parts: tuple[int, ...]
    signs: Signs
    fit: Fit
    score: float
    # The parts whose sign only the figures suggest.
    reversed: tuple[int, ...] = ()


class _Reading(NamedTuple):
    score: float
    # Each open line, with the first line that it covers.
    open: tuple[tuple[int, int], ...]
    sums: tuple[_Sum, ...]


def infer_sums(table: Table, hints: Hints | None = None, *, subtracts: bool = False) -> list[str]:
    """Set `terms` on the table's totals, and return what could not be explained.

    `subtracts` is for a statement that may print a cost without brackets, as an income statement
    does. Elsewhere figures add as printed, except lines such as "Less: depreciation". Give lines
    their roles first. Lines that are not monetary, or have terms already, are left as they are.
    """
    return infer_run(table, table.lines, hints or {}, subtracts=subtracts)


def infer_run(
    table: Table, lines: Sequence[Line], hints: Hints, *, subtracts: bool, closed: bool = False
) -> list[str]:
    """As `infer_sums`, for some of the lines. With `closed`, the last one sums all left open."""
    search = _Search(lines, hints, subtracts, closed)
    return search.apply(search.best_reading(), table)


class _Search:
    def __init__(self, lines: Sequence[Line], hints: Hints, subtracts: bool, closed: bool) -> None:
        self.lines = lines
        self.subtracts = subtracts
        self.closed = closed
        self.series = [series(line.figures) for line in lines]
        self.hints = [hint_for(line, hints.get(line)) for line in lines]
        self.costs = [is_cost(line.label) for line in lines]
        self._fitted: dict[tuple[int, tuple[int, ...]], _Sum] = {}

    def best_reading(self) -> _Reading:
        readings = [_Reading(0.0, (), ())]
        for index in self._summable():
            best: dict[object, _Reading] = {}
            following = (after for before in readings for after in self._steps(before, index))
            for reading in sorted(following, key=lambda reading: -reading.score):
                best.setdefault(reading.open, reading)
            readings = list(best.values())[:_READINGS_KEPT]
        return max(readings, key=lambda reading: reading.score - _LEFT_OPEN * len(reading.open))

    def apply(self, reading: _Reading, table: Table) -> list[str]:
        notes = []
        confirmed = {part for found in reading.sums if found.fit.tied for part in found.parts}
        explained = set()
        for found in reading.sums:
            line = self.lines[found.total]
            if found.fit.tied or not found.fit.failed or self._is_finding(found, confirmed):
                explained.add(found.total)
                parts = (self.lines[part] for part in found.parts)
                line.terms = list(zip(found.signs, parts, strict=True))
                notes += [
                    f"{table.title}: the sign of “{self.lines[part].label}” in “{line.label}”"
                    " rests on its one figure"
                    for part in found.reversed
                    if sum(bool(term and term[0]) for term in self.series[part]) == 1
                ]
        guessed = {found.total for found in reading.sums}
        for index, line in enumerate(self.lines):
            # Straight under another total, a line can be a total only in name.
            alone = index in confirmed and index - 1 in explained
            expected = index in guessed or (self._expects_parts(index) and not alone)
            if expected and index not in explained and not line.terms:
                notes.append(f"{table.title}: no lines above “{line.label}” sum to it")
        return notes

    def _is_finding(self, found: _Sum, confirmed: set[int]) -> bool:
        """Whether a sum that ties in no column is surely wrong, and not just misread."""
        if self.hints[found.total].totality is Totality.CERTAIN or self._closes_run(found.total):
            return True
        if found.total in confirmed:
            return found.fit.failed == 1 or not self.subtracts
        return len(self.series[found.total]) == 1

    def _expects_parts(self, index: int) -> bool:
        """A total that opens its section, such as total revenue alone, has nothing to sum."""
        line = self.lines[index]
        named = self.hints[index].totality >= Totality.NAMED
        return named and line.monetary and any(line.figures) and not self._opens_section(index)

    def _opens_section(self, index: int) -> bool:
        return index == 0 or not any(self.lines[index - 1].figures)

    def _closes_run(self, index: int) -> bool:
        return self.closed and index == len(self.lines) - 1

    def _summable(self) -> Iterator[int]:
        """The lines in order, less those that break down a total printed above them."""
        skip_to = 0
        for index, line in enumerate(self.lines):
            is_end = self._closes_run(index) or (self.closed and not index)
            if is_end or (index >= skip_to and line.monetary and any(line.figures)):
                parts = [] if line.terms or is_end else self._breakdown(index)
                if parts:
                    line.terms = [(1, self.lines[part]) for part in parts]
                    skip_to = parts[-1] + 1
                yield index

    def _breakdown(self, index: int) -> list[int]:
        parts: list[int] = []
        for part in range(index + 1, min(index + _LONG_SUM, len(self.lines) - self.closed)):
            line = self.lines[part]
            if line.indent <= self.lines[index].indent or not any(line.figures):
                break
            # Cost, less depreciation, then the net amount would fit this shape too.
            if self.hints[part].deducted or self.hints[part].totality >= Totality.NAMED:
                break
            parts.append(part)
            found = fit(self.series[index], [self.series[i] for i in parts], (1,) * len(parts))
            if len(parts) > 1 and found.tied >= found.failed and found.digits >= 3 + found.failed:
                return parts
        return []

    def _steps(self, reading: _Reading, index: int) -> Iterator[_Reading]:
        score, opened, sums = reading
        if not self._closes_run(index):
            unexplained = self._expects_parts(index) and not self.lines[index].terms
            cost = _UNEXPLAINED[self.hints[index].totality] if unexplained else 0
            yield _Reading(score - cost, (*opened, (index, index)), sums)
        if self.lines[index].terms or not opened:
            return
        options = sorted(self._sums(reading, index), key=lambda option: -option[0])
        for gain, start, found in options[:_SUMS_TRIED]:
            yield _Reading(
                score + gain, (*opened[:start], (index, opened[start][1])), (*sums, found)
            )

    def _sums(self, reading: _Reading, index: int) -> Iterator[tuple[float, int, _Sum]]:
        """Each way for the line to close open lines: its score, where it starts, and the sum."""
        opened = reading.open
        totality = self.hints[index].totality
        if self._closes_run(index):
            found = self._signed(index, tuple(self._in_every_column(reading)))
            yield found.score, 0, found
            return
        long_sums = 0
        passed_assets = False
        for start in reversed(range(len(opened))):
            first = opened[start][1]
            after_total = start <= self.closed or opened[start - 1][0] != opened[start - 1][1]
            natural = after_total or self._opens_section(first)
            count = len(opened) - start
            passed_assets |= self.lines[opened[start][0]].role == "balance.total_assets"
            if (count > _LONG_SUM and not natural) or (count == 1 and not totality):
                continue
            long_sums += count > _LONG_SUM
            if long_sums > _SUMS_TRIED:
                return
            found = self._signed(index, tuple(line for line, _ in opened[start:]))
            # Only a restated opening balance takes in the opening balance, and it ties.
            may_be_wrong = natural and (start or not self.closed) and self._expects_parts(index)
            if found.fit.tied or (may_be_wrong and not passed_assets):
                gain = found.score + _AS_TOTAL[totality] - (0 if natural else _ODD_START)
                if count == 1 and totality < Totality.NAMED:
                    # Two equal lines in a row are common, and no sum unless one is a total.
                    gain -= found.fit.digits / 2 + 2 * found.fit.failed
                if gain > -_LEFT_OPEN * count or totality >= Totality.NAMED:
                    yield gain, start, found

    def _in_every_column(self, reading: _Reading) -> Iterator[int]:
        """The open lines. A subtotal printed in only some columns gives way to its parts."""
        parts_of = {found.total: found.parts for found in reading.sums}
        for line, _ in reading.open:
            parts = parts_of.get(line, ())
            blank = [place for place, term in enumerate(self.series[line]) if term is None]
            partial = any(self.series[part][place] for part in parts for place in blank)
            yield from parts if partial else (line,)

    def _signed(self, index: int, parts: tuple[int, ...]) -> _Sum:
        if (index, parts) not in self._fitted:
            self._fitted[index, parts] = max(self._signings(index, parts), key=lambda s: s.score)
        return self._fitted[index, parts]

    def _signings(self, index: int, parts: tuple[int, ...]) -> Iterator[_Sum]:
        figures = [self.series[part] for part in parts]
        for signs, cost, against in self._sign_patterns(index, parts):
            found = fit(self.series[index], figures, signs)
            if found.tied or not against:
                score = found.digits - cost - _FAILED_COLUMN * found.failed - found.miss / 10
                if found.failed and not found.tied:
                    score = -_TIES_NOWHERE - cost / 10 - found.miss / found.failed
                yield _Sum(index, parts, signs, found, score, against)
                if found.tied and not found.failed:
                    return

    def _sign_patterns(
        self, index: int, parts: tuple[int, ...]
    ) -> Iterator[tuple[Signs, float, tuple[int, ...]]]:
        """Likeliest first, each with its cost and the parts whose label it goes against."""
        plus = (1,) * len(parts)
        deducted = [i for i, part in enumerate(parts) if i and self.hints[part].deducted]
        for signs, count in flipped(plus, deducted[:6], 3):
            yield signs, 0.2 * count, ()
        if not self.subtracts or len(parts) == 1:
            return
        labelled = tuple(1 if self.costs[part] == self.costs[index] else -1 for part in parts)
        bases = list(dict.fromkeys([labelled, (1, *(-1 for _ in parts[1:])), plus]))
        for signs in bases:
            yield signs, 0.3, ()
        most = next((count for terms, count in _REVERSALS if len(parts) <= terms), 0)
        most = min(most, 1 + self.hints[index].totality * 2)
        figures = [self.series[part] for part in parts]
        for count, base in product(range(1, most + 1), bases):
            for signs in tying_flips(self.series[index], figures, base, count):
                against = tuple(p for p, a, b in zip(parts, base, signs, strict=True) if a != b)
                yield signs, count * (0.5 + log10(len(parts))), against
