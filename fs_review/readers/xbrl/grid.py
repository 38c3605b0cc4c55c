"""An HTML table as it is printed: rows with a label, and amounts lined up in columns."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import filterfalse

from fs_review.core.errors import InputError
from fs_review.readers.xbrl.document import Element
from fs_review.readers.xbrl.facts import NUMBER_TAG, Fact, FactIndex, text_of

MOST_ROWS = 2_000
WIDEST_GRID = 500

_BLOCKS = {"br", "div", "p"}
_UNTAGGED = re.compile(r"[$€£¥]?[(\-−]?[$€£¥]?(\d{1,3}(?:,\d{3}){0,7}(?:\.\d{1,6})?)\)?")
_DASH = re.compile(r"[$€£¥]?[-–—−]{1,3}")
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_STANDARD = ("us-gaap:", "ifrs-full:")
_WORD = re.compile(r"[^\W\d_]{3}")
_LENGTH = r"(-?\d{1,4}(?:\.\d+)?)(pt|px|in|em)"
_LEFT = re.compile(rf"(?:(?:padding|margin)-left|text-indent):\s*{_LENGTH}")
_FOURTH_SIDE = re.compile(rf"(?:padding|margin):\s*(?:[^\s;]+\s+){{3}}{_LENGTH}")
_POINTS = {"pt": 1.0, "px": 0.75, "in": 72.0, "em": 10.0}
_RULE = r"border-{}(?:-style)?:[^;]*(?:solid|double)"
_RULE_ABOVE, _RULE_BELOW = re.compile(_RULE.format("top")), re.compile(_RULE.format("bottom"))


@dataclass(slots=True)
class Amount:
    """`value` carries the printed sign. A dash or an untagged number has no fact."""

    value: Decimal
    fact: Fact | None


@dataclass(slots=True, eq=False)
class Row:
    label: str
    # Empty for a heading.
    amounts: list[Amount | None]
    offset: float = 0
    # A rule is drawn above its amounts, as above a total.
    ruled: bool = False

    def facts(self) -> list[Fact]:
        return [amount.fact for amount in self.amounts if amount and amount.fact]

    @property
    def concept(self) -> str:
        concepts = [fact.concept for fact in self.facts() if fact.unit != "shares"]
        concepts = concepts or [fact.concept for fact in self.facts()]
        return max(concepts, key=concepts.count, default="")


@dataclass(slots=True, eq=False)
class Grid:
    headers: list[str]
    rows: list[Row]
    # Text printed above the column headers, such as a title or the units.
    preamble: list[str] = field(default_factory=list)

    def facts(self) -> list[Fact]:
        return [fact for row in self.rows for fact in row.facts()]

    def column_facts(self, column: int) -> list[Fact]:
        amounts = (row.amounts[column] for row in self.rows if row.amounts)
        return [amount.fact for amount in amounts if amount and amount.fact]


@dataclass(slots=True)
class _Cell:
    node: Element
    start: int
    end: int
    text: str
    fact: Fact | None = None


def read_grid(table: Element, index: FactIndex) -> Grid:
    rows = _cells(table, index)
    spans = _column_spans(rows)
    if not spans:
        return Grid([], [])
    first = next(i for i, cells in enumerate(rows) if any(cell.fact for cell in cells))
    edge = spans[0][0]
    headed = [i for i in range(first) if any(_is_header(cell, edge) for cell in rows[i])]
    body = headed[-1] + 1 if headed else 0
    grid = Grid([_header(rows[:body], span) for span in spans], [])
    grid.preamble = [cell.text for row in rows[:body] for cell in row if cell.start == 0]
    grid.preamble = [text for text in grid.preamble if text]
    ruled = False
    for cells in rows[body:]:
        styles = " ".join(cell.node.get("style", "") for cell in cells if cell.end > edge)
        ruled = ruled or bool(_RULE_ABOVE.search(styles))
        if row := _row(cells, spans):
            row.ruled, ruled = ruled, False
            grid.rows.append(row)
        ruled = ruled or bool(_RULE_BELOW.search(styles))
    return grid


def printed_text(node: Element) -> str:
    """Line breaks become spaces, and raised footnote marks are left out."""
    parts: list[str] = []

    def collect(inner: Element) -> None:
        name = str(inner.tag).rpartition("}")[2]
        gap = " " if name in _BLOCKS else ""
        if not _is_footnote_mark(name, inner) and not _is_hidden(inner):
            parts.append(gap + (inner.text or ""))
            for child in inner:
                collect(child)
                parts.append(child.tail or "")
        parts.append(gap)

    collect(node)
    return " ".join("".join(parts).replace("\u200b", "").split())


def _is_hidden(node: Element) -> bool:
    return bool(_HIDDEN.search(node.get("style", "")))


def _is_footnote_mark(name: str, node: Element) -> bool:
    style = node.get("style", "")
    raised = name == "sup" or "vertical-align:super" in style or ";top:-" in style
    return raised and len(node) == 0 and len(node.text or "") <= 12


def _cells(table: Element, index: FactIndex) -> list[list[_Cell]]:
    rows: list[list[_Cell]] = []
    # For each grid position under a cell that spans rows, the row at which it is free again.
    taken: dict[int, int] = {}
    printed = (
        x
        for x in table.iter("{*}tr")
        if not any(map(_is_hidden, (x, *x.iterancestors("{*}tbody"))))
    )
    for number, line in enumerate(printed):
        position = 0
        cells: list[_Cell] = []
        for node in filterfalse(_is_hidden, line.iterchildren("{*}td", "{*}th")):
            while taken.get(position, 0) > number:
                position += 1
            end = position + _span(node, "colspan")
            if number >= MOST_ROWS or end > WIDEST_GRID:
                raise InputError(
                    f"a table is past the limit of {MOST_ROWS:,} rows or {WIDEST_GRID} columns"
                )
            if (height := _span(node, "rowspan")) > 1:
                taken.update(dict.fromkeys(range(position, end), number + height))
            cell = _Cell(node, position, end, printed_text(node) if len(node) or node.text else "")
            # A filer may wrap a concept of its own round a standard one.
            tags = sorted(
                node.iter(NUMBER_TAG), key=lambda x: not x.get("name", "").startswith(_STANDARD)
            )
            # A number inside a label, such as a count of shares, belongs to no column.
            if (
                cell.text
                and tags
                and position
                and not _WORD.search(cell.text.replace(text_of(tags[0]), ""))
            ):
                cell.fact = next(filter(None, map(index.fact, tags)), None)
            cells.append(cell)
            position = end
        rows.append(cells)
    return rows


def _span(node: Element, attribute: str) -> int:
    text = node.get(attribute, "1").strip()
    return max(1, int(text)) if text.isdecimal() and len(text) < 10 else 1


def _column_spans(rows: list[list[_Cell]]) -> list[tuple[int, int]]:
    """Cells that touch or overlap make one column, unless a row has an amount in both."""
    users: dict[int, set[int]] = {}
    starts: dict[int, int] = {}
    for number, cells in enumerate(rows):
        for cell in cells:
            if cell.fact:
                users.setdefault(cell.end, set()).add(number)
                starts[cell.end] = min(cell.start, starts.get(cell.end, cell.start))
    columns: list[tuple[int, int, set[int]]] = []
    for end, numbers in sorted(users.items()):
        start = starts[end]
        if columns and start <= columns[-1][1] and not numbers & columns[-1][2]:
            before, _, others = columns.pop()
            start, numbers = min(start, before), numbers | others
        columns.append((max(start, columns[-1][1]) if columns else start, end, numbers))
    return [(min(start, end - 1), end) for start, end, _ in columns]


def _is_header(cell: _Cell, edge: int) -> bool:
    is_amount = _DASH.fullmatch(cell.text) or cell.text in "$€£¥"
    return cell.start > 0 and cell.end > edge and not is_amount


def _header(rows: list[list[_Cell]], span: tuple[int, int]) -> str:
    over = (c for row in rows for c in row if 0 < c.start < span[1] and c.end > span[0])
    return " ".join(cell.text for cell in over if cell.text)


def _row(cells: list[_Cell], spans: list[tuple[int, int]]) -> Row | None:
    named = [c for c in cells if c.start < spans[0][0] and c.text.strip("$€£¥( ") and not c.fact]
    amounts = [_amount(cells, span, named) for span in spans]
    if not any(amount and (amount.fact or named) for amount in amounts):
        amounts = []
    if not named:
        return Row("", amounts) if amounts else None
    label = " ".join([named[0].text, *(c.text for c in named[1:] if _WORD.search(c.text))])
    return Row(label, amounts, _offset(named[0]))


def _amount(cells: list[_Cell], span: tuple[int, int], named: list[_Cell]) -> Amount | None:
    for position, cell in enumerate(cells):
        if not cell.text or not span[0] < cell.end <= span[1] or cell in named:
            continue
        text = cell.text.replace(" ", "")
        before = cells[position - 1].text if position else ""
        negative = re.match(r"[$€£¥]?[(\-−–]", text) or before.replace(" ", "") in ("(", "$(")
        if cell.fact:
            digits = cell.fact.digits
        elif _DASH.fullmatch(text):
            digits = Decimal(0)
        elif number := _UNTAGGED.fullmatch(text):
            digits = Decimal(number[1].replace(",", ""))
        else:
            continue
        return Amount(-digits if negative and digits else digits, cell.fact)
    return None


def _offset(cell: _Cell) -> float:
    """How far a label is set in from the left, roughly in points."""
    points = 10.0 * cell.start
    for node in cell.node.iter():
        style = node.get("style", "")
        for length, unit in _LEFT.findall(style) or _FOURTH_SIDE.findall(style):
            points += float(length) * _POINTS[unit]
    raw = "".join(map(str, cell.node.itertext())).lstrip("\n\t")
    return points + 2.5 * raw[: len(raw) - len(raw.lstrip())].count("\xa0")
