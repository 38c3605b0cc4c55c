"""Statements as the plain text that a model reads."""

from fs_review.tieout.model import Figure, Line, Number, Statements, Table, Word, size


def format_number(value: Number, negatives: str = "minus") -> str:
    if value >= 0:
        return f"{value:,}"
    return f"({-value:,})" if negatives == "brackets" else f"{value:,}"


def sentence_parts(line: Line) -> tuple[str, ...]:
    """What stands for {0}, {1}…: each figure unsigned, then two words for the last one's sign."""
    last = line.figures[-1]
    direction = ("fell", "a decrease") if last and last.value < 0 else ("rose", "an increase")
    return *map(_in_prose, line.figures), *direction


def _in_prose(figure: Figure | None) -> str:
    if isinstance(figure, Word):
        return figure.spellings[figure.value]
    return format_number(size(figure.value)) if figure else ""


def cites_notes(table: Table) -> bool:
    """Whether the table has a column of note numbers, before its figures."""
    return any(line.note for line in table.lines)


def line_text(table: Table, line: Line) -> str:
    """A line's label, or its whole sentence."""
    if table.prose and line.figures:
        return line.label.format(*sentence_parts(line))
    return line.label


def heading_row(table: Table) -> str:
    labels = ["Note"] * cites_notes(table) + [column.label for column in table.columns]
    return f"| | {' | '.join(map(_one_cell, labels))} |"


def render_lines(table: Table, negatives: str) -> list[str]:
    if table.prose:
        return [line_text(table, line) for line in table.lines]
    rows, blank, with_notes = [], [None] * len(table.columns), cites_notes(table)
    for line in table.lines:
        row = f"| {'  ' * line.indent}{_one_cell(line.label)} |"
        if with_notes:
            row += f" {line.note.value if line.note else ''} |"
        for figure in line.figures or blank:
            row += "  |" if figure is None else f" {format_number(figure.value, negatives)} |"
        rows.append(row)
    return rows


def render_table(table: Table, negatives: str) -> str:
    rows = [f"## {table.title}"]
    if table.caption:
        rows.append(table.caption)
    rows.append("")
    if not table.prose:
        rows += [heading_row(table), "|---" * (len(table.columns) + 1 + cites_notes(table)) + "|"]
    rows += render_lines(table, negatives)
    return "\n".join(rows)


def render_heading(statements: Statements) -> str:
    return f"# {statements.entity}\n{statements.caption}".rstrip()


def render_statements(statements: Statements) -> str:
    tables = (render_table(table, statements.negatives) for table in statements.tables)
    return "\n\n".join([render_heading(statements), *tables])


def _one_cell(text: str) -> str:
    """A user's label must not start another cell or row."""
    return text.replace("|", "/").replace("\n", " ")
