"""Splits that select among the tasks of other splits."""

import os
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, count, islice
from math import gcd
from pathlib import Path

from fs_review.catalog import Catalog, Folder
from fs_review.core.environment import Environment, Split
from fs_review.core.errors import InputError, shown
from fs_review.core.seeding import Stream
from fs_review.core.spec import Spec
from fs_review.core.task import Task
from fs_review.training.mix_files import Recipe, read_recipes

# Each task of a mix searches a range of its own, so none repeats and none needs those before it.
_RANGE = 1_000_003
# A filter that none of this many tasks passes is refused.
_TRIALS, _TRIALS_OF_SLOW_SPLITS = 1_000, 100
_GOLDEN_RATIO = 0.6180339887


def add_mixes(catalog: Catalog, path: Folder) -> None:
    """Add the splits that the file defines. Raises InputError for one that cannot be met."""
    for name, recipe in read_recipes(Path(path)).items():
        try:
            catalog.add_split(recipe.environment, _split(catalog, name, recipe))
        except InputError as error:
            raise InputError(f"{os.fspath(path)}: split {name}: {error}") from None


def clean_share_of(catalog: Catalog, environment: str, split: Split) -> Fraction:
    is_clean = catalog.environment(environment).is_clean
    if not split.endless:
        tasks = (catalog.task(environment, split.name, index) for index in range(split.size))
        return Fraction(sum(not task.planted for task in tasks), split.size)
    specs = (catalog.spec(environment, split.name, index) for index in range(100))
    return Fraction(sum(map(is_clean, specs)) if is_clean else 0, 100)


@dataclass(frozen=True)
class _Filter:
    """None keeps any."""

    kinds: frozenset[str] | None
    profiles: frozenset[str | None] | None

    def __bool__(self) -> bool:
        return self.kinds is not None or self.profiles is not None

    def passes(self, task: Task) -> bool:
        return (self.kinds is None or self.kinds.issuperset(task.planted)) and (
            self.profiles is None or task.profile in self.profiles
        )


@dataclass(frozen=True)
class _Part:
    """The tasks that a mix takes from one split: its clean ones, its faulty ones, or any."""

    split: str
    clean: bool | None
    size: int
    # Of a split that has an end, the indexes chosen.
    chosen: tuple[int, ...] | None = None


