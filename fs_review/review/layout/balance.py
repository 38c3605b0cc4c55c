"""The balance sheet, in US GAAP or IFRS order."""

from fs_review.review.layout.sheet import Sheet, lines_if_any
from fs_review.review.tables import TableBuilder
from fs_review.tieout.model import Line, Table

Row = tuple[str, list[int], str]
PARENT_EQUITY = ("share_capital", "apic", "treasury", "retained_earnings", "aoci")
_GRAND_TOTAL = "total_liabilities_and_equity"


def balance_sheet(sheet: Sheet) -> Table:
    table, style = sheet.dated(sheet.word("balance_title"), "balance"), sheet.style
    assets = _classified(sheet, table, "assets", _current_assets(sheet), _other_assets(sheet))
    total_assets = table.total("Total assets", assets, "total_assets")
    claims = _equity(sheet, table) if style.ifrs and not style.shows_net_assets else []
    owed = _classified(
        sheet, table, "liabilities", _current_liabilities(sheet), _other_liabilities(sheet)
    )
    if style.shows_total_liabilities or style.shows_net_assets:
        owed = [table.total("Total liabilities", owed, "total_liabilities")]
    if style.shows_net_assets:
        table.total("Net assets", [total_assets], "net_assets", less=owed)
        _equity(sheet, table)
        return table.table
    claims += owed
    if "mezzanine" in sheet.has:
        table.heading("Mezzanine equity:")
        preferred = sheet.balance("mezzanine", sign=-1)
        claims.append(table.line("Redeemable preferred stock", preferred, "mezzanine"))
    claims += [] if style.ifrs else _equity(sheet, table)
    table.total(sheet.word(_GRAND_TOTAL), claims, _GRAND_TOTAL)
    return table.table


def small_balance_sheet(sheet: Sheet) -> Table:
    table = sheet.dated(sheet.word("balance_title"), "balance")
    assets = _in_order(sheet, _current_assets(sheet), _other_assets(sheet))
    table.total("Total assets", lines_if_any(table, *assets), "total_assets")
    owed = _in_order(sheet, _current_liabilities(sheet), _other_liabilities(sheet))
    liabilities = table.total("Total liabilities", lines_if_any(table, *owed), "total_liabilities")
    equity = _equity(sheet, table, heading=False)
    if sheet.style.shows_grand_total:
        table.total("Total liabilities and equity", [liabilities, *equity], _GRAND_TOTAL)
    return table.table


def _in_order(sheet: Sheet, current: list[Row], other: list[Row]) -> list[Row]:
    return other + current[::-1] if sheet.style.ifrs else current + other


def _classified(
    sheet: Sheet, table: TableBuilder, side: str, current: list[Row], other: list[Row]
) -> list[Line]:
    """The lines that the side's total sums. US GAAP has no non-current subtotal."""

    def section(term: str, rows: list[Row]) -> Line:
        table.heading(f"{term.capitalize()} {side}:")
        return table.total(f"Total {term} {side}", lines_if_any(table, *rows), f"{term}_{side}")

    if sheet.style.ifrs:
        return [section("non-current", other), section("current", current[::-1])]
    return [section("current", current), *lines_if_any(table, *other)]


def _row(sheet: Sheet, name: str, *accounts: str, sign: int = 1) -> Row:
    return sheet.word(name), sheet.balance(*(accounts or [name]), sign=sign), name


def _current_assets(sheet: Sheet) -> list[Row]:
    restricted = ["restricted_cash"] if sheet.style.shows_restricted_cash else []
    return [
        ("Cash and cash equivalents", sheet.balance("cash"), "cash"),
        ("Restricted cash", sheet.balance(*restricted), "restricted_cash"),
        _row(sheet, "receivables", "receivables", "allowance"),
        _row(sheet, "contract_assets"),
        _row(sheet, "inventory", *sheet.stock_accounts),
        _row(sheet, "prepaid"),
    ]


def _other_assets(sheet: Sheet) -> list[Row]:
    restricted = [] if sheet.style.shows_restricted_cash else ["restricted_cash"]
    return [
        _row(sheet, "fixed_assets", *sheet.cost_accounts, *sheet.worn_accounts),
        (sheet.profile.intangible[0], sheet.balance("intangible"), "intangible"),
        ("Other assets", sheet.balance("other_assets", *restricted), "other_assets"),
    ]


def _current_liabilities(sheet: Sheet) -> list[Row]:
    working = ("payables", "accrued", "deferred_revenue", "tax_payable")
    return [
        *(_row(sheet, name, sign=-1) for name in working),
        ("Dividends payable", sheet.balance("dividends_payable", sign=-1), "dividends_payable"),
        ("Capital expenditure payable", sheet.balance("capex_payable", sign=-1), "capex_payable"),
        _row(sheet, "current_debt", sign=-1),
    ]


def _other_liabilities(sheet: Sheet) -> list[Row]:
    return [
        _row(sheet, "long_term_debt", sign=-1),
        _row(sheet, "deferred_tax_liability", "deferred_tax", sign=-1),
        ("Other liabilities", sheet.balance("other_liabilities", sign=-1), "other_liabilities"),
    ]


def _equity(sheet: Sheet, table: TableBuilder, *, heading: bool = True) -> list[Line]:
    if heading:
        table.heading("Equity:")
    lines = lines_if_any(table, *(_row(sheet, name, sign=-1) for name in PARENT_EQUITY))
    if "nci" in sheet.has:
        parent = table.total(sheet.word("parent_equity"), lines, "parent_equity")
        lines = [parent, table.line(*_row(sheet, "nci", sign=-1))]
    return [table.total("Total equity", lines, "total_equity")]
