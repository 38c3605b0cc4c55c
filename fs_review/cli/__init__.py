"""The `fs-review` command. Each module adds its subcommand in `register` and imports lazily."""

import argparse
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from importlib.metadata import version

from fs_review.cli import (
    baselines,
    check,
    export,
    import_tasks,
    play,
    reconcile,
    report,
    serve,
    show,
)
from fs_review.cli.streams import Output, exit_status

_COMMANDS = (serve, show, play, export, report, baselines, check, reconcile, import_tasks)
# These print at length, and their exit status is no verdict.
_STOP_WITH_READER = ("export", "baselines")


def main(arguments: Sequence[str] | None = None) -> int:
    return exit_status("fs-review", lambda: _run(_parser().parse_args(arguments)))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="fs-review", description="Verifiable-reward environments for finance agents."
    )
    parser.add_argument("--version", action="version", version=version("fs-review"))
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for command in _COMMANDS:
        command.register(commands)
    return parser


def _run(options: argparse.Namespace) -> int:
    if options.command == "serve":
        # Its output is the episode log, which counts its own failures.
        return int(options.run(options))
    output = Output(sys.stdout)
    output.stops_with_reader = options.command in _STOP_WITH_READER
    with redirect_stdout(output):
        try:
            return int(options.run(options))
        finally:
            output.flush()
