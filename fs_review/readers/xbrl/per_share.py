"""Earnings per share, where they are simply profit ÷ weighted-average shares."""

import re

from fs_review.readers.structure_fit import fit, series
from fs_review.readers.xbrl import concepts
from fs_review.readers.xbrl.facts import FactIndex
from fs_review.readers.xbrl.notes import finest, in_units, units_text
from fs_review.readers.xbrl.statement import Statement
from fs_review.tieout.model import Column, Figure, Line, Period, Table, size

_ADJUSTS_BASIC = re.compile(
    r"^(PreferredStock\w*Dividends\w*(IncomeStatementImpact|OtherAdjustments)"
    r"|UndistributedEarnings\w*Basic|ParticipatingSecurities\w*Basic|TemporaryEquityAccretion\w+)$"
)
_ADJUSTS_DILUTED = re.compile(
    r"^(DilutiveSecurities\w*|InterestOnConvertibleDebtNetOfTax|AmountOfDilutiveSecurities\w*)$"
)
_NUMERATORS = {
    "basic": re.compile("^NetIncomeLossAvailableToCommonStockholdersBasic$"),
    "diluted": re.compile("^NetIncomeLossAvailableToCommonStockholders(Basic|Diluted)$"),
}
_SUMS = [
    (
        concepts.EARNINGS_PER_SHARE[basis.lower()],
        re.compile(f"IncomeLossFromContinuingOperationsPer{basis}Share"),
        re.compile(rf"\w*DiscontinuedOperation\w*Per{basis}Share"),
    )
    for basis in ("Basic", "Diluted")
] + [
    (
        concepts.WEIGHTED_SHARES["diluted"],
        concepts.WEIGHTED_SHARES["basic"],
        re.compile(r"IncrementalCommonShares\w+|\w+DilutedSharesOutstandingAdjustment"),
    )
]


def place_earnings_per_share(income: Statement, index: FactIndex) -> Table | None:
    """Give the roles. Returns the share counts, if only a note prints them."""
    profit = income.with_role("income.parent_income") or income.with_role("income.net_income")
    periods = [None if column.component else column.period for column in income.table.columns]
    from_notes = []
    for basis in ("basic", "diluted"):
        line = profit and income.give(
            f"income.{basis}_eps", concepts.EARNINGS_PER_SHARE[basis], last=True
        )
        if not profit or not line:
            continue
        line.sign = income.tagged_sign(line)
        for period, figure, amount in zip(periods, line.figures, profit.figures, strict=True):
            if figure and period and amount:
                figure.placed = not _is_adjusted(index, basis, period, amount)
        role, concept = f"income.{basis}_shares", concepts.WEIGHTED_SHARES[basis]
        if not income.give(role, concept, last=True):
            facts = [fact for fact in index.matching(concept) if not fact.dimensions]
            facts = [fact for fact in facts if concept.fullmatch(fact.concept)]
            counts = [finest(fact for fact in facts if fact.period == p) for p in periods]
            if scale := next((fact.scale for fact in counts if fact), None):
                label = f"Weighted-average shares, {basis} {units_text(scale)}".rstrip()
                figures = [in_units(fact, scale) if fact else None for fact in counts]
                from_notes.append(Line(label, figures, role, monetary=False))
    columns = [Column(c.label, c.period, c.component) for c in income.table.columns]
    return Table("From the notes: share counts", columns, from_notes) if from_notes else None


def sum_per_share_lines(income: Statement) -> None:
    """Continuing + discontinued earnings per share, and basic + dilutive shares."""
    for total_concept, *part_concepts in _SUMS:
        total = next(income.lines(total_concept), None)
        parts = [line for concept in part_concepts for line in income.lines(concept)]
        if total and len(parts) == len(part_concepts):
            figures = [series(part.figures) for part in parts]
            found = fit(series(total.figures), figures, (1,) * len(parts))
            if found.tied and found.tied >= found.failed:
                total.terms = [(1, part) for part in parts]


def _is_adjusted(index: FactIndex, basis: str, period: Period, profit: Figure) -> bool:
    """Whether the filing says that it divides something other than the printed profit."""
    adjustments = list(index.matching(_ADJUSTS_BASIC))
    if basis == "diluted":
        adjustments += index.matching(_ADJUSTS_DILUTED)
    if any(fact.period == period and fact.digits and fact.unit == "money" for fact in adjustments):
        return True
    return any(
        abs(abs(fact.amount) - size(profit.value) * profit.scale) > fact.precision
        for fact in index.matching(_NUMERATORS[basis])
        if fact.period == period and not fact.dimensions
    )
