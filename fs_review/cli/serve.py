"""`fs-review serve`: the environments on one OpenReward server."""

import argparse
import os
import sys
import threading
from collections.abc import Callable, Sequence
from functools import partial

from fs_review.catalog import TEST_SIZE, TRAIN_SIZE, Catalog
from fs_review.cli.options import Commands, add_catalog_options, open_catalog
from fs_review.cli.streams import exit_status
from fs_review.core.environment import Environment
from fs_review.core.errors import InputError
from fs_review.core.tools import ItemLimit
from fs_review.environments import built_in
from fs_review.serving.limits import FIELDS, Limits, flag
from fs_review.serving.listener import listen, url

_KEY_VARIABLE = "FS_REVIEW_API_KEY"


def register(commands: Commands) -> None:
    # Some flags come from the environments, which other commands need not load. So this parser
    # knows no dash, and passes every word on.
    parser = commands.add_parser(
        "serve",
        help="serve the environments to OpenReward clients",
        add_help=False,
        prefix_chars="\0",
    )
    parser.add_argument("flags", nargs="*")
    parser.set_defaults(run=lambda options: _run(built_in(), parser.prog, options.flags))


def serve(environments: Callable[[], Sequence[Environment]]) -> int:
    """For the root server.py: the same command, with the environments that it registers."""
    program = os.path.basename(sys.argv[0])
    return exit_status(program, lambda: _run(environments(), program, sys.argv[1:]))


def _parser(program: str, item_limits: Sequence[ItemLimit]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        program,
        description="Serve the environments to OpenReward clients.",
        epilog=f"With {_KEY_VARIABLE} set, clients must send that key in X-API-Key.",
    )
    parser.add_argument("--host", help="default: 0.0.0.0, or 127.0.0.1 with --tasks and no key")
    add = partial(_add_number, parser.add_argument)
    add("port", 8080, "0 takes any free port")
    parser.add_argument("--env", metavar="ENV", help="serve this one alone; default: all")
    add_catalog_options(parser)
    add("train_size", TRAIN_SIZE, "tasks listed in each train-N")
    add("test_size", TEST_SIZE, "tasks listed in each test-N and transfer-N")
    add = partial(_add_number, parser.add_argument_group("limits").add_argument)
    for limit in FIELDS:
        add(limit.name, limit.default, limit.metadata["meaning"])
    for each in item_limits:
        add(each.name, each.default, each.meaning)
    return parser


def _add_number(add: Callable[..., object], name: str, default: object, text: str) -> None:
    add(flag(name), type=int, default=default, metavar="N", help=f"{text}; default: %(default)s")


def _run(registered: Sequence[Environment], program: str, flags: Sequence[str]) -> int:
    items = {each.name: each for host in registered for each in host.submit_tool.item_limits}
    options = _parser(program, [*items.values()]).parse_args(flags)
    limits = Limits(
        **{limit.name: getattr(options, limit.name) for limit in FIELDS},
        # Tools that share a limit's name keep their own defaults until its flag changes it.
        items={
            name: value
            for name, limit in items.items()
            if (value := getattr(options, name)) != limit.default
        },
    )
    sizes = {"train_size": options.train_size, "test_size": options.test_size}
    catalog = open_catalog(options, environments=registered, **sizes)
    served = [catalog.environment(options.env).name] if options.env else [*catalog.environments]
    api_key = os.environ.get(_KEY_VARIABLE, "").strip() or None
    local_only = bool(options.tasks) and api_key is None and options.host is None
    default_host = "127.0.0.1" if local_only else "0.0.0.0"
    if sys.stdout is None:
        raise InputError("stdout is closed, so the log cannot be written; redirect it to a file")
    with listen(default_host if options.host is None else options.host, options.port) as listener:
        # Stdout is for the log alone. Whatever else prints, here or in a worker, goes to stderr.
        log = os.dup(1)
        os.dup2(2, 1)
        # The SDK reads this on import. By default it logs each request, and each refusal's trace.
        os.environ.setdefault("OPENREWARD_LOG_LEVEL", "CRITICAL")
        from fs_review.serving.access import Access
        from fs_review.serving.app import run

        access = Access(api_key, local_only)
        banner = _banner(catalog, served, url(listener), _who_may_ask(api_key, local_only))
        announce = partial(print, banner, file=sys.stderr, flush=True)
        whole = run(catalog, served, limits, access, listener=listener, log=log, announce=announce)
    status = 0 if whole else 1
    # Python's exit waits for every thread, and so for any call that outlasted the stop.
    cut_off = threading.Timer(2, os._exit, [status])
    cut_off.daemon = True
    cut_off.start()
    return status


def _banner(catalog: Catalog, environments: Sequence[str], address: str, access: str) -> str:
    *others, last = environments
    names = f"{', '.join(others)} and {last}" if others else last
    lines = [f"Serving {names} on {address}"]
    for name in environments:
        splits = ", ".join(f"{split.name} ({split.size})" for split in catalog.splits(name))
        lines.append(f"  {name}: {splits}")
    return "\n".join([*lines, access])


def _who_may_ask(api_key: str | None, local_only: bool) -> str:
    if local_only:
        return f"Only this machine may read imported tasks. Set {_KEY_VARIABLE} to serve others."
    return (
        "Clients need the API key." if api_key else f"No key is needed; {_KEY_VARIABLE} sets one."
    )
