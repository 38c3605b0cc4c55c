"""CSV text, with any usual separator and line end."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import cast

from fs_review.core.errors import InputError
from fs_review.readers.tables.encoding import find_encoding
from fs_review.readers.tables.sheet import MOST_ROWS, Row, Sheet

_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_SAMPLE = 2**17
_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
# What is left in a cell when a line is split at the wrong character.
_LEFT_OVER = re.compile(r'[;\t|]|"$|^"|,"|[^\d\s],\S|\d,[^\d\s]')


class DelimitedSheet(Sheet):
    separator: str

    def __init__(self, path: str, data: bytes, encoding: str | None, option: str) -> None:
        self.path = path
        self._data = data
        self._size = max(data.count(b"\n"), data.count(b"\r"))
        if self._size > MOST_ROWS:
            raise InputError(f"{path} has more than the limit of {MOST_ROWS:,} lines")
        self._encoding = find_encoding(path, data, encoding, option)
        self._sample = self._text().read(_SAMPLE)
        if re.match(r"\s*<(\?xml|!doctype|html|table)", self._sample, re.IGNORECASE):
            raise InputError(f"{path} is HTML or XML; save it as CSV or as an .xlsx workbook")
        hint = _HINT.fullmatch(self._text().readline(16))
        self._has_hint = hint is not None and hint[1] not in '"\r\n '
        self.separator = hint[1] if hint and self._has_hint else self._likeliest_separator()
        self.form = f"{self._encoding}, {_SEPARATORS.get(self.separator, repr(self.separator))}"

    @property
    def size(self) -> int:
        return self._size

    def rows(self, *, indented: bool = False) -> Iterator[Row]:
        if indented or self._has_hint or b'"' in self._data:
            return self._rows_with_care(indented)
        return self._rows_without_quotes()

    def _rows_without_quotes(self) -> Iterator[Row]:
        """Each line is a row, so none needs a look of its own."""
        reader = csv.reader(self._text(), delimiter=self.separator, skipinitialspace=True)
        try:
            yield from cast(Iterator[Row], enumerate(reader, 1))
        except csv.Error:
            raise self._too_long(reader.line_num) from None

    def _rows_with_care(self, indented: bool) -> Iterator[Row]:
        last_line = ""

        def lines() -> Iterator[str]:
            nonlocal last_line
            for line in self._text():
                last_line = line
                yield line

        # Skipping spaces is what lets a quote open a cell after ", ".
        padded = not indented or re.search(f'{re.escape(self.separator)} +"', self._sample)
        reader = csv.reader(
            lines(), delimiter=self.separator, skipinitialspace=bool(padded), strict=True
        )
        start = 1
        while True:
            try:
                cells = next(reader)
            except StopIteration:
                return
            except csv.Error as error:
                cells = self._loosely(last_line, start, reader.line_num, error)
            if reader.line_num > start:
                self._refuse_swallowed_rows(start, cells)
            if indented and cells and not cells[0].startswith(" "):
                cells[0] = " " * (len(last_line) - len(last_line.lstrip(" "))) + cells[0]
            if start > 1 or not self._has_hint:
                yield start, cells  # type: ignore[misc]
            start = reader.line_num + 1

    def _text(self) -> io.TextIOWrapper:
        text = io.TextIOWrapper(io.BytesIO(self._data), self._encoding, newline="")
        if text.read(1) != "\ufeff":
            text.seek(0)
        return text

    def _likeliest_separator(self) -> str:
        """The one that splits the most lines into cells that look whole."""

        def score(separator: str) -> float:
            sample = io.StringIO(self._sample[: csv.field_size_limit() - 1], newline="")
            rows = csv.reader(sample, delimiter=separator, skipinitialspace=True)
            return sum(
                (sum(not _LEFT_OVER.search(cell) for cell in cells) / len(cells)) ** 2
                for cells in islice(rows, 200)
                if len(cells) > 1
            )

        return max(_SEPARATORS, key=score)

    def _loosely(self, line: str, start: int, end: int, error: csv.Error) -> list[str]:
        """Text after a closing quote is harmless while the row stays on its own line."""
        if "field limit" in str(error):
            raise self._too_long(start)
        if start < end or line.count('"') % 2:
            raise InputError(f"{self.place(start)}: a quote is never closed")
        return next(csv.reader([line], delimiter=self.separator, skipinitialspace=True))

    def _too_long(self, line: int) -> InputError:
        return InputError(
            f"{self.place(line)}: a cell is longer than {csv.field_size_limit():,} characters, or"
            " a quote is never closed"
        )

    def _refuse_swallowed_rows(self, start: int, cells: list[str]) -> None:
        """Two stray quotes make one cell of the rows between them, and that is valid CSV."""
        for position, cell in enumerate(cells):
            first, *rest = cell.splitlines() or [""]
            if rest and len(cells) > 3:
                ends = first.count(self.separator), rest[-1].count(self.separator)
                if (
                    ends == (len(cells) - 1 - position, position)
                    and self.separator + " " not in cell
                ):
                    raise InputError(
                        f"{self.place(start, position)}: a stray quote joins this row to the next"
                    )
