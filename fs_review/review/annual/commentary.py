"""Management's commentary. It quotes the tables as they are printed."""

import re
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

from fs_review.review.annual.report import Report
from fs_review.review.annual.words import capitalised
from fs_review.tieout.checks.commentary import Sentence, measured
from fs_review.tieout.checks.facts import Facts
from fs_review.tieout.checks.tie import negated, ratio, total
from fs_review.tieout.model import Column, Figure, Line, Number, Table, Word, size

_TENTH, _HUNDREDTH = Decimal("0.1"), Decimal("0.01")
_MILLION, _BILLION = 10**6, 10**9
_UNITS: dict[Number, str] = {_MILLION: "million", _BILLION: "billion"}
_SYMBOLS = {"USD": "$", "GBP": "£", "EUR": "€", "CAD": "C$", "AUD": "A$"}
_DIRECTION = re.compile(r"<(.+?)/(.+?)>")
# Percentages of the sentences that could be written.
_MENTIONED = 60
_IN_CONSTANT_CURRENCY = 45
# A smaller movement, in last digits, is not worth a sentence.
_LEAST_MOVEMENT = 20
# A measure, and the key of its subject.
_RESULTS = {
    "income.revenue": "revenue",
    "organic_revenue": "organic_revenue",
    "income.gross_profit": "gross_profit",
    "income.operating_profit": "operating_profit",
    "income.interest": "interest",
    "income.pretax": "pretax",
    "income.tax": "tax",
    "income.parent_income": "parent_income",
}
_POSITION = {
    "cash_flow.operating": "operating",
    "capex": "capex",
    "dividends": "dividends",
    "balance.cash": "cash",
    "balance.receivables": "receivables",
    "balance.inventory": "inventory",
    "debt": "debt",
    "balance.total_assets": "total_assets",
}


class Commentary:
    def __init__(self, report: Report, facts: Facts, segments: Table) -> None:
        self.report = report
        self.facts = facts
        self.words = report.words
        self.draws = report.draws
        self.period = report.latest.period
        self.segments = [c for c in segments.columns if (c.component or "").startswith("part_")]
        currency = report.group.home.currency
        self.symbol = _SYMBOLS.get(currency, f"{currency} ")

    def sections(self) -> list[Table]:
        report, has = self.report, self.report.has
        scope = (
            " Its figures for sales, costs and profits are those of continuing operations"
            + ", except any that it gives for the parent's share" * ("nci" in has)
            + ". Its cash flows include discontinued operations."
        )
        about = (
            f"{report.group.name} {report.industry.activity}. This review covers the year ended"
            f" {report.day(self.period.end)}."
            + scope * ("discontinued" in has)
            + " Comparatives are as restated." * ("restatement" in has)
        )
        subjects = {
            measure: self.words.fresh(f"subject.{key}") for measure, key in _RESULTS.items()
        }
        if "acquisition" not in has:
            del subjects["organic_revenue"]
        results = [Line(about), *self._movements(subjects), *self._constant_currency()]
        for measure in ("income.gross_profit", "income.operating_profit"):
            results += self._margin(measure, subjects[measure])
        results += self._movements(
            {
                f"segments.external:{column.component}": self.words.fresh("subject.segment").format(
                    segment=column.label
                )
                for column in self.segments
            }
        )
        position = [
            Line(
                "The group pays for its investment from operations and, where needed, from lenders."
            ),
            *self._movements(
                {measure: self.words.fresh(f"subject.{key}") for measure, key in _POSITION.items()}
            ),
        ]
        columns = [Column(name) for name in Sentence._fields]
        return [
            Table(self.words[f"title.{name}"], columns, lines, prose=True)
            for name, lines in (("results", results), ("position", position))
        ]

    def _movements(self, subjects: dict[str, str]) -> list[Line]:
        lines = []
        for measure, subject in subjects.items():
            now, before = (measured(self.facts, measure, day) for day in self.period[::-1])
            if not (now and before and self.draws.chance(_MENTIONED)):
                continue
            change, figure = total(now) - total(before), now[0][1]
            # Of a figure that barely moved or changed sign, neither word is plainly right.
            least = max(_LEAST_MOVEMENT * figure.step, Decimal(total(before)) / 200)
            if not least <= size(change) < total(before):
                continue
            form = self.words.fresh("sentence.movement")
            # A percentage is checked against one printed figure.
            while "{percent}" in form and len(before) > 1:
                form = self.words.fresh("sentence.movement")
            amounts = {"amount": total(now), "before": total(before), "change": size(change)}
            figures: dict[str, Figure] = {}
            for name, amount in amounts.items():
                if f"{{{name}}}" in form:
                    figures[name], figures[f"{name}_unit"] = self._quoted(amount * figure.scale)
            if "{percent}" in form:
                percent = size(ratio(now + negated(before), before[0], 100, _TENTH))
                figures["percent"] = Figure(percent, _TENTH)
            [(up, down)] = _DIRECTION.findall(form)
            figures["direction"] = Word(1 if change > 0 else -1, spellings={1: up, -1: down})
            lines.append(self._line(f"commentary.{measure}", form, subject, Sentence(**figures)))
        return lines

    def _margin(self, measure: str, subject: str) -> list[Line]:
        now = measured(self.facts, measure, self.period.end)
        if not (now and self.draws.chance(_MENTIONED)):
            return []
        [revenue] = measured(self.facts, "income.revenue", self.period.end)
        said = Sentence(percent=Figure(ratio(now, revenue, 100, _TENTH), _TENTH))
        return [self._line(f"margin.{measure}", self.words.fresh("sentence.margin"), subject, said)]

    def _constant_currency(self) -> list[Line]:
        """A rate of growth that differs from the statements', and may even run the other way."""
        if not self.draws.chance(_IN_CONSTANT_CURRENCY):
            return []
        now, before = (
            total(measured(self.facts, "income.revenue", day)) for day in self.period[::-1]
        )
        # Stronger foreign currencies give a translation gain, and flatter revenue.
        gained = self.report.latest.accounts.moved("translation", "cash") > 0
        tenths = round(1000 * Fraction(now - before) / Fraction(before))
        tenths += self.draws.between(8, 35) * (-1 if gained else 1)
        form = _DIRECTION.sub(r"\1" if tenths > 0 else r"\2", self.words.fresh("sentence.currency"))
        return [Line(form.format(percent=f"{abs(tenths) * _TENTH}%"))] if tenths else []

    def _quoted(self, amount: Number) -> tuple[Figure, Word]:
        """To at least three digits, but never more finely than the tables."""
        unit = _BILLION if amount >= _BILLION else _MILLION
        value = Decimal(amount) / unit
        step = max(
            _HUNDREDTH if value < 10 else _TENTH, Decimal(self.report.group.scale.step) / unit
        )
        return Figure(value.quantize(step, ROUND_HALF_UP), step), Word(unit, spellings=_UNITS)

    def _line(self, role: str, form: str, subject: str, said: Sentence) -> Line:
        """Each field of the form becomes the place of its figures in the line."""
        place = {name: f"{{{index}}}" for index, name in enumerate(Sentence._fields)}
        text = _DIRECTION.sub("{direction}", form).format(
            subject=subject,
            direction=place["direction"],
            percent=f"{place['percent']}%",
            **{
                name: f"{self.symbol}{place[name]} {place[f'{name}_unit']}"
                for name in ("amount", "before", "change")
            },
        )
        return Line(capitalised(text), list(said), role, period=self.period)
