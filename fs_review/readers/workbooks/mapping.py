"""The mapping file: what a user says about the parts of a spreadsheet that could not be placed."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, StrictBool, with_config

from fs_review.core.errors import InputError, shown
from fs_review.core.validation import validated
from fs_review.readers.dates import read_period
from fs_review.readers.engine import labels

FORMAT = 1
IGNORE = "ignore"
_LARGEST_FILE = 2**20


def comparable(name: object) -> str:
    return " ".join(str(name).casefold().replace("’", "'").split()).rstrip(":")


def statement_kind(name: str) -> labels.Kind | None:
    is_note = comparable(name) == "note"
    return "note" if is_note else labels.title_kind(name) or labels.short_title_kind(name)


def _one_of(is_valid: Callable[[str], object], wanted: str) -> BeforeValidator:
    def checked(value: object) -> str:
        if (text := comparable(value)) == IGNORE or is_valid(text):
            return text
        raise ValueError(f'{shown(value)} must be {wanted}, or "{IGNORE}"')

    return BeforeValidator(checked)


_Name = Annotated[str, AfterValidator(comparable)]
_Title = Annotated[str, _one_of(statement_kind, 'a usual title, such as "Balance sheet", "note"')]
_Period = Annotated[str, _one_of(lambda x: read_period(x).year, 'a period, such as "March 2025"')]
_Label = Annotated[str, _one_of(labels.is_known, 'a usual label, such as "Net income"')]


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class Sections:
    format: Literal[1] = 1
    # Whether every figure is rounded to its last digit. None leaves it to the file.
    rounded: StrictBool | None = None
    statements: dict[_Name, _Title] = field(default_factory=dict)
    columns: dict[_Name, _Period] = field(default_factory=dict)
    lines: dict[_Name, _Label] = field(default_factory=dict)
    totals: dict[_Name, Annotated[list[str], Field(min_length=1)]] = field(default_factory=dict)


class Mapping:
    def __init__(self, path: Path | None = None) -> None:
        self.path = path
        self.sections = validated(Sections, _read(path), str(path)) if path else Sections()
        tables = {key: x for key, x in vars(self.sections).items() if isinstance(x, dict)}
        self._unused = {(section, name): None for section, x in tables.items() for name in x}

    def look_up(self, section: str, *names: str) -> Any:
        """The entry for the first of these names that has one, or None."""
        entries = getattr(self.sections, section)
        for name in map(comparable, names if entries else ()):
            if name in entries:
                self._unused.pop((section, name), None)
                return entries[name]
        return None

    def require_all_used(self, source: str) -> None:
        for section, name in self._unused:
            raise InputError(
                f"{self.path}: [{section}] has {shown(name)}, which is not in {source}"
            )


def _read(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = file.read(_LARGEST_FILE + 1)
        if len(content) > _LARGEST_FILE:
            raise InputError(f"it is larger than {_LARGEST_FILE >> 20} MiB")
        is_wide = content.startswith((b"\xff\xfe", b"\xfe\xff"))
        text = "\n".join(content.decode("utf-16" if is_wide else "utf-8-sig").splitlines())
        data = {key.casefold(): value for key, value in tomllib.loads(text).items()}
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"{path} cannot be read as a TOML mapping file: {error}") from None
    if "format" not in data:
        raise InputError(f"{path} must start with the line: format = {FORMAT}")
    if data["format"] != FORMAT:
        raise InputError(f"{path} has format {shown(data['format'])}; this release reads {FORMAT}")
    return data
