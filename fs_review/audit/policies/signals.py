"""For each mechanism, how much each entry speaks for it, as a log-likelihood ratio."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from math import log
from statistics import median

from fs_review.audit.faults.mechanisms import (
    Backdating,
    Duplication,
    Figure,
    Mechanism,
    Misposting,
    Rescaling,
)
from fs_review.audit.policies.casebook import Casebook
from fs_review.audit.world.company import Company
from fs_review.audit.world.draws import WHOLE
from fs_review.audit.world.events import Entry, depreciation, gross_pay, with_figures
from fs_review.audit.world.kinds import correction
from fs_review.audit.world.trading import RARER_MEMO_PERCENT, REPEAT_PERCENT

# Stands for "cannot be so", and keeps the sums finite.
NEVER = -30.0
_MOST_FOR_ONE_ENTRY = 8.0
# More than a memo, a twin or a late keying can speak for a mechanism.
_EXPLAINED = 3.0
_USUAL_PIECEWORK = 500
# The median absolute deviation of a normal distribution, in standard deviations.
_MEDIAN_DEVIATION = 0.6745
# Backdating counts only where it crosses the year end.
_CUT_OFF_DAYS = range(-3, 30)


class Signal(ABC):
    """Positions are those of `names`, which are in the order keyed."""

    support: list[float]
    # Of the entries in a fault that look wrong, the share that are right after all.
    genuine = 0.0

    def __init__(self, mechanism: Mechanism, names: Sequence[str], casebook: Casebook) -> None:
        self.mechanism = mechanism
        self.names = names
        self.casebook = casebook
        self.entries = [casebook.entries[name] for name in names]
        self._sizes: dict[int, int] = {}

    def wrong_entry(self, position: int) -> str:
        """The entry that is wrong if the mechanism was at work here."""
        return self.names[position]

    @abstractmethod
    def corrected(self, position: int) -> Entry | None:
        """What that entry should then be."""

    def size(self, position: int) -> int:
        """The misstatement at stake there."""
        if position not in self._sizes:
            kept = self.casebook.entries[self.wrong_entry(position)]
            gaps = correction(kept, self.corrected(position), self.casebook.company)
            self._sizes[position] = sum(map(abs, gaps.values()))
        return self._sizes[position]

    def fits(self, position: int) -> bool:
        """Whether the entry's documents show what the mechanism predicts."""
        return self.casebook.proved[self.wrong_entry(position)] == self.corrected(position)

    def changes(self, position: int) -> bool:
        return self.corrected(position) != self.casebook.entries[self.wrong_entry(position)]

    def explain(self, chances: Mapping[int, float], sign: int = 1) -> None:
        """Take out the trace of a run, so that it raises no more suspicion. -1 puts it back."""
        for position, chance in chances.items():
            self.support[position] -= sign * chance * _EXPLAINED


class _Residuals:
    """The log of a booked figure over the expected one. Mechanisms on one figure share these."""

    def __init__(self, entries: Sequence[Entry], figure: Figure, company: Company) -> None:
        self.values = [log(getattr(e, figure) / _expected(e, figure, company)) for e in entries]
        self.spread = median(map(abs, self.values)) / _MEDIAN_DEVIATION
        self.readers: list[_Rescaled] = []


class _Rescaled(Signal):
    def __init__(
        self, mechanism: Rescaling, names: Sequence[str], casebook: Casebook, shared: _Residuals
    ) -> None:
        super().__init__(mechanism, names, casebook)
        self._figure = mechanism.figure
        self._residuals = shared
        shared.readers.append(self)
        ratios = (mechanism.ratio(entry, casebook.company) for entry in self.entries)
        self._ratios = [booked / true for booked, true in ratios]
        self._shifts = list(map(log, self._ratios))
        self.support = list(map(self._support, range(len(names))))

    def corrected(self, position: int) -> Entry:
        entry = self.entries[position]
        figure = round(getattr(entry, self._figure) / self._ratios[position])
        if self._figure == "amount":
            return entry._replace(amount=figure)
        if self._figure == "quantity":
            return with_figures(entry, figure, entry.unit_price)
        return with_figures(entry, entry.quantity, figure)

    def fits(self, position: int) -> bool:
        true = getattr(self.casebook.proved[self.names[position]], self._figure)
        booked = getattr(self.entries[position], self._figure)
        gap = abs(booked / self._ratios[position] - true)
        return bool(booked != true and gap <= max(1.1, true / 1000))

    def changes(self, position: int) -> bool:
        return bool(self._shifts[position])

    def explain(self, chances: Mapping[int, float], sign: int = 1) -> None:
        for position, chance in chances.items():
            self._residuals.values[position] -= sign * chance * self._shifts[position]
            for reader in self._residuals.readers:
                reader.support[position] = reader._support(position)

    def _support(self, position: int) -> float:
        shift, residuals = self._shifts[position], self._residuals
        support = shift * (residuals.values[position] - shift / 2) / residuals.spread**2
        return max(NEVER, min(support, _MOST_FOR_ONE_ENTRY))


