"""The part of a real set of statements that a task prints: only what some check covers."""

import pickle
import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import cast

from fs_review.tieout.checks import Tie, find_ties
from fs_review.tieout.checks.tie import total
from fs_review.tieout.model import Column, Figure, Line, Statements, Table
from fs_review.tieout.tie_out import is_repeat

# The statements that a selection leaves out, by the prefix of their roles.
_SELECTIONS = ((), ("equity.", "comprehensive."), ("equity.",), ("comprehensive.",))
_MARKS = str.maketrans("|“”", '/""')
# A column worked out from the others in a way that no check follows, so that new figures would not.
_DERIVED = re.compile(r"\b(percent(age)?|increase|decrease|variance|change)\b", re.I)


def excerpts(statements: Statements) -> Iterator[Statements]:
    """The whole set first, then each different selection of its statements."""
    seen = []
    for left_out in _SELECTIONS:
        tables = [table for table in statements.tables if _is_kept(table, left_out)]
        if tables not in seen:
            seen.append(tables)
            chosen = Statements(statements.entity, tables, statements.caption, statements.negatives)
            yield _trimmed(copy_of(chosen))


def copy_of(statements: Statements) -> Statements:
    """Several times faster than `deepcopy`."""
    return cast(Statements, pickle.loads(pickle.dumps(statements)))


def even_out_digits(statements: Statements) -> bool:
    """Print each figure to its own last digit, so that no edit shows in its form.

    False if some figure has finer digits than that.
    """
    for _, figure in statements.cells():
        if figure.step:
            if figure.value % figure.step:
                return False
            if figure.step < 1:
                figure.value = Decimal(figure.value).quantize(Decimal(figure.step)) + 0
            else:
                figure.value = int(figure.value)
    return True


def _is_kept(table: Table, left_out: tuple[str, ...]) -> bool:
    roles = [line.role for line in table.lines if line.role]
    if any(map(is_repeat, table.lines)):
        return False
    return not roles or not all(role.startswith(left_out) for role in roles)


def _trimmed(statements: Statements) -> Statements:
    for table in statements.tables:
        if kept := [i for i, column in enumerate(table.columns) if not _is_derived(table, column)]:
            _keep_columns(table, kept)
    _withdraw_loose_ratios(statements)
    compared = {figure for tie in find_ties(statements) for figure in tie.figures()}
    for table in statements.tables:
        _drop_columns(table, compared)
        _drop_lines(table, compared)
        for line in table.lines:
            line.label = _plain(line.label) or ("Subtotal" if line.terms else "Unlabelled")
        for column in table.columns:
            column.label = _plain(column.label)
        table.title, table.caption = _plain(table.title), _plain(table.caption)
    statements.caption = _plain(statements.caption)
    statements.tables = [table for table in statements.tables if table.lines]
    titles: Counter[str] = Counter()
    for table in statements.tables:
        titles[table.title] += 1
        if titles[table.title] > 1:
            table.title += f" ({titles[table.title]})"
    even_out_digits(statements)
    return statements


def _plain(text: str) -> str:
    """One line that cannot end a cell, nor the quotation in which the scope names it."""
    printable = "".join(character if character.isprintable() else " " for character in text)
    return " ".join(printable.translate(_MARKS).split())


def _withdraw_loose_ratios(statements: Statements) -> None:
    """A ratio is printed only if every one of its figures can be recomputed from the page."""
    close = {tie.stated[0][1] for tie in find_ties(statements) if tie.per and _is_close(tie)}
    ratios = {tie.stated[0][1] for tie in find_ties(statements) if tie.per}
    for table in statements.tables:
        for line in table.lines:
            figures = set(filter(None, line.figures))
            if figures & ratios and not figures <= close:
                line.role = None


def _is_close(tie: Tie) -> bool:
    assert tie.per is not None
    (sign, divisor), stated = tie.per, tie.stated[0][1]
    amount = Fraction(total(tie.expected)) * tie.expected[0][1].scale * tie.times
    exact = amount / (sign * Fraction(divisor.value) * divisor.scale)
    return abs(exact - Fraction(total(tie.stated))) <= Fraction(stated.step)


def _drop_columns(table: Table, compared: set[Figure]) -> None:
    rows = [line.figures for line in table.lines if line.figures]
    kept = [i for i in range(len(table.columns)) if any(row[i] in compared for row in rows)]
    _keep_columns(table, kept)


def _is_derived(table: Table, column: Column) -> bool:
    if any(each.terms for each in table.columns):
        return False
    return "%" in column.label or (not column.component and bool(_DERIVED.search(column.label)))


def _keep_columns(table: Table, kept: list[int]) -> None:
    table.columns = [table.columns[index] for index in kept]
    for column in table.columns:
        column.terms = [(sign, kept.index(index)) for sign, index in column.terms if index in kept]
    for line in table.lines:
        if line.figures:
            line.figures = [line.figures[index] for index in kept] or [None]


def _drop_lines(table: Table, compared: set[Figure]) -> None:
    """A heading stays if a line that it heads does."""
    kept: list[Line] = []
    wanted = below_is_heading = False
    for line in reversed(table.lines):
        if line.figures:
            stays = not compared.isdisjoint(line.figures)
            wanted = stays or (wanted and not below_is_heading)
        else:
            stays = wanted
        below_is_heading = not line.figures
        if stays:
            kept.append(line)
    table.lines = kept[::-1]
    staying = set(kept)
    for line in kept:
        line.terms = [(sign, part) for sign, part in line.terms if part in staying]
