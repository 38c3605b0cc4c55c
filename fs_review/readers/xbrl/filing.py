"""From an inline XBRL file to statements that the checks can run on."""

from pathlib import Path

from fs_review.core.errors import InputError
from fs_review.readers.xbrl import links, primary
from fs_review.readers.xbrl.cash_bridge import bridge_cash
from fs_review.readers.xbrl.document import load_document
from fs_review.readers.xbrl.equity import read_equity, split_side_by_side
from fs_review.readers.xbrl.facts import FactIndex
from fs_review.readers.xbrl.locate import NAMES, locate_statements
from fs_review.readers.xbrl.notes import units_text
from fs_review.readers.xbrl.per_share import place_earnings_per_share, sum_per_share_lines
from fs_review.readers.xbrl.repeats import find_repeats
from fs_review.readers.xbrl.statement import Statement
from fs_review.tieout.checks import find_ties
from fs_review.tieout.model import Statements

_READERS = {
    "balance": primary.read_balance_sheet,
    "income": primary.read_income,
    "comprehensive": primary.read_comprehensive,
    "equity": read_equity,
    "cash_flow": primary.read_cash_flows,
}


def read_filing(path: Path) -> Statements:
    try:
        return _read(FactIndex(load_document(path)))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _read(index: FactIndex) -> Statements:
    located, unplaced = locate_statements(index)
    found = [Statement(part) for each in located for part in split_side_by_side(each)]
    kinds = {statement.kind for statement in found}
    if not kinds & {"balance", "income", "cash_flow"}:
        raise InputError(
            "it holds no balance sheet, income statement or cash-flow statement; a filing may"
            " incorporate them by reference, and then they are in an exhibit such as EX-13"
        )
    for kind, name in NAMES.items():
        if kind not in kinds and kind != "comprehensive":
            unplaced.append(f"{name}: none was found in the filing")
    for statement in found:
        if statement.kind != "equity":
            statement.date_columns()
        unplaced += _READERS[str(statement.kind)](statement)
        statement.table.caption = statement.table.caption or units_text(statement.scale)
    cover = index.cover()
    statements = Statements(
        cover.get("EntityRegistrantName") or "Unnamed registrant",
        [statement.table for statement in found],
        _caption(cover),
        unplaced=unplaced,
    )
    _link(statements, found, index)
    # A ratio is too coarse to vouch for the share count that it divides by.
    ties = (tie for tie in find_ties(statements) if tie.per is None)
    covered = {figure for tie in ties for figure in tie.figures()}
    repeats = (find_repeats(each, place, covered, index) for place, each in enumerate(found))
    statements.tables += filter(None, repeats)
    return statements


def _link(statements: Statements, found: list[Statement], index: FactIndex) -> None:
    first = {statement.kind: statement for statement in reversed(found)}
    balance, income, flows = (first.get(kind) for kind in ("balance", "income", "cash_flow"))
    for statement in found:
        if statement.kind == "equity":
            links.link_equity(statement, balance, income)
        elif income and statement.kind in ("cash_flow", "comprehensive"):
            links.link_profit(income, statement)
        if statement.kind == "income":
            sum_per_share_lines(statement)
        if statement.kind in ("income", "comprehensive"):
            links.link_comprehensive(statement)
        if statement.scale != found[0].scale:
            statements.unplaced.append(
                f"{statement.table.title}: its units differ from those of {found[0].table.title},"
                " so it is not agreed to the other statements"
            )
            for figure in statement.facts:
                figure.placed = False
    links.withdraw_repeats(found)
    if balance and flows and balance.scale == flows.scale:
        bridge, notes = bridge_cash(balance, flows, index)
        statements.tables += [bridge] if bridge else []
        statements.unplaced += notes
    if income and (counts := place_earnings_per_share(income, index)):
        statements.tables.append(counts)
    statements.unplaced += links.withdraw_unlike(statements)


def _caption(cover: dict[str, str]) -> str:
    form, end = cover.get("DocumentType"), cover.get("DocumentPeriodEndDate")
    parts = [f"Form {form}" if form else "", f"for the period ended {end}" if end else ""]
    caption = " ".join(filter(None, parts))
    return caption[:1].upper() + caption[1:]