class _Backdated(Signal):
    def __init__(self, mechanism: Backdating, names: Sequence[str], casebook: Casebook) -> None:
        super().__init__(mechanism, names, casebook)
        self._days = mechanism.days
        lags = Counter(entry.entered_on - entry.dated for entry in self.entries)

        def support(entry: Entry) -> float:
            lag = entry.entered_on - entry.dated
            if (
                lag < self._days
                or entry.entered_on - casebook.company.year_end not in _CUT_OFF_DAYS
            ):
                return NEVER
            return min(log((lags[lag - self._days] + 1) / (lags[lag] + 1)), 2.5)

        self.support = list(map(support, self.entries))

    def corrected(self, position: int) -> Entry:
        entry = self.entries[position]
        return entry._replace(dated=entry.dated + self._days)


class _Misposted(Signal):
    genuine = RARER_MEMO_PERCENT / 100

    def __init__(self, mechanism: Misposting, names: Sequence[str], casebook: Casebook) -> None:
        super().__init__(mechanism, names, casebook)
        self._true_memo = mechanism.true_memo
        rare = -log(self.genuine)
        self.support = [rare if e.memo == mechanism.booked_memo else NEVER for e in self.entries]

    def corrected(self, position: int) -> Entry:
        return self.entries[position]._replace(memo=self._true_memo)


class _Duplicated(Signal):
    genuine = REPEAT_PERCENT / 100

    def __init__(self, mechanism: Duplication, names: Sequence[str], casebook: Casebook) -> None:
        firsts: dict[tuple[object, ...], str] = {}
        self._twins: dict[str, str] = {}
        for name in names:
            entry = casebook.entries[name]
            first = firsts.setdefault((entry.party, entry.dated, entry.amount), name)
            if first != name:
                self._twins[first] = name
        super().__init__(mechanism, list(firsts.values()), casebook)
        rare = -log(self.genuine)
        self.support = [rare if name in self._twins else NEVER for name in self.names]

    def wrong_entry(self, position: int) -> str:
        return self._twins.get(self.names[position], self.names[position])

    def corrected(self, position: int) -> Entry | None:
        return None if self.names[position] in self._twins else self.entries[position]


def signals_of(
    mechanisms: Sequence[Mechanism], names: Sequence[str], casebook: Casebook
) -> list[Signal]:
    """For the mechanisms of one kind. An omission has no entries, and so no signal."""
    signals: list[Signal] = []
    residuals: dict[Figure, _Residuals] = {}
    for each in mechanisms:
        if isinstance(each, Rescaling):
            if each.figure not in residuals:
                entries = [casebook.entries[name] for name in names]
                residuals[each.figure] = _Residuals(entries, each.figure, casebook.company)
            signals.append(_Rescaled(each, names, casebook, residuals[each.figure]))
        elif isinstance(each, Backdating):
            signals.append(_Backdated(each, names, casebook))
        elif isinstance(each, Misposting):
            signals.append(_Misposted(each, names, casebook))
        elif isinstance(each, Duplication):
            signals.append(_Duplicated(each, names, casebook))
    return signals


def _expected(entry: Entry, figure: Figure, company: Company) -> float:
    if figure == "quantity":
        return entry.planned_quantity
    if entry.kind == "wage":
        return gross_pay(entry, 60 * entry.planned_quantity, _USUAL_PIECEWORK, company)
    if entry.kind == "depreciation":
        return depreciation(entry, entry.planned_quantity, company)
    party = company.parties[entry.party]
    terms = (1 - party.discount_bp / WHOLE) * (1 + party.carriage_bp / WHOLE)
    return company.list_price(entry.item, entry.ordered_on) * terms
