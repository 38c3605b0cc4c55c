"""`fs-review baselines`: what the reference earns, and what not doing the work earns."""

import argparse
from dataclasses import replace
from statistics import fmean

from tqdm import tqdm

from fs_review.catalog import ENVIRONMENTS, Catalog
from fs_review.cli.options import Commands, add_seed_option
from fs_review.core.spec import LEVELS, SCORINGS, Spec, require_whole_number
from fs_review.core.task import Environment

_SPLITS = ("test", *(f"test-{level}" for level in LEVELS))
_TASKS = 500
# Each of these has thousands of rows.
_TASKS_OF_LARGE_SPLITS = {("spreadsheet-ops", "test-5"): 20}


def register(commands: Commands) -> None:
    parser = commands.add_parser("baselines", help="score policies that do not do the work")
    parser.add_argument("--env", choices=ENVIRONMENTS, help="default: both")
    parser.add_argument(
        "--limit",
        type=int,
        metavar="N",
        help=f"tasks for each split; default: {_TASKS}, and 20 for spreadsheet-ops at level 5",
    )
    add_seed_option(parser)
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> int:
    if options.limit is not None:
        require_whole_number("--limit", options.limit, least=1)
    catalog = Catalog(seed=options.seed)
    for environment in ENVIRONMENTS.values():
        if options.env in (None, environment.name):
            print(f"{environment.name}: mean reward\n")
            _print_table(catalog, environment, options.limit)
    return 0


def _print_table(catalog: Catalog, environment: Environment, limit: int | None) -> None:
    rows = [["split", "tasks", "reference", *environment.policies]]
    for name in _SPLITS:
        split = catalog.split(environment.name, name)
        count = limit or _TASKS_OF_LARGE_SPLITS.get((environment.name, name), _TASKS)
        count = count if split.endless else min(count, split.size)
        specs = [catalog.spec(environment.name, name, index) for index in range(count)]
        for scoring in _scorings(environment, specs[0]):
            scored = [replace(spec, scoring=scoring) for spec in specs]
            means = _mean_rewards(catalog, environment, scored)
            label = f"{name} ({scoring})" if scoring else name
            rows.append([label, str(count), *(f"{mean:.3f}" for mean in means)])
    widths = [max(len(cell) for cell in column) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    for row in rows:
        cells = (cell.ljust(width) for cell, width in zip(row, widths, strict=True))
        print(f"| {' | '.join(cells)} |")
    print()


def _scorings(environment: Environment, spec: Spec) -> tuple[str | None, ...]:
    if not environment.has_scorings:
        return (None,)
    return ("balanced",) if spec.level in (4, 5) else SCORINGS


def _mean_rewards(catalog: Catalog, environment: Environment, specs: list[Spec]) -> list[float]:
    rewards = []
    for spec in tqdm(specs, desc=specs[0].split, leave=False, disable=None):
        task = catalog.build(spec)
        answers = [task.answer, *(policy(task) for policy in environment.policies.values())]
        rewards.append([task.grade(answer).reward for answer in answers])
    return [fmean(column) for column in zip(*rewards, strict=True)]
