"""An auditor for imported tasks that reads only the prompt, and shares no code with the package.

It reports every break that the prompt's scope names. A full score shows that the prompt states all
that is graded, and that the key accepts every true answer.
"""

import re
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from itertools import combinations, product
from typing import NamedTuple

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
MONTH = rf"({'|'.join(MONTHS)})[a-z]*\.?"
LENGTHS = {"three": 3, "six": 6, "nine": 9, "twelve": 12}
NAME = r"“([^”]*)”(?: \(no\. (\d+) of that name\))?"
PLACE = re.compile(
    rf"(?:{NAME}|each balance)(?: in the column {NAME})?(?: \[(.*)\])?(?: at the (start|end))?"
)


@dataclass(eq=False)
class Row:
    label: str
    cells: list
    parts: list = field(default_factory=list)
    opens: bool = False
    closes: bool = False


@dataclass(eq=False)
class Table:
    title: str
    columns: list
    rows: list

    def row(self, label, number):
        return [row for row in self.rows if row.label == label][int(number or 1) - 1]


class When(NamedTuple):
    """As much of a date or a period as some text gives."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    months: int | None = None

    def fits(self, other):
        return self.year == other.year and all(
            a is None or b is None or a == b for a, b in zip(self, other, strict=True)
        )

    def day_before(self):
        day = date(*self[:3]) - timedelta(1)
        return When(day.year, day.month, day.day)


def solve(prompt):
    tables = read_tables(prompt)
    rounded = "Amounts are exact" not in prompt
    findings = []

    def test(kind, terms):
        """`terms` are signed figures that should sum to nil."""
        gap = abs(sum(sign * value for sign, value in terms))
        if gap > (sum(last_digit(value) for _, value in terms) / 2 if rounded else 0):
            findings.append({"kind": kind, "difference": float(gap)})

    for table in tables:
        if listed := re.search(rf"^- Sums in {re.escape(table.title)}\. (.*)", prompt, re.M):
            cast(table, listed[1], test)
    for kind, listed in re.findall(r"^- Comparisons under (\w+)\. (.*)", prompt, re.M):
        for group in split(listed[:-1], r"\. (?=At |For the )"):
            times, comparisons = split(group, ": ")
            for comparison in split(comparisons, "; "):
                if " each date " in times:
                    table = next(each for each in tables if times.endswith(f"“{each.title}”"))
                    balance(table, comparison, kind, test)
                    continue
                for when in map(read_when, times.split(" and ")):
                    if len(split(comparison, " ÷ ")) > 1:
                        findings += ratio(tables, comparison, when, kind)
                    else:
                        compare(tables, comparison, when, kind, test)
    return {"findings": findings}


def read_tables(prompt):
    """Headings are left out."""
    tables = []
    for section in prompt.split("\n# Kinds of defect\n")[0].split("\n## ")[1:]:
        title, *lines = section.splitlines()
        header, _, *body = (
            [cell.strip() for cell in line.split("|")[1:-1]] for line in lines if line[:1] == "|"
        )
        rows = [Row(label, list(map(read_figure, cells))) for label, *cells in body if any(cells)]
        tables.append(Table(title, header[1:], rows))
    return tables


def read_figure(text):
    if not text:
        return None
    size = Decimal(text.strip("()-").replace(",", ""))
    return size.copy_negate() if text[0] in "(-" else size


def last_digit(value):
    return Decimal(1).scaleb(value.as_tuple().exponent)


def split(text, joint):
    """At each joint that is outside quotation marks and square brackets."""
    masked = re.sub(r"“[^”]*”|\[.*?\](?=[ ;.]|$)", lambda m: "“" * len(m[0]), text)
    edges = [0, *(edge for m in re.finditer(joint, masked) for edge in m.span()), len(text)]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def signed(formula):
    for term in split(formula, r" (?=[+−] )"):
        yield (-1 if term[0] == "−" else 1), term.lstrip("+− ")


def cast(table, listed, test):
    sums = []
    for group in split(listed.removeprefix("Under ")[:-1], r"\. Under "):
        kinds, totals = group.split(": ", 1)
        sums += [(kinds.split(" or "), *split(total, " = ")) for total in split(totals, "; ")]

    def row(name):
        return table.row(*re.fullmatch(NAME, name).groups())

    down = [each for each in sums if each[0] != ["cross_casting_error"]]
    for kinds, name, formula in sorted(down, key=lambda each: table.rows.index(row(each[1]))):
        total = row(name)
        if len(ends := split(formula, " to ")) == 2:
            first, last = (table.rows.index(row(end)) for end in ends)
            between = table.rows[first : last + 1]
            taken_in = {part for each in between for _, part in each.parts}
            total.parts = [(1, each) for each in between if each not in taken_in]
        else:
            total.parts = [(sign, row(part)) for sign, part in signed(formula)]
        if "casting_error" not in kinds:
            total.closes = True
            total.parts[0][1].opens = "cash_rollforward_error" not in kinds
        for index, heading in enumerate(table.columns):
            is_retained = re.search(r"(?i)retained|reinvested|deficit(?!\))|earnings", heading)
            kind = kinds[-1 if is_retained and "total" not in heading.lower()[-25:] else 0]
            add_up(kind, total.cells[index], [(s, r.cells[index]) for s, r in total.parts], test)
    for kinds, name, formula in sums:
        if kinds == ["cross_casting_error"]:
            total = column(table, name)
            parts = [(sign, column(table, part)) for sign, part in signed(formula)]
            for each in table.rows:
                add_up(kinds[0], each.cells[total], [(s, each.cells[i]) for s, i in parts], test)


def column(table, name):
    label, number = re.fullmatch(NAME, name).groups()
    return [i for i, heading in enumerate(table.columns) if heading == label][int(number or 1) - 1]


def add_up(kind, total, parts, test):
    parts = [(sign, value) for sign, value in parts if value is not None]
    if total is not None and parts:
        test(kind, [(-1, total), *parts])


def balance(table, comparison, kind, test):
    left, right = (list(signed(side)) for side in split(comparison, " = "))
    names = [(-sign, name) for sign, name in left] + right
    rows = [(sign, table.row(*re.fullmatch(NAME, name).groups())) for sign, name in names]
    for index in range(len(table.columns)):
        parts = [(sign, row.cells[index]) for sign, row in rows[1:]]
        add_up(kind, rows[0][1].cells[index], parts, test)


def read_when(text):
    text = text.lower()
    length = re.search(r".*\b(\d+|three|six|nine|twelve)[ -]months?", text)
    months = length and (LENGTHS.get(length[1]) or int(length[1]))
    if found := re.findall(rf"\b(\d\d?) {MONTH} (\d{{4}})", text):
        day, month, year = found[-1]
    elif found := re.findall(rf"\b{MONTH} ?(\d\d?)\b ?,?.*?\b(\d{{4}})\b", text):
        month, day, year = found[-1]
    elif found := re.findall(r"(\d{4})-(\d\d)-(\d\d)", text):
        return When(*map(int, found[-1]), months)
    else:
        years = re.findall(r"\b(?:19|20)\d\d\b", text)
        return When(int(years[-1]) if years else None, months=months)
    return When(int(year), MONTHS.index(month) + 1, int(day), months)


def compare(tables, comparison, when, kind, test):
    sides = []
    for side in split(comparison, " = "):
        terms = [(sign, figures(tables, place, when)) for sign, place in signed(side)]
        printed = [[(sign, value) for value in values] for sign, values in terms if values]
        sides.append(list(product(*printed)) if printed else [])
    for left, right in combinations(sides, 2):
        for one, other in product(left, right):
            test(kind, [*one, *((-sign, value) for sign, value in other)])


def ratio(tables, comparison, when, kind):
    stated, amount, count = (
        sum(sign * figures(tables, place, when)[0] for sign, place in signed(side))
        for side in split(comparison, " [=÷] ")
    )
    # The units differ by some power of a thousand, and no defect is near so large.
    quotients = [amount / count * Decimal(1000) ** power for power in range(-3, 4)]
    size = abs(stated) or last_digit(stated) / 10
    quotient = min(quotients, key=lambda each: abs((abs(each) / size).ln()) if each else 0)
    gap = abs(stated - quotient.quantize(stated))
    return [{"kind": kind, "difference": float(gap)}] if gap > last_digit(stated) else []


def figures(tables, place, when):
    label, number, heading, heading_number, title, end = PLACE.fullmatch(place).groups()
    found = []
    for table in tables:
        indexes = [i for i, text in enumerate(table.columns) if heading in (None, text)]
        if title not in (None, table.title):
            continue
        if heading_number:
            indexes = indexes[int(heading_number) - 1 :][:1]
        if label is None:
            rows = balances(table)
        elif title:
            rows = [table.row(label, number)]
        else:
            rows = [row for row in table.rows if row.label == label]
        for row, index in product(rows, indexes):
            text = table.columns[index]
            if end == "start":
                is_meant = opens_on(when, read_when(text))
            else:
                is_meant = is_for(table, row, text, when._replace(months=None) if end else when)
            if row.cells[index] is not None and (is_meant or (heading and title)):
                found.append(row.cells[index])
    return found


def balances(table):
    named = re.compile(r"(?i)balances? at")
    return [row for row in table.rows if row.closes or row.opens or named.search(row.label)]


def is_for(table, row, heading, when):
    if (own := read_when(row.label)).months and row.label.endswith(f"{own.year})"):
        return own.fits(when)
    dated = [each for each in balances(table) if read_when(each.label).day]
    if len({read_when(each.label) for each in dated}) > 1 and not is_by_year(table):
        return is_row_for(table, row, dated, when)
    period = read_when(heading)
    opens = row.opens or re.search(r"(?i)beginning|opening|start|jan\w* 1\b", row.label)
    if when.months is None and opens:
        return opens_on(period, when)
    return period.fits(when)


def is_by_year(table):
    return len({read_when(heading) for heading in table.columns}) > 1


def is_row_for(table, row, dated, when):
    if row in dated:
        day = read_when(row.label)
        return day.fits(when) or (not row.closes and day.day_before().fits(when))
    at = table.rows.index(row)
    before = [read_when(each.label) for each in dated if table.rows.index(each) < at]
    after = [read_when(each.label) for each in dated if table.rows.index(each) > at]
    if not before or not after:
        return False
    months = round((date(*after[0][:3]) - date(*before[-1][:3])).days / 30.4)
    return after[0]._replace(months=months).fits(when)


def opens_on(period, when):
    if period.year is None or when.year is None:
        return False
    if period.day is None or when.day is None:
        return period.year == when.year + 1
    days = (date(*period[:3]) - date(*when[:3])).days
    return round(days / 30.4) == (period.months or 12)
