"""`fs-review export`: write a split as JSON Lines."""

import argparse
import json

from fs_review.cli.options import Commands, add_catalog_options, add_split_arguments, open_catalog
from fs_review.core.validation import whole_number


def register(commands: Commands) -> None:
    parser = commands.add_parser("export", help="print a split as JSON Lines")
    add_split_arguments(parser)
    parser.add_argument(
        "--limit", type=int, metavar="N", help="how many tasks; a level's split gives any number"
    )
    add_catalog_options(parser)
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> int:
    catalog = open_catalog(options)
    split = catalog.split(options.environment, options.split)
    count = split.size
    if options.limit is not None:
        whole_number("--limit", options.limit)
        count = options.limit if split.endless else min(options.limit, split.size)
    for index in range(count):
        task = catalog.task(options.environment, split.name, index)
        print(json.dumps({"spec": task.spec, "prompt": task.prompt, "answer": task.answer}))
    return 0
