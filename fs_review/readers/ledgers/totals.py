"""The totals that a file states, against its rows. One that they do not reach means lost rows."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction

from fs_review.readers.ledgers.body import BALANCE_WORDS, RECORD, TOTAL, Body, Skipped
from fs_review.readers.ledgers.columns import Columns
from fs_review.readers.ledgers.currencies import currency_code, format_amount
from fs_review.readers.ledgers.header import Header
from fs_review.readers.ledgers.layouts import PLAIN
from fs_review.readers.ledgers.words import VOID
from fs_review.readers.tables import Cell, cell_text
from fs_review.readers.tables.numbers import Mark, read_number
from fs_review.reconcile.books import ACCOUNT_EVENTS, Settlement

# By currency, event, and whether the money is in.
Sums = Counter[tuple[str, str, bool]]
_OF_ALL_ROWS = re.compile(r"((grand|sub|net)[ -]?)?(totals?|sum|summe|gesamt\w*)\W*", re.IGNORECASE)
_OF_NO_ROWS = re.compile(r"(?i)total\b.*\b(fees?|tax(es)?|vat|commissions?|count|items|rows)\b")


def unreached_totals(
    header: Header, columns: Columns, body: Body, rows: list[Settlement], voids: Body, mark: Mark
) -> Iterator[tuple[int, str]]:
    """A total may cover the rows next to it or all of them, and count the void ones or not."""
    totals = sorted(entry for entry in body.skipped if entry.reason in (TOTAL, RECORD))
    if not totals:
        return
    lines, column = [total.line for total in totals], columns.figures[0]
    between: list[Sums] = [Counter() for _ in range(len(totals) + 1)]
    for _, _, amount, code, event, _, line, *_ in rows:
        between[bisect(lines, line)][code, event, amount > 0] += amount
    for row, line in enumerate(voids.lines):
        codes = [currency_code(cell_text(voids.cells[at][row])) for at in columns.currencies]
        code = next(filter(None, codes), rows[0].currency if rows else "")
        amount = round((_value(voids.cells[column][row], mark) or 0) * header.scale(column, code))
        between[bisect(lines, line)][code, VOID, amount > 0] += amount
    # Where there are fees, a running balance moves by less than the amounts.
    has_fees = header.layout is not PLAIN or header.matching([".*(fee|commission).*|net.*"])
    running = [] if has_fees else header.matching(["(running)?balance|saldo|solde"])
    whole, so_far, opening = Sums(), Sums(), None
    for sums in between:
        whole.update(sums)
    for total, before, after in zip(totals, between, between[1:], strict=False):
        so_far.update(before)
        texts = list(map(cell_text, total.cells))
        labels = [x for x in texts if x and not (read_number(x) or currency_code(x))] or [""]
        label = next(filter(BALANCE_WORDS.fullmatch, labels), labels[0])
        named = {currency_code(word) for text in texts for word in text.split()}
        is_partial = not _OF_ALL_ROWS.fullmatch(label) or len(columns.figures) > 1
        stated = _stated(total, columns, header.line)
        if BALANCE_WORDS.fullmatch(label) and not any(_value(cell, mark) for cell in stated):
            stated = [total.cells[at] for at in running[:1] if at < len(texts)] or stated
        for cell in stated:
            if (value := _value(cell, mark)) is None or _OF_NO_ROWS.match(label):
                continue
            if BALANCE_WORDS.fullmatch(label):
                if not so_far or opening is None:
                    opening = None if so_far else value
                    continue
                value -= opening
            readings = (
                reading
                for sums in (before, whole, so_far, after)
                for reading in _readings(header, columns, sums, named, is_partial=is_partial)
            )
            if abs(value) not in map(abs, readings):
                nets: Counter[str] = Counter()
                for (code, event, _), amount in (before or whole).items():
                    nets[code] += amount * (event != VOID)
                found = " and ".join(f"{format_amount(x, code)} {code}" for code, x in nets.items())
                yield total.line, f"it states {cell_text(cell)}, but the rows sum to {found}"


def _stated(total: Skipped, columns: Columns, header_line: int) -> Sequence[Cell]:
    cells = total.cells
    if total.reason == RECORD:
        # A footer of PayPal's gives a currency, its gross credits and its gross debits.
        return cells[2:4] if cells[0] in ("SF", "RF") else ()
    figures = columns.money[0].figures
    under = [cells[at] for at in figures if at < len(cells) and read_number(cells[at])]
    filled = [at for at, cell in enumerate(cells) if cell_text(cell)]
    if under or (
        total.line > header_line
        and not set(filled[1:]) <= {columns.id, *columns.references, *columns.coded}
    ):
        return under
    # As in "Total,630.00", whatever the columns, and "Total: 630.00".
    return [cell_text(cells[at]).rpartition(":")[2] for at in filled[:2]]


def _readings(
    header: Header, columns: Columns, sums: Sums, named: set[str | None], *, is_partial: bool
) -> Iterator[Fraction]:
    """Every figure that a total of these rows might rightly state, in the file's units."""
    codes = {code for code, _, _ in sums}
    codes = codes & named or codes
    for chosen in [codes, *({code} for code in codes)]:
        for left_out in ((), (VOID,), (VOID, *ACCOUNT_EVENTS)):
            groups: Counter[object] = Counter({True: 0, False: 0})
            for (code, event, is_in), amount in sums.items():
                if code in chosen and event not in left_out:
                    value = amount / header.scale(columns.figures[0], code)
                    groups.update({event: value, is_in: value})
            if any(groups.values()):
                yield Fraction(groups[True] + groups[False])
            if columns.sign is not None:
                yield Fraction(groups[True] - groups[False])
            if is_partial or columns.sign is not None:
                yield from map(Fraction, groups.values())


def _value(cell: Cell, mark: Mark) -> Fraction | None:
    value = number.value(mark) if (number := read_number(cell)) else None
    return None if value is None else Fraction(value)
