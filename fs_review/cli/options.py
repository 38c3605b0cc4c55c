"""Options that several commands share."""

import argparse
from typing import Any, Protocol

from fs_review.catalog import Catalog
from fs_review.core.spec import DEFAULT_SEED, SCORINGS
from fs_review.training.mixes import add_mixes


class Commands(Protocol):
    def add_parser(self, name: str, **settings: Any) -> argparse.ArgumentParser: ...


def add_split_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("environment", metavar="ENV", help="an environment, such as fs-review")
    parser.add_argument("split", metavar="SPLIT", help="one of its splits, such as test-3")


def add_seed_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seed", type=int, default=DEFAULT_SEED, metavar="N", help=f"default: {DEFAULT_SEED}"
    )


def add_catalog_options(parser: argparse.ArgumentParser) -> None:
    add_seed_option(parser)
    parser.add_argument("--scoring", choices=SCORINGS, help="for the splits that offer a choice")
    parser.add_argument(
        "--budget", type=float, metavar="X", help="scale the hours of tasks that have any"
    )
    parser.add_argument(
        "--tasks",
        action="append",
        default=[],
        metavar="DIR",
        help="add a folder of imported tasks as a split of its name; may be repeated",
    )
    parser.add_argument("--mix", metavar="FILE", help="add the splits that this TOML file defines")


def open_catalog(options: argparse.Namespace, **settings: Any) -> Catalog:
    catalog = Catalog(
        seed=options.seed,
        scoring=options.scoring,
        budget=options.budget,
        task_folders=options.tasks,
        **settings,
    )
    if options.mix is not None:
        add_mixes(catalog, options.mix)
    return catalog
