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
    # The rule without its advice to an agent on which kind to report.
    plain_rule: str


def check(
    *, rule: str, needs: str, small_rule: str = "", advice: str = ""
) -> Callable[[TieFinder], Check]:
    """Make a function the check of the kind that it is named after. It runs only where listed."""
    advised = f"{rule}; {advice}" if advice else rule
    return lambda find: Check(find.__name__, advised, needs, find, small_rule or advised, rule)
