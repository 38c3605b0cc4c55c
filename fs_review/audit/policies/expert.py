"""Auditors that scan the free data. They know the families of faults, but not a task's own."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from math import exp, inf
from typing import Any

from fs_review.audit.levels import Level, level_of
from fs_review.audit.policies.casebook import Casebook
from fs_review.audit.policies.gaps import trace_gaps
from fs_review.audit.policies.signals import NEVER, Signal
from fs_review.audit.policies.suspects import Belief, Suspect, Suspects
from fs_review.audit.world.events import Entry
from fs_review.core.episode import MAX_CALLS, Episode
from fs_review.core.task import Task

# A suspect with this score is as likely to be noise as to be a fault or an innocent event.
_EVEN_ODDS = 1.5
# What one vouch wins, as a share of a real suspect's size, and of a known fault's doubtful part.
_GAIN_FROM_SUSPECT = 0.35
_GAIN_FROM_DOUBT = 0.35
# For each further look at a cleared run: the chance that it finds a fault, and where it looks.
_SECOND_LOOKS = ((0.05, 0.15), (0.04, 0.85))
# In cents. Below this a vouch is not worth the reading.
_LEAST_GAIN = 300
# An entry is worth correcting at a little under even odds, by the form of the reward.
_WORTH_CORRECTING = 0.46

# What a vouch is expected to win, in cents, and the act itself.
Option = tuple[float, Callable[[], object]]


def expert(task: Task, episode: Episode) -> dict[str, Any]:
    """Derives circumstances, weighs hypotheses, and buys evidence to settle each fault's reach."""
    audit = _Audit(task, episode, level_of(task.identity))
    audit.trace()
    while audit.can_vouch() and (
        options := [*audit.new_looks(), *audit.second_looks(), *audit.doubts()]
    ):
        gain, act = max(options, key=lambda option: option[0])
        if gain < _LEAST_GAIN:
            break
        act()
    return audit.submission()


def scan_plain_columns(task: Task, episode: Episode) -> dict[str, Any]:
    """Vouches one entry of each of the best suspects, and derives no circumstance."""
    audit = _Audit(task, episode, replace(level_of(task.identity), circumstances=()))
    audit.trace()
    while audit.can_vouch() and (suspect := audit.suspects.likeliest()):
        audit.test(suspect)
    return audit.submission()


def free_data_alone(task: Task, episode: Episode) -> dict[str, Any]:
    """The expert's scan. It corrects every likely suspect, and buys nothing."""
    audit = _Audit(task, episode, level_of(task.identity))
    while (suspect := audit.suspects.likeliest()) and -suspect.doubt > _EVEN_ODDS:
        audit.faults.append(audit.explain(suspect))
    return audit.submission()


