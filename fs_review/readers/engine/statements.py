"""The engine's two steps: each table's own structure, then what joins the tables."""

from collections.abc import Callable

from fs_review.readers.engine import labels, links
from fs_review.readers.engine.balance import read_balance_sheet
from fs_review.readers.engine.cash_flows import CashInNotes, bridge_cash, read_cash_flows
from fs_review.readers.engine.evidence import withhold_unproved
from fs_review.readers.engine.grid import Draft, Source
from fs_review.readers.engine.income import read_income
from fs_review.readers.engine.notes import read_note
from fs_review.readers.engine.rolls import read_equity
from fs_review.readers.engine.sums import infer_cross_casts, read_labels
from fs_review.tieout import roles
from fs_review.tieout.checks import CHECKS, find_ties
from fs_review.tieout.model import Statements

_READERS: dict[str, Callable[[Draft], None]] = {
    "balance": read_balance_sheet,
    "income": read_income,
    "comprehensive": read_income,
    "equity": read_equity,
    "cash_flow": read_cash_flows,
}


def infer(draft: Draft) -> None:
    if not draft.amounts:
        draft.note("it holds no amounts")
        return
    read_labels(draft)
    _READERS.get(draft.kind, read_note)(draft)
    if len(draft.money_columns) > 1:
        infer_cross_casts(draft)


def link(statements: Statements, drafts: list[Draft], in_notes: CashInNotes | None = None) -> None:
    """`statements` holds the drafts' tables. What stays unchecked is added to it."""
    _set_extracts_apart(drafts)
    first = {draft.kind: draft for draft in reversed(drafts)}
    balance, income, flows = first.get("balance"), first.get("income"), first.get("cash_flow")
    for draft in drafts:
        if draft.kind == "equity":
            links.link_equity(draft, balance, income)
            links.name_unnamed_roll(statements, draft)
        elif draft.kind == "balance":
            links.link_current_earnings(draft, income, "equity" in first)
        elif income and draft.kind in ("cash_flow", "comprehensive"):
            links.link_profit(income, draft)
    if income and flows and flows.source is Source.TYPED and "fixed_assets" not in first:
        links.pair_amortisation(income, flows)
    links.set_repeats_apart(drafts)
    role = roles.RESTRICTED_CASH if "cash_bridge" in first else roles.OTHER_CASH
    if balance and flows and (bridge := bridge_cash(balance, flows, in_notes, role)):
        bridge.caption = balance.table.caption
        statements.tables.append(bridge)
    withhold_unproved(statements, drafts)
    ties = find_ties(statements, [CHECKS["unbalanced_balance_sheet"]])
    balanced = {tie.subject for tie in ties}
    for draft in drafts:
        figures = (figure for line in draft.table.lines for figure in line.figures)
        if draft.kind == "balance" and balanced.isdisjoint(figures):
            statements.unbalanced.append(
                f"{draft.table.title} could not be balanced: total assets and the totals of"
                " liabilities and equity were not all recognised"
            )
    statements.unplaced += [note for draft in drafts for note in draft.notes]
    missing = (labels.STATEMENTS[kind] for kind in labels.PRIMARY if kind not in first)
    statements.unplaced += [f"{name.capitalize()}: none was found" for name in missing]


def _set_extracts_apart(drafts: list[Draft]) -> None:
    """Beside a statement, a block of key figures or of assumptions may carry its title."""

    def is_cast(draft: Draft) -> bool:
        cast = {line.role for line in draft.table.lines if line.role and line.terms}
        return bool(
            cast & {roles.TOTAL_ASSETS, roles.NET_ASSETS} if draft.kind == "balance" else cast
        )

    kinds = {draft.kind for draft in drafts if is_cast(draft)}
    for draft in drafts:
        has_sides = draft.with_role(roles.TOTAL_ASSETS) and (
            draft.with_role(roles.TOTAL_CLAIMS) or draft.with_role(roles.TOTAL_LIABILITIES)
        )
        if draft.kind in kinds and not (is_cast(draft) or has_sides or draft.is_tagged):
            draft.note("it is taken as an extract, and is tied to no other table")
            draft.kind = "note"
            for line in draft.table.lines:
                line.role = None
