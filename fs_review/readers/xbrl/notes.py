"""Small tables of figures drawn from the notes, in the units of the statement that they support."""

from collections.abc import Iterable
from decimal import Decimal

from fs_review.readers.xbrl.facts import Fact
from fs_review.readers.xbrl.grid import printed_text
from fs_review.readers.xbrl.statement import plain
from fs_review.tieout.model import Figure

_UNIT_NAMES = {10**3: "thousands", 10**6: "millions", 10**9: "billions"}


def finest(facts: Iterable[Fact]) -> Fact | None:
    """Prose often repeats a table's figure with fewer digits."""
    return min(facts, key=lambda fact: fact.precision if fact.digits else 0, default=None)


def in_units(fact: Fact, scale: Decimal | int, sign: int = 1) -> Figure:
    """A figure printed as "$1.2 billion" becomes 1,200 with a step of 100."""
    step = _tidy(fact.precision / scale) if fact.digits else Decimal(1)
    value = (sign * fact.amount / scale).quantize(min(step, Decimal(1))) + 0
    return Figure(plain(value), plain(step) if fact.digits else 0, max(1, int(scale)))


def row_label(fact: Fact) -> str | None:
    """The label of the table row in which a fact stands. None for a fact in a sentence."""
    row = next(fact.element.iterancestors("{*}tr"), None)
    texts = (printed_text(cell) for cell in (() if row is None else row))
    label = next(filter(None, texts), "")
    return label if 2 < len(label) <= 120 and label[0].isalpha() else None


def units_text(scale: Decimal | int) -> str:
    name = _UNIT_NAMES.get(int(scale))
    return f"(in {name})" if name else ""


def _tidy(number: Decimal) -> Decimal:
    return Decimal(int(number)) if number == int(number) else number.normalize()