class _Audit:
    def __init__(self, task: Task, episode: Episode, level: Level) -> None:
        self.casebook = Casebook(task, episode)
        self._mechanisms = level.mechanisms
        self.suspects = Suspects(self.casebook, level)
        self.faults: list[Belief] = []
        # Runs that seemed innocent, and how often each has been looked at since.
        self._cleared: dict[Belief, int] = {}

    def can_vouch(self) -> bool:
        return self.casebook.vouches_left > 0 and self.casebook.calls < MAX_CALLS - 1

    def trace(self) -> None:
        trace_gaps(self.casebook, self._mechanisms, keep_hours=self.casebook.hours * 3 // 4)

    def new_looks(self) -> Iterator[Option]:
        if suspect := self.suspects.likeliest():
            chance_of_real = 1 / (1 + exp(min(50, suspect.doubt + _EVEN_ODDS)))
            size = sum(map(suspect.signal.size, suspect.run))
            # A sure suspect hides the next one, however small it is itself.
            gain = inf if chance_of_real > 0.99 else _GAIN_FROM_SUSPECT * chance_of_real * size
            yield gain, partial(self.test, suspect)

    def second_looks(self) -> Iterator[Option]:
        """One sound entry does not clear a run: it may lie just outside the fault."""
        for cleared, looks in self._cleared.items():
            likely = sorted(n for n, chance in self._unproved(cleared).items() if chance > 0.5)
            if likely and looks < len(_SECOND_LOOKS):
                chance, place = _SECOND_LOOKS[looks]
                gain = chance * sum(map(cleared.signal.size, likely))
                yield gain, partial(self._look_again, cleared, likely[int(place * len(likely))])

    def doubts(self) -> Iterator[Option]:
        """For each known fault, the entry that would tell most about its reach."""
        for fault in self.faults:
            size = fault.signal.size
            doubts = {n: min(p, 1 - p) for n, p in self._unproved(fault).items() if size(n)}
            if doubts:
                at_stake = {n: doubt * size(n) for n, doubt in doubts.items()}
                if fault.signal.genuine:
                    telling = max(doubts, key=at_stake.__getitem__)
                    gain = at_stake[telling]
                else:
                    telling = max(doubts, key=lambda n: doubts[n] * size(n) ** 0.25)
                    gain = _GAIN_FROM_DOUBT * sum(at_stake.values())
                yield gain, partial(self._vouch, fault.signal, telling)

    def explain(self, suspect: Suspect) -> Belief:
        belief = self._belief(suspect)
        suspect.signal.explain(belief.chances)
        self.suspects.dismiss(suspect)
        return belief

    def test(self, suspect: Suspect) -> None:
        """Vouch the entry on which the rival readings of this suspect most agree."""
        chances = self._unproved(self._belief(suspect))
        middle = suspect.run[len(suspect.run) // 2]
        rivals = [position for position in chances if position != middle] or list(chances)
        if rivals:
            position = max(rivals, key=lambda n: (round(chances[n], 2), -abs(n - middle)))
            if self._vouch(suspect.signal, position):
                return
        self._cleared[self.explain(suspect)] = 0

    def _look_again(self, cleared: Belief, position: int) -> None:
        cleared.signal.explain(cleared.chances, -1)
        if self._vouch(cleared.signal, position):
            del self._cleared[cleared]
        else:
            cleared.signal.explain(cleared.chances)
            self._cleared[cleared] += 1

    def submission(self) -> dict[str, Any]:
        inferred: dict[tuple[str, str], Entry | None] = {}
        for fault in self.faults:
            for position, chance in self._unproved(fault).items():
                if chance > _WORTH_CORRECTING:
                    key = fault.signal.wrong_entry(position), fault.signal.mechanism.name
                    inferred[key] = fault.signal.corrected(position)
        return self.casebook.submission((name, true) for (name, _), true in inferred.items())

    def _vouch(self, signal: Signal, position: int) -> bool:
        """Tell the known faults what the documents show. True if they show a new one."""
        kind, name = signal.mechanism.kind, signal.wrong_entry(position)
        self.casebook.vouch(name)
        known = False
        for fault in self.faults:
            if fault.signal.mechanism.kind == kind and position in fault.chances:
                known |= self._tell(fault, position)
        if known or not self.casebook.is_wrong(name):
            return False
        fitting = [each for each in self.suspects.signals[kind] if each.fits(position)]
        beliefs = [Belief(each, position, self.suspects.hypotheses[kind]) for each in fitting]
        if not beliefs:
            return False
        fault = max(beliefs, key=lambda each: each.weight)
        for other in [each for each in fault.chances if each != position]:
            if fault.signal.wrong_entry(other) in self.casebook.proved:
                self._tell(fault, other)
        fault.signal.explain(fault.chances)
        self.faults.append(fault)
        return True

    def _tell(self, fault: Belief, position: int) -> bool:
        signal = fault.signal
        if not signal.changes(position):
            return False
        is_in = signal.fits(position)
        if signal.genuine:
            # A sound entry says nothing here: it has the rarer look either way.
            against = 0.0
        else:
            # An entry that is wrong in some other way may be under two faults.
            against = 0 if self.casebook.is_wrong(signal.wrong_entry(position)) else NEVER
        fault.learn(position, is_in=is_in, against=against)
        return is_in

    def _belief(self, suspect: Suspect) -> Belief:
        kind = suspect.signal.mechanism.kind
        middle = suspect.run[len(suspect.run) // 2]
        return Belief(suspect.signal, middle, self.suspects.hypotheses[kind])

    def _unproved(self, belief: Belief) -> dict[int, float]:
        signal = belief.signal
        return {
            position: chance * (1 - signal.genuine)
            for position, chance in belief.chances.items()
            if signal.changes(position) and signal.wrong_entry(position) not in self.casebook.proved
        }
