"""What calamine does not tell about a workbook: its real size, its faulty cells, its styles."""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from lxml import etree

from fs_review.core.errors import InputError
from fs_review.readers.tables.sheet import (
    LARGEST_UNZIPPED,
    MOST_CELLS,
    MOST_ROWS,
    Style,
    column_letters,
)

# Stands in a cell whose formula no spreadsheet has worked out.
UNSAVED_FORMULA = "#NO SAVED VALUE"

_CHUNK = 2**22
_LARGEST_INDEX = 2**25
_ADDRESS = re.compile(rb' r=["\']([A-Za-z]{1,7})(\d{1,10})["\']')
# A cell that has only a style closes itself, and takes no room.
_FILLED = re.compile(_ADDRESS.pattern + rb"[^>/]*>")
# A sheet with no address past column Z or row 1,499,999 is within the limits, and is not measured.
_FAR = re.compile(rb' r=["\'][A-Za-z](?:[A-Za-z]|(?!1[0-4]\d{5}["\'])\d{7})')
_CELL = re.compile(rb"<(?:\w+:)?c( [^>/]*)>(.*?)</(?:\w+:)?c>", re.DOTALL)
_VALUE = re.compile(rb"<(?:\w+:)?v(?: [^>/]*)?>([^<]+)")
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_MAYBE_UNSAVED = re.compile(rb"f>(?!<(?:\w+:)?v>[^<])")
_BUILT_IN_FORMATS = {
    **dict.fromkeys(("1", "3", "5", "6", "37", "38", "41", "42"), "0"),
    **dict.fromkeys(("2", "4", "7", "8", "39", "40", "43", "44"), "0.00"),
    "9": "0%",
    "10": "0.00%",
}


