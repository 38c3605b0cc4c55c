"""A small set of statements written out in full, as in statements.py."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import date
from functools import cached_property

from fs_review.core.errors import InputError, shown
from fs_review.core.seeding import digest
from fs_review.core.spec import Spec
from fs_review.review.prompt import Brief, write_prompt
from fs_review.review.score import KindGrader
from fs_review.review.tables import TableBuilder, added
from fs_review.review.task import ReviewTask
from fs_review.tieout.checks import CHECKS, find_ties
from fs_review.tieout.key import Defect, Workings
from fs_review.tieout.model import Column, Line, Period, Statements, Table

BASIC_KINDS = ("unbalanced_balance_sheet", "retained_earnings_mismatch", "cash_mismatch")
_BRIEF = Brief(
    tuple(CHECKS[kind] for kind in BASIC_KINDS), most_defects=None, small=True, by_kind_alone=True
)
_LARGEST_AMOUNT = 10**15


@dataclass(frozen=True, kw_only=True)
class StatementSet:
    """Four statements for one year, with every total as it is to be printed.

    Amounts are whole numbers. Expenses and dividends are positive; cash outflows are negative.
    `defects` names the basic identities that the set breaks on purpose. It is only an assertion:
    the key comes from the checks, and a set that disagrees with them is refused.
    """

    id: str
    company: str
    year_end: str  # YYYY-MM-DD
    currency: str = "USD"

    revenue: Mapping[str, int]
    total_revenue: int
    expenses: Mapping[str, int]
    total_expenses: int
    net_income: int

    opening_retained_earnings: int
    dividends: int
    closing_retained_earnings: int

    cash: int
    other_assets: Mapping[str, int]
    total_assets: int
    liabilities: Mapping[str, int]
    total_liabilities: int
    capital: Mapping[str, int]
    total_equity: int
    total_liabilities_and_equity: int

    operating_cash_flow: int
    investing_cash_flow: int
    financing_cash_flow: int
    net_change_in_cash: int
    opening_cash: int
    closing_cash: int

    defects: Sequence[str] = ()

    @cached_property
    def _content(self) -> dict[str, object]:
        """What is printed. Raises InputError for a field of the wrong type."""
        content: dict[str, object] = {}
        for field in fields(self):
            value = getattr(self, field.name)
            if field.name != "defects" and (wanted := _wanted_instead(value, field.type)):
                raise InputError(f"set {self.id}: {field.name} must be {wanted}")
            content[field.name] = list(value.items()) if isinstance(value, Mapping) else value
        return {name: value for name, value in content.items() if name not in ("id", "defects")}

    @cached_property
    def _checked(self) -> tuple[Statements, list[Defect], str]:
        task_id = digest(self._content)
        statements = _lay_out(self)
        return statements, _find_defects(self, statements), task_id

    def _validated_digest(self) -> str:
        """The task's ID. It comes from the printed content, so it says nothing of the key."""
        return self._checked[2]


def fixed_task(statement_set: StatementSet, grader: KindGrader, spec: Spec) -> ReviewTask:
    statements, defects, _ = statement_set._checked
    prompt = write_prompt(statements, _BRIEF)
    return ReviewTask(spec, statements, prompt, BASIC_KINDS, defects, kind_grader=grader)


def _wanted_instead(value: object, annotation: object) -> str | None:
    if annotation is str:
        return None if isinstance(value, str) and value.strip() else "text"
    if annotation is int:
        whole = type(value) is int and abs(value) <= _LARGEST_AMOUNT
        return None if whole else f"a whole number up to 10^15, not {shown(value)}"
    if not isinstance(value, Mapping):
        return f"a dict of labels and amounts, not {shown(value)}"
    for label, amount in value.items():
        if wanted := _wanted_instead(label, str) or _wanted_instead(amount, int):
            return f"a dict of labels and amounts; at {shown(label)} it needs {wanted}"
    return None


def _find_defects(source: StatementSet, statements: Statements) -> list[Defect]:
    declared = source.defects
    if not isinstance(declared, list | tuple) or any(k not in BASIC_KINDS for k in declared):
        raise InputError(f"set {source.id}: defects must be a list of {', '.join(BASIC_KINDS)}")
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
    try:
        end = date.fromisoformat(source.year_end)
        start = date(end.year - 1, end.month, 28 if (end.month, end.day) == (2, 29) else end.day)
    except ValueError:
        raise InputError(f"set {source.id}: year_end must be a date such as 2025-12-31") from None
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
