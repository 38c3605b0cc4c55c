"""The statement of cash flows, by the indirect method, and its one-line-a-section summary."""

from fs_review.review.layout.balance import Row
from fs_review.review.layout.sheet import Sheet, lines_if_any, net_income
from fs_review.review.tables import TableBuilder
from fs_review.tieout.checks.cash import WORKING_ASSETS, WORKING_LIABILITIES
from fs_review.tieout.model import Line, Table

_SECTIONS = ("operating", "investing", "financing")
_INVESTING = ("capex", "disposal", "other_investing")
_FINANCING = (
    "debt_raised",
    "debt_repaid",
    "share_issue",
    "buyback",
    "dividends",
    "nci_distribution",
    "other_financing",
)
_SECTION_OF_EVENT = dict.fromkeys(_INVESTING, "investing") | dict.fromkeys(_FINANCING, "financing")


def cash_flow_statement(sheet: Sheet) -> Table:
    caption = "Inflows are positive and outflows negative."
    if "restricted_cash" in sheet.has:
        caption += " Cash here includes restricted cash; see the note on cash."
    table = sheet.yearly("Statement of cash flows", "cash_flow", caption)
    totals = []
    for name, rows in zip(_SECTIONS, _sections(sheet), strict=True):
        table.heading(f"{name.capitalize()} activities:")
        totals.append(table.total(sheet.word(name), lines_if_any(table, *rows), name))
    effect = sheet.moved("translation", "cash")
    totals += lines_if_any(table, ("Effect of exchange rates on cash", effect, "fx"))
    return _close(sheet, table, totals)


def cash_flow_summary(sheet: Sheet) -> Table:
    """By the direct method: each posting to cash goes to the section of its event."""
    table = sheet.yearly("Cash-flow summary", "cash_flow")
    flows = dict.fromkeys(_SECTIONS, 0)
    for (event, account), amount in sheet.accounts[0].movements.items():
        if account == "cash":
            flows[_SECTION_OF_EVENT.get(event, "operating")] += amount
    return _close(sheet, table, [table.line(sheet.word(n), [flows[n]], n) for n in _SECTIONS])


def _close(sheet: Sheet, table: TableBuilder, totals: list[Line]) -> Table:
    change = table.total("Net change in cash", totals, "net_change")
    opening = table.line(
        "Cash at beginning of year", sheet.opening(*sheet.cash_accounts), "opening"
    )
    table.total("Cash at end of year", [change, opening], "closing")
    return table.table


def _sections(sheet: Sheet) -> list[list[Row]]:
    def row(event: str) -> Row:
        return sheet.word(event), sheet.moved(event, "cash"), event

    return [_operating(sheet), list(map(row, _INVESTING)), list(map(row, _FINANCING))]


def _operating(sheet: Sheet) -> list[Row]:
    assets = (*sheet.cost_accounts, *sheet.worn_accounts, "cash")
    # Losses on disposal and movements in provisions are in profit, but moved no cash.
    other = sheet.each(
        lambda year: -year.moved("disposal", *assets) - year.moved("provision", "other_liabilities")
    )
    rows = [
        (sheet.word("net_income"), sheet.each(net_income), "net_income"),
        (
            "Depreciation",
            sheet.moved("depreciation", *sheet.worn_accounts, sign=-1),
            "depreciation",
        ),
        *(
            (sheet.word(event), sheet.moved(event, account, sign=-1), event)
            for event, account in (("share_based_pay", "apic"), ("deferred_tax", "deferred_tax"))
        ),
        ("Other non-cash items", other, "other_operating"),
    ]
    grouped = {"receivables": ["receivables", "allowance"], "inventory": sheet.stock_accounts}
    for name in (*WORKING_ASSETS, *WORKING_LIABILITIES):
        fall = [-year.rise(*grouped.get(name, [name])) for year in sheet.accounts]
        label = sheet.word(name).lower().removesuffix(", net")
        rows.append((f"Change in {label}", fall, f"change_in_{name}"))
    return rows
