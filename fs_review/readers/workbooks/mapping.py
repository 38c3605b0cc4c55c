"""The mapping file: what a user says about the parts of a spreadsheet that could not be placed."""

import tomllib
from collections.abc import Mapping as Table
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fs_review.core.errors import InputError, shown
from fs_review.readers.workbooks import labels
from fs_review.readers.workbooks.dates import read_period

FORMAT = 1
IGNORE = "ignore"
_LARGEST_FILE = 2**20
_SECTIONS = ("statements", "columns", "lines", "totals")


def comparable(name: str) -> str:
    return " ".join(name.casefold().replace("’", "'").split()).rstrip(":")


@dataclass(frozen=True, slots=True)
class Mapping:
    path: str = ""
    # Whether every figure is rounded to its last digit. None leaves it to the captions.
    rounded: bool | None = None
    sections: Table[str, Table[str, Any]] = field(default_factory=dict)
    _used: set[tuple[str, str]] = field(default_factory=set)

    def look_up(self, section: str, *names: str) -> Any:
        """The entry for the first of these names that has one, or None."""
        entries = self.sections.get(section, {})
        for name in map(comparable, names if entries else ()):
            if name in entries:
                self._used.add((section, name))
                return entries[name]
        return None

    def require_all_used(self, source: str) -> None:
        for section, entries in self.sections.items():
            for name in entries:
                if (section, name) not in self._used:
                    raise InputError(
                        f"{self.path}: [{section}] has {shown(name)}, which is not in {source}"
                    )


def statement_kind(name: str) -> labels.Kind | None:
    if comparable(name) == "note":
        return "note"
    return labels.title_kind(name) or labels.short_title_kind(name)


def read_mapping(path: Path) -> Mapping:
    try:
        with path.open("rb") as file:
            content = file.read(_LARGEST_FILE + 1)
        if len(content) > _LARGEST_FILE:
            raise InputError(f"it is larger than {_LARGEST_FILE >> 20} MiB")
        is_wide = content.startswith((b"\xff\xfe", b"\xfe\xff"))
        text = content.decode("utf-16" if is_wide else "utf-8-sig")
        data = tomllib.loads("\n".join(text.splitlines()))
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"{path} cannot be read as a TOML mapping file: {error}") from None
    data = {key.casefold(): value for key, value in data.items()}
    version = data.pop("format", None)
    if version is None:
        raise InputError(f"{path} must start with the line: format = {FORMAT}")
    if version != FORMAT or isinstance(version, bool):
        raise InputError(f"{path} has format {shown(version)}; this release reads {FORMAT}")
    rounded = data.pop("rounded", None)
    if rounded is not None and not isinstance(rounded, bool):
        raise InputError(f"{path}: rounded must be true or false")
    sections = {}
    for section, entries in data.items():
        if section not in _SECTIONS or not isinstance(entries, dict):
            known = ", ".join(f"[{name}]" for name in _SECTIONS)
            raise InputError(f"{path} has {shown(section)}; it may have rounded, {known}")
        for name, value in entries.items():
            if fault := _fault(section, value):
                raise InputError(f"{path}: {shown(name)} in [{section}] {fault}")
        sections[section] = {
            comparable(name): value if section == "totals" else comparable(str(value))
            for name, value in entries.items()
        }
    return Mapping(str(path), rounded, sections)


def _fault(section: str, value: object) -> str | None:
    if section == "totals":
        is_list = isinstance(value, list) and value and all(isinstance(x, str) for x in value)
        return None if is_list else 'must be a list of labels, such as ["Sales", "-Returns"]'
    text = comparable(str(value))
    checks = {
        "statements": (statement_kind(text), 'a usual title, such as "Balance sheet", or "note"'),
        "columns": (read_period(text).year, 'a period, such as "Year ended 31 March 2025"'),
        "lines": (labels.is_known(labels.plain(text)), 'a usual label, such as "Net income"'),
    }
    is_valid, wanted = checks[section]
    return None if is_valid or text == IGNORE else f'must be {wanted}, or "{IGNORE}"'
