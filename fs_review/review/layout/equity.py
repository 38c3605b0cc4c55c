"""The statement of retained earnings, and the full statement of changes in equity."""

from fs_review.review.layout.balance import PARENT_EQUITY
from fs_review.review.layout.sheet import Sheet, lines_if_any, net_income
from fs_review.tieout.model import Column, Table

_RETAINED = "retained_earnings"
_ADOPTION = (
    "A new standard changed how other liabilities are measured. Its effect was taken to retained"
    " earnings at the start of the year of adoption, and earlier years were not restated."
)


def retained_earnings(sheet: Sheet) -> Table:
    table = sheet.yearly("Statement of retained earnings", "equity")
    name = sheet.word(_RETAINED)
    lines = lines_if_any(
        table,
        (f"{name} at beginning of year", sheet.opening(_RETAINED, sign=-1), f"opening:{_RETAINED}"),
        (sheet.word("net_income"), sheet.each(net_income), f"net_income:{_RETAINED}"),
        (
            "Dividends declared",
            sheet.moved("dividends", _RETAINED, sign=-1),
            f"dividends:{_RETAINED}",
        ),
    )
    table.total(f"{name} at end of year", lines, f"closing:{_RETAINED}")
    return table.table


def changes_in_equity(sheet: Sheet) -> Table:
    parts = [name for name in PARENT_EQUITY if any(sheet.balance(name))]
    columns = [Column(sheet.word(name), component=name) for name in parts]
    # The accounts behind each column.
    groups = [[name] for name in parts]
    summed = [(1, index) for index in range(len(parts))]
    if "nci" in sheet.has:
        columns.append(Column(sheet.word("parent_equity"), None, "parent_equity", summed))
        columns.append(Column(sheet.word("nci"), component="nci"))
        groups += [parts, ["nci"]]
        summed = [(1, len(parts)), (1, len(parts) + 1)]
    columns.append(Column("Total equity", terms=summed))
    groups.append([*parts, "nci"])
    rows = (
        (sheet.word("cumulative_effect"), "cumulative_effect", ["cumulative_effect"]),
        (sheet.word("net_income"), "net_income", ["net_income"]),
        ("Other comprehensive income", "oci", ["hedging", "translation"]),
        *(
            (sheet.word(name), name, [name])
            for name in ("share_issue", "share_based_pay", "buyback")
        ),
        ("Dividends declared", "dividends", ["dividends"]),
        (sheet.word("nci_distribution"), "nci_distribution", ["nci_distribution"]),
    )
    caption = _ADOPTION if "cumulative_effect" in sheet.has else ""
    table = sheet.table(sheet.word("equity_title"), columns, "equity", caption)
    first = sheet.books[-1]
    opening = [-sum(first.accounts.opening[name] for name in group) for group in groups]
    label = f"Balance at {sheet.day(first.period.start)}"
    balance = table.line(label, opening, "opening", indent=0, period=first.period)
    for year in reversed(sheet.books):
        lines = [balance]
        for label, role, events in rows:
            moved = {
                name: -sum([year.accounts.movements[event, name] for event in events])
                for name in groups[-1]
            }
            if any(moved.values()):
                amounts = [sum([moved[name] for name in group]) or None for group in groups]
                lines.append(table.line(label, amounts, role, period=year.period))
        label = f"Balance at {sheet.day(year.period.end)}"
        balance = table.total(label, lines, "closing", period=year.period)
    return table.table
