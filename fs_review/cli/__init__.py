"""The `fs-review` command. Each module adds its subcommand in `register` and imports lazily."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version

from fs_review.cli import baselines, check, export, import_tasks, reconcile, serve, show
from fs_review.core.errors import InputError

_COMMANDS = (serve, show, export, baselines, check, reconcile, import_tasks)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="fs-review", description="Verifiable-reward environments for finance agents."
    )
    parser.add_argument("--version", action="version", version=version("fs-review"))
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for command in _COMMANDS:
        command.register(commands)
    options = parser.parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A terminal that cannot show some text gets its escapes, not a crash.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status: int = options.run(options)
        sys.stdout.flush()
    except InputError as error:
        print(f"fs-review: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        # The reader has had enough, as with `| head`. Keep the flush at exit from failing too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status
