"""The tools of an annual report: list, read and search the report's sections, and calculate."""

from typing import Any

from fs_review.core.errors import InvalidSubmission
from fs_review.core.tools import Tool
from fs_review.review.calculator import LONGEST_EXPRESSION, calculate
from fs_review.tieout.model import Statements
from fs_review.tieout.text import heading_row, render_lines, render_table

_LONGEST_QUERY = 200
_MOST_MATCHES = 40


def _tool(name: str, description: str, **properties: dict[str, Any]) -> Tool:
    schema = {"type": "object", "properties": properties, "required": list(properties)}
    return Tool(name, description, schema | {"additionalProperties": False})


READING_TOOLS = (
    _tool("list_sections", "List the sections of the report, each with its number."),
    _tool(
        "read_section",
        "Read one section of the report in full.",
        section={"type": "integer", "description": "Its number, from list_sections."},
    ),
    _tool(
        "search_report",
        "Find the lines of the report that hold a word, phrase or figure.",
        query={
            "type": "string",
            "maxLength": _LONGEST_QUERY,
            "description": "Plain text. Letter case and commas are ignored.",
        },
    ),
    _tool(
        "calculate",
        "Work out an arithmetic expression exactly.",
        expression={
            "type": "string",
            "maxLength": LONGEST_EXPRESSION,
            "description": "Numbers with + - * / and brackets, such as (1,250 - 300) / 4."
            " Brackets only group: write a negative number with a minus sign.",
        },
    ),
)


def run_reading_tool(statements: Statements, name: str, arguments: dict[str, Any]) -> str:
    if name == "list_sections":
        return "\n".join(f"{n}. {table.title}" for n, table in enumerate(statements.tables, 1))
    if name == "read_section":
        return _read_section(statements, arguments["section"])
    if name == "search_report":
        return _search(statements, arguments["query"])
    return calculate(arguments["expression"])


def _read_section(statements: Statements, number: int) -> str:
    if not 1 <= number <= len(statements.tables):
        raise InvalidSubmission(f"section must be from 1 to {len(statements.tables)}")
    return render_table(statements.tables[int(number) - 1], statements.negatives)


def _search(statements: Statements, query: str) -> str:
    wanted = _searchable(query).strip()
    if not wanted:
        raise InvalidSubmission("query must hold a word or a figure")
    output, matches = [], 0
    for number, table in enumerate(statements.tables, 1):
        rows = render_lines(table, statements.negatives)
        hits = [row for row in [table.caption, *rows] if wanted in _searchable(row)]
        titled = wanted in _searchable(table.title)
        if (hits or titled) and matches < _MOST_MATCHES:
            output.append(f"Section {number}. {table.title}")
            output += [heading_row(table)] if hits and not table.prose else []
            output += hits[: _MOST_MATCHES - matches]
        matches += len(hits)
    if matches > _MOST_MATCHES:
        output.append(f"{matches - _MOST_MATCHES} more lines match; narrow the query.")
    return "\n".join(output) or "No line matches."


def _searchable(text: str) -> str:
    return text.replace(",", "").casefold()
