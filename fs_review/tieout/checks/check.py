"""A check: a rule in words, and the comparisons that it makes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from fs_review.tieout.checks.facts import Facts
from fs_review.tieout.checks.tie import Tie

TieFinder = Callable[[Facts], Iterable[Tie]]


@dataclass(frozen=True, slots=True, eq=False)
class Check:
    kind: str
    # What is wrong when it breaks, in one line.
    rule: str
    # What a set must print for the check to run.
    needs: str
    find: TieFinder
    # The rule as it reads for the four small statements.
    small_rule: str


def check(*, rule: str, needs: str, small_rule: str = "") -> Callable[[TieFinder], Check]:
    """Make a function the check of the kind that it is named after. It runs only where listed."""
    return lambda find: Check(find.__name__, rule, needs, find, small_rule or rule)
