"""Worked solutions, for supervised training. They cite only what the statements print."""

from typing import Any

from fs_review.core.episode import Episode
from fs_review.core.task import Task
from fs_review.review.task import ReviewTask


def solve(task: Task, episode: Episode) -> dict[str, Any]:
    """Reads every section, since skipping one would take knowledge of where the defects are."""
    if task.working_tools:
        for line in episode.call("list_sections", {}).text.splitlines():
            episode.call("read_section", {"section": int(line.partition(".")[0])})
    return task.answer


def explain(task: Task) -> str:
    """Without each defect's cause, which only its planter knows."""
    assert isinstance(task, ReviewTask)
    broken = sorted(
        (each for defect in task.defects for each in defect.breaks),
        key=lambda each: task.kinds.index(each.kind) if each.kind in task.kinds else -1,
    )
    lines = [f"- {each.kind}: {each.workings}" for each in broken if each.kind in task.kinds]
    if not lines:
        return "Every listed rule holds."
    return "\n".join(["These rules do not hold:", *lines, "Every other listed rule holds."])
