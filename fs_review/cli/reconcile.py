"""`fs-review reconcile`: reconcile a user's ledger with a settlement file."""

import argparse
import gc
import json
import sys
from itertools import islice
from json.encoder import encode_basestring_ascii as quoted
from typing import TYPE_CHECKING

from fs_review.cli.options import Commands
from fs_review.core.errors import InputError
from fs_review.readers.ledgers.settings import Settings, Side
from fs_review.reconcile.books import ACCOUNT_EVENTS
from fs_review.reconcile.matching import Outcome, Reconciliation, reconcile
from fs_review.reconcile.report import Report

if TYPE_CHECKING:
    from fs_review.readers.ledgers.pair import Pair

_BATCH = 1_000
_SIDES: tuple[Side, Side] = ("ledger", "settlement")
_COLUMNS = {
    "id": "each row's ID",
    "amount": "signed amounts",
    "debit": "money out",
    "credit": "money in",
    "currency": "currency codes; or one code for the whole file",
    "type": "event types, such as refund or payout",
    "status": "statuses, such as paid or failed",
    "sign": "marks such as DR and CR, which give the amounts their signs",
}
_VALUES = {
    "count": "a status or type whose rows are money paid; may be repeated",
    "skip": "a status or type whose rows moved no money; may be repeated",
}


def register(commands: Commands) -> None:
    parser = commands.add_parser("reconcile", help="reconcile a ledger with a settlement file")
    parser.add_argument("ledger", metavar="LEDGER", help="CSV or XLSX")
    parser.add_argument("settlements", metavar="SETTLEMENTS", help="CSV or XLSX")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    add_pair_options(parser)
    parser.set_defaults(run=_run)


def add_pair_options(parser: argparse.ArgumentParser) -> None:
    for side in _SIDES:
        add = parser.add_argument_group(
            f"the {side} file",
            "Needed only where a message asks. A COLUMN is a header or a letter.",
        ).add_argument
        add(
            f"--{side}-reference",
            action="append",
            default=[],
            metavar="COLUMN",
            help="the references to join on; if repeated, the first that a row fills",
        )
        for field, meaning in _COLUMNS.items():
            add(f"--{side}-{field}", metavar="COLUMN", help=meaning)
        for field, meaning in _VALUES.items():
            add(f"--{side}-{field}", action="append", default=[], metavar="VALUE", help=meaning)
        add(f"--{side}-units", choices=("major", "minor"), help="dollars or cents, say")
        add(f"--{side}-decimal", choices=("point", "comma"), help="the decimal mark")
        add(f"--{side}-sheet", metavar="NAME", help="the sheet of a workbook")
        add(f"--{side}-encoding", metavar="NAME", help="the encoding of a CSV file")


def has_pair_options(options: argparse.Namespace) -> bool:
    return any(_settings(side, options) != Settings(side) for side in _SIDES)


def read_named_pair(ledger: str, settlements: str, options: argparse.Namespace) -> "Pair":
    from fs_review.readers.ledgers.pair import read_pair

    return read_pair(ledger, settlements, *(_settings(side, options) for side in _SIDES))


def print_remarks(pair: "Pair") -> None:
    """For output that has no room for them, so that no line is skipped in silence."""
    from fs_review.readers.ledgers.summary import remarks

    for file in (pair.ledger, pair.settlements):
        for remark in remarks(file):
            print(f"{file.path}: {remark}", file=sys.stderr)
    for path, rows in (
        (pair.ledger.path, pair.ledger_movements),
        (
            pair.settlements.path,
            [row for row in pair.books.settlements if row.event in ACCOUNT_EVENTS],
        ),
    ):
        if rows:
            count = f"{len(rows):,}"
            print(f"{path}: Payouts, transfers and fees, not matched: {count}", file=sys.stderr)
    for doubt in pair.doubts:
        print(f"Not accounted for: {doubt}", file=sys.stderr)


def _settings(side: Side, options: argparse.Namespace) -> Settings:
    fields = ("reference", *_COLUMNS, *_VALUES, "units", "decimal", "sheet", "encoding")
    settings = Settings(side, **{field: getattr(options, f"{side}_{field}") for field in fields})
    if settings.amount and (settings.debit or settings.credit):
        raise InputError(f"give --{side}-amount, or --{side}-debit and --{side}-credit; not both")
    return settings


def _run(options: argparse.Namespace) -> int:
    # Millions of rows hold no cycles, and searching them for some would double the time.
    gc.disable()
    try:
        return _print_result(options)
    finally:
        gc.enable()


def _print_result(options: argparse.Namespace) -> int:
    from fs_review.readers.ledgers.summary import summary

    pair = read_named_pair(options.ledger, options.settlements, options)
    result = reconcile(pair.books)
    if options.json:
        print_remarks(pair)
        _print_json(result)
    else:
        print("\n".join(summary(pair, result)))
    return 1 if pair.doubts or any(result.exceptions()) else 0


def _print_json(result: Reconciliation) -> None:
    """The rows go out in batches: a million of them as objects would double the memory."""
    from fs_review.readers.tables.progress import progress

    rest = json.dumps(Report([], result.totals(), list(result.exceptions())).to_json())
    start, _, end = rest.partition("[]")
    rows = map(_row_json, progress(result.outcomes, "writing", len(result.outcomes)))
    joint = ""
    sys.stdout.write(f"{start}[")
    while batch := ", ".join(islice(rows, _BATCH)):
        sys.stdout.write(joint + batch)
        joint = ", "
    print(f"]{end}")


def _row_json(outcome: Outcome) -> str:
    """What `json.dumps` makes of a report's row, several times faster."""
    row, cited = outcome.row, outcome.settlement_id
    return (
        f'{{"transaction_id": {quoted(row.id)}, "status": "{outcome.status}", "settlement_id": '
        f'{"null" if cited is None else quoted(cited)}, "amount_minor": {row.amount}}}'
    )
