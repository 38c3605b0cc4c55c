"""`fs-review import`: turn real files into tasks for `--tasks`."""

import argparse
from pathlib import Path

from fs_review.cli.options import Commands, add_seed_option
from fs_review.errors import InputError


def register(commands: Commands) -> None:
    parser = commands.add_parser("import", help="turn real files into tasks for --tasks")
    parser.add_argument(
        "files", metavar="FILE", nargs="+", type=Path, help="an inline XBRL filing, or its .gz"
    )
    parser.add_argument(
        "--out", metavar="DIR", type=Path, required=True, help="its name becomes the split's"
    )
    parser.add_argument(
        "--variants",
        metavar="N",
        type=int,
        default=12,
        help="tasks with defects to make from each file; default: %(default)s",
    )
    add_seed_option(parser)
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> int:
    from tqdm import tqdm

    from fs_review.readers import read_statements
    from fs_review.review.importing import import_files

    # With `disable=None` the bar shows only on a terminal.
    with tqdm(options.files, unit="file", leave=False, disable=None) as files:
        imported = import_files(
            files, read_statements, options.out, variants=options.variants, seed=options.seed
        )
    print(imported.to_text(options.out))
    if not imported.tasks:
        raise InputError("no file could be imported")
    return 0
