"""Checks across an annual report: comparatives, segments and the narrative."""

from collections.abc import Iterator

from fs_review.tieout import roles
from fs_review.tieout.checks.check import check
from fs_review.tieout.checks.facts import Facts
from fs_review.tieout.checks.tie import Tie, negated


@check(
    rule="an earlier year's figure on the income statement, balance sheet or cash-flow statement ≠"
    " what was previously reported for it + any disclosed reclassification, or the"
    " reclassification note misquotes either figure",
    needs="previously reported figures",
)
def comparative_mismatch(facts: Facts) -> Iterator[Tie]:
    """`published.ROLE` is last year's figure; `reclassified.ROLE` is its row in the note."""
    for published in facts.starting_with("published."):
        role = published.removeprefix("published.")
        for period, before in facts[published].items():
            if stated := facts.during(role, period):
                yield Tie(stated, before + facts.during(f"reclassified.{role}:change", period))
    for change in facts.starting_with("reclassified."):
        if change.endswith(":change"):
            row = change.removesuffix(":change")
            role = row.removeprefix("reclassified.")
            for period, moved in facts[change].items():
                yield Tie(facts.during(role, period), facts.during(f"{row}:before", period) + moved)
            yield from facts.agree(role, row)
            yield from facts.agree(f"{row}:before", f"published.{role}")


@check(
    rule="the segment note's total revenue, operating profit or assets ≠ the primary statements",
    needs="a segment note",
)
def segment_mismatch(facts: Facts) -> Iterator[Tie]:
    yield from facts.agree(roles.SEGMENTS_REVENUE, roles.REVENUE)
    yield from facts.agree(roles.SEGMENTS_OPERATING_PROFIT, roles.OPERATING_PROFIT)
    for period, stated in facts[roles.SEGMENTS_ASSETS].items():
        if assets := facts.at(roles.TOTAL_ASSETS, period.end):
            yield Tie(stated, assets)


@check(
    rule="an amount or a change in the narrative ≠ the primary statements; a fall is a negative"
    ' change, so "rose by 40" where it fell by 40 is a difference of 80',
    needs="a narrative that quotes figures",
)
def narrative_mismatch(facts: Facts) -> Iterator[Tie]:
    """`narrative.ROLE` quotes that role's amount, and `narrative.ROLE:change` its change."""
    for quoted in facts.starting_with("narrative."):
        role = quoted.removeprefix("narrative.").removesuffix(":change")
        for period, stated in facts[quoted].items():
            amount = facts.ending(role, period.end)
            if quoted.endswith(":change"):
                amount = amount + negated(facts.ending(role, period.start))
            yield Tie(stated, amount)
