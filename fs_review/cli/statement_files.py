"""The files of statements that `check` and `import` take, and the options for reading them."""

import argparse
import re
from pathlib import Path

from fs_review.core.errors import InputError
from fs_review.tieout.model import Statements

FILE_HELP = "an inline XBRL filing or its .gz, an .xlsx workbook, or a CSV file"
_FILING_SUFFIXES = (".htm", ".html", ".xhtml", ".xml", ".gz")
_SPREADSHEET_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls")
_FILING_START = re.compile(rb"\A\x1f\x8b|<(\?xml|html|sec-document)", re.IGNORECASE)


def add_statement_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("statements in a spreadsheet").add_argument
    add("--mapping", metavar="FILE", type=Path, help="a TOML file that places what was not checked")
    add("--decimal", choices=("point", "comma"), help="the decimal mark, where it is unclear")
    add("--encoding", metavar="NAME", help="the encoding of a CSV file")


def is_filing(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix in (*_FILING_SUFFIXES, *_SPREADSHEET_SUFFIXES) or not path.is_file():
        return suffix in _FILING_SUFFIXES
    try:
        with path.open("rb") as file:
            start = file.read(4096)
    except OSError:
        return False
    return not start.startswith(b"PK") and bool(_FILING_START.search(start))


def read_named_statements(path: Path, options: argparse.Namespace, *exhibits: Path) -> Statements:
    if exhibits and not all(map(is_filing, (path, *exhibits))):
        raise InputError("give one file at a time, or the documents of one filing")
    if is_filing(path):
        from fs_review.readers import read_statements

        if options.mapping or options.decimal or options.encoding:
            raise InputError(f"{path}: --mapping, --decimal and --encoding are for spreadsheets")
        return read_statements(path, *exhibits)
    from fs_review.readers.workbooks.statements import read_spreadsheet

    return read_spreadsheet(
        path, mapping_file=options.mapping, decimal=options.decimal, encoding=options.encoding
    )
