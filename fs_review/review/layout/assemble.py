"""Which statements and notes levels 1 to 5 show."""

from collections.abc import Mapping
from dataclasses import dataclass

from fs_review.core.spec import Spec
from fs_review.review.books.company import found_company
from fs_review.review.books.profiles import Profile
from fs_review.review.books.trading import keep_books
from fs_review.review.layout import report
from fs_review.review.layout.balance import balance_sheet, small_balance_sheet
from fs_review.review.layout.cash_flows import cash_flow_statement, cash_flow_summary
from fs_review.review.layout.equity import changes_in_equity, retained_earnings
from fs_review.review.layout.income import comprehensive_income, income_statement
from fs_review.review.layout.notes import notes
from fs_review.review.layout.sheet import Sheet, choose_style
from fs_review.review.layout.wording import Wording
from fs_review.tieout.model import Statements, Table


@dataclass(frozen=True, slots=True, kw_only=True)
class Sets:
    """What a level's sets of statements are made from, and what they hold."""

    profiles: tuple[Profile, ...]
    wording: Mapping[str, Wording]
    years: int
    # Four short statements.
    small: bool = False
    # A statement of changes in equity, per-share figures and notes.
    notes: bool = False
    rounded: bool = False
    look_alikes: bool = False
    # Segments, narrative and last year's statements.
    annual_report: bool = False

    def profile_names(self) -> tuple[str, ...]:
        return tuple(profile.name for profile in self.profiles)

    def draw(self, spec: Spec) -> tuple[Statements, str]:
        company = found_company(
            spec.stream("company"),
            self.profiles,
            small=self.small,
            with_look_alikes=self.look_alikes,
        )
        books = keep_books(company, self.years, spec.stream("books"))
        style = choose_style(company, self.wording, spec.stream("style"))
        sheet = Sheet(company, books, style, 1000 if self.rounded else 1)
        unit = "thousands of " if sheet.divisor * company.book_unit > 1 else ""
        caption = (
            f"{'Consolidated financial' if self.look_alikes else 'Financial'} statements for the"
            f" year ended {sheet.day(company.last_year_end)}, under"
            f" {'IFRS' if style.ifrs else 'US GAAP'}. Amounts are in"
            f" {unit}{company.home.currency_name}"
            f"{', except per-share amounts' if self.notes and unit else ''}."
        )
        tables = _tables(spec, self, sheet)
        statements = Statements(
            company.name, tables, caption, "brackets" if style.brackets else "minus"
        )
        return statements, company.profile.name


def _tables(spec: Spec, sets: Sets, sheet: Sheet) -> list[Table]:
    income = income_statement(sheet, per_share=sets.notes)
    if sets.small:
        return [
            income,
            retained_earnings(sheet),
            small_balance_sheet(sheet),
            cash_flow_summary(sheet),
        ]
    if not sets.notes:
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
    if sets.annual_report:
        numbered.append(report.segment_note(sheet, spec.stream("segments")))
    for number, note in enumerate(numbered, 1):
        note.title = f"Note {number}: {note.title}"
    if not sets.annual_report:
        return primary + numbered
    review = report.narrative(sheet, primary, spec.stream("narrative"))
    return review + primary + numbered + report.published_statements(sheet, moves)
