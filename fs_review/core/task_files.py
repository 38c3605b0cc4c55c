"""Imported tasks on disk: one versioned JSON file each, named by a digest of its content."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fs_review.core.errors import InputError, shown
from fs_review.core.output_files import begins_with, write_text, writing_to
from fs_review.core.seeding import digest

FORMAT = 1
LARGEST_FILE = 256 * 2**20


@dataclass(frozen=True, slots=True)
class TaskFile:
    id: str
    environment: str
    task: dict[str, Any]


def write_task_file(folder: Path, environment: str, task: dict[str, Any]) -> Path:
    """Writing the same task again changes nothing, and no other task is overwritten."""
    task_id = digest(task)
    text = json.dumps({"format": FORMAT, "environment": environment, "id": task_id, "task": task})
    if len(text) > LARGEST_FILE:
        raise InputError(f"the task file would be larger than {LARGEST_FILE >> 20} MiB")
    with writing_to(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = folder / f"{task_id}.json"
    write_text(path, text, is_own=begins_with(rb'\{"format": \d+, "environment": '))
    return path


def read_task_file(path: Path) -> TaskFile:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise InputError(f"it is larger than {LARGEST_FILE >> 20} MiB")
        data = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"{path} cannot be read as a task file: {error}") from None
    if not isinstance(data, dict) or "format" not in data:
        raise InputError(f"{path} is not a task file: it has no format version")
    if data["format"] != FORMAT:
        raise InputError(f"{path} has format {shown(data['format'])}; this release reads {FORMAT}")
    # An edited figure would leave the stored key wrong.
    if not isinstance(data.get("task"), dict) or digest(data["task"]) != data.get("id"):
        raise InputError(f"{path} was changed after it was imported; import it again")
    return TaskFile(data["id"], str(data.get("environment")), data["task"])
