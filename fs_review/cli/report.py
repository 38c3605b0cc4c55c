"""`fs-review report`: the scores in the logs of a run."""

import argparse
import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from fs_review.cli.options import Commands
from fs_review.core.errors import InputError
from fs_review.core.extras import require_extra
from fs_review.core.output_files import begins_with, write_text
from fs_review.integrations.inspect_logs import is_inspect_log, read_inspect_log
from fs_review.training.episode_logs import Gap, LoggedEpisode, read_log
from fs_review.training.report import report_of
from fs_review.training.report_page import OPENING, as_page
from fs_review.training.report_tables import as_text
from fs_review.training.runs import Runs

_SOURCES = "of the server, of examples/grpo.py or of Inspect"


def register(commands: Commands) -> None:
    parser = commands.add_parser("report", help="score a run from its logs")
    add_logs = partial(parser.add_argument, nargs="+", type=Path, metavar="LOG")
    add_logs("logs", help=_SOURCES)
    add_logs("--against", help="another run, compared task by task")
    parser.add_argument("--json", action="store_true", help="print JSON in place of tables")
    parser.add_argument("--html", type=Path, metavar="FILE", help="also write a page with plots")
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> int:
    if options.html:
        require_extra("training", "matplotlib")
    try:
        with closing(Runs()) as runs:
            for number, paths in enumerate(filter(None, [options.logs, options.against])):
                _add(runs, number, paths)
            report = report_of(runs, paired=bool(options.against))
    except sqlite3.OperationalError as error:
        raise InputError(f"cannot use the temporary folder: {error}; set TMPDIR") from None
    if options.html:
        is_own = begins_with(re.escape(OPENING.encode()))
        write_text(options.html, as_page(report), is_own=is_own, private=False)
    print(json.dumps(report, indent=1) if options.json else as_text(report))
    return 0


def _add(runs: Runs, number: int, paths: list[Path]) -> None:
    # A log named twice would count each of its episodes twice.
    distinct = {path.resolve(): path for path in paths}.values()
    if not sum(runs.add(number, str(path), _entries(path)) for path in distinct):
        refusal = f"there is no episode in {', '.join(map(str, distinct))}. Give a log {_SOURCES}."
        raise InputError("\n  ".join([refusal, *runs.notes]))


def _entries(path: Path) -> Iterator[LoggedEpisode | Gap]:
    try:
        # A pipe can be read only once.
        from_inspect = path.is_file() and is_inspect_log(path)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    return read_inspect_log(path) if from_inspect else read_log(path)
