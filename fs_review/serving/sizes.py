"""Estimates of the memory that a built task takes."""

from fs_review.task import HostedTask


def estimated_size(task: HostedTask) -> int:
    return 8_192 + 16 * len(task.prompt)
