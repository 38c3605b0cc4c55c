"""Checks inside one table: casts, cross-casts, roll-forwards and the balance sheet's balance."""

from collections.abc import Iterator

from fs_review.tieout import roles
from fs_review.tieout.checks.check import check
from fs_review.tieout.checks.facts import Facts, terms_in_column
from fs_review.tieout.checks.tie import Tie
from fs_review.tieout.model import Column, Line, Period, Term

_CLAIMS = (
    roles.TOTAL_LIABILITIES,
    roles.MEZZANINE,
    roles.TOTAL_EQUITY,
    roles.PARENT_EQUITY,
    roles.NCI,
)


def _sums(facts: Facts, family: str) -> Iterator[tuple[Line, Column, Tie]]:
    for table, line in facts.totals[family]:
        for index, figure in enumerate(line.figures):
            if figure is not None and (terms := terms_in_column(line, index)):
                yield line, table.columns[index], Tie([(1, figure)], terms)


def _is_retained_earnings(line: Line, column: Column) -> bool:
    return column.component == "retained_earnings" or line.role == roles.within(
        roles.CLOSING_EQUITY, "retained_earnings"
    )


@check(
    rule="total assets ≠ liabilities + equity, counting any non-controlling interests and"
    " mezzanine equity; or net assets ≠ total equity",
    small_rule="total assets ≠ total liabilities + total equity",
    needs="total assets, and the totals of liabilities and equity",
)
def unbalanced_balance_sheet(facts: Facts) -> Iterator[Tie]:
    # Each column of a component, such as one fund of several, balances by itself.
    sides = facts.starting_with(roles.TOTAL_ASSETS) + facts.starting_with(roles.NET_ASSETS)
    for component in dict.fromkeys(map(roles.component_in, sides)):
        yield from _balance(facts, component)


def _balance(facts: Facts, component: str | None) -> Iterator[Tie]:
    def own(role: str) -> str:
        return roles.within(role, component)

    yield from facts.agree(own(roles.TOTAL_ASSETS), own(roles.TOTAL_CLAIMS))
    yield from facts.agree(own(roles.NET_ASSETS), own(roles.TOTAL_EQUITY))
    # A printed total may itself be wrong, so an auditor may add up its parts instead.
    for period, assets in facts[own(roles.TOTAL_ASSETS)].items():
        liabilities, mezzanine, equity, parent, minority = (
            facts.during(own(role), period) for role in _CLAIMS
        )
        claims = _parts_of_claims(facts, period, component)
        if claims is None:
            claims = liabilities + mezzanine + equity if liabilities and equity else []
        if claims:
            yield Tie(assets, claims)
            if parent and minority and len(equity) == 1 and equity[0] in claims:
                yield Tie(assets, [t for t in claims if t != equity[0]] + parent + minority)


def _parts_of_claims(facts: Facts, period: Period, component: str | None) -> list[Term] | None:
    """The lines that the grand total of liabilities and equity sums, if there is one."""
    for table, line in facts.totals["cast"]:
        for index, column in enumerate(table.columns if line.role == roles.TOTAL_CLAIMS else ()):
            if (column.period, column.component) == (period, component):
                return terms_in_column(line, index)
    return None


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
    " a note's total) ≠ the lines above it that it sums",
    advice="if another kind covers the sum, use that kind",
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
    " closing balance",
    advice="for retained earnings use retained_earnings_mismatch",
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
