"""A small set of statements written out in full, as in statements.py."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields
from datetime import date
from typing import Annotated, Literal, NamedTuple, get_args

from pydantic import AfterValidator, Field, StrictInt, StrictStr

from fs_review.core.errors import InputError
from fs_review.core.seeding import digest
from fs_review.core.spec import Spec
from fs_review.core.validation import validated
from fs_review.review.prompt import Brief, write_prompt
from fs_review.review.score import KindGrader
from fs_review.review.tables import TableBuilder, added
from fs_review.review.task import ReviewTask
from fs_review.tieout.checks import CHECKS, find_ties
from fs_review.tieout.key import Defect, Workings
from fs_review.tieout.model import Column, Line, Period, Statements, Table

BasicKind = Literal["unbalanced_balance_sheet", "retained_earnings_mismatch", "cash_mismatch"]
BASIC_KINDS: tuple[BasicKind, ...] = get_args(BasicKind)
_BRIEF = Brief(
    tuple(CHECKS[kind] for kind in BASIC_KINDS), most_defects=None, small=True, by_kind_alone=True
)


def _require_date(text: str) -> str:
    with suppress(ValueError):
        if date.fromisoformat(text).year > 1:
            return text
    raise ValueError("year_end must be a date such as 2025-12-31")


Text = Annotated[StrictStr, Field(pattern=r"\S")]
Day = Annotated[StrictStr, AfterValidator(_require_date)]
Amount = Annotated[StrictInt, Field(ge=-(10**15), le=10**15)]
Amounts = Mapping[Text, Amount]


@dataclass(frozen=True, kw_only=True)
class StatementSet:
    """Four statements for one year, with every total as it is to be printed.

    Amounts are whole numbers. Expenses and dividends are positive; cash outflows are negative.
    `defects` names the basic identities that the set breaks on purpose. It is only an assertion:
    the key comes from the checks, and a set that disagrees with them is refused.
    """

    id: Text
    company: Text
    year_end: Day  # YYYY-MM-DD
    currency: Text = "USD"

    revenue: Amounts
    total_revenue: Amount
    expenses: Amounts
    total_expenses: Amount
    net_income: Amount

    opening_retained_earnings: Amount
    dividends: Amount
    closing_retained_earnings: Amount

    cash: Amount
    other_assets: Amounts
    total_assets: Amount
    liabilities: Amounts
    total_liabilities: Amount
    capital: Amounts
    total_equity: Amount
    total_liabilities_and_equity: Amount

    operating_cash_flow: Amount
    investing_cash_flow: Amount
    financing_cash_flow: Amount
    net_change_in_cash: Amount
    opening_cash: Amount
    closing_cash: Amount

    defects: Sequence[BasicKind] = ()


class CheckedSet(NamedTuple):
    # It comes from the printed content, so it says nothing of the key.
    task_id: str
    statements: Statements
    defects: list[Defect]


def checked(source: StatementSet) -> CheckedSet:
    """Raises InputError for a field of the wrong type, or a set that is not as it declares."""
    given = {field.name: getattr(source, field.name) for field in fields(source)}
    validated(StatementSet, given, f"set {source.id}")
    printed = {
        name: list(value.items()) if isinstance(value, Mapping) else value
        for name, value in given.items()
        if name not in ("id", "defects")
    }
    statements = _lay_out(source)
    return CheckedSet(digest(printed), statements, _find_defects(source, statements))


def fixed_task(fixed: CheckedSet, grader: KindGrader, spec: Spec) -> ReviewTask:
    prompt = write_prompt(fixed.statements, _BRIEF)
    return ReviewTask(
        spec, fixed.statements, prompt, BASIC_KINDS, fixed.defects, kind_grader=grader, brief=_BRIEF
    )


def _find_defects(source: StatementSet, statements: Statements) -> list[Defect]:
    declared = source.defects
    workings = Workings(statements)
    ties = find_ties(statements)
    breaks = [workings.broken(tie) for tie in ties if tie.is_broken()]
    for broken in breaks:
        if broken.kind not in BASIC_KINDS:
            raise InputError(f"set {source.id} does not cast: {broken.workings}")
    for broken in breaks:
        if broken.kind not in declared:
            raise InputError(f"set {source.id} has an undeclared {broken.kind}: {broken.workings}")
    defects = []
    for kind in dict.fromkeys(declared):
        if not (own := tuple(broken for broken in breaks if broken.kind == kind)):
            tie = next(tie for tie in ties if tie.kind == kind)
            raise InputError(
                f"set {source.id} declares {kind} ({CHECKS[kind].small_rule}), but that ties:"
                f" {workings.broken(tie).workings}"
            )
        defects.append(Defect(own))
    return defects


def _lay_out(source: StatementSet) -> Statements:
    end = date.fromisoformat(source.year_end)
    start = date(end.year - 1, end.month, 28 if (end.month, end.day) == (2, 29) else end.day)
    year = [Column(f"Year ended {end}", Period(start, end))]
    tables = [
        _income_statement(source, year),
        _retained_earnings(source, year),
        _balance_sheet(source, [Column(f"At {end}", Period(None, end))]),
        _cash_flows(source, year),
    ]
    return Statements(source.company, tables, f"Financial statements, in {source.currency}")


def _lines(table: TableBuilder, amounts: Mapping[str, int]) -> list[Line]:
    return [table.line(label, [amount]) for label, amount in amounts.items()]


def _total(
    table: TableBuilder, label: str, amount: int, parts: list[Line], role: str | None = None
) -> Line:
    # A total of no lines is a sum too: it must be nil.
    parts = parts or [table.line("None", [0])]
    return table.line(label, [amount], role, indent=0, terms=added(parts))


def _income_statement(source: StatementSet, columns: list[Column]) -> Table:
    table = TableBuilder("Income statement", columns, "income.")
    revenue = _total(table, "Total revenue", source.total_revenue, _lines(table, source.revenue))
    costs = _total(table, "Total expenses", source.total_expenses, _lines(table, source.expenses))
    profit = [(1, revenue), (-1, costs)]
    table.line("Net income", [source.net_income], "net_income", indent=0, terms=profit)
    return table.table


def _retained_earnings(source: StatementSet, columns: list[Column]) -> Table:
    table = TableBuilder("Retained-earnings reconciliation", columns, "equity.")
    opening = source.opening_retained_earnings
    movements = [
        table.line("Opening retained earnings", [opening], "opening:retained_earnings"),
        table.line("Net income", [source.net_income], "net_income:retained_earnings"),
        table.line("Dividends", [-source.dividends], "dividends:retained_earnings"),
    ]
    closing = source.closing_retained_earnings
    _total(table, "Closing retained earnings", closing, movements, "closing:retained_earnings")
    return table.table


def _balance_sheet(source: StatementSet, columns: list[Column]) -> Table:
    table = TableBuilder("Balance sheet", columns, "balance.")
    assets = [table.line("Cash", [source.cash], "cash"), *_lines(table, source.other_assets)]
    _total(table, "Total assets", source.total_assets, assets, "total_assets")
    owed = _lines(table, source.liabilities)
    liabilities = _total(
        table, "Total liabilities", source.total_liabilities, owed, "total_liabilities"
    )
    owned = _lines(table, source.capital)
    owned.append(table.line("Retained earnings", [source.closing_retained_earnings]))
    claims = [
        liabilities,
        _total(table, "Total equity", source.total_equity, owned, "total_equity"),
    ]
    both = source.total_liabilities_and_equity
    _total(table, "Total liabilities and equity", both, claims, "total_liabilities_and_equity")
    return table.table


def _cash_flows(source: StatementSet, columns: list[Column]) -> Table:
    table = TableBuilder("Cash-flow summary", columns, "cash_flow.")
    sections = [
        table.line("Net cash from operating activities", [source.operating_cash_flow]),
        table.line("Net cash from investing activities", [source.investing_cash_flow]),
        table.line("Net cash from financing activities", [source.financing_cash_flow]),
    ]
    change = _total(table, "Net change in cash", source.net_change_in_cash, sections, "net_change")
    opening = table.line("Opening cash", [source.opening_cash], "opening")
    _total(table, "Closing cash", source.closing_cash, [change, opening], "closing")
    return table.table
