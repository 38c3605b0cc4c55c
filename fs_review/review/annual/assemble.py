"""Puts a report together: its sections in order, the notes numbered, and the references to them."""

from dataclasses import dataclass
from typing import NamedTuple

from fs_review.core.spec import Spec
from fs_review.review.annual import analyses, cash_flows, events, income, position, rolls
from fs_review.review.annual.books import keep_books
from fs_review.review.annual.commentary import Commentary
from fs_review.review.annual.group import found_group
from fs_review.review.annual.industry import industry
from fs_review.review.annual.report import Report
from fs_review.review.annual.style import choose_habits
from fs_review.review.annual.words import Words
from fs_review.tieout.checks.facts import Facts
from fs_review.tieout.checks.references import SUPPORT, notes_about, roles_by_note
from fs_review.tieout.model import Figure, Line, Statements, Table

# The percentage of the lines that have a note which cite it.
_CITED = 85


class Note(NamedTuple):
    tables: list[Table]
    # The key of its title, where it has several tables.
    title: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class AnnualReports:
    """Names from industries.toml, wordings.toml, style.py and group.py, in that order."""

    profiles: tuple[str, ...]
    wordings: tuple[str, ...]
    # Each report has at least one of them.
    layouts: tuple[str, ...] = ()
    extras: tuple[str, ...] = ()

    def profile_names(self) -> tuple[str, ...]:
        return self.profiles

    def draw(self, spec: Spec) -> tuple[Statements, str]:
        draws = spec.stream("company")
        business, wording = industry(draws.choice(self.profiles)), draws.choice(self.wordings)
        group = found_group(draws, business, ifrs=wording != "us_gaap", extras=self.extras)
        report = Report(
            group,
            keep_books(group, spec.stream("books")),
            Words(wording, business.words, spec.stream("words")),
            choose_habits(group, self.layouts, spec.stream("style")),
            spec.stream("notes"),
        )
        return _statements(report), business.name


def _statements(report: Report) -> Statements:
    group, habits = report.group, report.habits
    shares, counts = analyses.shares(report)
    segments = events.segments(report)
    results, balance = income.results(report, counts), [position.balance_sheet(report)]
    last = [position.changes_in_equity(report), cash_flows.cash_flow_statement(report)]
    primary = balance + results if "balance_sheet_first" in habits else results + balance
    primary += last[::-1] if "cash_flows_before_equity" in habits else last
    statements = Statements(
        group.name,
        primary + _numbered(report, _notes(report, shares, segments)),
        f"Consolidated financial statements for the year ended {report.day(group.year_end)}, under"
        f" {'IFRS' if group.home.ifrs else 'US GAAP'}. Amounts in the tables are in"
        f" {group.scale.name} of {group.home.currency_name}, except per-share amounts.",
        "brackets" if "brackets" in habits else "minus",
    )
    held = roles_by_note(statements)
    for line in (line for table in primary for line in table.lines):
        if line.role in SUPPORT and report.draws.chance(_CITED):
            line.note = Figure(report.draws.choice(notes_about(line.role, held)))
    front = Commentary(report, Facts(statements), segments).sections()
    if "adjusted_measures" in group.has:
        front += [analyses.adjusted_profit(report), analyses.net_debt(report)]
    statements.tables[:0] = front
    return statements


def _notes(report: Report, shares: Table, segments: Table) -> list[Note]:
    has, habits = report.has, report.habits

    def roll(family: str, caption: str = "") -> Table:
        return rolls.roll_forward(report, family, caption).table

    def each(*tables: Table) -> list[Note]:
        return [Note([table]) for table in tables]

    results = [*each(segments, shares, analyses.share_pay(report))]
    results.append(Note([analyses.tax(report), analyses.tax_rate(report)], "tax_note"))
    results += each(analyses.revenue(report)) if "revenue_note" in habits else []
    results += each(events.discontinued(report)) if "discontinued" in has else []
    debt = [roll("debt"), analyses.maturities(report)]
    if "interest_in_debt_note" in habits:
        debt.append(analyses.finance_costs(report))
    else:
        results += each(analyses.finance_costs(report))
    balances = [
        Note(debt, "debt_note"),
        Note([roll("right_of_use"), roll("leases")], "leases_note"),
        *each(
            rolls.fixed_assets(report), roll("provisions", f"Held for {report.industry.provision}.")
        ),
    ]
    intangible = [roll("goodwill"), roll("intangibles")]
    balances += (
        [Note(intangible, "intangibles_note")]
        if "one_intangibles_note" in habits
        else each(*intangible)
    )
    owed = [analyses.receivables(report), roll("allowance")]
    working = [analyses.inventory(report)] if report.industry.inventory_classes else []
    working.append(analyses.accrued(report))
    if "details_note" in habits:
        balances.append(Note(owed + working, "details_note"))
    else:
        balances += [Note(owed, "receivables_note"), *each(*working)]
    balances += each(analyses.cash_bridge(report)) if "restricted_cash" in has else []
    balances += each(events.acquisition(report)) if "acquisition" in has else []
    balances += each(roll("associates")) if "associates" in has else []
    balances += each(rolls.pension(report)) if "pension" in has else []
    balances += each(cash_flows.reconciliation(report)) if "direct_method" in habits else []
    first = each(_basis(report), *([events.restatement(report)] if "restatement" in has else []))
    shuffled = report.draws.shuffled
    # Under IFRS, the notes on the year's results usually come before those on its balances.
    if report.group.home.ifrs:
        return first + shuffled(results) + shuffled(balances)
    return first + shuffled(results + balances)


def _basis(report: Report) -> Table:
    policies = [
        "The statements consolidate the company and the subsidiaries that it controls. Transactions"
        " and balances within the group are eliminated.",
        "Each amount is rounded on its own, so a total may differ slightly from its lines.",
        "Exchange differences on foreign operations go to other comprehensive income. Those on"
        " working capital, leases, debt and intangibles other than goodwill are immaterial.",
    ]
    if not report.industry.classified:
        policies.append(
            "The balance sheet is broadly in order of liquidity, as that is more relevant here."
            if report.group.home.ifrs
            else "As is the practice in this industry, the balance sheet is not classified."
        )
    if report.industry.cost_of_sales[1]:
        line = report.words["income.cost_of_sales"].lower()
        policies.append(f"Depreciation and amortisation are included in {line}.")
    if not report.group.home.ifrs:
        policies.append("The group's leases are finance leases, apart from short-term ones.")
    lines = [Line(report.words.label(policy)) for policy in policies]
    return Table(report.words["title.basis"], [], lines, prose=True)


def _numbered(report: Report, notes: list[Note]) -> list[Table]:
    for number, note in enumerate(notes, 1):
        shared = f"{report.words[f'title.{note.title}']} – " if note.title else ""
        for table in note.tables:
            table.title, table.note = f"Note {number}: {shared}{table.title}", number
    return [table for note in notes for table in note.tables]
