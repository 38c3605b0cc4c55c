"""How every command writes a file: whole or not at all, and over no file but its own."""

import os
import re
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from fs_review.core.errors import InputError

# Tells from a file's content whether the same command wrote it.
Recogniser = Callable[[Path], bool]

_OPENING_BYTES = 4096


def begins_with(pattern: bytes) -> Recogniser:
    """For a format that is known by its opening. `pattern` is a regular expression."""

    def is_own(path: Path) -> bool:
        with path.open("rb") as file:
            return re.match(pattern, file.read(_OPENING_BYTES), re.DOTALL) is not None

    return is_own


@contextmanager
def output_file(path: Path, *, is_own: Recogniser, private: bool = True) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` when the block ends without an exception.

    A `private` one is readable by its owner alone, as whatever holds a user's data must be.
    Raises InputError if another's file is in the way, and for any OSError, such as a full disk.
    """
    with writing_to(path):
        if path.exists() and not path.is_file():
            # A pipe or a device, such as /dev/stdout, holds nothing to lose.
            with path.open("wb") as stream:
                yield stream
            return
        _require_replaceable(path, is_own)
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".fs-review-{secrets.token_hex(8)}.partial")
        mode = 0o600 if private else 0o666
        try:
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                yield file
            # Some file systems report a full disk only here.
            with draft.open("ab") as written:
                os.fsync(written.fileno())
            _require_replaceable(path, is_own)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def write_text(path: Path, text: str, *, is_own: Recogniser, private: bool = True) -> None:
    with output_file(path, is_own=is_own, private=private) as file:
        file.write(text.encode("utf-8", "replace"))


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None


def _require_replaceable(path: Path, is_own: Recogniser) -> None:
    if not path.exists():
        return
    if not os.access(path, os.W_OK):
        raise InputError(f"cannot write {path}: it is read-only")
    # An empty file is what `mktemp` leaves.
    if path.stat().st_size and not is_own(path):
        raise InputError(
            f"{path} exists, and this command did not write it; name another file, or remove it"
        )
