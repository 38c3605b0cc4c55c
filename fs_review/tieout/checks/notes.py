"""Checks of the notes against the face of the statements and against each other."""

from collections.abc import Iterator

from fs_review.tieout import roles
from fs_review.tieout.checks.check import check
from fs_review.tieout.checks.facts import Facts
from fs_review.tieout.checks.tie import Tie

_NOTE_AND_FACE = (
    (roles.RECEIVABLES_NET, roles.RECEIVABLES),
    (roles.INVENTORY_TOTAL, roles.INVENTORY),
    (roles.NET_FIXED_ASSETS, roles.FIXED_ASSETS),
    (roles.TAX_TOTAL, roles.TAX),
    (roles.TAX_DEFERRED, roles.CASH_FLOW_DEFERRED_TAX),
    (roles.TAX_RATE_TOTAL, roles.TAX),
    (roles.TAX_RATE_PRETAX, roles.PRETAX),
)


@check(
    rule="any note's figure for net receivables, inventory, net fixed assets, total debt (current +"
    " non-current), tax expense, deferred tax expense or profit before tax ≠ the primary"
    " statements",
    needs="a note on receivables, inventory, fixed assets, debt or tax",
)
def note_to_face_mismatch(facts: Facts) -> Iterator[Tie]:
    for note, face in _NOTE_AND_FACE:
        yield from facts.agree(note, face)
    maturities = [(period.end, terms) for period, terms in facts[roles.MATURITIES_TOTAL].items()]
    for day, stated in (*facts.balances("debt"), *maturities):
        if debt := facts.at(roles.CURRENT_DEBT, day) + facts.at(roles.LONG_TERM_DEBT, day):
            yield Tie(stated, debt)


@check(
    rule="the allowance deducted from receivables ≠ the balance of its roll-forward at that date",
    needs="a receivables note with a roll-forward of the allowance",
)
def allowance_mismatch(facts: Facts) -> Iterator[Tie]:
    for day, stated in facts.balances("allowance"):
        if deducted := facts.at(roles.ALLOWANCE, day):
            yield Tie(stated, deducted)


@check(
    rule="the total of the debt maturities ≠ closing debt in the debt roll-forward, or the amount"
    " due within one year ≠ current debt on the balance sheet",
    needs="a maturity analysis of debt",
)
def debt_maturity_mismatch(facts: Facts) -> Iterator[Tie]:
    for period, stated in facts[roles.MATURITIES_TOTAL].items():
        if closing := facts.ending(roles.DEBT_CLOSING, period.end):
            yield Tie(stated, closing)
    yield from facts.agree(roles.MATURITIES_FIRST_YEAR, roles.CURRENT_DEBT)


@check(
    rule="the total of the tax-rate reconciliation ≠ the total of current and deferred tax",
    needs="a tax note with a rate reconciliation",
)
def tax_reconciliation_mismatch(facts: Facts) -> Iterator[Tie]:
    return facts.agree(roles.TAX_RATE_TOTAL, roles.TAX_TOTAL)