class Package:
    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        with self._reading():
            self._zip = zipfile.ZipFile(io.BytesIO(data))
            if sum(member.file_size for member in self._zip.infolist()) > LARGEST_UNZIPPED:
                raise InputError(
                    f"{path} unzips to more than the limit of {LARGEST_UNZIPPED >> 20:,} MiB"
                )
            self._parts = {name.replace("\\", "/").lower(): name for name in self._zip.namelist()}
            if "xl/workbook.xml" not in self._parts:
                raise InputError(f"{path} is no .xlsx workbook; save it as one, or as CSV")
            # A part that is larger than it claims fails its checksum here.
            if damaged := self._zip.testzip():
                raise InputError(f"{path} is a damaged workbook: {damaged} fails its checksum")
            self.worksheets = self._find_worksheets()

    def survey(self, sheet: str) -> dict[int, dict[int, str]]:
        """Refuse a sheet past the limits. Return, by row and column, the errors and unsaved
        formulas, which calamine would pass off as empty cells."""
        faults: dict[int, dict[int, str]] = {}
        is_measured = False
        for chunk in self._chunks(sheet):
            if not is_measured and _FAR.search(chunk):
                self._measure(sheet)
                is_measured = True
            if b'"e"' in chunk or _MAYBE_UNSAVED.search(chunk):
                for attributes, content in _CELL.findall(chunk):
                    if (text := _fault(attributes, content)) and (at := _position(attributes)):
                        faults.setdefault(at[0], {})[at[1]] = text
        return faults

    def _measure(self, sheet: str) -> None:
        height = width = 0
        for chunk in self._chunks(sheet):
            if addresses := _FILLED.findall(chunk):
                letters, rows = zip(*addresses, strict=True)
                width = max(width, 1 + max(map(_column_index, set(letters))))
                height = max(height, *map(int, set(rows)))
            if height > MOST_ROWS or height * width > MOST_CELLS:
                raise InputError(
                    f"{self.path}, sheet {sheet!r}, reaches {column_letters(width - 1)}{height},"
                    f" past the limit of {MOST_ROWS:,} rows or {MOST_CELLS:,} cells"
                )

    def styles(self, sheet: str) -> dict[tuple[int, int], Style]:
        if "xl/styles.xml" not in self._parts:
            return {}
        with self._reading():
            root = self._xml("xl/styles.xml")
            codes = _BUILT_IN_FORMATS | {
                entry.get("numFmtId", ""): entry.get("formatCode", "")
                for entry in root.iterfind("{*}numFmts/{*}numFmt")
            }
            known = [_style(entry, codes) for entry in root.iterfind("{*}cellXfs/{*}xf")]
        styles = {}
        for chunk in self._chunks(sheet):
            for attributes, _ in _CELL.findall(chunk):
                index = re.search(rb' s="(\d{1,9})"', attributes)
                if index and int(index[1]) < len(known) and (at := _position(attributes)):
                    styles[at] = known[int(index[1])]
        return styles

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except (
            zipfile.BadZipFile,
            zlib.error,
            etree.XMLSyntaxError,
            EOFError,
            KeyError,
            OSError,
            RuntimeError,
            ValueError,
        ) as error:
            raise InputError(f"{self.path} is a damaged workbook, or cut short: {error}") from None

    def _xml(self, part: str) -> etree._Element:
        if self._zip.getinfo(self._parts[part]).file_size > _LARGEST_INDEX:
            raise InputError(f"{self.path}: {part} unzips to more than {_LARGEST_INDEX >> 20} MiB")
        parser = etree.XMLParser(resolve_entities=False, no_network=True)
        return etree.fromstring(self._zip.read(self._parts[part]), parser)

    def _find_worksheets(self) -> dict[str, str]:
        targets = {
            link.get("Id"): posixpath.normpath(posixpath.join("/xl", link.get("Target", "")))
            for link in self._xml("xl/_rels/workbook.xml.rels")
            if link.get("Type", "").endswith("/worksheet")
        }
        return {
            sheet.get("name", ""): self._parts[targets[link][1:].lower().replace("xl/xl/", "xl/")]
            for sheet in self._xml("xl/workbook.xml").iterfind("{*}sheets/{*}sheet")
            for key in sheet.attrib
            if str(key).endswith("}id") and (link := sheet.get(key)) in targets
        }

    def _chunks(self, sheet: str) -> Iterator[bytes]:
        """The sheet's XML, cut between rows."""
        rest = b""
        with self._reading(), self._zip.open(self.worksheets[sheet]) as part:
            while block := part.read(_CHUNK):
                whole, end, rest = (rest + block).rpartition(b"row>")
                if len(rest) > _LARGEST_INDEX:
                    raise InputError(f"{self.path}: a row unzips past {_LARGEST_INDEX >> 20} MiB")
                yield whole + end
        yield rest


def _column_index(letters: bytes) -> int:
    index = 0
    for letter in letters.upper():
        index = index * 26 + letter - ord("A") + 1
    return index - 1


def _position(attributes: bytes) -> tuple[int, int] | None:
    address = _ADDRESS.search(attributes)
    return (int(address[2]), _column_index(address[1])) if address else None


def _fault(attributes: bytes, content: bytes) -> str | None:
    value = _VALUE.search(content)
    if b't="e"' in attributes:
        return value[1].decode(errors="replace") if value else "#N/A"
    # A formula that gives "" is saved with the type "str".
    if not value and b't="str"' not in attributes and _FORMULA.search(content):
        return UNSAVED_FORMULA
    return None


def _style(entry: etree._Element, codes: dict[str, str]) -> Style:
    alignment = entry.find("{*}alignment")
    indent = "" if alignment is None else alignment.get("indent", "")
    code = codes.get(entry.get("numFmtId", ""), "")
    code = re.sub(r'"[^"]*"|\[[^]]*]|[\\_*].', "", code).split(";")[0]
    digits = re.search(r"0(?:\.(0+))?(?![#,]*[0.])", code)
    return Style(
        int(indent) if indent.isdecimal() else 0,
        len(digits[1] or "") if digits else None,
        "%" in code,
    )
