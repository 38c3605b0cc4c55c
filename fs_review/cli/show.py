"""`fs-review show`: print one task."""

import argparse
import json

from fs_review.cli.options import Commands, add_catalog_options, add_split_arguments, open_catalog


def register(commands: Commands) -> None:
    parser = commands.add_parser("show", help="print a task")
    add_split_arguments(parser)
    parser.add_argument("index", metavar="INDEX", type=int)
    parser.add_argument("--answer", action="store_true", help="add the key and its workings")
    add_catalog_options(parser)
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> int:
    task = open_catalog(options).task(options.environment, options.split, options.index)
    print(task.prompt)
    if options.answer:
        print(f"\n# Answer\n\n{json.dumps(task.answer)}\n\n# Workings\n\n{task.workings()}")
    return 0
