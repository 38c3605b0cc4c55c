"""Copies of filings in which one printed figure has been changed."""

from decimal import Decimal

from lxml import etree

from fs_review.core.seeding import Stream
from fs_review.readers.xbrl.document import load_document
from fs_review.readers.xbrl.facts import FactIndex, last_digit
from fs_review.readers.xbrl.locate import locate_statements

STATEMENTS = ("balance", "income", "cash_flow")


def changed_copies(paths, count, scratch):
    """Yields (filing, changed copy, concept changed), spread evenly over the filings.

    Any tagged figure other than a dash may be drawn: totals, per-share amounts, share counts and
    supplemental disclosures too.
    """
    for position, path in enumerate(paths):
        root = load_document(path)
        found, _ = locate_statements(FactIndex(root))
        facts = [f for each in found if each.kind in STATEMENTS for f in each.grid.facts()]
        facts = [fact for fact in facts if fact.digits and not len(fact.element)]
        draws = Stream("changes", path.name)
        for _ in range(position, count, len(paths)):
            fact = draws.choice(facts)
            printed, fact.element.text = fact.element.text, f"{changed(fact.digits, draws):,}"
            copy = scratch / "changed.htm"
            copy.write_bytes(etree.tostring(root))
            fact.element.text = printed
            yield path, copy, fact.concept


def changed(digits, draws):
    """Up or down by 5% to 30%, and by at least 25 in the last digit."""
    step = last_digit(digits)
    change = max(digits * draws.between(5, 30) / Decimal(100), 25 * step).quantize(step)
    return digits - change if change < digits and draws.chance(50) else digits + change
