"""Auditors that scan the free data. They know the families of faults, but not a task's own."""

from collections.abc import Iterator, Sequence
from math import exp, log
from typing import Any

from fs_review.audit.faults.circumstances import Circumstance
from fs_review.audit.faults.mechanisms import Duplication, Misposting
from fs_review.audit.levels import level_of
from fs_review.audit.policies.casebook import Casebook
from fs_review.audit.policies.gaps import trace_gaps
from fs_review.audit.policies.signals import NEVER
from fs_review.audit.policies.suspects import Belief, Suspect, Suspects
from fs_review.audit.world.events import Entry
from fs_review.audit.world.trading import RARER_MEMO_PERCENT
from fs_review.core.episode import MAX_CALLS, Episode
from fs_review.core.task import Task

# A suspect with this score is as likely to be noise as to be a fault or an innocent event.
_EVEN_ODDS = 1.5
# What one vouch wins, as a share of a real suspect's size, and of a known fault's doubtful part.
_GAIN_FROM_SUSPECT = 0.35
_GAIN_FROM_DOUBT = 0.35
# In cents. Below this a vouch is not worth the reading.
_LEAST_GAIN = 300
# An entry is worth correcting at a little under even odds, by the form of the reward.
_WORTH_CORRECTING = 0.46


def expert(task: Task, episode: Episode) -> dict[str, Any]:
    """Derives circumstances, weighs hypotheses, and buys evidence to settle each fault's reach."""
    audit = _Audit(task, episode, level_of(task.identity).circumstances)
    audit.trace()
    while audit.can_vouch():
        suspect = audit.suspects.likeliest()
        from_suspect = audit.gain_from(suspect) if suspect else 0
        from_doubt, fault, position = max(audit.doubts(), key=lambda d: d[0], default=(0, None, 0))
        if max(from_suspect, from_doubt) < _LEAST_GAIN:
            break
        if suspect and from_suspect >= from_doubt:
            audit.test(suspect)
        elif fault:
            audit.settle(fault, position)
    return audit.submission()


def scan_plain_columns(task: Task, episode: Episode) -> dict[str, Any]:
    """Vouches one entry of each of the best suspects, and derives no circumstance."""
    audit = _Audit(task, episode, ())
    audit.trace()
    while audit.can_vouch() and (suspect := audit.suspects.likeliest()):
        audit.test(suspect)
    return audit.submission()


def free_data_alone(task: Task, episode: Episode) -> dict[str, Any]:
    """The expert's scan. It corrects every likely suspect, and buys nothing."""
    audit = _Audit(task, episode, level_of(task.identity).circumstances)
    while (suspect := audit.suspects.likeliest()) and -suspect.doubt > _EVEN_ODDS:
        audit.faults.append(audit.explain(suspect))
    return audit.submission()


class _Audit:
    def __init__(self, task: Task, episode: Episode, circumstances: Sequence[Circumstance]) -> None:
        self.casebook = Casebook(task, episode)
        self._mechanisms = level_of(task.identity).mechanisms
        self.suspects = Suspects(self.casebook, self._mechanisms, circumstances)
        self.faults: list[Belief] = []

    def can_vouch(self) -> bool:
        return self.casebook.vouches_left > 0 and self.casebook.calls < MAX_CALLS - 1

    def trace(self) -> None:
        trace_gaps(self.casebook, self._mechanisms, keep_hours=self.casebook.hours * 3 // 4)

    def gain_from(self, suspect: Suspect) -> float:
        chance_of_real = 1 / (1 + exp(min(50, suspect.doubt + _EVEN_ODDS)))
        return _GAIN_FROM_SUSPECT * chance_of_real * sum(map(suspect.signal.size, suspect.run))

    def doubts(self) -> Iterator[tuple[float, Belief, int]]:
        """For each known fault: what a vouch would win, and the entry that would tell most."""
        for fault in self.faults:
            size = fault.signal.size
            doubts = {n: min(p, 1 - p) for n, p in self._unproved(fault).items() if size(n)}
            if doubts:
                at_stake = sum(doubt * size(n) for n, doubt in doubts.items())
                telling = max(doubts, key=lambda n: doubts[n] * size(n) ** 0.25)
                yield _GAIN_FROM_DOUBT * at_stake, fault, telling

    def explain(self, suspect: Suspect) -> Belief:
        belief = self._belief(suspect)
        suspect.signal.explain(belief.chances)
        self.suspects.drop_likeliest()
        return belief

    def test(self, suspect: Suspect) -> None:
        """Vouch the entry on which the rival readings of this suspect most agree."""
        chances = self._unproved(self._belief(suspect))
        middle = suspect.run[len(suspect.run) // 2]
        rivals = [position for position in chances if position != middle] or list(chances)
        if rivals:
            position = max(rivals, key=lambda n: (round(chances[n], 2), -abs(n - middle)))
            name = suspect.signal.wrong_entry(position)
            self.casebook.vouch(name)
            if self._follow_up(suspect.signal.mechanism.kind, position, name):
                return
        self.explain(suspect)

    def settle(self, fault: Belief, position: int) -> None:
        name = fault.signal.wrong_entry(position)
        self.casebook.vouch(name)
        self._follow_up(fault.signal.mechanism.kind, position, name)

    def submission(self) -> dict[str, Any]:
        inferred: dict[tuple[str, str], Entry | None] = {}
        for fault in self.faults:
            for position, chance in self._unproved(fault).items():
                if chance > _WORTH_CORRECTING:
                    key = fault.signal.wrong_entry(position), fault.signal.mechanism.name
                    inferred[key] = fault.signal.corrected(position)
        return self.casebook.submission((name, true) for (name, _), true in inferred.items())

    def _follow_up(self, kind: str, position: int, name: str) -> bool:
        """Tell the known faults what the documents showed. True if they show a new one."""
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
        if isinstance(signal.mechanism, Misposting | Duplication):
            # Within such a fault, a few entries really are of the rarer sort.
            against = log(RARER_MEMO_PERCENT / 100) + 2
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
            position: chance
            for position, chance in belief.chances.items()
            if signal.changes(position) and signal.wrong_entry(position) not in self.casebook.proved
        }
