"""Write tables as files, holding only what is printed."""

import csv
from decimal import Decimal

import openpyxl
from openpyxl.styles import Alignment

from fs_review.tieout.text import format_number


def write_csv(path, rows, *, separator=",", encoding="utf-8"):
    with open(path, "w", newline="", encoding=encoding) as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    return path


def write_xlsx(path, sheets):
    """`sheets` maps names to rows. Leading spaces in a first cell become Excel's indent."""
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for number, row in enumerate(rows, 1):
            for column, value in enumerate(row, 1):
                if value in ("", None):
                    continue
                cell = sheet.cell(number, column, value)
                if isinstance(value, Decimal):
                    cell.number_format = "#,##0." + "0" * -value.as_tuple().exponent
                elif isinstance(value, str) and column == 1 and value.startswith("  "):
                    cell.value = value.lstrip()
                    cell.alignment = Alignment(indent=(len(value) - len(cell.value)) // 2)
    workbook.save(path)
    return path


def printed_rows(table, show):
    rows = [[table.title], *([[table.caption]] if table.caption else [])]
    rows.append(["", *(column.label for column in table.columns)])
    for line in table.lines:
        figures = ["" if figure is None else show(figure.value) for figure in line.figures]
        rows.append(["  " * line.indent + line.label, *figures])
    return rows


def statements_as_csv(statements, path):
    rows = [[statements.entity], [statements.caption]]
    for table in statements.tables:
        rows += [[], *printed_rows(table, lambda x: format_number(x, statements.negatives))]
    return write_csv(path, rows)


def statements_as_xlsx(statements, path):
    """The sheets' names give nothing away."""
    heading = [[statements.entity], [statements.caption], []]
    sheets = {
        f"Sheet{number}": heading + printed_rows(table, lambda value: value)
        for number, table in enumerate(statements.tables, 1)
    }
    return write_xlsx(path, sheets)
