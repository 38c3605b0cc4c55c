"""What calamine does not tell about a workbook: its real size, its odd cells, their looks."""

import io
import posixpath
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any
from xml.sax.saxutils import escape

from lxml import etree

from fs_review.core.errors import InputError
from fs_review.readers.tables.sheet import (
    LARGEST_UNZIPPED,
    MOST_CELLS,
    MOST_ROWS,
    Look,
    column_index,
    column_letters,
)

# Stands in a cell whose formula no spreadsheet has worked out.
UNSAVED_FORMULA = "#NO SAVED VALUE"

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, OSError, RuntimeError)
_CHUNK = 2**22
_LARGEST_INDEX = 2**25
_ADDRESS = re.compile(rb' r=["\']([A-Za-z]{1,7})(\d{1,10})["\']')
# A cell that has only a style closes itself, and takes no room.
_FILLED = re.compile(_ADDRESS.pattern + rb"[^>/]*>")
# A sheet with no address past column Z or row 1,499,999 is within the limits, and is not measured.
_FAR = re.compile(rb' r=["\'][A-Za-z](?:[A-Za-z]|(?!1[0-4]\d{5}["\'])\d{7})')
_CELL = re.compile(rb"<(?:\w+:)?c((?: [^>/]*)?)>(.*?)</(?:\w+:)?c>", re.DOTALL)
_VALUE = re.compile(rb"<(?:\w+:)?v(?: [^>/]*)?>([^<]+)")
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_MAYBE_UNSAVED = re.compile(rb"f>(?!<(?:\w+:)?v>[^<])")
_STYLE = re.compile(rb' s=["\'](\d+)["\']')
_TYPE = re.compile(rb' t=["\'](\w+)["\']')
_PADDING = re.compile(r'(?:"[^"]*"|\\.)*00(?:[-0 ]|"[^"]*"|\\.)*')
_DATE_FORMAT = re.compile(
    r'(?i)^=(1[4-9]|2\d|3[0-6]|4[5-7]|5\d)$|^("[^"]*"|\[[^]]*]|[^"[])*\[?[dmyhs]'
)
# The year 9999 is under three million days away.
_FAR_VALUE = rb"-?(?:\d{7}|[\d.]+[eE]\+?\d)"
_NO_DATE = rb"[^>]*>(?:<[^>]*>[^<]*){0,2}<(?:\w+:)?v>" + _FAR_VALUE
_HIDDEN = re.compile(rb"""<(?:\w+:)?(row|col) (?=[^>]*\b(?:hidden=.(?:1|true)|ht=.0["']))([^>]*)""")


