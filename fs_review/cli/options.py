"""Options that several commands share."""

import argparse
from typing import TYPE_CHECKING, Any, TypeAlias

from fs_review.catalog import ENVIRONMENTS, Catalog
from fs_review.core.spec import DEFAULT_SEED, SCORINGS

if TYPE_CHECKING:
    Commands: TypeAlias = argparse._SubParsersAction[argparse.ArgumentParser]
else:
    Commands = Any


def add_split_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("environment", metavar="ENV", help=" or ".join(ENVIRONMENTS))
    parser.add_argument("split", metavar="SPLIT", help="train, test, train-N or test-N (N: 1-5)")


def add_seed_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seed", type=int, default=DEFAULT_SEED, metavar="N", help="default: %(default)s"
    )


def add_catalog_options(parser: argparse.ArgumentParser) -> None:
    add_seed_option(parser)
    parser.add_argument("--scoring", choices=SCORINGS, help="for spreadsheet-ops at levels 1-3")
    parser.add_argument(
        "--tasks",
        action="append",
        default=[],
        metavar="DIR",
        help="add a folder of imported tasks as a split of its name; may be repeated",
    )


def open_catalog(options: argparse.Namespace, **settings: Any) -> Catalog:
    return Catalog(
        seed=options.seed, scoring=options.scoring, task_folders=options.tasks, **settings
    )
