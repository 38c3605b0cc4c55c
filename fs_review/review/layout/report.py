"""What an annual report adds: a reclassification, segments, narrative and last year's report."""

from itertools import cycle

from fs_review.core.seeding import Stream
from fs_review.review.books.plan import split
from fs_review.review.layout.balance import balance_sheet
from fs_review.review.layout.cash_flows import cash_flow_statement
from fs_review.review.layout.income import income_statement
from fs_review.review.layout.sheet import Sheet, across, net_income, with_total
from fs_review.review.tables import TableBuilder
from fs_review.tieout.checks.facts import Facts
from fs_review.tieout.checks.tie import total
from fs_review.tieout.model import Column, Figure, Line, Period, Statements, Table

# For each earlier year, what was added to each of two expense lines, by position.
Reclassification = dict[Period, dict[int, int]]
_LOSSES = {"income.operating_profit": "The operating loss", "income.net_income": "The net loss"}
_FORMS = (
    "{Subject} {moved} by {change} to {amount}.",
    "{Subject} {moved} to {amount}, {movement} of {change} on the year before.",
    "Compared with {last_year}, {subject} {moved} by {change}, to {amount}.",
)
_MENTIONED_PERCENT = 75


def reclassify(sheet: Sheet, draws: Stream) -> Reclassification:
    if "reclassification" not in sheet.has:
        return {}
    source, target = draws.shuffled(range(len(sheet.profile.expense_lines)))[:2]
    points, moves = draws.between(400, 1500), {}
    for year in sheet.books[1:]:
        smaller = min(year.accounts.results[f"expense:{index}"] for index in (source, target))
        amount = smaller * (points + draws.below(150)) // 10_000
        moves[year.period] = {source: -amount, target: amount}
    return moves


def reclassification_note(sheet: Sheet, moves: Reclassification) -> Table:
    columns = [
        Column("As previously reported", component="before"),
        Column("Reclassification", component="change"),
        Column("As now presented", terms=[(1, 0), (1, 1)]),
    ]
    caption = (
        "Certain costs have been reclassified to match this year's presentation, with no effect on"
        " profit. Expenses are positive here."
    )
    table = sheet.table("Reclassification of comparatives", columns, "reclassified", caption)
    for year in sheet.books[1:]:
        table.heading(f"Year ended {sheet.day(year.period.end)}:")
        for index, moved in sorted(moves[year.period].items()):
            now = year.accounts.results[f"expense:{index}"]
            label, role = sheet.profile.expense_lines[index][0], f"income.expense_{index}"
            table.line(label, [now - moved, moved, now], role, period=year.period)
    return table.table


def published_statements(sheet: Sheet, moves: Reclassification) -> list[Table]:
    earlier = Sheet(sheet.company, sheet.books[1:], sheet.style, sheet.divisor, "published.")
    undone = {
        index: [-moves[year.period][index] for year in earlier.years]
        for index in moves.get(earlier.books[0].period, ())
    }
    tables = [
        income_statement(earlier, per_share=True, adjustments=undone),
        balance_sheet(earlier),
        cash_flow_statement(earlier),
    ]
    for table in tables:
        table.title = f"As published for {earlier.books[0].period.end.year}: {table.title}"
        table.caption = table.caption.replace("; see the note on cash", "")
    return tables


def segment_note(sheet: Sheet, draws: Stream) -> Table:
    names = sheet.profile.segments
    table = sheet.table("Segments", across(names), "segments")
    sizes = [draws.between(20, 100) for _ in names]
    for year in sheet.books:
        results, balances = year.accounts.results, year.accounts.closing
        streams = range(len(sheet.profile.revenue_lines))
        revenue = -sum(results[f"income:{index}"] for index in streams)
        profit = net_income(year.accounts) + sum(
            results[name] for name in ("expense:tax", "expense:interest", "income:interest")
        )
        sales = split(draws, revenue, sizes, 8)
        margins = split(draws, profit, sales, 30)
        costs = [sold - kept for sold, kept in zip(sales, margins, strict=True)]
        assets = split(draws, sum(balances[name] for name in sheet.asset_accounts), sales, 20)
        table.heading(f"Year ended {sheet.day(year.period.end)}:")
        _segment_rows(sheet, table, year.period, sales, costs, assets)
    return table.table


def _segment_rows(
    sheet: Sheet,
    table: TableBuilder,
    period: Period,
    sales: list[int],
    costs: list[int],
    assets: list[int],
) -> None:
    sold = table.line("Revenue", with_total(sales), "revenue", period=period)
    spent = table.line("Operating costs", with_total(costs), "costs", sign=-1, period=period)
    label = sheet.word("operating_profit")
    table.total(label, [sold], "operating_profit", less=[spent], period=period)
    table.line("Assets at year end", with_total(assets), "assets", indent=0, period=period)


def narrative(sheet: Sheet, primary: list[Table], draws: Stream) -> list[Table]:
    """Sections that quote the primary statements, as printed."""
    company, facts = sheet.company, Facts(Statements("", primary))
    year = sheet.books[0].period
    forms = cycle(draws.shuffled(_FORMS))
    # The numbered fields are those of `sentence_parts`.
    fields = {
        "amount": f"{company.home.currency} {{0}} thousand",
        "change": f"{company.home.currency} {{1}} thousand",
        "moved": "{2}",
        "movement": "{3}",
        "last_year": year.end.year - 1,
    }

    def section(title: str, opening: str, subjects: dict[str, str]) -> Table:
        lines = [Line(opening)]
        for role, subject in subjects.items():
            now, before = (total(facts.ending(role, day)) for day in (year.end, year.start))
            sign = -1 if now < 0 and role in _LOSSES else 1
            # An amount that changed sign neither rose nor fell, in plain words.
            if (
                min(sign * now, sign * before) > 0
                and now != before
                and draws.chance(_MENTIONED_PERCENT)
            ):
                name = _LOSSES[role] if sign < 0 else subject.replace(" (loss)", "")
                text = next(forms).format(
                    Subject=name, subject=name[0].lower() + name[1:], **fields
                )
                figures = [Figure(sign * now, 1), Figure(sign * (now - before), 1)]
                lines.append(Line(text, [*figures], f"narrative.{role}", sign, period=year))
        columns = [Column("amount"), Column("change", component="change")]
        return Table(title, columns, lines, prose=True)

    results = {
        "income.revenue": "Revenue",
        "income.gross_profit": "Gross profit",
        **{f"income.{name}": sheet.word(name) for name in ("operating_profit", "net_income")},
        "income.interest": sheet.word("interest_expense"),
        "income.tax": "The tax expense",
    }
    position = {
        "cash_flow.operating": "Net cash from operating activities",
        "balance.cash": "Cash and cash equivalents on the balance sheet",
        "balance.receivables": "Net receivables",
        "balance.inventory": sheet.word("inventory"),
        "balance.long_term_debt": sheet.word("long_term_debt"),
        "balance.total_assets": "Total assets",
        "balance.total_equity": "Total equity",
    }
    about = (
        f"{company.name} {sheet.profile.activity}. It reports in {len(sheet.profile.segments)}"
        f" segments: {', '.join(sheet.profile.segments)}. This review covers the year ended"
        f" {sheet.day(year.end)}."
    )
    funding = "The group funds itself from its operations, its borrowings and its shareholders."
    return [
        section("Review of the year", about, results),
        section("Liquidity and financial position", funding, position),
    ]
