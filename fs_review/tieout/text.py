"""Statements as the plain text that a model reads."""

from fs_review.tieout.model import Line, Number, Statements, Table, size


def format_number(value: Number, negatives: str = "minus") -> str:
    if value >= 0:
        return f"{value:,}"
    return f"({-value:,})" if negatives == "brackets" else f"{value:,}"


def sentence_parts(line: Line) -> tuple[str, ...]:
    """What stands for {0} (the amount), {1} (the size of its change), {2} and {3} (which way)."""
    amount, change = line.figures
    assert amount is not None and change is not None
    direction = ("rose", "an increase") if change.value >= 0 else ("fell", "a decrease")
    return format_number(amount.value), format_number(size(change.value)), *direction


def line_text(table: Table, line: Line) -> str:
    """A line's label, or its whole sentence."""
    if table.prose and line.figures:
        return line.label.format(*sentence_parts(line))
    return line.label


def heading_row(table: Table) -> str:
    return f"| | {' | '.join(_one_cell(column.label) for column in table.columns)} |"


def render_line(table: Table, line: Line, negatives: str) -> str:
    if table.prose:
        return line_text(table, line)
    row = f"| {'  ' * line.indent}{_one_cell(line.label)} |"
    for figure in line.figures or [None] * len(table.columns):
        row += "  |" if figure is None else f" {format_number(figure.value, negatives)} |"
    return row


def render_table(table: Table, negatives: str) -> str:
    rows = [f"## {table.title}"]
    if table.caption:
        rows.append(table.caption)
    rows.append("")
    if not table.prose:
        rows += [heading_row(table), "|---" * (len(table.columns) + 1) + "|"]
    rows += [render_line(table, line, negatives) for line in table.lines]
    return "\n".join(rows)


def render_heading(statements: Statements) -> str:
    return f"# {statements.entity}\n{statements.caption}".rstrip()


def render_statements(statements: Statements) -> str:
    tables = (render_table(table, statements.negatives) for table in statements.tables)
    return "\n\n".join([render_heading(statements), *tables])


def _one_cell(text: str) -> str:
    """A user's label must not start another cell or row."""
    return text.replace("|", "/").replace("\n", " ")
