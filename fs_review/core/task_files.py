"""Imported tasks on disk: one versioned JSON file each, named by a digest of its content."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from fs_review.core.errors import InputError, shown
from fs_review.core.output_files import begins_with, write_text, writing_to
from fs_review.core.seeding import digest
from fs_review.core.sources import Source
from fs_review.core.validation import validated

FORMAT = 1
LARGEST_FILE = 256 * 2**20

_IS_TASK_FILE = begins_with(rb'\{"format": \d+, "environment": ')


@dataclass(frozen=True, slots=True)
class TaskFile:
    id: str
    environment: str
    task: dict[str, Any]
    # Absent where the task holds its source's own names and figures.
    source: Source | None = None


def write_task_file(
    folder: Path, environment: str, task: dict[str, Any], source: Source | None = None
) -> Path:
    task_id = digest(task)
    content = {"format": FORMAT, "environment": environment, "id": task_id, "task": task}
    text = json.dumps(content | ({"source": asdict(source)} if source else {}))
    if len(text) > LARGEST_FILE:
        raise InputError(f"the task file would be larger than {LARGEST_FILE >> 20} MiB")
    with writing_to(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = folder / f"{task_id}.json"
    write_text(path, text, is_own=_IS_TASK_FILE)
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
    stored = validated(TaskFile, data, f"the task file {path}")
    # An edited figure would leave the stored key wrong.
    if digest(stored.task) != stored.id:
        raise InputError(f"{path} was changed after it was imported; import it again")
    return stored
