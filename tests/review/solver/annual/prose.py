"""What takes reading: the commentary, and the note numbers on the statements."""

import re
from decimal import Decimal

from .reading import last_digit, minus, ratio
from .vocabulary import meaning

AMOUNT = re.compile(
    r"(?:(\w+) )?(?:[A-Z]{3} |[A-Z]?[$£€])([\d,.]*\d) (million|billion)( ahead| short)?"
)
PERCENT = re.compile(r"([\d.]+)%")
UP = r"\b(rose|increased?|grew|up|rise|higher|climb(ed)?|advance(?= \d)|above|ahead)\b"
SHARE_OF_REVENUE = re.compile(r"As a \w+ of [^,]*, (.*)|(.*) represented ")
# The notes that deal with an item, where they are not named as the item is.
NOTES = {
    "revenue": ("revenue", "segments"),
    "interest": ("finance costs",),
    "remeasurement": ("pension",),
    "restricted cash": ("cash note",),
    "business sold": ("discontinued",),
    "debt repaid": ("debt",),
    "lease principal": ("leases",),
}


def figures(report, sentence, year):
    subject = meaning("subjects", sentence)
    if subject == "segment":
        table = report["segments"]
        column = next(column for column in table.columns if f"the {column} segment" in sentence)
        return [row.cells[column] for row in table.named("external") if row.year == year]
    if subject == "organic":
        return report["income"]("revenue", year) + minus(report["acquisition"]("contributed", year))
    if subject in ("interest", "tax"):
        return report.cost(subject, year)
    if subject in ("capex", "dividends"):
        return minus(report.flow(subject, year))
    return (
        report["income"](subject, year) or report.held(subject, year) or report.flow(subject, year)
    )


def commentary(report):
    year = report.years[-1]
    for sentence in report.prose:
        amounts, percent = AMOUNT.findall(sentence), PERCENT.search(sentence)
        if not (amounts or percent) or "constant exchange rates" in sentence:
            continue
        if share := SHARE_OF_REVENUE.match(sentence):
            part, whole = (
                figures(report, share[1] or share[2], year),
                report["income"]("revenue", year),
            )
            yield ratio("percentage_error", Decimal(percent[1]), 100 * sum(part) / sum(whole))
            continue
        now, before = (figures(report, sentence, each) for each in (year, year - 1))
        movement = sum(now) - sum(before)
        if (movement > 0) != bool(re.search(UP, sentence)):
            yield "direction_error", abs(movement)
        if percent:
            yield ratio("percentage_error", Decimal(percent[1]), abs(100 * movement / sum(before)))
        for word, digits, unit, after in amounts:
            true = (
                before
                if word.lower() == "from"
                else now + minus(before)
                if word == "by" or after
                else now
            )
            yield quoted(Decimal(digits.replace(",", "")), unit, true, report.unit)


def quoted(value, unit, figures, table_unit):
    factor, true = Decimal(10**9 if unit == "billion" else 10**6) / table_unit, abs(sum(figures))
    if not true / 300 < value * factor < true * 300:
        return "unit_error", true
    gap = abs(value * factor - true)
    allowance = (last_digit(value) * factor + sum(map(last_digit, figures))) / 2
    return ("narrative_mismatch", gap) if gap > allowance else None


def references(report):
    for name in ("income", "comprehensive", "balance", "cash flows"):
        for row in report[name].rows:
            if row.note and row.note not in [
                report[n].note for n in NOTES.get(row.name, [row.name])
            ]:
                yield "note_reference_error", abs(row.cells[max(row.cells)])


RULES = (commentary, references)
