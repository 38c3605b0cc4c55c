"""Which statements and notes each level shows."""

from fs_review.core.spec import Spec
from fs_review.review.books.company import found_company
from fs_review.review.books.trading import keep_books
from fs_review.review.layout import report
from fs_review.review.layout.balance import balance_sheet, small_balance_sheet
from fs_review.review.layout.cash_flows import cash_flow_statement, cash_flow_summary
from fs_review.review.layout.equity import changes_in_equity, retained_earnings
from fs_review.review.layout.income import comprehensive_income, income_statement
from fs_review.review.layout.notes import notes
from fs_review.review.layout.sheet import Sheet, choose_style
from fs_review.review.levels import Level
from fs_review.tieout.model import Statements, Table


def clean_statements(spec: Spec, level: Level) -> tuple[Statements, str]:
    """A set that ties, and the name of its company's profile."""
    company = found_company(
        spec.stream("company"),
        level.profiles,
        small=level.small,
        with_look_alikes=level.look_alikes,
    )
    books = keep_books(company, level.years, spec.stream("books"))
    style = choose_style(company, level.wording, spec.stream("style"))
    sheet = Sheet(company, books, style, 1000 if level.rounded else 1)
    unit = "thousands of " if sheet.divisor * company.book_unit > 1 else ""
    caption = (
        f"{'Consolidated financial' if level.look_alikes else 'Financial'} statements for the year"
        f" ended {sheet.day(company.last_year_end)}, under {'IFRS' if style.ifrs else 'US GAAP'}."
        f" Amounts are in {unit}{company.home.currency_name}"
        f"{', except per-share amounts' if level.notes and unit else ''}."
    )
    tables = _tables(spec, level, sheet)
    statements = Statements(
        company.name, tables, caption, "brackets" if style.brackets else "minus"
    )
    return statements, company.profile.name


def _tables(spec: Spec, level: Level, sheet: Sheet) -> list[Table]:
    income = income_statement(sheet, per_share=level.notes)
    if level.small:
        return [
            income,
            retained_earnings(sheet),
            small_balance_sheet(sheet),
            cash_flow_summary(sheet),
        ]
    if not level.notes:
        return [income, retained_earnings(sheet), balance_sheet(sheet), cash_flow_statement(sheet)]
    primary = [
        income,
        *([comprehensive_income(sheet)] if sheet.company.has_oci else []),
        balance_sheet(sheet),
        changes_in_equity(sheet),
        cash_flow_statement(sheet),
    ]
    numbered = notes(sheet, spec.stream("notes"))
    if moves := report.reclassify(sheet, spec.stream("reclassification")):
        numbered.append(report.reclassification_note(sheet, moves))
    if level.annual_report:
        numbered.append(report.segment_note(sheet, spec.stream("segments")))
    for number, note in enumerate(numbered, 1):
        note.title = f"Note {number}: {note.title}"
    if not level.annual_report:
        return primary + numbered
    review = report.narrative(sheet, primary, spec.stream("narrative"))
    return review + primary + numbered + report.published_statements(sheet, moves)
