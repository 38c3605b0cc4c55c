"""`fs-review import`: turn real files into tasks for `--tasks`."""

import argparse
from functools import partial
from pathlib import Path

from fs_review.cli.options import Commands, add_seed_option
from fs_review.cli.reconcile import (
    add_pair_options,
    has_pair_options,
    print_remarks,
    read_named_pair,
)
from fs_review.cli.statement_files import (
    FILE_HELP,
    add_statement_options,
    is_filing,
    read_named_statements,
)
from fs_review.core.errors import InputError


def register(commands: Commands) -> None:
    parser = commands.add_parser("import", help="turn real files into tasks for --tasks")
    parser.add_argument(
        "files",
        metavar="FILE",
        nargs="+",
        type=Path,
        help=f"statements ({FILE_HELP}); or just a ledger and then its settlement file",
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
    add_statement_options(parser)
    add_pair_options(parser)
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> int:
    if has_pair_options(options) or _is_pair(options):
        _import_pair(options)
    else:
        _import_statements(options)
    return 0


def _is_pair(options: argparse.Namespace) -> bool:
    """Two spreadsheets, of which neither holds statements."""
    from fs_review.readers.workbooks.statements import NoStatements

    def is_other_table(path: Path) -> bool:
        try:
            read_named_statements(path, options)
        except InputError as error:
            return isinstance(error, NoStatements) or not path.exists()
        return False

    files = options.files
    return len(files) == 2 and not any(map(is_filing, files)) and all(map(is_other_table, files))


def _import_pair(options: argparse.Namespace) -> None:
    from fs_review.core.task_files import write_task_file
    from fs_review.reconcile.stored import stored_task

    if len(options.files) != 2:
        raise InputError("the --ledger and --settlement options need two files, the ledger first")
    pair = read_named_pair(str(options.files[0]), str(options.files[1]), options)
    task = stored_task(pair.books)
    try:
        write_task_file(options.out, "spreadsheet-ops", task)
    except OSError as error:
        raise InputError(f"cannot write to {options.out}: {error.strerror}") from None
    print_remarks(pair)
    print(
        f"Wrote 1 spreadsheet-ops task to {options.out}, from the ledger {pair.ledger.path} and the"
        f" settlements {pair.settlements.path}."
    )


def _import_statements(options: argparse.Namespace) -> None:
    from tqdm import tqdm

    from fs_review.review.importing import import_files

    read = partial(read_named_statements, options=options)
    # With `disable=None` the bar shows only on a terminal.
    with tqdm(options.files, unit="file", leave=False, disable=None) as files:
        imported = import_files(
            files, read, options.out, variants=options.variants, seed=options.seed
        )
    print(imported.to_text(options.out))
    if not imported.tasks:
        raise InputError("no file could be imported")
