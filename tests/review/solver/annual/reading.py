"""From the prompt and the reading tools to tables whose rows have a meaning."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from decimal import Decimal

from .vocabulary import meaning

YEAR = re.compile(r"\b\d{4}\b")


@dataclass
class Row:
    label: str
    depth: int
    cells: dict  # By year or by column label. Empty in a heading.
    note: int | None = None
    name: str | None = None
    headings: str = ""  # Of the sections that it is in, or that it totals.
    closes: bool = False  # It is the total of a section.
    year: int | None = None  # The year that its label or its heading names.


@dataclass
class Table:
    caption: str = ""
    note: int | None = None
    columns: list = field(default_factory=list)
    rows: list = field(default_factory=list)

    def named(self, name):
        return [row for row in self.rows if row.name == name and row.cells]

    def __call__(self, name, column):
        """The figures of the rows with that name; none if they are blank or not printed."""
        return [row.cells[column] for row in self.named(name) if column in row.cells]

    def total(self, column):
        return [row.cells[column] for row in self.rows[-1:] if column in row.cells]


@dataclass
class Report:
    kinds: set
    unit: int
    tables: dict = field(default_factory=lambda: defaultdict(Table))
    prose: list = field(default_factory=list)

    def __getitem__(self, name):
        return self.tables[name]

    @property
    def years(self):
        return sorted(self["income"].columns)

    def cost(self, name, year):
        """An expense of the income statement, as a positive amount."""
        figures = self["income"](name, year)
        return minus(figures) if "Expenses are negative" in self["income"].caption else figures

    def held(self, name, year):
        """A balance, unsigned: some formats print liabilities as deductions."""
        return [abs(figure) for figure in self["balance"](name, year)]

    def flow(self, name, year):
        return self["cash flows"](name, year) or self["reconciliation"](name, year)


def minus(figures):
    return [-figure for figure in figures]


def last_digit(figure):
    return Decimal(1).scaleb(figure.as_tuple().exponent)


def tie(kind, left, right, *, nil=False):
    """A finding, or None. With `nil`, a side that is not printed counts as zero."""
    if not (left and right) and not (nil and (left or right)):
        return None
    gap = abs(sum(left) - sum(right))
    return (kind, gap) if gap > sum(map(last_digit, left + right)) / 2 else None


def ratio(kind, printed, exact):
    gap = abs(printed - exact.quantize(last_digit(printed), "ROUND_HALF_UP"))
    return (kind, gap) if gap > last_digit(printed) else None


def read_report(prompt, call):
    introduction, rules = prompt.split("\n# Kinds of defect\n")
    unit = 1000 if "are in thousands" in introduction else 10**6
    report = Report(set(re.findall(r"^- (\w+): ", rules, re.MULTILINE)), unit)
    for number in re.findall(r"^(\d+)\. ", call("list_sections", {}), re.MULTILINE):
        title, *lines = filter(None, call("read_section", {"section": int(number)}).splitlines())
        if not lines[-1].startswith("|"):
            report.prose += lines
            continue
        note, title = re.fullmatch(r"## (?:Note (\d+): )?(?:.* – )?(.*)", title).groups()
        name = meaning("titles", title)
        report.tables[name] = _table(name, note and int(note), lines)
    if "combined" in report.tables:
        report.tables["income"] = report.tables.pop("combined")
    return report


def _table(name, note, lines):
    caption = " ".join(line for line in lines if not line.startswith("|"))
    header, _, *body = (line.split("|")[1:-1] for line in lines if line.startswith("|"))
    columns = [_year(text) or text.strip() for text in header[1:]]
    rows = []
    for padded, *texts in body:
        cells = {c: _figure(t) for c, t in zip(columns, map(str.strip, texts), strict=True) if t}
        cited = cells.pop("Note", None)
        depth = (len(padded[:-1]) - len(padded[:-1].lstrip())) // 2
        rows.append(Row(padded.strip(), depth, cells, cited and int(cited)))
    if "stands above" in caption:
        rows = _totals_last(rows)
    _place(name, rows)
    return Table(caption, note, [column for column in columns if column != "Note"], rows)


def _totals_last(rows):
    ordered, waiting = [], []
    for row, following in zip(rows, [*rows[1:], Row("", 0, {})], strict=True):
        if row.cells and following.depth > row.depth:
            waiting.append(row)
            row = replace(row, cells={}, note=None)
        ordered.append(row)
        while waiting and following.depth <= waiting[-1].depth:
            ordered.append(waiting.pop())
    return ordered


_NO_TOTAL = "attributable|per share|adjustments|(changes|movements) in|year ended|^at |paid|since"


def _place(section, rows):
    """Find each row's sections, and its meaning there."""
    headings = []
    for row, following in zip(rows, [*rows[1:], None], strict=True):
        # A subtotal may stand out of a section that then goes on.
        goes_on = following and (
            (
                re.search("^cash generated [fb]|^total .*(revenue|turnover)", row.label.lower())
                and section in ("cash flows", "segments")
            )
            or (
                section == "balance"
                and re.search("^Total|^Equity attr", row.label)
                and meaning("equity section", following.label) == "nci"
            )
        )
        while headings and headings[-1].depth >= row.depth + bool(goes_on):
            ended = headings.pop()
            if (
                row.cells
                and ended.depth == row.depth
                and not re.search(_NO_TOTAL, ended.label.lower())
            ):
                row.closes, row.headings = True, ended.label.lower()
        row.headings = " / ".join([*(each.label.lower() for each in headings), row.headings])
        row.year = _year(row.label) or _year(row.headings)
        if row.cells:
            row.name = _name(section, row, subtotal=bool(goes_on))
        else:
            headings.append(row)


def _name(section, row, subtotal):
    label, headings = row.label.lower(), row.headings
    if section == "balance" and re.search("equity|capital and reserves", headings):
        return (
            "total equity"
            if row.closes
            else "parent"
            if subtotal
            else meaning("equity section", label)
        )
    if (
        section == "balance"
        and row.closes
        and not re.search("^(total )?(assets|liabilities)$", label)
    ):
        return "section"
    if re.search("(changes|movements) in (working|operating)", headings):
        return f"change in {meaning('working capital', label)}"
    if "per share" in headings:
        return f"{label.split()[0].strip(',')} {'continuing ' * ('continuing' in label)}eps"
    if "comprehensive income attributable" in headings:
        return f"comprehensive {meaning('income', label)}"
    if section in ("income", "combined") and re.search("revenue|turnover", headings):
        return "revenue" if row.closes else "revenue line"
    name = meaning(section, label)
    if section in ("income", "combined") and not name and re.search("revenue|turnover", label):
        return None if "cost" in label else "revenue"
    return name


def _figure(text):
    size = Decimal(text.strip("()-").replace(",", ""))
    return -size if text[0] in "(-" else size


def _year(text):
    found = YEAR.search(text)
    return int(found[0]) if found else None
