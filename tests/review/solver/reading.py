"""From the prompt and the reading tools to a report: its tables, its prose and its conventions."""

import re
from collections import defaultdict
from dataclasses import dataclass

from .tables import Table, parse_table
from .vocabulary import table_name


@dataclass
class Report:
    kinds: set
    rounded: bool
    in_thousands: bool
    tables: dict  # By name. A table that the report lacks is empty, so no rule applies to it.
    published: dict  # Last year's statements, by name.
    prose: list

    def __getitem__(self, name):
        return self.tables[name]

    @property
    def years(self):
        return sorted(self["income"].columns)

    @property
    def expense_sign(self):
        """What turns an expense as printed on the income statement into a positive cost."""
        return -1 if "Expenses are negative" in self["income"].caption else 1


def read_report(prompt, call):
    body, instructions = prompt.split("\n# Kinds of defect\n")
    introduction, *sections = body.split("\n## ")
    if "list_sections" in introduction:
        numbers = re.findall(r"^(\d+)\. ", call("list_sections", {}), re.MULTILINE)
        sections = [call("read_section", {"section": int(number)}) for number in numbers]
    report = Report(
        kinds=set(re.findall(r"^- (\w+): ", instructions, re.MULTILINE)),
        rounded="Amounts are exact" not in instructions,
        in_thousands="Amounts are in thousands" in introduction,
        tables=defaultdict(Table),
        published={},
        prose=[],
    )
    for section in sections:
        title, *lines = filter(None, section.removeprefix("## ").splitlines())
        if any(line.startswith("|") for line in lines):
            shelf = report.published if title.startswith("As published") else report.tables
            shelf[table_name(title.rpartition(": ")[2])] = parse_table(lines)
        else:
            report.prose += lines
    return report
