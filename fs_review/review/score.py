"""The `submit_findings` tool, and F1 over defects."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from fs_review.core.errors import InvalidSubmission
from fs_review.core.grade import Grade, f1_scores
from fs_review.core.tools import ItemLimit, Tool, closed_object
from fs_review.tieout.key import Defect, json_number
from fs_review.tieout.model import size

_LARGEST_DIFFERENCE = 10**18
# A model that subtracts in floating point may send 0.15000000000000002 for 0.15.
_FLOAT_NOISE = Decimal("1e-6")


@lru_cache(maxsize=1024)
def submit_findings(kinds: tuple[str, ...]) -> Tool:
    """The submit tool of a task that lists these kinds. It accepts no other."""
    finding = closed_object(
        "difference",
        "explanation",
        kind={
            "type": "string",
            "enum": sorted(kinds),
            "description": "One of the kinds that the task lists.",
        },
        difference={
            "type": ["number", "null"],
            "description": "The size of the gap, in the units printed.",
        },
        explanation={"type": ["string", "null"], "description": "Optional, and never graded."},
    )
    findings = {
        "type": "array",
        "description": "One entry for each defect found.",
        "items": finding,
    }
    return Tool(
        "submit_findings",
        "Submit your findings and end the review. An empty list says that everything ties out.",
        closed_object(findings=findings),
        (ItemLimit("max_findings", 1_000, "findings in a submission", ("findings",)),),
    )


# From the kinds reported and the kinds planted to a reward, as in grading.py.
KindGrader = Callable[[list[str], list[str]], float]


class Finding(NamedTuple):
    kind: str
    difference: Decimal | None

    def to_json(self) -> dict[str, Any]:
        difference = None if self.difference is None else json_number(self.difference)
        return {"kind": self.kind, "difference": difference}


def parse_findings(submission: dict[str, Any]) -> list[Finding]:
    return [
        Finding(entry["kind"], _size(entry.get("difference"), position))
        for position, entry in enumerate(submission["findings"])
    ]


def grade_findings(
    findings: Sequence[Finding], defects: Sequence[Defect], *, by_kind_alone: bool
) -> Grade:
    if by_kind_alone:
        findings = [Finding(finding.kind, None) for finding in findings]
    # The kinds under which each defect was reported.
    matched: list[set[str]] = [set() for _ in defects]
    invented = []
    for finding in dict.fromkeys(findings):
        hits = [i for i, defect in enumerate(defects) if _names(finding, defect, by_kind_alone)]
        for index in hits:
            matched[index].add(finding.kind)
        if not hits:
            invented.append(finding)
    outcomes = list(zip(defects, matched, strict=True))
    found = [_to_json(defect) | {"matched": sorted(kinds)} for defect, kinds in outcomes if kinds]
    missed = [_to_json(defect) for defect, kinds in outcomes if not kinds]
    scores = f1_scores(len(found), len(missed), len(invented))
    invented.sort(key=lambda finding: (finding.kind, finding.difference or 0))
    return Grade(
        float(scores.f1),
        {
            "precision": float(scores.precision),
            "recall": float(scores.recall),
            "clean": not defects,
            "found": found,
            "missed": missed,
            "invented": [finding.to_json() for finding in invented],
            "by_kind": _by_kind(outcomes),
        },
    )


def _by_kind(outcomes: Sequence[tuple[Defect, set[str]]]) -> dict[str, dict[str, int]]:
    """A defect found through another check earns its reward, and no credit for its own kind."""
    counts: dict[str, dict[str, int]] = {}
    for defect, kinds in outcomes:
        count = counts.setdefault(defect.kind, {"planted": 0, "found": 0})
        count["planted"] += 1
        count["found"] += defect.kind in kinds
    return dict(sorted(counts.items()))


def _size(difference: float | Decimal | None, position: int) -> Decimal | None:
    if difference is None:
        return None
    # NaN fails the first test, as it does not equal itself.
    if difference != difference or not -_LARGEST_DIFFERENCE <= difference <= _LARGEST_DIFFERENCE:
        raise InvalidSubmission(
            f"findings[{position}].difference must be a finite number no larger than 1e18"
        )
    return abs(Decimal(str(difference))).quantize(_FLOAT_NOISE)


def _names(finding: Finding, defect: Defect, by_kind_alone: bool) -> bool:
    return any(
        broken.kind == finding.kind
        and (
            by_kind_alone
            or (
                finding.difference is not None
                and size(finding.difference - broken.difference) <= broken.tolerance
            )
        )
        for broken in defect.breaks
    )


def _to_json(defect: Defect) -> dict[str, Any]:
    return {
        "kind": defect.kind,
        "difference": json_number(defect.breaks[0].difference),
        "cause": defect.cause,
        "breaks": [broken.to_json() for broken in defect.breaks],
    }
