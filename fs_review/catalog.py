"""The splits of some environments under one set of settings, and the way from a spec to a task."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from fs_review.core.environment import Environment, Split
from fs_review.core.errors import InputError, shown
from fs_review.core.sources import Source, require_apart
from fs_review.core.spec import DEFAULT_SEED, SCORINGS, Budget, Spec
from fs_review.core.task import Task
from fs_review.core.task_files import TaskFile, read_task_file
from fs_review.core.task_folders import source_of, split_name, task_paths
from fs_review.core.validation import validated, whole_number
from fs_review.environments import built_in

TRAIN_SIZE = 20_000
TEST_SIZE = 500

Folder = str | os.PathLike[str]


class Catalog:
    """Every method raises InputError for a name, index or spec that gives no task."""

    def __init__(
        self,
        environments: Sequence[Environment] | None = None,
        *,
        seed: int = DEFAULT_SEED,
        scoring: str | None = None,
        budget: float | None = None,
        train_size: int = TRAIN_SIZE,
        test_size: int = TEST_SIZE,
        task_folders: Sequence[Folder] = (),
    ) -> None:
        self.environments = {each.name: each for each in environments or built_in()}
        self.seed = whole_number("seed", seed)
        if scoring is not None and scoring not in SCORINGS:
            raise InputError(f"scoring must be {' or '.join(SCORINGS)}, not {shown(scoring)}")
        self.scoring = scoring
        self.budget = None if budget is None else validated(Budget, budget, "budget")
        self.sizes = {
            "train": whole_number("train size", train_size, least=1),
            "test": whole_number("test size", test_size, least=1),
        }
        self._splits = {
            name: {split.name: split for split in _listed_splits(environment, **self.sizes)}
            for name, environment in self.environments.items()
        }
        self._add_folders([Path(folder) for folder in task_folders])

    def environment(self, name: object) -> Environment:
        if not isinstance(name, str) or name not in self.environments:
            names = ", ".join(self.environments)
            raise InputError(f"no environment is named {shown(name)}; use one of {names}")
        return self.environments[name]

    def splits(self, environment: str) -> list[Split]:
        return list(self._splits[self.environment(environment).name].values())

    def split(self, environment: str, name: str) -> Split:
        splits = self._splits[self.environment(environment).name]
        if not isinstance(name, str) or name not in splits:
            raise InputError(
                f"{environment} has no split {shown(name)}; its splits are {', '.join(splits)}"
            )
        return splits[name]

    def add_split(self, environment: str, split: Split) -> None:
        if split.name in (splits := self._splits[environment]):
            raise InputError(f"{environment} has a split of that name already")
        splits[split.name] = split

    def spec(self, environment: str, split: str, index: int, *, listed: bool = False) -> Spec:
        """With `listed`, an index past the size is refused in a level's split too."""
        source = self.split(environment, split)
        index = whole_number("index", index)
        if listed or not source.endless:
            _require_listed(source, index)
        if source.mix:
            return source.mix.spec(index)
        if source.stored:
            return Spec(environment, split, id=list(source.stored)[index])
        host = self.environments[environment]
        scoring = next((each for each in source.scorings if each == self.scoring), None)
        budget = self.budget if host.has_budget else None
        return Spec(environment, split, index, self.seed, host.generator, None, scoring, budget)

    def require(self, spec: Spec) -> None:
        """Refuse a spec that names no task here, without building anything."""
        source = self.split(spec.environment, spec.split)
        host = self.environments[spec.environment]
        if source.mix:
            raise InputError(
                f"{spec.split} is a mix, whose tasks keep the specs of their own splits"
            )
        if spec.budget is not None and not host.has_budget:
            raise InputError(f"{host.name} has no hours, so it takes no budget")
        if spec.id is not None:
            if spec.id not in source.stored:
                raise InputError(f"split {spec.split} has no task with id {shown(spec.id)}")
            return
        assert spec.index is not None and spec.generator is not None
        if source.stored:
            raise InputError(f"a task spec of split {spec.split} needs an id")
        if not 1 <= spec.generator <= host.generator:
            raise InputError(
                f"generator {spec.generator} is unknown; the latest is {host.generator}"
            )
        if not source.endless:
            _require_listed(source, spec.index)

    def build(self, spec: Spec) -> Task:
        self.require(spec)
        if spec.id is not None:
            return self._splits[spec.environment][spec.split].stored[spec.id](spec)
        return self.environments[spec.environment].generate(spec)

    def task(self, environment: str, split: str, index: int) -> Task:
        return self.build(self.spec(environment, split, index))

    def _add_folders(self, folders: list[Path]) -> None:
        sources: dict[str, list[Source]] = {}
        has_both_sides = len({Split(split_name(folder)).type for folder in folders}) > 1
        for folder in folders:
            name = split_name(folder)
            found: dict[str, dict[str, Callable[[Spec], Task]]] = {}
            own: dict[Source, None] = {}
            for path in task_paths(folder):
                stored = read_task_file(path)
                host = self.environments.get(stored.environment)
                if host is None or host.open_stored is None:
                    raise InputError(f"{path} is for an unknown environment {stored.environment}")
                if name in sources or not self._is_free(name, stored):
                    raise InputError(
                        f"a split named {name} exists already; rename the folder {folder}"
                    )
                opener = partial(_open_task_file, host.open_stored, path)
                found.setdefault(host.name, {}).setdefault(stored.id, opener)
                if has_both_sides:
                    own[source_of(stored, [host])] = None
            for other, theirs in sources.items():
                if Split(other).type != Split(name).type:
                    require_apart(other, theirs, name, list(own))
            sources[name] = list(own)
            for environment, openers in found.items():
                self._splits[environment][name] = Split(
                    name, len(openers), slow=True, stored=openers, imported=True
                )

    def _is_free(self, name: str, stored: TaskFile) -> bool:
        """A file that records no source may be older than the level whose name its folder has."""
        taken = [splits[name] for splits in self._splits.values() if name in splits]
        return all(split.endless and stored.source is None for split in taken)


# `load_task` opens a catalog for each task.
@lru_cache(maxsize=16)
def _listed_splits(environment: Environment, **sizes: int) -> tuple[Split, ...]:
    return tuple(
        replace(split, size=sizes[split.type]) if split.endless else split
        for split in sorted(environment.splits, key=_listing_order)
    )


def _listing_order(split: Split) -> tuple[bool, bool, bool]:
    return split.endless, split.type == "test", split.name.startswith("transfer")


def _require_listed(split: Split, index: int) -> None:
    if index >= split.size:
        raise InputError(f"index {index} is past the end of {split.name}, of {split.size} tasks")


def _open_task_file(open_stored: Callable[..., Task], path: Path, spec: Spec) -> Task:
    # A server's client may be sent this message, so it names no path.
    gone = InputError(f"the file of task {spec.id} in {spec.split} has been changed or removed")
    try:
        stored = read_task_file(path)
    except InputError:
        raise gone from None
    if stored.id != spec.id:
        raise gone
    return open_stored(spec, stored.task)
