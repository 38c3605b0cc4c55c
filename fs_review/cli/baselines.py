"""`fs-review baselines`: what the reference earns, and what other ways to play earn."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean

from tqdm import tqdm

from fs_review.catalog import Catalog
from fs_review.cli.options import Commands, add_catalog_options, open_catalog
from fs_review.core.environment import Environment, Policy, Split
from fs_review.core.spec import Spec
from fs_review.core.task import Task
from fs_review.core.validation import whole_number

_TASKS = 500
_TASKS_OF_SLOW_SPLITS = 20


def register(commands: Commands) -> None:
    parser = commands.add_parser("baselines", help="score scripted ways to play")
    parser.add_argument("--env", metavar="ENV", help="this one alone; default: all")
    parser.add_argument("--split", metavar="SPLIT", help="this one alone; default: the test splits")
    parser.add_argument(
        "--limit",
        type=int,
        metavar="N",
        help=f"tasks for each split; default: {_TASKS}, or {_TASKS_OF_SLOW_SPLITS} of a slow one",
    )
    add_catalog_options(parser)
    parser.epilog = "With --tasks, it scores the imported splits alone."
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> int:
    if options.limit is not None:
        whole_number("--limit", options.limit, least=1)
    catalog = open_catalog(options)
    for name in [options.env] if options.env else catalog.environments:
        environment = catalog.environment(name)
        splits = _chosen_splits(catalog, environment, options)
        if rows := [row for split in splits for row in _rows(catalog, environment, split, options)]:
            print(f"{name}: mean reward\n")
            _print_table([["split", "tasks", "reference", *environment.baselines], *rows])
    return 0


def _chosen_splits(
    catalog: Catalog, environment: Environment, options: argparse.Namespace
) -> list[Split]:
    if options.split:
        return [catalog.split(environment.name, options.split)]
    splits = catalog.splits(environment.name)
    if options.tasks:
        return [split for split in splits if split.imported]
    return [split for split in splits if split.type == "test"]


def _rows(
    catalog: Catalog, environment: Environment, split: Split, options: argparse.Namespace
) -> Iterator[list[str]]:
    count = options.limit or (_TASKS_OF_SLOW_SPLITS if split.slow and split.endless else _TASKS)
    count = count if split.endless else min(count, split.size)
    specs = [catalog.spec(environment.name, split.name, index) for index in range(count)]
    scorings = tuple(each for each in split.scorings if options.scoring in (None, each))
    for scoring in scorings or (None,):
        scored = [replace(spec, scoring=scoring) for spec in specs]
        means = _mean_rewards(catalog, environment, scored)
        label = f"{split.name} ({scoring})" if scoring else split.name
        yield [label, str(count), *(f"{mean:.3f}" for mean in means)]


def _mean_rewards(catalog: Catalog, environment: Environment, specs: list[Spec]) -> list[float]:
    rewards = []
    for spec in tqdm(specs, desc=specs[0].split, leave=False, disable=None):
        task = catalog.build(spec)
        played = [_reward(task, policy) for policy in environment.baselines.values()]
        rewards.append([task.grade(task.answer).reward, *played])
    return [fmean(column) for column in zip(*rewards, strict=True)]


def _reward(task: Task, policy: Policy) -> float:
    with task.start() as episode:
        return task.grade(policy(task, episode)).reward


def _print_table(rows: list[list[str]]) -> None:
    widths = [max(len(cell) for cell in column) for column in zip(*rows, strict=True)]
    for row in [rows[0], ["-" * width for width in widths], *rows[1:]]:
        cells = (cell.ljust(width) for cell, width in zip(row, widths, strict=True))
        print(f"| {' | '.join(cells)} |")
    print()
