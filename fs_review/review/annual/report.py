"""A group's books with its words and habits, and the tables that they are printed in."""

from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal

from fs_review.core.money import divide_rounded
from fs_review.core.seeding import Stream
from fs_review.review import tables
from fs_review.review.annual.books import Books
from fs_review.review.annual.group import Group, Scale
from fs_review.review.annual.words import Words, capitalised
from fs_review.review.layout.sheet import Amounts, written_date
from fs_review.tieout.model import Column, Figure, Line, Number, Period

_TENTH = Decimal("0.1")


class Report(Amounts):
    def __init__(
        self, group: Group, books: Books, words: Words, habits: frozenset[str], draws: Stream
    ) -> None:
        self.group = group
        self.industry = group.industry
        self.has = group.has
        self.words = words
        self.habits = habits
        self.draws = draws
        self.latest, self.comparative = books.latest, books.comparative
        self.years = [self.latest, self.comparative]
        if "oldest_first" in habits:
            self.years.reverse()
        self.accounts = [year.accounts for year in self.years]
        classes = range(len(self.industry.asset_classes))
        self.cost_accounts = [f"cost:{index}" for index in classes]
        self.worn_accounts = [f"depreciation:{index}" for index in classes]
        self.expense_labels = [words.label(label) for label, _ in self.industry.expense_lines]

    def day(self, day: date | None) -> str:
        return written_date(day, day_first=self.group.home.ifrs)

    def results(self, *accounts: str, sign: int = 1) -> list[int]:
        return [sign * sum([year.results[name] for name in accounts]) for year in self.accounts]

    def yearly(self, family: str, caption: str = "") -> "Page":
        columns = [
            Column(self._restated(str(year.period.end.year), year.period, family), year.period)
            for year in self.years
        ]
        return Page(self, family, columns, caption)

    def dated(self, family: str, caption: str = "") -> "Page":
        columns = [
            Column(self._restated(self.day(period.end), period, family), Period(None, period.end))
            for period in (year.period for year in self.years)
        ]
        return Page(self, family, columns, caption)

    def _restated(self, label: str, period: Period, family: str) -> str:
        primary = family in ("income", "comprehensive", "balance", "cash_flow")
        restated = primary and "restatement" in self.has and period == self.comparative.period
        return f"{label} (restated)" if restated else label


class Page(tables.TableBuilder):
    """A table whose lines are named by role, and find their own labels.

    Lines go about as lists, which are empty for a line that is nil throughout.
    """

    def __init__(
        self, report: Report, family: str, columns: list[Column], caption: str = ""
    ) -> None:
        super().__init__(report.words[f"title.{family}"], columns, "", caption=caption)
        self.family = family
        self.scale: Scale = report.group.scale
        self.totals_first = "totals_first" in report.habits and family in ("balance", "cash_flow")
        # Set where rows, and not columns, carry the period.
        self.period: Period | None = None
        self._report = report
        self._taken_off: set[Line] = set()
        # Where each open section starts.
        self._sections: list[int] = []
        if self.totals_first:
            note = "The total of a section stands above the indented lines that it sums."
            self.table.caption = f"{caption} {note}".strip()

    def figures(self, amounts: tables.Amounts) -> list[Figure | None]:
        unit, step = self.scale.unit, self.scale.step
        digit: Number = 1 if step == unit else _TENTH
        return [
            None if amount is None else Figure(divide_rounded(amount, step) * digit, digit, unit)
            for amount in amounts
        ]

    def item(
        self, name: str, amounts: Sequence[int], label: str | None = None, *, sign: int = 1
    ) -> list[Line]:
        if not any(amounts):
            return []
        shown = [amount or None for amount in amounts]
        if self.table.columns[-1].terms:
            shown[-1] = amounts[-1]
        role, indent = self._role(name), self.indent
        label = self._report.words[role] if label is None else capitalised(label)
        return [self.line(label, shown, role, sign=sign, indent=indent, period=self.period)]

    def taken_off(self, name: str, amounts: Sequence[int], label: str | None = None) -> list[Line]:
        """A line that prints its amounts negated, and is added to a total as it is printed."""
        lines = self.item(name, amounts, label, sign=-1)
        self._taken_off.update(lines)
        return lines

    def sum(
        self,
        name: str,
        add: Iterable[Line],
        label: str | None = None,
        *,
        less: Iterable[Line] = (),
        sign: int = 1,
    ) -> list[Line]:
        role, depth = self._role(name), len(self._sections)
        indent = depth if self.totals_first else max(depth - 1, 0)
        label = self._report.words[role] if label is None else capitalised(label)
        add = list(add)
        less = [*less, *(line for line in add if line in self._taken_off)]
        add = [line for line in add if line not in self._taken_off]
        line = self.total(label, add, role, less=less, sign=sign, indent=indent, period=self.period)
        for index in range(len(line.figures)):
            if not any(part.figures[index] for _, part in line.terms):
                line.figures[index] = None
        return [line]

    def open(self, heading: str) -> None:
        """Start a section, with its heading's key or its text."""
        label = self._report.words[f"heading.{heading}"] if heading.islower() else heading
        self.table.lines.append(Line(f"{label}:", indent=len(self._sections)))
        self._sections.append(len(self.table.lines) - 1)

    def leave(self) -> None:
        """End a section that has no total."""
        self._sections.pop()

    def close(
        self, name: str, add: Iterable[Line], label: str | None = None, *, sign: int = 1
    ) -> list[Line]:
        """End a section with its total, which may take the heading's place."""
        start = self._sections.pop()
        [line] = self.sum(name, add, label, sign=sign)
        line.indent = len(self._sections)
        if self.totals_first:
            line.label = self.table.lines[start].label.removesuffix(":")
            self.table.lines[start] = self.table.lines.pop()
        return [line]

    @property
    def indent(self) -> int:
        return len(self._sections) or int("indents_items" in self._report.habits)

    @property
    def obvious(self) -> str | None:
        """The label for a total that its place explains: none at all, in some reports."""
        return "" if "unlabelled_totals" in self._report.habits else None

    def _role(self, name: str) -> str:
        return name if "." in name else f"{self.family}.{name}"
