"""The one reader of users' tables, in CSV or XLSX."""

import os

from fs_review.core.errors import InputError
from fs_review.readers.tables.delimited import DelimitedSheet
from fs_review.readers.tables.sheet import LARGEST_FILE, Cell, Row, Sheet, cell_text
from fs_review.readers.tables.xlsx import open_workbook

__all__ = ["Cell", "Row", "Sheet", "cell_text", "open_sheets"]

_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an .xls workbook, or one with a password",
    b"%PDF": "a PDF",
    b"\x1f\x8b": "compressed with gzip",
}


def open_sheets(
    path: str | os.PathLike[str], encoding: str | None = None, encoding_option: str = "--encoding"
) -> list[Sheet]:
    """The content decides the format, as exports often carry the wrong extension."""
    name = os.fspath(path)
    too_large = InputError(f"{name} is larger than the limit of {LARGEST_FILE >> 20} MiB")
    try:
        if os.stat(name).st_size > LARGEST_FILE:
            raise too_large
        with open(name, "rb") as file:
            # A pipe has no size to ask for.
            data = file.read() if os.path.isfile(name) else file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror}") from None
    if len(data) > LARGEST_FILE:
        raise too_large
    if not data or data.isspace():
        raise InputError(f"{name} is empty")
    for signature, kind in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise InputError(f"{name} is {kind}; save it as CSV or as a plain .xlsx workbook")
    if data.startswith(b"PK\x03\x04"):
        return open_workbook(name, data)
    return [DelimitedSheet(name, data, encoding, encoding_option)]
