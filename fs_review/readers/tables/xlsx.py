"""XLSX workbooks. calamine reads the values, once the package is known to be within limits."""

import io
from collections.abc import Iterator
from functools import cached_property

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from fs_review.core.errors import InputError
from fs_review.readers.tables.sheet import Cell, Look, Row, Sheet
from fs_review.readers.tables.xlsx_package import Package

# A longer sheet is let go once its rows are read: a million of them hold hundreds of MB.
_KEPT_ROWS = 50_000


def open_workbook(path: str, data: bytes) -> list[Sheet]:
    package = Package(path, data)
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except CalamineError as error:
        raise InputError(f"{path} is a damaged workbook: {error}") from None
    return [
        WorkbookSheet(package, workbook, entry.name, entry.visible != SheetVisibleEnum.Visible)
        for entry in workbook.sheets_metadata
        if entry.name in package.worksheets
    ]


class WorkbookSheet(Sheet):
    name: str

    def __init__(
        self, package: Package, workbook: CalamineWorkbook, name: str, hidden: bool
    ) -> None:
        self.path = package.path
        self.name = name
        self.hidden = hidden
        self.form = f"sheet {name!r}"
        self._package = package
        self._workbook = workbook

    @cached_property
    def _content(self) -> CalamineSheet:
        data = self._package.readable(self.name)
        try:
            workbook = self._workbook
            if data is not self._package.data:
                workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
            return workbook.get_sheet_by_name(self.name)
        except CalamineError as error:
            raise InputError(f"{self.source} is damaged: {error}") from None

    @property
    def size(self) -> int:
        end = self._content.end
        return end[0] + 1 if end else 0

    def rows(self, *, indented: bool = False) -> Iterator[Row]:
        sheet = self._content
        if sheet.start is None:
            return
        # calamine starts at the first row of the sheet, but at the first column in use.
        margin: list[Cell] = [""] * sheet.start[1]
        rows = sheet.iter_rows()
        yield from enumerate(map(margin.__add__, rows) if margin else rows, 1)
        if self.size > _KEPT_ROWS:
            del self._content

    @cached_property
    def looks(self) -> dict[tuple[int, int], Look]:
        end = self._content.end
        return self._package.looks(self.name, end[0] + 1, end[1] + 1) if end else {}
