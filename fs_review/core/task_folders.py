"""A folder of imported tasks, which is a split. An import changes it all at once, or not at all.

New tasks gather in a hidden draft. Renaming the draft commits the import. Until its files have
been moved out, the folder does not open, and the next import finishes the move.
"""

import os
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from fs_review.core.environment import Environment, Split
from fs_review.core.errors import InputError
from fs_review.core.output_files import writing_to
from fs_review.core.sources import Source, require_apart
from fs_review.core.spec import LEVEL_SPLIT
from fs_review.core.task_files import TaskFile, read_task_file, write_task_file

_PREFIX = ".fs-review-"
_DRAFT, _COMMITTED = ".draft", ".committed"
_REPLACED = "replaced.txt"
_TASK_FILES = f"{'[0-9a-f]' * 16}.json"
_ABANDONED_SECONDS = 3_600


def split_name(folder: Path) -> str:
    return Path(os.path.abspath(folder)).name


def task_paths(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder of task files")
    if any(folder.glob(f"{_PREFIX}*{_COMMITTED}")):
        raise InputError(f"an import into {folder} was interrupted; run it again")
    if paths := _visible_files(folder):
        return paths
    if not os.access(folder, os.R_OK):
        raise InputError(f"{folder} is readable by its owner alone")
    raise InputError(f"{folder} holds no task files; make some with fs-review import")


def source_of(stored: TaskFile, environments: Iterable[Environment]) -> Source:
    if stored.source:
        return stored.source
    host = next((each for each in environments if each.name == stored.environment), None)
    if host and host.stored_source:
        return host.stored_source(stored.task)
    return Source.of([(stored.id, 1)])


class Draft:
    """The tasks of one import. Nothing is in the folder until `importing_into` ends."""

    def __init__(self, folder: Path, draft: Path, environments: Sequence[Environment]) -> None:
        self._folder, self._draft, self._environments = folder, draft, environments
        self._sources: list[Source] = []
        self._other_side = dict(self._neighbours())
        self.names: set[str] = set()
        # Tasks from an earlier import of the same books. It is known once the import has ended.
        self.replaced: list[str] = []

    def add(self, environment: str, source: Source, tasks: Iterable[dict[str, Any]]) -> None:
        for neighbour, sources in self._other_side.items():
            require_apart(str(self._folder), [source], str(neighbour), sources)
        self._sources.append(source)
        written = [write_task_file(self._draft, environment, task, source) for task in tasks]
        # Not even a file's time may mark the clean task.
        now = time.time()
        for path in written:
            os.utime(path, (now, now))
        self.names.update(path.name for path in written)

    def commit(self) -> None:
        for path in _visible_files(self._folder):
            if path.name not in self.names and self._is_corrected(path):
                self.replaced.append(path.name)
        (self._draft / _REPLACED).write_bytes(b"/".join(map(os.fsencode, self.replaced)))
        self._draft.rename(self._draft.with_suffix(_COMMITTED))

    def _is_corrected(self, path: Path) -> bool:
        try:
            earlier = source_of(read_task_file(path), self._environments)
        except InputError as error:
            raise InputError(f"{error}. Remove it, or import into another folder") from None
        return any(source.corrects(earlier) for source in self._sources)

    def _neighbours(self) -> Iterator[tuple[Path, list[Source]]]:
        """The folders beside this one that are on the other side of train and test."""
        folder = Path(os.path.abspath(self._folder))
        for name in sorted(os.listdir(folder.parent) if os.access(folder.parent, os.R_OK) else []):
            if name.startswith(".") or Split(name).type == Split(folder.name).type:
                continue
            sources: dict[Source, None] = {}
            with suppress(OSError):
                for path in sorted(folder.with_name(name).glob(_TASK_FILES)):
                    with suppress(InputError):
                        sources[source_of(read_task_file(path), self._environments)] = None
            yield folder.with_name(name), list(sources)


@contextmanager
def importing_into(folder: Path, environments: Sequence[Environment]) -> Iterator[Draft]:
    """Raises InputError, and leaves the folder as it was, if the import cannot be completed."""
    _require_free_name(folder, environments)
    with writing_to(folder):
        is_new = not folder.exists()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        _settle(folder)
        path = Path(tempfile.mkdtemp(_DRAFT, _PREFIX, folder))
        try:
            yield (draft := Draft(folder, path, environments))
            draft.commit()
        finally:
            shutil.rmtree(path, ignore_errors=True)
            _settle(folder)
            if is_new and not any(folder.iterdir()):
                folder.rmdir()


def _require_free_name(folder: Path, environments: Sequence[Environment]) -> None:
    name = split_name(folder)
    built_in = (split.name for environment in environments for split in environment.splits)
    if name in built_in or LEVEL_SPLIT.fullmatch(name):
        raise InputError(
            f"{name} is the name of a built-in split; name the folder"
            f" {name.partition('-')[0]}-books, say"
        )


def _settle(folder: Path) -> None:
    """Finish each committed import, and clear away the drafts of imports that were killed."""
    for committed in folder.glob(f"{_PREFIX}*{_COMMITTED}"):
        # Another import may be finishing it too.
        with suppress(FileNotFoundError):
            for name in filter(None, (committed / _REPLACED).read_bytes().split(b"/")):
                (folder / os.fsdecode(name)).unlink(missing_ok=True)
        for path in sorted(committed.glob(_TASK_FILES)):
            with suppress(FileNotFoundError):
                path.replace(folder / path.name)
        shutil.rmtree(committed, ignore_errors=True)
    for draft in folder.glob(f"{_PREFIX}*{_DRAFT}"):
        with suppress(FileNotFoundError):
            if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
                shutil.rmtree(draft)


def _visible_files(folder: Path) -> list[Path]:
    """macOS leaves a `._x.json` beside each file that it copies to another file system."""
    return sorted(folder.glob("[!.]*.json"))
