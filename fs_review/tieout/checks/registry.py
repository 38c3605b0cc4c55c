"""How a check joins the list."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from fs_review.tieout.checks.facts import Facts
from fs_review.tieout.checks.tie import Tie
from fs_review.tieout.model import Statements

TieFinder = Callable[[Facts], Iterable[Tie]]


@dataclass(frozen=True, slots=True)
class Check:
    kind: str
    # The lowest level whose prompt lists it.
    level: int
    # What is wrong when it breaks, in one line.
    rule: str
    # What a set must print for the check to run.
    needs: str
    find: TieFinder
    # The rule as it reads for the four small statements.
    small_rule: str
    # The generator version that brought it in. Tasks of earlier versions never see it.
    since: int


CHECKS: dict[str, Check] = {}


def check(
    *, level: int, rule: str, needs: str, small_rule: str = "", since: int = 1
) -> Callable[[TieFinder], TieFinder]:
    """Register a function as the check of the defect kind that it is named after."""

    def register(find: TieFinder) -> TieFinder:
        kind = find.__name__
        CHECKS[kind] = Check(kind, level, rule, needs, find, small_rule or rule, since)
        return find

    return register


def find_ties(statements: Statements, checks: Iterable[Check] | None = None) -> list[Tie]:
    """Every comparison that the checks can make on these statements, broken or not."""
    facts = Facts(statements)
    ties = []
    for entry in CHECKS.values() if checks is None else checks:
        for tie in entry.find(facts):
            tie.kind = entry.kind
            ties.append(tie)
    return ties
