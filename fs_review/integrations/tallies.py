"""What one episode adds to an evaluation's figures, and those figures. It needs no framework."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any, TypedDict

from fs_review.core.environment import Environment
from fs_review.core.episode import Episode
from fs_review.core.task import Task


class Tally(TypedDict):
    submitted: bool
    exact: bool
    # Submissions that were sent back for their form.
    malformed: int
    # Those of the environment's own figures that this episode says something of.
    metrics: dict[str, float]
    # How many things there were to find and how many were found, by kind.
    present: dict[str, int]
    found: dict[str, float]


def graded_details(episode: Episode) -> dict[str, Any] | None:
    result = episode.result
    return None if result is None or result.truncated else result.details


def tally(environment: Environment, task: Task, episode: Episode) -> Tally:
    details = graded_details(episode)
    if details is None:
        by_kind = {kind: {"planted": n, "found": 0} for kind, n in Counter(task.planted).items()}
        metrics = {}
    else:
        by_kind = details["by_kind"]
        metrics = {name: metric(details) for name, metric in environment.metrics.items()}
    return Tally(
        submitted=details is not None,
        exact=episode.reward == 1,
        malformed=episode.malformed,
        metrics={name: float(value) for name, value in metrics.items() if value is not None},
        present={kind: counts["planted"] for kind, counts in by_kind.items()},
        found={kind: counts["found"] for kind, counts in by_kind.items()},
    )


def figures(tallies: Sequence[Tally]) -> dict[str, float]:
    """A figure with nothing behind it, such as false alarms without a clean set, is left out."""
    observations: defaultdict[str, list[float]] = defaultdict(list)
    present: Counter[str] = Counter()
    found: Counter[str] = Counter()
    for each in tallies:
        common = {"exact_rate": each["exact"], "no_submission_rate": not each["submitted"]}
        for name, value in {**common, **each["metrics"]}.items():
            observations[name].append(value)
        present.update(each["present"])
        found.update(each["found"])
    means = {name: fmean(values) for name, values in observations.items()}
    return means | {f"recall_{kind}": found[kind] / n for kind, n in sorted(present.items()) if n}
