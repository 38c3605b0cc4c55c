"""A reconciliation in words, for the person who has to clear its exceptions."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from textwrap import indent

from fs_review.readers.ledgers.bridge import bridges
from fs_review.readers.ledgers.currencies import format_amount
from fs_review.readers.ledgers.files import File
from fs_review.readers.ledgers.pair import Pair
from fs_review.readers.tables import cell_text
from fs_review.readers.tables.sheet import one_line
from fs_review.reconcile.books import LedgerRow, Settlement
from fs_review.reconcile.matching import Outcome, Reconciliation, orphan_type
from fs_review.reconcile.report import AMOUNT, EXCEPTION_TYPES, MATCHED, MISSING

# Past this many skipped lines of one kind, only their numbers are printed.
_QUOTED_LINES = 10
_DOUBTS = "not accounted for"


def summary(pair: Pair, result: Reconciliation) -> Iterator[str]:
    books = pair.books
    yield from _file("Ledger", pair.ledger, len(books.ledger) + len(pair.ledger_movements))
    yield from _file("Settlements", pair.settlements, len(books.settlements))
    bridged = bridges(pair, result)
    totals = []
    for code, steps in bridged.items():
        expected, settled = (step for step in steps if step.label in ("Expected", "Settled"))
        figures = (expected.amount, settled.amount, expected.amount - settled.amount)
        totals += [(code, *(format_amount(x, code) for x in figures))] if expected.rows[0] else []
    yield "\nTotals"
    yield from _table(("currency", "expected", "settled", "difference"), totals)
    for code, steps in bridged.items():
        yield f"\nBridge, {code}"
        yield from _table(
            ("", "ledger rows", "settlement rows", "amount"),
            [
                (
                    step.label if step.is_subtotal else f"  {step.label}",
                    *(f"{count:,}" if count else "" for count in step.rows),
                    format_amount(step.amount, code),
                )
                for step in steps
            ],
        )
    unmatched = [outcome for outcome in result.outcomes if outcome.status != MATCHED]
    exceptions = _exceptions(result, unmatched)
    if doubts := pair.doubts:
        exceptions[_DOUBTS] = [one_line(doubt, 500) for doubt in doubts]
    for kind in (*EXCEPTION_TYPES, _DOUBTS):
        if kind in exceptions:
            yield f"\n{kind} ({len(exceptions[kind]):,})"
            yield from (f"  {text}" for text in exceptions[kind])
    yield from _hints(result, unmatched)
    matched = len(result.outcomes) - len(unmatched)
    count = sum(map(len, exceptions.values()))
    yield (
        f"\nMatched {matched:,} of {_counted(len(books.ledger), 'ledger row')}."
        f" {_counted(count, 'exception') if count else 'No exceptions'}."
    )


def remarks(file: File) -> Iterator[str]:
    """What was skipped or assumed in reading a file."""
    by_reason = defaultdict(list)
    for entry in file.skipped:
        by_reason[entry.reason].append(entry)
    for reason, entries in by_reason.items():
        if len(entries) > _QUOTED_LINES:
            yield f"Skipped lines {_ranges(entry.line for entry in entries)}: {one_line(reason)}"
            continue
        for line, _, cells in entries:
            content = " | ".join(filter(None, map(cell_text, cells)))
            yield f"Skipped line {line}, {one_line(reason)}: {one_line(content)}"
    yield from (one_line(note, 500) for note in file.notes)


def _file(heading: str, file: File, rows: int) -> Iterator[str]:
    form, columns = file.description.split("\n")
    yield f"{heading}: {file.path}, {_counted(rows, 'row')}, {form}"
    yield indent("\n".join([columns, *remarks(file)]), "  ")


def _exceptions(result: Reconciliation, unmatched: list[Outcome]) -> dict[str, list[str]]:
    found: defaultdict[str, list[str]] = defaultdict(list)
    near = {key: row for row in result.orphans if (key := _loosely(row.reference))}
    for outcome in unmatched:
        found[outcome.status].append(_unmatched(outcome, near))
    for orphan in sorted(result.orphans, key=lambda row: row.line):
        found[orphan_type(orphan)].append(f"{_reference(orphan)}: {_row('settlement', orphan)}")
    return found


def _unmatched(outcome: Outcome, near: dict[str, Settlement]) -> str:
    row = outcome.row
    settlements = sorted(outcome.settlements, key=lambda settlement: settlement.line)
    text = "; ".join([_row("ledger", row), *(_row("settlement", other) for other in settlements)])
    if outcome.status == AMOUNT:
        gap = sum(settlement.amount for settlement in settlements) - row.amount
        text += f"; {format_amount(abs(gap), row.currency)} {'over' if gap > 0 else 'short'}"
    if outcome.status == MISSING and (other := near.get(_loosely(row.reference))):
        text += f"; compare {_reference(other)} on settlement line {other.line}"
    return f"{_reference(row)}: {text}"


def _loosely(reference: str) -> str:
    """References that differ only in case, punctuation or zeros are never joined, only shown."""
    return re.sub(r"\.0$|[\W_]", "", reference.casefold()).lstrip("0")


def _hints(result: Reconciliation, unmatched: list[Outcome]) -> Iterator[str]:
    """Signs that a file was read under the wrong convention."""
    joined = len(result.outcomes) - sum(not outcome.settlements for outcome in unmatched)
    if not joined and result.outcomes and result.orphans:
        yield (
            "\nNo reference is in both files. Check the reference columns above, and name others"
            " with --ledger-reference and --settlement-reference."
        )
    pairs = [(x.row.amount, x.settlements[0].amount) for x in unmatched if x.status == AMOUNT]
    if 2 * sum(booked == -settled for booked, settled in pairs) > joined:
        yield (
            "\nMost amounts differ only in sign. Money in is read as a credit; if the ledger books"
            " it as a debit, swap the columns with --ledger-debit and --ledger-credit."
        )
    if 2 * sum(100 * a == b or a == 100 * b for a, b in pairs) > joined:
        yield (
            "\nMost amounts differ by a factor of 100. If a file is in cents, give --ledger-units"
            " minor or --settlement-units minor."
        )


def _row(side: str, row: LedgerRow | Settlement) -> str:
    name = "" if row.id == f"line-{row.line}" else f" ({one_line(row.id)})"
    return f"{side} line {row.line}{name} {format_amount(row.amount, row.currency)} {row.currency}"


def _reference(row: LedgerRow | Settlement) -> str:
    event = f" {one_line(row.event)}" if row.event not in ("", "payment") else ""
    return (one_line(row.reference) or "(no reference)") + event


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    for label, *cells in (header, *rows):
        figures = (cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True))
        yield "  ".join(["", label.ljust(widths[0]), *figures])


def _ranges(lines: Iterable[int]) -> str:
    runs = (
        [line for _, line in run]
        for _, run in groupby(enumerate(lines), lambda pair: pair[1] - pair[0])
    )
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
