"""`fs-review serve`: the environments on one OpenReward server."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import fields
from functools import partial

from fs_review.catalog import TEST_SIZE, TRAIN_SIZE, Catalog
from fs_review.cli.options import Commands, add_catalog_options, open_catalog
from fs_review.core.environment import Environment
from fs_review.core.errors import InputError
from fs_review.serving.limits import Limits, flag
from fs_review.serving.listener import listen, url

_KEY_VARIABLE = "FS_REVIEW_API_KEY"


def register(commands: Commands) -> None:
    parser = commands.add_parser("serve", help="serve the environments to OpenReward clients")
    _add_options(parser)
    parser.set_defaults(run=_run)


def serve(environments: Callable[[], Sequence[Environment]]) -> int:
    """For the root server.py: the same command, with the environments that it registers."""
    parser = argparse.ArgumentParser(description="Serve the environments to OpenReward clients.")
    _add_options(parser)
    try:
        return _run(parser.parse_args(), environments())
    except InputError as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 2


def _add_options(parser: argparse.ArgumentParser) -> None:
    parser.epilog = f"With {_KEY_VARIABLE} set, clients must send that key in X-API-Key."
    parser.add_argument("--host", default="0.0.0.0", help="default: %(default)s")
    _add_number(parser, "--port", 8080, "0 takes any free port")
    parser.add_argument("--env", metavar="ENV", help="serve this one alone; default: all")
    add_catalog_options(parser)
    _add_number(parser, "--train-size", TRAIN_SIZE, "tasks listed in each train-N")
    _add_number(parser, "--test-size", TEST_SIZE, "tasks listed in each test-N and transfer-N")
    group = parser.add_argument_group("limits")
    for limit in fields(Limits):
        _add_number(group, flag(limit.name), limit.default, limit.metadata["meaning"])


def _add_number(group: argparse._ActionsContainer, name: str, default: object, text: str) -> None:
    group.add_argument(
        name, type=int, default=default, metavar="N", help=f"{text}; default: %(default)s"
    )


def _run(options: argparse.Namespace, registered: Sequence[Environment] | None = None) -> int:
    limits = Limits(**{limit.name: getattr(options, limit.name) for limit in fields(Limits)})
    sizes = {"train_size": options.train_size, "test_size": options.test_size}
    catalog = open_catalog(options, environments=registered, **sizes)
    environments = (
        [catalog.environment(options.env).name] if options.env else [*catalog.environments]
    )
    api_key = os.environ.get(_KEY_VARIABLE, "").strip() or None
    with listen(options.host, options.port) as listener:
        # The SDK reads this on import, and by default logs several lines for each request.
        os.environ.setdefault("OPENREWARD_LOG_LEVEL", "ERROR")
        from fs_review.serving.app import build_app, run

        app = build_app(catalog, environments, limits, api_key)
        banner = _banner(catalog, environments, url(listener), api_key is not None)
        run(app, listener, limits, partial(print, banner, file=sys.stderr, flush=True))
    return 0


def _banner(catalog: Catalog, environments: Sequence[str], address: str, has_key: bool) -> str:
    lines = [f"Serving {' and '.join(environments)} on {address}"]
    for name in environments:
        splits = ", ".join(f"{split.name} ({split.size})" for split in catalog.splits(name))
        lines.append(f"  {name}: {splits}")
    access = (
        "Clients need the API key." if has_key else f"No key is needed; {_KEY_VARIABLE} sets one."
    )
    return "\n".join([*lines, access])