class Package:
    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.data = data
        with self._reading():
            self._zip = zipfile.ZipFile(io.BytesIO(data))
            if sum(member.file_size for member in self._zip.infolist()) > LARGEST_UNZIPPED:
                raise InputError(
                    f"{path} unzips to more than the limit of {LARGEST_UNZIPPED >> 20:,} MiB"
                )
            self._parts = {name.replace("\\", "/").lower(): name for name in self._zip.namelist()}
            if "xl/workbook.xml" not in self._parts:
                raise InputError(f"{path} is no .xlsx workbook; save it as one, or as CSV")
            self.worksheets = self._find_worksheets()
            # A part that is larger than it claims fails its checksum here, a sheet in `readable`.
            for name in set(self._zip.namelist()).difference(self.worksheets.values()):
                with self._zip.open(name) as part:
                    while part.read(_CHUNK):
                        pass

    def readable(self, sheet: str) -> bytes:
        """The workbook as calamine can be given it. Refuses a sheet past the limits.

        calamine passes off errors and unsaved formulas as empty cells, drops the zeros that a
        format puts before an ID, and panics at a date far out of range. Such cells are rewritten.
        """
        signs = [_MAYBE_UNSAVED]
        for styles, value in ((self._paddings, b""), (self._date_styles, _NO_DATE)):
            if styles:
                signs.append(re.compile(rb' s=["\'](?:%s)["\']%s' % (b"|".join(styles), value)))

        def may_be_odd(chunk: bytes) -> bool:
            return b'"e"' in chunk or b"'e'" in chunk or any(s.search(chunk) for s in signs)

        is_measured = is_odd = False
        for chunk in self._chunks(sheet):
            if not is_measured and _FAR.search(chunk):
                self._measure(sheet)
                is_measured = True
            is_odd = is_odd or may_be_odd(chunk)
        if not is_odd:
            return self.data
        copy = io.BytesIO()
        with zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
            for name in set(self._zip.namelist()).difference(self.worksheets.values()):
                package.writestr(name, self._zip.read(name))
            with package.open(self.worksheets[sheet], "w") as part:
                for chunk in self._chunks(sheet):
                    part.write(_CELL.sub(self._plain, chunk) if may_be_odd(chunk) else chunk)
        return copy.getvalue()

    def _plain(self, cell: re.Match[bytes]) -> bytes:
        attributes, content = cell.groups()
        style, value = (
            found[1] if (found := pattern.search(text)) else b""
            for pattern, text in ((_STYLE, attributes), (_VALUE, content))
        )
        kind = found[1] if (found := _TYPE.search(attributes)) else b"n"
        if kind == b"e":
            text = value or b"#N/A"
        # A formula that gives "" is saved with the type "str".
        elif not value and kind != b"str" and _FORMULA.search(content):
            text = UNSAVED_FORMULA.encode()
        elif kind == b"n" and style in self._paddings and re.fullmatch(rb"\d+(\.0*)?", value):
            text = escape(_padded(value.decode().partition(".")[0], self._paddings[style])).encode()
        elif style in self._date_styles and re.match(_FAR_VALUE, value):
            return _STYLE.sub(b"", cell[0], 1)
        else:
            return cell[0]
        address = found[0] if (found := _ADDRESS.search(attributes)) else b""
        return b'<c%s t="inlineStr"><is><t>%s</t></is></c>' % (address, text)

    @cached_property
    def _formats(self) -> dict[bytes, str]:
        """Each style's number format, or the number of a built-in one."""
        if "xl/styles.xml" not in self._parts:
            return {}
        with self._reading():
            root = self._xml("xl/styles.xml")
        codes = {
            entry.get("numFmtId"): entry.get("formatCode", "")
            for entry in root.iterfind("{*}numFmts/{*}numFmt")
        }
        numbers = (entry.get("numFmtId") for entry in root.iterfind("{*}cellXfs/{*}xf"))
        return {b"%d" % at: codes.get(each, f"={each}") for at, each in enumerate(numbers)}

    @cached_property
    def _paddings(self) -> dict[bytes, str]:
        return {style: code for style, code in self._formats.items() if _PADDING.fullmatch(code)}

    @cached_property
    def _date_styles(self) -> set[bytes]:
        return {style for style, code in self._formats.items() if _DATE_FORMAT.search(code)}

    def _measure(self, sheet: str) -> None:
        height = width = 0
        for chunk in self._chunks(sheet):
            if addresses := _FILLED.findall(chunk):
                letters, rows = zip(*addresses, strict=True)
                width = max(width, 1 + max(column_index(x.decode()) for x in set(letters)))
                height = max(height, *map(int, set(rows)))
            if height > MOST_ROWS or height * width > MOST_CELLS:
                raise InputError(
                    f"{self.path}, sheet {sheet!r}, reaches {column_letters(width - 1)}{height},"
                    f" past the limit of {MOST_ROWS:,} rows or {MOST_CELLS:,} cells"
                )

    def looks(self, sheet: str, height: int, width: int) -> dict[tuple[int, int], Look]:
        hidden: dict[bytes, set[int]] = {b"row": set(), b"col": set()}
        for tag, attributes in (x for chunk in self._chunks(sheet) for x in _HIDDEN.findall(chunk)):
            ends = [int(x) for x in re.findall(rb"\b(?:r|min|max)=.(\d+)", attributes)] or [0]
            hidden[tag].update(range(min(ends), min(max(ends), height + width) + 1))
        looks = {}
        with self._reading(), warnings.catch_warnings(action="ignore"):
            for cells in self._styled[sheet].iter_rows(1, height, 1, width):
                for cell in (cell for cell in cells if cell.value is not None):
                    code = re.sub(r'"[^"]*"|\[[^]]*]|[\\_*].|;.*', "", cell.number_format)
                    looks[cell.row, cell.column - 1] = Look(
                        int(cell.alignment.indent),
                        len("".join(re.findall(r"\.(0+)", code)[:1])),
                        "%" in code,
                        bool(cell.font.b),
                        cell.row in hidden[b"row"] or cell.column in hidden[b"col"],
                        str(cell.value) if cell.data_type == "f" else "",
                    )
        return looks

    @cached_property
    def _styled(self) -> Any:
        from openpyxl import load_workbook

        return load_workbook(io.BytesIO(self.data), read_only=True, keep_links=False)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except (*_DAMAGE, SyntaxError, TypeError, ValueError) as error:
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


def _padded(digits: str, code: str) -> str:
    """A whole number under a format such as 000000 or "INV-"0000."""
    pieces = re.findall(r'"([^"]*)"|\\(.)|(.)', code)
    places = sum(plain == "0" for *_, plain in pieces)
    digits = digits.zfill(places)
    first = len(digits) - places + 1
    filling = iter([digits[:first], *digits[first:]])
    return "".join(next(filling) if piece[2] == "0" else "".join(piece) for piece in pieces)
