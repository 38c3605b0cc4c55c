"""Inferring sums from a plain table."""

from hypothesis import given, settings
from hypothesis import strategies as st

from fs_review.core.seeding import Stream
from fs_review.readers.engine import labels
from fs_review.readers.engine.grid import Draft, Entry, Source
from fs_review.readers.engine.statements import infer
from fs_review.tieout.checks import find_ties
from fs_review.tieout.model import Column, Figure, Line, Statements, Table


def table_of(*specs):
    lines = [
        Line(label.strip(), [Figure(value, 1) for value in values], indent=label.count("  "))
        for label, *values in specs
    ]
    return Table("T", [Column("")] * max(len(line.figures) for line in lines), lines)


def infer_sums(table, kind="balance"):
    entries = [Entry(x, x.label, labels.plain(x.label), frozenset()) for x in table.lines]
    infer(draft := Draft(kind, Source.TAGGED, table, entries))
    return draft.notes


def sums(table):
    return {
        line.label: [("-" if sign < 0 else "") + part.label for sign, part in line.terms]
        for line in table.lines
        if line.terms
    }


def gaps(table):
    return [abs(tie.gap()) for tie in find_ties(Statements("E", [table])) if tie.is_broken()]


def test_costs_printed_without_brackets_are_subtracted():
    table = table_of(
        ("Sales", 9120, 8433),
        ("Materials", 4310, 4102),
        ("Wages", 2155, 2071),
        ("Operating profit", 2655, 2260),
    )
    assert infer_sums(table, "comprehensive") == []
    assert sums(table) == {"Operating profit": ["Sales", "-Materials", "-Wages"]}


def test_a_total_may_stand_above_its_indented_parts():
    table = table_of(
        ("Sales", 9120, 8433),
        ("  Goods", 7000, 6400),
        ("  Services", 2120, 2033),
        ("Grants", 310, 120),
        ("Total income", 9430, 8553),
    )
    infer_sums(table)
    assert sums(table) == {"Sales": ["Goods", "Services"], "Total income": ["Sales", "Grants"]}


def test_a_wrong_total_in_a_single_column_is_a_finding():
    table = table_of(("Cash", 1200), ("Stock", 3450), ("Total assets", 4950))
    infer_sums(table)
    assert gaps(table) == [300]


def test_a_sign_that_only_one_figure_suggests_is_owned_up_to():
    table = table_of(
        ("Operating profit", 2655, 2260),
        ("Interest income", 140, 90),
        ("Interest expense", 310, 280),
        ("Legal settlement", 415, 0),
        ("Profit before tax", 2070, 2070),
    )
    assert infer_sums(table, "comprehensive") == [
        "T: the sign of “Legal settlement” in “Profit before tax” rests on its one figure"
    ]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.integers(0, 10**9))
def test_one_wrong_figure_is_found_and_changes_no_sum(seed):
    draws = Stream("structure", seed)
    specs, totals = [], []
    for section in range(draws.between(2, 4)):
        lines = [
            [f"Item {section}.{n}", draws.between(-9000, 90000), draws.between(-9000, 90000)]
            for n in range(draws.between(2, 7))
        ]
        totals.append([f"Total {section}", *(sum(line[c] for line in lines) for c in (1, 2))])
        specs += [[f"Section {section}"], *lines, totals[-1]]
    specs.append(["Grand total", *(sum(line[c] for line in totals) for c in (1, 2))])
    sound = table_of(*specs)
    assert (infer_sums(sound), gaps(sound), len(sums(sound))) == ([], [], len(totals) + 1)

    change = draws.between(20, 5000)
    draws.choice([spec for spec in specs if len(spec) > 1])[draws.between(1, 2)] += change
    altered = table_of(*specs)
    infer_sums(altered)
    assert (sums(altered), set(gaps(altered))) == (sums(sound), {change})
