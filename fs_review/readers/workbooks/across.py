"""What can be settled only with several columns or statements in view."""

import re
from collections.abc import Sequence

from fs_review.readers.structure_equity import infer_cross_casts
from fs_review.readers.structure_fit import fit, series
from fs_review.readers.workbooks import labels
from fs_review.readers.workbooks.dates import months_between
from fs_review.readers.workbooks.draft import Draft, Entry
from fs_review.readers.workbooks.equity import counts_shares, is_total_column
from fs_review.tieout.checks.facts import Facts
from fs_review.tieout.checks.tie import Tie
from fs_review.tieout.model import Period, Statements

_ALL_EQUITY = re.compile(r"\b(equity|total|funds|capital|net assets|shares?|stock)\b")


def cross_cast(draft: Draft) -> None:
    """A lone total column sums all the others, whatever the figures say."""
    table = draft.table
    keys = [labels.plain(header) for header in draft.headers]
    amounts = [at for at, key in enumerate(keys) if not counts_shares(key)]
    totals = [at for at in amounts if is_total_column(keys[at])]
    if not totals or len(amounts) < 3 - (draft.kind not in ("income", "cash_flow")):
        return
    if len(totals) > 1:
        draft.notes += infer_cross_casts(table, amounts, totals)
        return
    has_balances = draft.kind in ("balance", "cash_flow") or any(
        ".closing" in (line.role or "") for line in table.lines
    )
    if has_balances and any(table.columns[at].period for at in amounts if at not in totals):
        draft.note(f"balances at several dates do not add across to “{draft.headers[totals[0]]}”")
        return
    # Treasury stock may be printed without brackets.
    signs = [
        -1 if table.columns[at].component == "treasury" and _is_positive(draft, at) else 1
        for at in amounts
    ]
    terms = [(sign, at) for sign, at in zip(signs, amounts, strict=True) if at not in totals]
    lines = [entry.line for entry in draft.amounts]
    stated, *parts = (
        series(line.figures[at] for line in lines) for at in (*totals, *(at for _, at in terms))
    )
    found = fit(stated, parts, tuple(sign for sign, _ in terms))
    if found.failed > found.tied and draft.kind == "equity":
        # One of its columns is a subtotal or a memo that does not say so.
        draft.notes += infer_cross_casts(table, amounts, totals)
    else:
        table.columns[totals[0]].terms = terms


def _is_positive(draft: Draft, column: int) -> bool:
    first = draft.amounts[-1].line.figures[column]
    return first is not None and first.value > 0


def link_statements(statements: Statements, drafts: Sequence[Draft]) -> None:
    by_kind = {draft.kind: draft for draft in reversed(drafts)}
    _pair_amortisation(by_kind.get("income"), by_kind.get("cash_flow"), "fixed_assets" in by_kind)
    for balance in (draft for draft in drafts if draft.kind == "balance"):
        _current_earnings(balance, by_kind.get("income"), "equity" in by_kind)
        if equity := by_kind.get("equity"):
            _name_unnamed_roll(statements, equity)
        if flows := by_kind.get("cash_flow"):
            _widen_cash(statements, balance, flows)
            if not balance.with_role("balance.cash"):
                balance.note("no line was recognised as cash; name it under [lines]")
    for kind, name in labels.PRIMARY.items():
        if kind not in by_kind:
            statements.unplaced.append(f"No {name} was found")


def _pair_amortisation(income: Draft | None, flows: Draft | None, has_note: bool) -> None:
    """Depreciation with amortisation ties between two statements, but not to a note."""
    if income and flows and not has_note:
        pair = [draft.having("depreciation_and_amortisation") for draft in (income, flows)]
        is_alone = not (income.with_role("income.depreciation") or flows.having("depreciation"))
        if is_alone and all(len(found) == 1 for found in pair):
            for (entry,), kind in zip(pair, ("income", "cash_flow"), strict=True):
                entry.line.role = f"{kind}.depreciation"
                entry.line.sign = -1 if entry.is_negative else 1


def _current_earnings(balance: Draft, income: Draft | None, has_equity_statement: bool) -> None:
    """Accounting packages show the year's profit as a line of equity."""
    found = balance.having("current_earnings")
    if len(found) != 1:
        return
    line = found[0].line
    if has_equity_statement:
        line.role = "balance.retained_earnings"
        return
    years = {
        period.end: period
        for column in (income.table.columns if income else ())
        if (period := column.period)
        and period.start
        and months_between(period.start, period.end) == 12
    }
    days = [column.period and column.period.end for column in balance.table.columns]
    if latest := max((day for day in days if day in years and day), default=None):
        line.role, line.period = "equity.net_income", years[latest]
        for day, figure in zip(days, line.figures, strict=True):
            if figure:
                figure.placed = day == latest


def _name_unnamed_roll(statements: Statements, equity: Draft) -> None:
    """Under the title "Equity", a bare "Ending balance" may be that of retained earnings."""
    rolled = [entry for entry in equity.entries if entry.line.role]
    has_parts = any(column.component for column in equity.table.columns)
    if has_parts or any(":" in f"{x.line.role}" or _ALL_EQUITY.search(x.key) for x in rolled):
        return
    facts = Facts(statements)

    def ties(role: str) -> bool:
        pairs = ((stated, facts.at(role, day)) for day, stated in facts.balances("equity"))
        return any(face and not Tie(stated, face).is_broken() for stated, face in pairs)

    if ties("balance.retained_earnings") and not ties("balance.total_equity"):
        for entry in rolled:
            entry.line.role = f"{entry.line.role}:retained_earnings"


def _widen_cash(statements: Statements, balance: Draft, flows: Draft) -> None:
    """Cash in the cash flows may take in restricted cash, or be net of overdrafts."""
    text = " ".join([flows.table.caption, *(line.label for line in flows.table.lines)]).lower()
    for meaning, role, word in (
        ("restricted_cash", "balance.restricted_cash", "restricted"),
        ("overdraft", "cash_bridge.other", "net of (bank )?overdraft"),
    ):
        found = balance.having(meaning)
        for entry in found:
            entry.line.sign = -1 if meaning == "overdraft" and entry.is_positive else 1
        if found and (re.search(word, text) or _bridges(statements, balance, found)):
            for entry in found:
                entry.line.role = role


def _bridges(statements: Statements, balance: Draft, others: list[Entry]) -> bool:
    facts = Facts(statements)
    for day, stated in facts.balances("cash_flow"):
        for at, column in enumerate(balance.table.columns):
            added = [(x.line.sign, figure) for x in others if (figure := x.line.figures[at])]
            has_any = column.period == Period(None, day) and any(x.value for _, x in added)
            if has_any and not Tie(stated, facts.at("balance.cash", day) + added).is_broken():
                return True
    return False
