"""Checks of the notes against the face of the statements and against each other."""

from collections.abc import Iterator

from fs_review.tieout.checks.check import check
from fs_review.tieout.checks.facts import Facts
from fs_review.tieout.checks.tie import Tie

_NOTE_AND_FACE = (
    ("receivables.net", "balance.receivables"),
    ("inventory.total", "balance.inventory"),
    ("fixed_assets.net", "balance.fixed_assets"),
    ("tax.total", "income.tax"),
    ("tax.deferred", "cash_flow.deferred_tax"),
    ("tax_rate.total", "income.tax"),
    ("tax_rate.pretax", "income.pretax"),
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
    maturities = [(period.end, terms) for period, terms in facts["maturities.total"].items()]
    for day, stated in (*facts.balances("debt"), *maturities):
        if debt := facts.at("balance.current_debt", day) + facts.at("balance.long_term_debt", day):
            yield Tie(stated, debt)


@check(
    rule="the allowance deducted from receivables ≠ the balance of its roll-forward at that date",
    needs="a receivables note with a roll-forward of the allowance",
)
def allowance_mismatch(facts: Facts) -> Iterator[Tie]:
    for day, stated in facts.balances("allowance"):
        if deducted := facts.at("receivables.allowance", day):
            yield Tie(stated, deducted)


@check(
    rule="the total of the debt maturities ≠ closing debt in the debt roll-forward, or the amount"
    " due within one year ≠ current debt on the balance sheet",
    needs="a maturity analysis of debt",
)
def debt_maturity_mismatch(facts: Facts) -> Iterator[Tie]:
    for period, stated in facts["maturities.total"].items():
        if closing := facts.ending("debt.closing", period.end):
            yield Tie(stated, closing)
    yield from facts.agree("maturities.first_year", "balance.current_debt")


@check(
    rule="the total of the tax-rate reconciliation ≠ the total of current and deferred tax",
    needs="a tax note with a rate reconciliation",
)
def tax_reconciliation_mismatch(facts: Facts) -> Iterator[Tie]:
    return facts.agree("tax_rate.total", "tax.total")
