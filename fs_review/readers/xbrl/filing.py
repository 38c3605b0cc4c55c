"""From an inline XBRL file to statements that the checks can run on."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from fs_review.core.errors import InputError, shown
from fs_review.readers.engine.statements import infer, link
from fs_review.readers.xbrl.document import load_document
from fs_review.readers.xbrl.facts import FactIndex
from fs_review.readers.xbrl.locate import locate_statements
from fs_review.readers.xbrl.notes import other_cash, repeats, share_counts, units_text
from fs_review.readers.xbrl.statement import Statement, split_side_by_side
from fs_review.tieout.checks import find_ties
from fs_review.tieout.model import Statements


def read_filing(paths: Sequence[Path]) -> Statements:
    """A filing may be several documents, which share their contexts and units."""
    roots = []
    try:
        for path in paths:
            roots.append(load_document(path))
        roots[0].extend(roots[1:])
        return _read(FactIndex(roots[0]))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _read(index: FactIndex) -> Statements:
    located, unplaced = locate_statements(index)
    found = [Statement(part) for each in located for part in split_side_by_side(each)]
    first = {statement.draft.kind: statement for statement in reversed(found)}
    balance, income, flows = first.get("balance"), first.get("income"), first.get("cash_flow")
    unplaced += [f"Numbers in the format {shown(name)} could not be read" for name in index.unread]
    if not (main := balance or income or flows):
        raise InputError(_why_none(index, unplaced))
    for statement in found:
        infer(statement.draft)
        statement.table.caption = statement.table.caption or units_text(statement.scale)
    cover = index.cover()
    form, end = cover.get("DocumentType"), cover.get("DocumentPeriodEndDate")
    caption = f"Form {form} " * bool(form) + f"for the period ended {end}" * bool(end)
    statements = Statements(
        cover.get("EntityRegistrantName") or "Unnamed registrant",
        [statement.table for statement in found],
        caption[:1].upper() + caption[1:].rstrip(),
        unplaced=unplaced,
    )
    if income and (counts := share_counts(income, index)):
        statements.tables.append(counts)
    for statement in (statement for statement in found if statement.scale != main.scale):
        statement.draft.note(
            f"its units differ from {main.table.title}, so it is agreed to no other"
        )
        for figure in statement.facts:
            figure.placed = False
    in_notes = partial(other_cash, balance, flows, index) if balance and flows else None
    link(statements, [statement.draft for statement in found], in_notes)
    # A ratio is too coarse to vouch for the share count that it divides by.
    covered = {x for tie in find_ties(statements) if tie.per is None for x in tie.figures()}
    for place, statement in enumerate(found):
        statements.tables += repeats(statement, place, covered, index)
    return statements


def _why_none(index: FactIndex, unplaced: list[str]) -> str:
    if index.names and not index.has_contexts:
        return (
            "the contexts of its figures are in the filing's main document; give both files, as in"
            " fs-review check MAIN.htm EXHIBIT.htm"
        )
    if index.unread:
        return unplaced[-1].lower()
    totals = [*index.meaning("total_liabilities_and_equity", "financing")]
    if totals and all(fact.table is None for fact in totals):
        return "its statements are not in HTML tables, which is the only layout that is read"
    return (
        "it holds no balance sheet, income statement or cash-flow statement; a filing may"
        " incorporate them by reference, and then they are in an exhibit such as EX-13"
    )
