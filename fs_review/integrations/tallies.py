"""What one episode adds to an evaluation's figures, and those figures. It needs no framework."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, TypedDict

from fs_review.integrations.episode import Episode
from fs_review.reconcile.report import Evidence


class Tally(TypedDict):
    submitted: bool
    exact: bool
    # None unless a review of a clean set was submitted.
    false_alarm: bool | None
    # None unless a reconciliation was submitted.
    false_matches: int | None
    # Counts of the key's defects or exceptions, by kind.
    present: dict[str, int]
    found: dict[str, int]


def tally(episode: Episode) -> Tally:
    task = episode.task
    arguments, grade = episode.graded or ({}, None)
    details = grade.details if grade else {}
    if task.submit_tool.name == "submit_findings":
        present = [defect["kind"] for defect in task.grade(task.answer).details["found"]]
        found = [defect["kind"] for defect in details.get("found", [])]
    else:
        # Not from the details, which list only the first of a long run of misses.
        true = _evidence(task.answer)
        present = [exception.type for exception in true]
        found = [exception.type for exception in true & _evidence(arguments)]
    return Tally(
        submitted=grade is not None,
        exact=episode.reward == 1,
        false_alarm=bool(details["invented"]) if details.get("clean") else None,
        false_matches=details.get("false_matches"),
        present=dict(Counter(sorted(present))),
        found=dict(Counter(sorted(found))),
    )


def figures(tallies: Sequence[Tally]) -> dict[str, float]:
    """A figure with nothing behind it, such as false alarms without a clean set, is left out."""
    observations: dict[str, list[int | None]] = {
        "exact_rate": [each["exact"] for each in tallies],
        "no_submission_rate": [not each["submitted"] for each in tallies],
        "false_alarm_rate": [each["false_alarm"] for each in tallies],
        "false_matches": [each["false_matches"] for each in tallies],
    }
    result = {}
    for name, values in observations.items():
        if known := [value for value in values if value is not None]:
            result[name] = sum(known) / len(known)
    present: Counter[str] = Counter()
    found: Counter[str] = Counter()
    for each in tallies:
        present.update(each["present"])
        found.update(each["found"])
    return result | {f"recall_{kind}": found[kind] / present[kind] for kind in sorted(present)}


def _evidence(report: dict[str, Any]) -> set[Evidence]:
    return {Evidence.of(**exception) for exception in report.get("exceptions", [])}
