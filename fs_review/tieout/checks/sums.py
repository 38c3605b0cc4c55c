"""Checks inside one table: casts, cross-casts, roll-forwards and the balance sheet's balance."""

from collections.abc import Iterator

from fs_review.tieout.checks.check import check
from fs_review.tieout.checks.facts import Facts, terms_in_column
from fs_review.tieout.checks.tie import Tie
from fs_review.tieout.model import Column, Line, Period, Term


def _sums(facts: Facts, family: str) -> Iterator[tuple[Line, Column, Tie]]:
    for table, line in facts.totals[family]:
        for index, figure in enumerate(line.figures):
            if figure is not None and (terms := terms_in_column(line, index)):
                yield line, table.columns[index], Tie([(1, figure)], terms)


def _is_retained_earnings(line: Line, column: Column) -> bool:
    return (
        column.component == "retained_earnings" or line.role == "equity.closing:retained_earnings"
    )


@check(
    rule="total assets ≠ liabilities + equity, counting any non-controlling interests and"
    " mezzanine equity; or net assets ≠ total equity",
    small_rule="total assets ≠ total liabilities + total equity",
    needs="total assets, and the totals of liabilities and equity",
)
def unbalanced_balance_sheet(facts: Facts) -> Iterator[Tie]:
    yield from facts.agree("balance.total_assets", "balance.total_liabilities_and_equity")
    yield from facts.agree("balance.net_assets", "balance.total_equity")
    # A printed total may itself be wrong, so an auditor may add up its parts instead.
    for period, assets in facts["balance.total_assets"].items():
        if claims := _claims(facts, period):
            yield Tie(assets, claims)
            equity = facts.during("balance.total_equity", period)
            parent = facts.during("balance.parent_equity", period)
            minority = facts.during("balance.nci", period)
            if parent and minority and len(equity) == 1 and equity[0] in claims:
                yield Tie(assets, [t for t in claims if t != equity[0]] + parent + minority)


def _claims(facts: Facts, period: Period) -> list[Term]:
    """Liabilities, mezzanine and equity, as the lines that their grand total sums if it has one."""
    for table, line in facts.totals["cast"]:
        if line.role == "balance.total_liabilities_and_equity":
            periods = [column.period for column in table.columns]
            return terms_in_column(line, periods.index(period)) if period in periods else []
    liabilities = facts.during("balance.total_liabilities", period)
    equity = facts.during("balance.total_equity", period)
    if not liabilities or not equity:
        return []
    return liabilities + facts.during("balance.mezzanine", period) + equity


@check(
    rule="within the statement of retained earnings or of equity, opening retained earnings + every"
    " movement shown in them ≠ the closing balance printed there",
    small_rule="opening retained earnings + net income − dividends ≠ closing retained earnings",
    needs="a roll-forward of retained earnings",
)
def retained_earnings_mismatch(facts: Facts) -> Iterator[Tie]:
    for line, column, tie in _sums(facts, "equity"):
        if _is_retained_earnings(line, column):
            yield tie


@check(
    rule="a subtotal or total (such as gross profit, net income, a section of the cash flows or"
    " a note's total) ≠ the lines above it that it sums; if another kind covers the sum, use that"
    " kind",
    needs="a total with the lines that it sums",
)
def casting_error(facts: Facts) -> Iterator[Tie]:
    return (tie for _, _, tie in _sums(facts, "cast"))


@check(
    rule="on the cash-flow statement, operating + investing + financing + any exchange-rate effect"
    " ≠ the net change in cash, or opening cash + the printed net change (and any exchange-rate"
    " effect shown after it) ≠ closing cash",
    needs="the sections, net change, and opening and closing cash of a cash-flow statement",
)
def cash_rollforward_error(facts: Facts) -> Iterator[Tie]:
    return (tie for _, _, tie in _sums(facts, "cash"))


@check(
    rule="in a table with a total column, a row does not add across to that total",
    needs="a table with a total column",
)
def cross_casting_error(facts: Facts) -> Iterator[Tie]:
    for table in facts.statements.tables:
        for index, column in enumerate(table.columns):
            for line in table.lines if column.terms else ():
                if line.monetary and line.figures and (stated := line.figures[index]) is not None:
                    parts = [
                        (sign, figure)
                        for sign, other in column.terms
                        if (figure := line.figures[other]) is not None
                    ]
                    if parts:
                        yield Tie([(1, stated)], parts)


@check(
    rule="in a column of the statement of equity, a total column too, opening balance + movements ≠"
    " closing balance; for retained earnings use retained_earnings_mismatch",
    needs="a statement of changes in equity",
)
def equity_rollforward_error(facts: Facts) -> Iterator[Tie]:
    for line, column, tie in _sums(facts, "equity"):
        if not _is_retained_earnings(line, column):
            yield tie


@check(
    rule="in a note's roll-forward (allowance, fixed-asset cost, accumulated depreciation, debt),"
    " opening balance + movements ≠ closing balance",
    needs="a roll-forward in a note",
)
def note_rollforward_error(facts: Facts) -> Iterator[Tie]:
    return (tie for _, _, tie in _sums(facts, "note"))
