"""`fs-review export`: write a split for a trainer."""

import argparse
import json
from pathlib import Path

from tqdm import tqdm

from fs_review.cli.options import Commands, add_catalog_options, add_split_arguments, open_catalog
from fs_review.core.errors import InputError
from fs_review.core.output_files import output_file
from fs_review.core.validation import whole_number
from fs_review.training.exports import FORMATS, PARQUET_FORMATS, is_export, rows_of, write_rows


def register(commands: Commands) -> None:
    parser = commands.add_parser("export", help="write a split for a trainer")
    add_split_arguments(parser)
    parser.add_argument(
        "--format",
        choices=FORMATS,
        help="sft gives worked solutions; default: parquet for --out *.parquet, and else jsonl",
    )
    parser.add_argument("--out", type=Path, metavar="FILE", help="default: standard output")
    parser.add_argument(
        "--limit", type=int, metavar="N", help="how many tasks; a level's split gives any number"
    )
    add_catalog_options(parser)
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> int:
    named_parquet = options.out is not None and options.out.suffix == ".parquet"
    format = options.format or ("parquet" if named_parquet else "jsonl")
    if format in PARQUET_FORMATS and options.out is None:
        raise InputError(f"--format {format} writes a Parquet file; name it with --out")
    if format not in PARQUET_FORMATS and named_parquet:
        raise InputError(f"--format {format} writes JSON Lines; end the name of --out in .jsonl")
    catalog = open_catalog(options)
    environment = catalog.environment(options.environment)
    split = catalog.split(environment.name, options.split)
    count = split.size
    if options.limit is not None:
        whole_number("--limit", options.limit)
        count = options.limit if split.endless else min(options.limit, split.size)
    indexes = tqdm(range(count), leave=False, disable=None if options.out else True)
    tasks = (catalog.task(environment.name, split.name, index) for index in indexes)
    rows = rows_of(format, environment, tasks)
    if options.out is None:
        for row in rows:
            print(json.dumps(row))
        return 0
    with output_file(options.out, is_own=is_export, private=bool(options.tasks)) as file:
        write_rows(format, rows, file)
    return 0
