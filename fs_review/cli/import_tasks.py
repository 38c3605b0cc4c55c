"""`fs-review import`: turn real files into tasks for `--tasks`."""

import argparse
import os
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
from fs_review.core.environment import Split
from fs_review.core.errors import InputError
from fs_review.core.seeding import digest
from fs_review.core.task_folders import Draft, importing_into, split_name
from fs_review.core.validation import whole_number
from fs_review.environments import built_in

_MOST_VARIANTS = 1_000


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "import",
        help="turn real files into tasks for --tasks",
        epilog="Importing the same books again replaces their tasks. Statements that do not tie out"
        " are skipped, with the reason. On an error it writes nothing, and exits 2.",
    )
    parser.add_argument(
        "files",
        metavar="FILE",
        nargs="+",
        type=Path,
        help=f"statements ({FILE_HELP}); or just a ledger and then its settlement file",
    )
    parser.add_argument(
        "--out",
        metavar="DIR",
        type=Path,
        required=True,
        help="its name becomes the split's, which is for training if it starts with train",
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
    whole_number("--seed", options.seed)
    if not 1 <= options.variants <= _MOST_VARIANTS:
        raise InputError(f"variants must be from 1 to {_MOST_VARIANTS}, not {options.variants}")
    for path in filter(None, [*options.files, options.mapping]):
        _require_readable(path)
    with importing_into(options.out, built_in()) as draft:
        if has_pair_options(options) or _is_pair(options):
            summary = _import_pair(options, draft)
        else:
            summary = _import_statements(options, draft)
    print(summary)
    if draft.replaced:
        print(f"Removed {len(draft.replaced):,} from an earlier import of the same books.")
    name = split_name(options.out)
    print(f"With --tasks, the folder is the split {name}, of type {Split(name).type}.")
    return 0


def _require_readable(path: Path) -> None:
    """A slip in one name must not leave a split that lacks a file."""
    if not path.exists():
        raise InputError(f"{path} does not exist, so nothing was imported")
    if path.is_dir() or not os.access(path, os.R_OK):
        raise InputError(f"{path} is not a file that can be read, so nothing was imported")


def _is_pair(options: argparse.Namespace) -> bool:
    """Two spreadsheets, of which neither holds statements."""
    from fs_review.readers.workbooks.statements import NoStatements

    def is_other_table(path: Path) -> bool:
        try:
            read_named_statements(path, options)
        except InputError as error:
            return isinstance(error, NoStatements)
        return False

    files = options.files
    return len(files) == 2 and not any(map(is_filing, files)) and all(map(is_other_table, files))


def _import_pair(options: argparse.Namespace, draft: Draft) -> str:
    from fs_review.reconcile.stored import books_source, imported_tasks

    if len(options.files) != 2:
        raise InputError("the --ledger and --settlement options need two files, the ledger first")
    pair = read_named_pair(str(options.files[0]), str(options.files[1]), options)
    tasks = imported_tasks(pair.books, options.variants, options.seed)
    draft.add("spreadsheet-ops", books_source(pair.books).read_from(*options.files), tasks)
    print_remarks(pair)
    return (
        f"Wrote {len(draft.names):,} spreadsheet-ops task{'s' * (len(draft.names) != 1)} to"
        f" {options.out}, from the ledger {pair.ledger.path} and the settlements"
        f" {pair.settlements.path}."
    )


def _import_statements(options: argparse.Namespace, draft: Draft) -> str:
    """A file that holds no statements, or none that tie out, is skipped with the reason."""
    from tqdm import tqdm

    from fs_review.review.importing import make_tasks, statements_source

    files, clean = 0, set()
    # With `disable=None` the bar shows only on a terminal.
    with tqdm(options.files, unit="file", leave=False, disable=None) as bar:
        for path in bar:
            try:
                statements = read_named_statements(path, options)
                source = statements_source(statements, path)
                tasks = make_tasks(statements, source.company, options.variants, options.seed)
            except InputError as error:
                bar.write(f"Skipped {path}: {str(error).removeprefix(f'{path}: ')}")
                continue
            draft.add("fs-review", source, tasks)
            files += 1
            clean |= {digest(task) for task in tasks if not task["defects"]}
    if not files:
        raise InputError("no file could be imported")
    return (
        f"Wrote {len(draft.names):,} tasks ({len(clean):,} clean) to {options.out}, from {files} of"
        f" {len(options.files)} files."
    )
