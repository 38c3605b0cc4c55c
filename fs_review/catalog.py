"""The splits of both environments under one set of settings, and the way from a spec to a task."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Literal

from fs_review.core.errors import InputError, shown
from fs_review.core.spec import DEFAULT_SEED, LEVELS, Spec, require_scoring, require_whole_number
from fs_review.core.task import Environment, HostedTask
from fs_review.core.task_files import read_task_file
from fs_review.reconcile.environment import ENVIRONMENT as RECONCILE
from fs_review.review.environment import ENVIRONMENT as REVIEW
from fs_review.review.fixed_sets import TEST_SETS, TRAIN_SETS
from fs_review.review.statement_set import StatementSet, fixed_task

ENVIRONMENTS = {environment.name: environment for environment in (REVIEW, RECONCILE)}
TRAIN_SIZE = 20_000
TEST_SIZE = 500

Folder = str | os.PathLike[str]


@dataclass(slots=True)
class Split:
    name: str
    type: Literal["train", "test"]
    size: int = 0
    # A level's split lists `size` tasks, but a spec may name any index.
    endless: bool = False
    # Fixed and imported tasks go by ID, so their specs survive a change of order.
    ids: list[str] = field(default_factory=list)
    openers: dict[str, Callable[[Spec], HostedTask]] = field(default_factory=dict)

    def add(self, task_id: str, opener: Callable[[Spec], HostedTask]) -> None:
        self.ids.append(task_id)
        self.openers[task_id] = opener
        self.size += 1


class Catalog:
    """Every method raises InputError for a name, index or spec that gives no task."""

    def __init__(
        self,
        *,
        seed: int = DEFAULT_SEED,
        scoring: str | None = None,
        train_size: int = TRAIN_SIZE,
        test_size: int = TEST_SIZE,
        train_statements: Sequence[StatementSet] = TRAIN_SETS,
        test_statements: Sequence[StatementSet] = TEST_SETS,
        task_folders: Sequence[Folder] = (),
    ) -> None:
        require_whole_number("seed", seed)
        require_whole_number("train size", train_size, least=1)
        require_whole_number("test size", test_size, least=1)
        require_scoring(scoring)
        self.seed = seed
        self.scoring = scoring
        self._splits = {
            name: _built_in_splits(environment, train_size, test_size)
            for name, environment in ENVIRONMENTS.items()
        }
        self._add_statement_sets({"train": train_statements, "test": test_statements})
        for folder in task_folders:
            self._add_folder(Path(folder))

    def splits(self, environment: str) -> list[Split]:
        return list(self._splits[find_environment(environment).name].values())

    def split(self, environment: str, name: str) -> Split:
        splits = self._splits[find_environment(environment).name]
        if not isinstance(name, str) or name not in splits:
            raise InputError(
                f"{environment} has no split {shown(name)}; its splits are {', '.join(splits)}"
            )
        return splits[name]

    def spec(self, environment: str, split: str, index: int, *, listed: bool = False) -> Spec:
        """With `listed`, an index past the size is refused in a level's split too."""
        source = self.split(environment, split)
        require_whole_number("index", index)
        if listed or not source.endless:
            _require_listed(source, index)
        host = ENVIRONMENTS[environment]
        scoring = self.scoring if host.has_scorings else None
        if source.ids:
            return Spec(environment, split, id=source.ids[index], scoring=scoring)
        return Spec(environment, split, index, self.seed, host.generator, scoring=scoring)

    def require(self, spec: Spec) -> None:
        """Refuse a spec that names no task here, without building anything."""
        source = self.split(spec.environment, spec.split)
        host = ENVIRONMENTS[spec.environment]
        if spec.scoring is not None and not host.has_scorings:
            raise InputError(f"{host.name} has no choice of scoring")
        if spec.id is not None:
            if spec.id not in source.openers:
                raise InputError(f"split {spec.split} has no task with id {shown(spec.id)}")
            return
        assert spec.index is not None and spec.generator is not None
        if source.ids:
            raise InputError(f"a task spec of split {spec.split} needs an id")
        if not 1 <= spec.generator <= host.generator:
            raise InputError(
                f"generator {spec.generator} is unknown; the latest is {host.generator}"
            )
        if not source.endless:
            _require_listed(source, spec.index)

    def build(self, spec: Spec) -> HostedTask:
        self.require(spec)
        if spec.id is not None:
            return self._splits[spec.environment][spec.split].openers[spec.id](spec)
        return ENVIRONMENTS[spec.environment].generate(spec)

    def task(self, environment: str, split: str, index: int) -> HostedTask:
        return self.build(self.spec(environment, split, index))

    def _add_statement_sets(self, sets_by_split: dict[str, Sequence[StatementSet]]) -> None:
        names: dict[str, str] = {}
        for split, statement_sets in sets_by_split.items():
            for statement_set in statement_sets:
                if not isinstance(statement_set, StatementSet):
                    raise InputError(f"{split} holds {shown(statement_set)}, not a StatementSet")
                task_id = statement_set._validated_digest()
                if task_id in names:
                    raise InputError(f"set {statement_set.id} repeats set {names[task_id]}")
                names[task_id] = statement_set.id
                self._splits[REVIEW.name][split].add(task_id, partial(fixed_task, statement_set))

    def _add_folder(self, folder: Path) -> None:
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder of task files")
        name = Path(os.path.abspath(folder)).name
        if any(name in splits for splits in self._splits.values()):
            raise InputError(f"a split named {name} exists already; rename the folder {folder}")
        paths = sorted(folder.glob("*.json"))
        if not paths:
            raise InputError(f"{folder} holds no task files; make some with fs-review import")
        for path in paths:
            stored = read_task_file(path)
            if stored.environment not in ENVIRONMENTS:
                raise InputError(f"{path} is for an unknown environment {stored.environment}")
            split = self._splits[stored.environment].setdefault(
                name, Split(name, "train" if name.startswith("train") else "test")
            )
            if stored.id not in split.openers:
                split.add(stored.id, partial(_open_task_file, path))


def find_environment(name: object) -> Environment:
    if not isinstance(name, str) or name not in ENVIRONMENTS:
        raise InputError(f"no environment is named {shown(name)}; use {' or '.join(ENVIRONMENTS)}")
    return ENVIRONMENTS[name]


def _built_in_splits(environment: Environment, train: int, test: int) -> dict[str, Split]:
    sizes = environment.starter_sizes
    splits = [
        Split("train", "train", sizes.get("train", 0)),
        Split("test", "test", sizes.get("test", 0)),
        *(Split(f"train-{level}", "train", train, endless=True) for level in LEVELS),
        *(Split(f"test-{level}", "test", test, endless=True) for level in LEVELS),
    ]
    return {split.name: split for split in splits}


def _require_listed(split: Split, index: int) -> None:
    if index >= split.size:
        raise InputError(f"index {index} is past the end of {split.name}, of {split.size} tasks")


def _open_task_file(path: Path, spec: Spec) -> HostedTask:
    stored = read_task_file(path)
    if stored.id != spec.id:
        raise InputError(f"{path} no longer holds task {spec.id}")
    return ENVIRONMENTS[stored.environment].open_stored(spec, stored.task)
