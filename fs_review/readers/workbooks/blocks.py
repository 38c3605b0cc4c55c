"""Cutting a sheet into its tables, at titles and header rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from fs_review.readers.tables import Cell, Sheet, cell_text
from fs_review.readers.tables.numbers import Written, is_nil, read_number
from fs_review.readers.workbooks import labels
from fs_review.readers.workbooks.dates import read_period
from fs_review.readers.workbooks.labels import Kind, plain
from fs_review.readers.workbooks.mapping import IGNORE, Mapping, statement_kind
from fs_review.readers.workbooks.pasted import mended

UNIT = re.compile(
    r"\(?(in )?([a-z]{0,2}[$€£¥₹]|[a-z]{3})? ?(['’]?000s?|k|mn?|mm|bn|thousands|millions)?\)?",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(19[7-9]\d|20\d\d)(\.0)?")
_LAST_COLUMN = 2**20
_HEADER_WORDS = re.compile(
    r"|items?|lines?( items?)?|accounts?( name)?|description|particulars|labels?|notes?|details"
    r"|(fiscal |financial )?years?|period|(.* )?(ended|ending|as (of|at))( .*)?"
    r"|.*(thousand|million).*"
)


class Item(NamedTuple):
    """A cell with something in it."""

    raw: Cell
    text: str
    number: Written | None

    @property
    def is_figure(self) -> bool:
        """A spreadsheet's error counts, so that it is reported where it stands."""
        return bool(self.number or is_nil(self.raw) or re.fullmatch(r"#[A-Z/0 ]+[!?]?", self.text))

    @property
    def is_year(self) -> bool:
        return bool(_YEAR.fullmatch(self.text))

    @property
    def is_period(self) -> bool:
        if self.number:
            return self.is_year
        return isinstance(self.raw, date) or (
            len(self.text) < 60 and bool(read_period(self.text).year)
        )


@dataclass(eq=False)
class Record:
    """A row with something in it, by column index."""

    number: int
    items: dict[int, Item]
    after_gap: bool = False
    is_header: bool = False

    @cached_property
    def words(self) -> list[str]:
        return [item.text for item in self.items.values() if not item.is_figure]

    @cached_property
    def figures(self) -> list[Item]:
        # "£000" and "000s" head a column.
        return [
            x for x in self.items.values() if x.is_figure and not re.search(r"^\D*000$", x.text)
        ]

    @property
    def has_figures(self) -> bool:
        return not self.is_header and bool(self.figures)


@dataclass(eq=False)
class Block:
    sheet: Sheet
    # The rows above the first figures, then the rest.
    top: list[Record] = field(default_factory=list)
    body: list[Record] = field(default_factory=list)
    title: str = ""
    title_row: Record | None = None
    kind: Kind | None = None
    is_ignored: bool = False


def find_blocks(sheet: Sheet, mapping: Mapping) -> list[Block]:
    bands = _side_by_side(list(_records(sheet)))
    blocks = [block for records in bands for block in _stacked(sheet, records, mapping)]
    if blocks and sheet.name:
        _name_after_sheet(blocks, sheet.name, mapping)
    return blocks


def _stacked(sheet: Sheet, records: list[Record], mapping: Mapping) -> list[Block]:
    blocks = [Block(sheet)]
    # The rows since the last figures. They start the next table if a title is among them.
    waiting: list[Record] = []
    for record in _with_titles_as_rows(records):
        block = blocks[-1]
        record.is_header = record.is_header or _is_header(record, block, waiting)
        if not record.has_figures:
            waiting.append(record)
            continue
        fresh = _titled(sheet, waiting, record, block, mapping)
        if not block.body:
            blocks[-1] = fresh or Block(sheet, waiting)
        elif fresh:
            blocks.append(fresh)
        else:
            block.body += [row for row in waiting if not row.is_header or len(row.words) == 1]
        blocks[-1].body.append(record)
        waiting = []
    # A last row whose figures are mistyped must not pass for a footer.
    blocks[-1].body += [row for row in waiting[:1] if blocks[-1].body and not row.after_gap]
    return [block for block in blocks if block.body]


def _records(sheet: Sheet) -> Iterator[Record]:
    after_gap = False
    for number, cells in mended(sheet.rows(indented=True)):
        texts = ((column, cell, cell_text(cell)) for column, cell in enumerate(cells) if cell != "")
        items = {
            column: Item(cell, text, read_number(cell))
            for column, cell, text in texts
            # A currency sign or a rule may have a cell of its own.
            if not re.fullmatch(r"|[$€£¥]|[-=_]{3,}|```.*", text)
        }
        if items:
            yield Record(number, items, after_gap)
        after_gap = not items


def _side_by_side(records: list[Record]) -> Iterator[list[Record]]:
    """A column with a title and labels of its own, to the right of a statement, starts another."""
    titled = {
        at
        for row in records
        for at, item in row.items.items()
        if not item.is_figure and labels.title_kind(item.text) in labels.PRIMARY
    }
    starts = [0]
    for column in sorted(titled)[1:]:
        is_labels = not any(row.items[column].number for row in records if column in row.items)
        sides = ((starts[-1], column), (column, _LAST_COLUMN))
        if is_labels and all(_has_lines(_between(records, *side)) for side in sides):
            starts.append(column)
    if len(starts) == 1:
        yield records
    else:
        yield from (_between(records, *side) for side in pairwise([*starts, _LAST_COLUMN]))


def _between(records: list[Record], start: int, stop: int) -> list[Record]:
    found: list[Record] = []
    for row in records:
        if items := {at: item for at, item in row.items.items() if start <= at < stop}:
            after_gap = row.after_gap or (bool(found) and found[-1].number < row.number - 1)
            found.append(Record(row.number, items, after_gap))
    return found


