"""The `fs-review` command. Each module adds its subcommand in `register` and imports lazily."""

import argparse
import sys
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout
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
from fs_review.cli.streams import Messages, Output, ReaderLeft, printable
from fs_review.core.errors import InputError

_COMMANDS = (serve, show, play, export, report, baselines, check, reconcile, import_tasks)
# These print at length, and their exit status is no verdict.
_STOP_WITH_READER = ("export", "baselines")


def main(arguments: Sequence[str] | None = None) -> int:
    with redirect_stderr(Messages(sys.stderr)):
        try:
            return _run(_parser().parse_args(arguments))
        except InputError as error:
            print(printable(f"fs-review: {error}"), file=sys.stderr)
            return 2
        except ReaderLeft:
            return 0
        except KeyboardInterrupt:
            # Left uncaught it ends Python by the signal, which also stops a shell's loop.
            sys.excepthook = lambda *_: None
            raise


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
