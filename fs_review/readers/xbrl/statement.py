"""One statement as the engine's grid, with the fact behind each figure."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from typing import TypeVar

from fs_review.readers.dates import months_before, period_text
from fs_review.readers.engine.grid import Draft, Entry, Source, Totality
from fs_review.readers.engine.labels import means, plain
from fs_review.readers.xbrl import concepts
from fs_review.readers.xbrl.facts import Fact, last_digit, whole_or_decimal
from fs_review.readers.xbrl.grid import Grid, Row
from fs_review.readers.xbrl.locate import Located, column_period
from fs_review.tieout.model import Column, Figure, Line, Period, Table

T = TypeVar("T")

_DEEPEST_INDENT = 4
_YEAR = re.compile(r"\b(19|20)\d\d\b")
_LIKELY = ("likely_total", "total_equity", "oci", "comprehensive_income", *concepts.PROFITS)
# What a line for a part of the group, such as one class of stock, may still mean.
_OF_A_PART = {*concepts.COMPONENTS, *concepts.SECTIONS, "mezzanine", "other_cash", "nci_income"}
_RESTRICTED = re.compile(r"restricted.*(cash|deposit)|cash.*restricted")
_ADJUSTS = re.compile(r"adoption|cumulative|\beffect of|\bimpact of")
_HELD = re.compile(r"Equity|Capital|Outstanding|Retained|Accumulated|Treasury|StockValue|Interest")
_OPENS_OR_CLOSES = re.compile(r"(?P<both>beginning and end)|(?P<opens>beginning|opening)|\bend")


class Statement:
    def __init__(self, located: Located) -> None:
        grid = located.grid
        assert located.kind
        self.facts: dict[Figure, Fact] = {}
        self._columns = [grid.column_facts(column) for column in range(len(grid.headers))]
        money = [fact for fact in grid.facts() if fact.unit == "money"]
        self.scale = commonest(fact.scale for fact in money) or Decimal(1)
        self._step = commonest(last_digit(f.digits) for f in money if f.digits) or Decimal(1)
        self._is_of_a_part = all(fact.dimensions for fact in grid.facts())
        offsets = sorted({round(row.offset / 4) for row in grid.rows if row.label})
        entries = [self._entry(row, offsets, located.kind) for row in grid.rows]
        columns = [Column(header) for header in grid.headers]
        self.table = Table(located.title, columns, [x.line for x in entries], located.caption)
        end = max(fact.period.end for fact in grid.facts())
        year = Period(months_before(end, 12), end)
        self.draft = Draft(located.kind, Source.TAGGED, self.table, entries, year)
        if located.kind == "equity":
            self._read_equity()
        else:
            self._date_columns()
        for entry, row in zip(entries, grid.rows, strict=True):
            if located.kind == "cash_flow" and "Cash" in row.concept and self._is_dated(entry):
                entry.meanings |= {"closing" if self._closes(entry) else "opening"}

    def line_facts(self, line: Line) -> list[Fact]:
        return [self.facts[figure] for figure in line.figures if figure in self.facts and figure]

    def _entry(self, row: Row, offsets: list[int], kind: str) -> Entry:
        facts = row.facts()
        indent = sum(offset < round(row.offset / 4) for offset in offsets)
        line = Line(row.label, indent=min(indent, _DEEPEST_INDENT))
        line.monetary = not facts or any(fact.unit == "money" for fact in facts)
        steps = (last_digit(fact.digits) for fact in facts if fact.digits)
        nil_step = self._step if line.monetary else commonest(steps) or self._step
        signs = []
        for amount in row.amounts:
            if amount is None:
                line.figures.append(None)
                continue
            step = last_digit(amount.value) if amount.value else nil_step
            scale = max(1, int(amount.fact.scale if amount.fact else self.scale))
            figure = Figure(whole_or_decimal(amount.value), whole_or_decimal(step), scale)
            line.figures.append(figure)
            if amount.fact:
                self.facts[figure] = amount.fact
                signs += [amount.fact.sign * (1 if amount.value > 0 else -1)] * bool(amount.value)
        entry = Entry(line, row.label, plain(row.label), concepts.meanings(row.concept))
        # A loss may be printed without brackets, under the label "Net loss".
        entry.sign = commonest(signs) or 1
        is_whole = self._is_of_a_part or any(not fact.dimensions for fact in facts)
        if entry.means("certain_total") and any(not fact.dimensions for fact in facts):
            entry.totality = Totality.CERTAIN
        elif row.ruled or entry.means(*_LIKELY):
            entry.totality = Totality.LIKELY
        if kind == "equity":
            entry.meanings = frozenset().union(*(concepts.meanings(x.concept) for x in facts))
            entry.meanings |= {"net_income"} if entry.means(*concepts.PROFITS) else set()
        elif not is_whole:
            entry.meanings &= _OF_A_PART
        said = {
            "nci_income": means(entry.key, "nci_income") and "Comprehensive" not in row.concept,
            "other_cash": _RESTRICTED.search(entry.key),
            "discontinued": "Discontinued" in row.concept and kind == "cash_flow",
        }
        entry.meanings |= {name for name, is_said in said.items() if is_said and facts}
        return entry

    def _date_columns(self) -> None:
        """For a statement whose columns are periods. One for part of the group is set apart."""
        for column, facts in zip(self.table.columns, self._columns, strict=True):
            column.period = column_period(facts)
            if all(fact.unit in ("other", "shares") for fact in facts):
                column.component = "memo"
            elif all(fact.dimensions for fact in facts) and not self._is_of_a_part:
                column.component = commonest(fact.dimensions[0][1] for fact in facts)
        labels = [column.label for column in self.table.columns]
        for column in self.table.columns:
            if column.period and (labels.count(column.label) > 1 or not _YEAR.search(column.label)):
                column.label = f"{column.label} ({period_text(column.period)})".lstrip()

    def _is_dated(self, entry: Entry) -> bool:
        facts = self.line_facts(entry.line)
        return 2 * sum(not fact.period.start for fact in facts) > len(facts)

    def _closes(self, entry: Entry) -> bool | None:
        """Whether a balance is at the end of each column's period, and not at its start."""
        return commonest(
            self.facts[figure].period.end == column.period.end
            for column, figure in zip(self.table.columns, entry.line.figures, strict=True)
            if figure and figure in self.facts and column.period
        )

    def _read_equity(self) -> None:
        rows = [(x, facts) for x in self.draft.entries if (facts := self.line_facts(x.line))]
        names = [_component(facts) for facts in self._columns]
        # A single column can hold several sections, as can a quarter beside its year to date.
        members = [{_component([fact]) for fact in facts} for facts in self._columns]
        has_sections = all("retained_earnings" in each and len(each) > 2 for each in members)
        spanning = sum(len({fact.period.end for fact in facts}) > 1 for _, facts in rows)
        by_period = has_sections or 2 * spanning > len(rows)
        if by_period:
            self._date_columns()
        else:
            self.draft.money_columns = [at for at, name in enumerate(names) if name != "shares"]
            totals = (at for at, name in enumerate(names) if name in (None, "parent_equity"))
            self.draft.total_columns = list(totals)
        for at, (column, name) in enumerate(zip(self.table.columns, names, strict=True)):
            # Two columns of one member, such as two classes of stock, cannot each be all of it.
            own = name if names.count(name) == 1 else f"{name}_{at}"
            column.component = ("shares" if name == "shares" else None) if by_period else own
            column.label = column.label or f"Column {at + 1}"
        section = None
        for entry, facts in rows:
            period = commonest(fact.period for fact in facts)
            if period and self._is_dated(entry) and _is_balance(facts, entry.key):
                entry.meanings |= {"balance"}
                if by_period:
                    said = _OPENS_OR_CLOSES.search(entry.key)
                    closes = not said["opens"] if said and not said["both"] else self._closes(entry)
                    entry.meanings |= {"closing" if closes else "opening"}
                    section = entry.component = _component(facts)
                else:
                    entry.day = period.end
            elif not by_period:
                entry.line.period = period
            # A row may tag only its shares. It is rolled if they stand under no amounts.
            counts = [
                self.facts[figure].unit == "shares" and "shares" in (name, section)
                for figure, name in zip(entry.line.figures, names, strict=True)
                if figure and figure in self.facts
            ]
            entry.line.monetary |= all(counts)
            for figure in filter(None, entry.line.figures if entry.means("net_income") else ()):
                fact = self.facts.get(figure)
                figure.placed = not (fact and "Comprehensive" in fact.concept)