def _has_lines(records: list[Record]) -> bool:
    return sum(bool(x.figures) and not x.items[min(x.items)].is_figure for x in records) > 1


def _with_titles_as_rows(records: list[Record]) -> Iterator[Record]:
    """A list may name the statement on each of its rows. That becomes a title above them."""
    rows = [record for record in records if record.figures]
    for column in sorted({column for record in rows[:3] for column in record.items}):
        names = [record.items[column].text for record in rows if column in record.items]
        known = sum(names.count(name) for name in set(names[:500]) if statement_kind(name))
        if len(rows) > 3 and 4 * known >= 3 * len(rows) and 2 * len(set(names)) <= len(names):
            break
    else:
        yield from records
        return
    title = ""
    for record in records:
        named = record.items.get(column)
        if named and len(record.items) > 1:
            if named.text != title and statement_kind(named.text):
                title = named.text
                yield Record(record.number, {column: named}, after_gap=True, is_header=True)
            del record.items[column]
        yield Record(record.number, record.items, record.after_gap)


def _is_header(record: Record, block: Block, waiting: list[Record]) -> bool:
    items = list(record.items.values())
    if not record.figures:
        starts_later = bool(block.body) and min(record.items) > min(block.body[-1].items)
        periods = sum(item.is_period for item in items[0 if starts_later else 1 :])
        return periods > 0 or (
            starts_later and len(items) > 1 and record.after_gap + len(waiting) > 0
        )
    if not all(item.is_year for item in record.figures):
        return False
    years = [int(item.text[:4]) for item in record.figures]
    label = plain(record.words[0]) if record.words else ""
    is_run = len(years) > 1 and sorted(set(years)) == list(range(min(years), max(years) + 1))
    is_run = is_run and len(set(years)) > 1
    titled = any(labels.title_kind(row.words[0]) for row in (*waiting, record) if row.words)
    is_first = (titled or not block.body) and not any(row.is_header for row in waiting)
    if is_first:
        return is_run or label in ("assets", "income") or not labels.is_known(label)
    named = bool(_HEADER_WORDS.fullmatch(label) or UNIT.fullmatch(record.words[0]))
    repeats = any(
        [x.text for x in row.figures] == [x.text for x in record.figures] for row in block.top
    )
    return repeats or (named and (is_run or bool(waiting) or record.after_gap))


def _titled(
    sheet: Sheet, waiting: list[Record], first: Record, block: Block, mapping: Mapping
) -> Block | None:
    """The table that these rows start, if they start one."""
    header = next((at for at, row in enumerate(waiting) if row.is_header), None)
    goes_on = _is_unfinished(block)
    opens_roll = not goes_on and labels.means(plain("".join(first.words[:1])), "opening")
    found: tuple[Record, str, Kind | None] | None = None
    is_sure = False
    for at, row in enumerate(waiting):
        for text in _possible_titles(row, first):
            mapped = mapping.look_up("statements", text)
            if mapped or (kind := labels.title_kind(text)):
                if not (is_sure and found and found[2] in labels.PRIMARY and kind == "note"):
                    found, is_sure = (row, text, statement_kind(mapped) if mapped else kind), True
                break
            is_above = (header is not None and at <= header and not goes_on) or opens_roll
            short = labels.short_title_kind(text) if is_above and not is_sure else None
            if short and not (short == block.kind or (block.kind == "equity" and header is None)):
                found = row, text, short
    if found:
        row, title, kind = found
        if block.body and kind == block.kind and "continued" in title.casefold():
            return None
        return Block(sheet, waiting, [], title, row, kind, is_ignored=kind is None)
    if header is None or goes_on:
        return None
    above = [row for row in waiting[:header] if len(row.words) == 1]
    if above or not block.body or block.kind in (None, *labels.PRIMARY):
        row = next((row for row in reversed(above) if row.after_gap), above[0] if above else first)
        return Block(sheet, waiting, [], row.words[0] if above else "", row if above else None)
    # A second table of one note.
    return Block(sheet, waiting, [], block.title, None, block.kind)


def _possible_titles(row: Record, first: Record) -> list[str]:
    """A column's header is no title, though it may read "Retained earnings"."""
    if len(row.words) == 1:
        return row.words
    over_figures = {at for at, item in first.items.items() if item.is_figure}
    labelled = min(first.items.keys() - over_figures, default=0)
    words = [x.text for at, x in row.items.items() if at <= labelled and not x.is_figure]
    is_numbered = row.words and re.fullmatch(r"note \d+", plain(row.words[0]))
    return [" ".join(row.words[:2])] if is_numbered and not row.is_header else words


def _is_unfinished(block: Block) -> bool:
    """A header may be printed again in the middle of a statement."""
    keys = [plain(row.words[0]) for row in block.body if row.words and row.has_figures]

    def has(*names: str) -> bool:
        return any(labels.means(key, *names) for key in keys)

    if block.kind == "balance" or (block.kind is None and has("total_assets")):
        has_claims = has("total_equity") and has("total_liabilities", "net_assets")
        return bool(keys) and not (has_claims or has("total_liabilities_and_equity"))
    return block.kind == "cash_flow" and bool(keys) and not has("closing", "net_change")


def _name_after_sheet(blocks: list[Block], name: str, mapping: Mapping) -> None:
    mapped = mapping.look_up("statements", name)
    first = blocks[0]
    if mapped == IGNORE:
        for block in blocks:
            block.is_ignored = True
    elif mapped or (first.kind is None and not first.is_ignored):
        kind = statement_kind(mapped or name)
        if kind and first.kind is None:
            first.title, first.title_row = name, None
        first.kind = kind
        first.title = first.title or name