class _Mix:
    def __init__(
        self, catalog: Catalog, environment: str, name: str, parts: list[_Part], keep: _Filter
    ) -> None:
        names = dict.fromkeys(part.split for part in parts)
        self.sources = tuple(catalog.split(environment, name) for name in names)
        self._catalog, self._environment, self._name = catalog, environment, name
        self._parts, self._keep = parts, keep
        *self._starts, self._size = accumulate((part.size for part in parts), initial=0)
        # Steps of this length visit each position once, and any run of them keeps the shares.
        steps = count(max(1, round(self._size * _GOLDEN_RATIO)))
        self._step = next(step for step in steps if gcd(step, self._size) == 1)
        self._offset = Stream(catalog.seed, name, "mix").below(self._size)
        self._searched: dict[int, Spec] = {}

    def spec(self, index: int) -> Spec:
        if index in self._searched:
            return self._searched[index]
        position = (index * self._step + self._offset) % self._size
        number = bisect_right(self._starts, position) - 1
        spec = replace(
            self._find(self._parts[number], position - self._starts[number]), mix=self._name
        )
        if self._keep:
            self._searched[index] = spec
        return spec

    def _find(self, part: _Part, rank: int) -> Spec:
        catalog, name = self._catalog, self._environment
        if part.chosen is not None:
            return catalog.spec(name, part.split, part.chosen[rank])
        if part.clean is None and not self._keep:
            return catalog.spec(name, part.split, rank)
        first = catalog.spec(name, part.split, rank * _RANGE)
        found = _search(catalog.environment(name), first, part.clean, self._keep, _RANGE // 100)
        if found is None:
            raise InputError(f"too few tasks of {part.split} pass the filter of {self._name}")
        return found


def _split(catalog: Catalog, name: str, recipe: Recipe) -> Split:
    environment = catalog.environment(recipe.environment)
    sources = [catalog.split(environment.name, source) for source in recipe.weights]
    if nested := [source.name for source in sources if source.mix]:
        raise InputError(f"{nested[0]} is a mix itself; name the splits behind it")
    _require_one_side(name, sources)
    keep = _Filter(
        _kept("kind", environment.kinds, recipe.kinds, recipe.without_kinds),
        _kept_profiles(environment, recipe),
    )
    size = recipe.size or catalog.sizes[sources[0].type]
    sizes = _apportion(size, [Fraction(weight) for weight in recipe.weights.values()])
    if 0 in sizes:
        left_out = sources[sizes.index(0)].name
        raise InputError(f"a size of {size} leaves no task for {left_out} at these weights")
    clean_sizes = _clean_sizes(catalog, recipe, sources, sizes, keep)
    parts = [
        _met(catalog, environment, source, _Part(source.name, clean, part_size), keep)
        for source, whole, cleans in zip(sources, sizes, clean_sizes, strict=True)
        for clean, part_size in (
            [(None, whole)] if cleans is None else [(False, whole - cleans), (True, cleans)]
        )
        if part_size
    ]
    mix = _Mix(catalog, environment.name, name, parts, keep)
    return Split(name, size, slow=bool(keep) or any(source.slow for source in sources), mix=mix)


def _require_one_side(name: str, sources: list[Split]) -> None:
    sides = {source.type: source.name for source in sources}
    if len(sides) > 1:
        raise InputError(f"it draws on both {sides['train']} and {sides['test']}, a test split")
    if name.startswith(("train", "test")) and Split(name).type not in sides:
        raise InputError(f"its name says {Split(name).type}, but it draws on {sources[0].name}")


def _kept(
    what: str, known: Sequence[str], only: list[str] | None, without: list[str]
) -> frozenset[str] | None:
    if only is None and not without:
        return None
    if only is not None and without:
        raise InputError(f"give {what}s or without_{what}s, not both")
    for name in only or without:
        if name not in known:
            choices = f"use {', '.join(known)}" if known else "this environment has none"
            raise InputError(f"no {what} is named {shown(name)}; {choices}")
    return frozenset(only or set(known) - set(without))


def _kept_profiles(environment: Environment, recipe: Recipe) -> frozenset[str | None] | None:
    kept = _kept("profile", environment.profiles, recipe.profiles, recipe.without_profiles)
    # A fixed or imported task has no profile, so it is none of those left out.
    return kept if kept is None or recipe.profiles else kept | {None}


def _clean_sizes(
    catalog: Catalog, recipe: Recipe, sources: list[Split], sizes: list[int], keep: _Filter
) -> Sequence[int | None]:
    if recipe.clean_share is not None:
        return _apportion(round(recipe.clean_share * sum(sizes)), [*map(Fraction, sizes)])
    if keep.kinds is None:
        return [None] * len(sizes)
    # Every clean task passes a filter on kinds, and so they would crowd out the rest.
    shares = (clean_share_of(catalog, recipe.environment, source) for source in sources)
    return [round(share * size) for share, size in zip(shares, sizes, strict=True)]


def _met(
    catalog: Catalog, environment: Environment, source: Split, part: _Part, keep: _Filter
) -> _Part:
    """The part with its tasks chosen, or found to exist."""
    tasks = {None: "tasks", True: "clean tasks", False: "faulty tasks"}[part.clean]
    if not source.endless:
        order = Stream(catalog.seed, source.name, "mix").shuffled(range(source.size))
        fits = _fits(catalog, environment.name, part, keep)
        chosen = tuple(islice(filter(fits, order), part.size))
        if len(chosen) < part.size:
            passing = " that pass the filter" if keep else ""
            raise InputError(
                f"it needs {part.size} {tasks} from {source.name}, which has {len(chosen)}{passing}"
            )
        return replace(part, chosen=chosen)
    if part.clean and environment.is_clean is None:
        raise InputError(f"{environment.name} has no clean tasks, so clean_share must be 0")
    trials = _TRIALS_OF_SLOW_SPLITS if source.slow else _TRIALS
    first = catalog.spec(environment.name, source.name, 0)
    if keep and _probe(environment, first, part.clean, keep, trials) is None:
        raise InputError(f"none of the first {trials} {tasks} of {source.name} passes the filter")
    return part


def _fits(catalog: Catalog, environment: str, part: _Part, keep: _Filter) -> Callable[[int], bool]:
    def fits(index: int) -> bool:
        if part.clean is None and not keep:
            return True
        task = catalog.task(environment, part.split, index)
        return part.clean in (None, not task.planted) and keep.passes(task)

    return fits


def specs_from(environment: Environment, first: Spec, clean: bool | None) -> Iterator[Spec]:
    """A level's clean tasks, its faulty ones or all of them, from `first` on. None is built."""
    assert first.index is not None
    for index in count(first.index):
        spec = replace(first, index=index)
        if clean is None or environment.is_clean is None or environment.is_clean(spec) == clean:
            yield spec


def _search(
    environment: Environment, first: Spec, clean: bool | None, keep: _Filter, trials: int
) -> Spec | None:
    candidates = islice(specs_from(environment, first, clean), trials)
    return next((s for s in candidates if not keep or keep.passes(environment.generate(s))), None)


# `load_task` reads the file anew for each task.
_probe = lru_cache(maxsize=256)(_search)


def _apportion(total: int, weights: list[Fraction]) -> list[int]:
    """Whole shares that sum to `total`, by largest remainder."""
    exact = [total * weight / sum(weights) for weight in weights]
    shares = [int(each) for each in exact]
    by_remainder = sorted(range(len(exact)), key=lambda i: shares[i] - exact[i])
    for position in by_remainder[: total - sum(shares)]:
        shares[position] += 1
    return shares
