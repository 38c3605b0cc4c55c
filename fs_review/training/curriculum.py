"""Chooses tasks that the policy solves some of the time, since only those teach it anything."""

import numbers
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from itertools import accumulate
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from fs_review.catalog import Catalog
from fs_review.core.errors import InputError, shown
from fs_review.core.seeding import Stream
from fs_review.core.spec import DEFAULT_SEED, Spec
from fs_review.core.task import Task
from fs_review.core.validation import WholeNumber, validated
from fs_review.training.mixes import clean_share_of, specs_from

# A reward counts half as much as that of a task drawn this many tasks later.
_HALF_LIFE = 50
# The mean reward, over rewards of at least this weight, at which the next rung opens.
_PASS_MARK, _LEAST_WEIGHT = 0.5, 16
# Clean sets come once faulty ones pay this many times their share, which is what "clean" earns.
_MARGIN = 2
# Beside weights of at most 1. It keeps a rung that is mastered, or hopeless, under watch.
_FLOOR = 0.016
# Each level opens with twice the hours, and the last one goes on with fewer and fewer.
_OPENING_BUDGET, _CLOSING_BUDGETS = 2.0, (0.7, 0.5, 0.35, 0.25)
# A task's index holds the number of its draw, so a reward needs nothing but its spec.
_INDEXES_PER_LANE, LANES = 100, 20_000
_INDEXES_PER_DRAW = _INDEXES_PER_LANE * LANES


class _Rung(NamedTuple):
    split: str
    budget: float | None = None

    @property
    def name(self) -> str:
        return self.split if self.budget is None else f"{self.split} x{self.budget}"


@dataclass
class _Rewards:
    """Each is weighted by when its task was drawn, so their order of arrival changes nothing."""

    latest: WholeNumber = 0
    weight: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 0.0
    total: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 0.0

    def add(self, draw: int, reward: float) -> None:
        latest = max(draw, self.latest)
        old, new = (0.5 ** ((latest - each) / _HALF_LIFE) for each in (self.latest, draw))
        self.weight, self.total = self.weight * old + new, self.total * old + reward * new
        self.latest = latest

    @property
    def promise(self) -> float:
        """1 at a mean of one half, as in an untried rung, and 0 at either end."""
        mean = (self.total + 0.05) / (self.weight + 0.1)
        return (4 * mean * (1 - mean)) ** 2

    def reach(self, mark: float) -> bool:
        # Padding a short record with failures keeps a lucky group from deciding.
        return self.total >= mark * max(self.weight, _LEAST_WEIGHT)


class _State(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: Literal[1]
    environment: str
    seed: WholeNumber
    drawn: WholeNumber
    rungs: dict[str, _Rewards]


class Curriculum:
    """Climbs an environment's `train-N` splits, and its budgets where it has any.

    `next`, `record` and `state` are public. Pass a saved `state`, which holds its own seed, to
    resume. Raises ValueError for an argument that does not fit.
    """

    def __init__(
        self, environment: str, *, seed: int = DEFAULT_SEED, state: Mapping[str, Any] | None = None
    ) -> None:
        saved = None if state is None else validated(_State, state, "the curriculum's state")
        self.catalog = Catalog(seed=saved.seed if saved else seed)
        self.environment = host = self.catalog.environment(environment)
        self.drawn = saved.drawn if saved else 0
        splits = self.catalog.splits(environment)
        self.splits = [split for split in splits if split.endless and split.type == "train"]
        self._clean_shares = {
            split.name: float(clean_share_of(self.catalog, environment, split))
            for split in self.splits
        }
        budgets = (_OPENING_BUDGET, None) if host.has_budget else (None,)
        rungs = [_Rung(split.name, budget) for split in self.splits for budget in budgets]
        if host.has_budget:
            rungs += [_Rung(self.splits[-1].name, budget) for budget in _CLOSING_BUDGETS]
        self._rungs = {rung: _Rewards() for rung in rungs}
        if saved:
            self._resume(saved)

    def next(self) -> Task:
        """A task that has not been drawn before. Play a whole group of rollouts on it."""
        spec = self.choose(0)
        self.drawn += 1
        return self.catalog.build(spec)

    def record(self, spec: object, reward: float) -> None:
        """Take one rollout's reward, with its task's `spec`, at any time and in any order."""
        task = Spec.from_json(spec)
        rewards = self._rungs.get(_Rung(task.split, None if task.budget == 1 else task.budget))
        if task.environment != self.environment.name or rewards is None or task.index is None:
            raise InputError(
                f"this curriculum draws no such task of {task.environment} {task.split}"
            )
        value: Any = reward
        if not (isinstance(value, numbers.Real) and 0.0 <= float(value) <= 1.0):
            raise InputError(f"reward must be a number from 0 to 1, not {shown(reward)}")
        # What a clean set pays says nothing of whether trying does.
        if not (self.environment.is_clean and self.environment.is_clean(task)):
            rewards.add(min(task.index // _INDEXES_PER_DRAW, self.drawn), float(reward))

    @property
    def state(self) -> dict[str, Any]:
        """A JSON object from which a new curriculum goes on as this one would."""
        return {
            "format": 1,
            "environment": self.environment.name,
            "seed": self.catalog.seed,
            "drawn": self.drawn,
            "rungs": {rung.name: asdict(rewards) for rung, rewards in self._rungs.items()},
        }

    def choose(self, lane: int) -> Spec:
        """It changes nothing, so processes that hold the same state agree on each lane's task."""
        draws = Stream(self.environment.name, self.catalog.seed, self.drawn, lane, "curriculum")
        ladder = list(self._rungs.items())
        passed = [n for n, (_, rewards) in enumerate(ladder) if rewards.reach(_PASS_MARK)]
        opened = ladder[: max(passed, default=-1) + 2]
        ends = list(accumulate(rewards.promise + _FLOOR for _, rewards in opened))
        point = _uniform(draws) * ends[-1]
        rung, rewards = opened[sum(end <= point for end in ends[:-1])]
        share = self._clean_shares[rung.split]
        clean = rewards.reach(_MARGIN * share) and _uniform(draws) < share
        index = self.drawn * _INDEXES_PER_DRAW + lane * _INDEXES_PER_LANE
        first = self.catalog.spec(self.environment.name, rung.split, index)
        return replace(next(specs_from(self.environment, first, clean)), budget=rung.budget)

    def _resume(self, saved: _State) -> None:
        if saved.environment != self.environment.name:
            raise InputError(f"the state is of {shown(saved.environment)}, not this environment")
        named = {rung.name: rung for rung in self._rungs}
        for name, rewards in saved.rungs.items():
            if name not in named:
                raise InputError(f"the state has a rung {shown(name)} that this curriculum lacks")
            self._rungs[named[name]] = rewards


def _uniform(draws: Stream) -> float:
    return draws.bits(53) / 2**53
