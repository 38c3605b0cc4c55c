"""New figures, names and dates for a real set of statements."""

from datetime import date
from decimal import Decimal
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fs_review.core.seeding import Stream
from fs_review.review.dating import spell_out_dates
from fs_review.review.redrawing import Redrawer
from fs_review.review.renaming import Renamer
from fs_review.tieout.checks import find_ties
from fs_review.tieout.model import Column, Figure, Line, Period, Statements, Table

YEAR = Period(date(2022, 12, 31), date(2023, 12, 31))


def grid(rows, digit, slip):
    """Each row adds across and each column adds down, but for a rounding difference of `slip`."""
    rows = [[*row, sum(row)] for row in rows]
    rows.append([sum(column) for column in zip(*rows, strict=True)])
    rows[-1][-1] += slip
    lines = [Line("Line", [Figure(n * digit, digit) for n in row]) for row in rows]
    lines[-1].terms = [(1, line) for line in lines[:-1]]
    columns = [Column("A"), Column("B"), Column("Total", terms=[(1, 0), (1, 1)])]
    return Statements("Acme", [Table("Grid", columns, lines)])


amounts = st.integers(-(10**12), 10**12) | st.integers(-9, 9)


@settings(max_examples=30, deadline=None, derandomize=True, database=None)
@given(
    st.lists(st.tuples(amounts, amounts), min_size=2, max_size=5),
    st.sampled_from([1, 100, Decimal("0.01")]),
    st.integers(0, 1),
)
def test_new_figures_keep_every_gap_sign_and_nil(rows, digit, slip):
    old = grid(rows, digit, slip)
    redrawer = Redrawer(old, [])
    new = next(filter(None, (redrawer.draw(Stream(n)) for n in range(20)))).statements
    assert [tie.gap() for tie in find_ties(new)] == [tie.gap() for tie in find_ties(old)]
    for (_, before), (_, after) in zip(old.cells(), new.cells(), strict=True):
        assert (before.value > 0, before.value < 0) == (after.value > 0, after.value < 0)
        assert after.value % digit == 0


def renamed(label, company="Acme Tools Inc.", period=YEAR):
    """The label with NAME for the new name, where the years go back by 8 and amounts double."""
    labels = [label, "Selling, general and administrative expenses", "Accrued income taxes"]
    table = Table("Title", [Column("", period)], [Line(text, period=period) for text in labels])
    statements = Statements(company, [table])
    renamer = Renamer(statements, company, Stream(0))
    renamer._years_back = iter([8])
    draws = SimpleNamespace(
        between=lambda low, high: 1_000, choice=lambda items: "OTHER" if len(items) > 99 else "Inc."
    )
    renamer.rename(statements, 2_000, draws)
    assert [line.label for line in table.lines[1:]] == labels[1:]
    assert table.columns[0].period.end == period.end.replace(year=period.end.year - 8)
    return table.lines[0].label.replace(statements.entity.split()[0], "NAME")


@pytest.mark.parametrize(
    ("label", "company", "wanted"),
    [
        ("Total Acme Tools, Inc. equity", "ACME TOOLS INC", "Total NAME Inc. equity"),
        ("Attributable to Acme’s owners", "Acme Tools Inc.", "Attributable to NAME’s owners"),
        ("Owners of The Fizz-Pop Company", "FIZZ POP CO", "Owners of NAME Inc."),
        ("Total GW equity", "General Widget Corp", "Total NAME equity"),
        ("General Widget preferred", "General Widget Corp", "NAME preferred"),
        ("General reserve", "General Widget Corp", "General reserve"),
        ("Marlowe’s plans", "MARLOWES COMPANIES", "NAME plans"),
        ("Purchase of Bolt Works, net", "Acme", "Purchase of OTHER, net"),
        ("Loan from Birch Bank Ltd", "Acme", "Loan from OTHER"),
        ("Change in Stockholders' Equity", "Acme", "Change in Stockholders' Equity"),
        ("Issue of Class B shares in March", "Acme", "Issue of Class B shares in March"),
    ],
)
def test_names_are_replaced_and_ordinary_words_are_not(label, company, wanted):
    assert renamed(label, company) == wanted


@pytest.mark.parametrize(
    ("label", "wanted"),
    [
        ("Balance at December 31, 2023", "Balance at December 31, 2015"),
        ("2023-12-31", "2015-12-31"),
        ("31.12.2023", "31.12.2015"),
        ("At 12/31/23", "At 12/31/15"),
        ("At 31-Dec-23", "At 31-Dec-15"),
        ("At 31 Dec 23", "At 31 Dec 15"),
        ("Year 2022/23", "Year 2014/15"),
        ("FY23 and Q3-21", "FY15 and Q3-13"),
        ("FY2023", "FY2015"),
        ("Notes due 2030", "Notes due 2022"),
        ("Less allowances of $2,023 and $(45)", "Less allowances of $4,046 and $(90)"),
        ("$0.01 par; 1,500,000 shares; 35 shares", "$0.01 par; 3,000,000 shares; 70 shares"),
        ("Dividends ($1.25 per share)", "Dividends ($2.50 per share)"),
        ("4.5% bonds over 90 days (Note 12)", "4.5% bonds over 90 days (Note 12)"),
        ("4000 Sales (in 1,000s, $000)", "4000 Sales (in 1,000s, $000)"),
    ],
)
def test_years_and_amounts_in_labels_are_replaced(label, wanted):
    assert renamed(label) == wanted


def test_a_leap_day_stays_a_leap_day():
    for seed in range(20):
        column = Column("February 29, 2024", Period(None, date(2024, 2, 29)))
        statements = Statements("Acme", [Table("Title", [column], [])])
        Renamer(statements, "", Stream(seed)).rename(statements, 1_000, Stream(seed))
        assert column.label == f"February 29, {column.period.end.year}" != "February 29, 2024"


def test_a_date_that_a_label_leaves_out_is_added():
    quarter = Period(date(2023, 9, 30), YEAR.end)
    columns = [Column("2023", YEAR), Column("Fiscal 2022", YEAR), Column("2023", quarter)]
    lines = [
        Line(label, role="equity.opening", period=YEAR)
        for label in ("At 1 January 2023", "Opening balance")
    ]
    lines += [Line("Profit", role="equity.net_income", period=each) for each in (YEAR, quarter)]
    lines.append(Line("At 31 December 2023", role="equity.closing", period=YEAR))
    spell_out_dates(Statements("Acme", [Table("Title", columns, lines)]))
    assert [each.label for each in (*columns, *lines)] == [
        "2023",
        "Fiscal 2022 (12 months to 31 Dec 2023)",
        "2023 (3 months to 31 Dec 2023)",
        "At 1 January 2023",
        "Opening balance (31 Dec 2022)",
        "Profit",
        "Profit (3 months to 31 Dec 2023)",
        "At 31 December 2023",
    ]
