"""XLSX workbooks. calamine reads the values, once the package is known to be within limits."""

import io
from collections.abc import Iterator
from functools import cached_property

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from fs_review.core.errors import InputError
from fs_review.readers.tables.sheet import Cell, Row, Sheet, Style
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
    def _content(self) -> tuple[CalamineSheet, dict[int, dict[int, str]]]:
        faults = self._package.survey(self.name)
        try:
            return self._workbook.get_sheet_by_name(self.name), faults
        except CalamineError as error:
            raise InputError(f"{self.source} is damaged: {error}") from None

    @property
    def size(self) -> int:
        end = self._content[0].end
        return end[0] + 1 if end else 0

    def rows(self, *, indented: bool = False) -> Iterator[Row]:
        sheet, faults = self._content
        if sheet.start is None:
            return
        # calamine starts at the first row of the sheet, but at the first column in use.
        margin: list[Cell] = [""] * sheet.start[1]
        number = 0
        for number, values in enumerate(sheet.iter_rows(), 1):
            cells = margin + values
            yield number, _with_faults(cells, faults[number]) if number in faults else cells
        for late in sorted(row for row in faults if row > number):
            yield late, _with_faults([], faults[late])
        if number > _KEPT_ROWS:
            del self._content

    def styles(self) -> dict[tuple[int, int], Style]:
        return self._package.styles(self.name)


def _with_faults(cells: list[Cell], faults: dict[int, str]) -> list[Cell]:
    cells += [""] * (max(faults) + 1 - len(cells))
    for column, text in faults.items():
        cells[column] = text
    return cells