def split_side_by_side(located: Located) -> list[Located]:
    """Two periods of equity may stand side by side, each with all its columns."""
    grid = located.grid
    width = len(grid.headers)
    names = [_component(grid.column_facts(column)) for column in range(width)]
    blocks = names.count("retained_earnings")
    if located.kind != "equity" or blocks < 2 or width < 3 * blocks:
        return [located]
    if names != names[: width // blocks] * blocks:
        return [located]
    parts = []
    for start in range(0, width, width // blocks):
        block = slice(start, start + width // blocks)
        rows = [replace(row, amounts=row.amounts[block]) for row in grid.rows]
        parts.append(replace(located, grid=Grid(grid.headers[block], rows)))
    return parts


def _component(facts: list[Fact]) -> str | None:
    """The component of equity that most of these facts belong to. None is the total."""
    money = [fact for fact in facts if fact.unit == "money"]
    if not money or 3 * len(money) < len(facts):
        return "shares"
    balances = [fact for fact in money if not fact.period.start] or money
    members = (
        next((member for axis, member in fact.dimensions if axis in concepts.COMPONENT_AXES), "")
        for fact in balances
    )
    member, concept = commonest(members) or "", commonest(fact.concept for fact in balances) or ""
    meanings = concepts.meanings(concept)
    if "mezzanine" in meanings or member.startswith("Redeemable"):
        return "mezzanine_equity"
    if member:
        return concepts.component_of(member) or member
    named = (name for name in concepts.COMPONENTS if name in meanings)
    return next(named, None if "total_equity" in meanings else concept)


def _is_balance(facts: list[Fact], key: str) -> bool:
    """The effect of a new standard is tagged as a balance too, but it is a movement."""
    dated = [fact for fact in facts if not fact.period.start]
    adjusts = any(member.endswith("AdjustmentMember") for x in dated for _, member in x.dimensions)
    is_held = any(_HELD.search(fact.concept) for fact in dated)
    is_named = "balance" in key or (is_held and not adjusts and not _ADJUSTS.search(key))
    return is_named and any(fact.unit in ("money", "shares") for fact in dated)


def commonest(items: Iterable[T]) -> T | None:
    return next((item for item, _ in Counter(items).most_common(1)), None)
