"""Which columns of a table hold its labels, its figures, and things that are neither."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from fs_review.core.errors import InputError, shown
from fs_review.readers.tables.numbers import why_no_number
from fs_review.readers.tables.sheet import Style
from fs_review.readers.workbooks import labels
from fs_review.readers.workbooks.blocks import UNIT, Block, Item, Record
from fs_review.readers.workbooks.dates import read_period
from fs_review.readers.workbooks.mapping import IGNORE, Mapping

_NO_FIGURES = re.compile(
    r"notes?( no| ref)?|refs?|references?|(account |acct |gl )?(code|no|number)|sch(edule)?"
    r"|line|row|page|comments?|remarks?|level|indent"
)
_NOT_GIVEN = re.compile(r"n[/.]?[am]\.?", re.IGNORECASE)
_BELOW_HEADER = re.compile(
    r"\W*(un)?(audited|actuals?|restated|budget|forecast)\W*|-", re.IGNORECASE
)


class Placed(NamedTuple):
    item: Item
    column: int
    style: Style


class GridRow(NamedTuple):
    number: int
    label: str
    # Only its order among the table's indents means anything.
    indent: int
    after_gap: bool
    # Empty for a heading.
    cells: list[Placed | None]


@dataclass(eq=False)
class Grid:
    block: Block
    # The text above the table, other than the headers of its columns.
    captions: list[str]
    # By the sheet's column index.
    headers: dict[int, str]
    rows: list[GridRow]


def read_grid(
    block: Block, styles: dict[tuple[int, int], Style], above: Grid | None, mapping: Mapping
) -> Grid:
    """A table with no header of its own takes that of the table `above`."""
    top, body = block.top, _unfolded(block.body)
    label_column = _label_column(body)
    columns = _figure_columns(body, label_column)
    first_figures = min((at for at in columns if at > label_column), default=None)

    def label_of(record: Record) -> tuple[int, Item] | None:
        found = [
            (at, item)
            for at, item in record.items.items()
            if not item.is_figure and at not in columns and at < (first_figures or label_column + 1)
        ]
        return next((one for one in found if one[0] == label_column), next(iter(found), None))

    _move_headers_over_figures(block, columns, label_column)
    header_rows = _header_rows(block, columns, label_column)
    headers = _headers(header_rows, columns)
    if not any(headers.values()) and above and set(columns) <= above.headers.keys():
        headers = {at: above.headers[at] for at in columns}
    _refuse_cut_numbers(block, headers)
    # Text below the header and the title is a heading, unless it reads like a caption.
    last = max((top.index(row) for row in (*header_rows, block.title_row) if row), default=-1)
    headings = [
        row
        for at, row in enumerate(top)
        if (
            at > last
            and (header_rows or row is top[-1])
            and not reads_as_caption(" ".join(row.words))
        )
        or (
            at == last
            and row is not block.title_row
            and labels.plain("".join(row.words[:1])) == "assets"
        )
    ]
    captions = [
        item.text
        for row in top
        for at, item in row.items.items()
        if row not in headings and not (row in header_rows and at in columns)
    ]
    kept = [at for at in columns if not _is_no_figure_column(at, headers, body, mapping)]
    body = _with_carried_totals(kept, headers, body)
    groups = _merged(kept, headers, body)
    rows = []
    for record in (*headings, *body):
        at, item = label_of(record) or (label_column, Item("", "", None))
        raw = item.raw if isinstance(item.raw, str) else ""
        spaces = len(raw.expandtabs(4)) - len(raw.expandtabs(4).lstrip())
        indent = 100 * at + 3 * styles.get((record.number, at), Style()).indent + spaces
        is_plain = record.is_header or record in header_rows
        cells = (
            [] if is_plain else [_cell(block, record, group, headers, styles) for group in groups]
        )
        if item.text or any(cells):
            label = " ".join(item.text.split())
            rows.append(GridRow(record.number, label, indent, record.after_gap, cells * any(cells)))
    while rows and not rows[-1].cells:
        rows.pop()
    names = {group[0]: max((headers[at] for at in group), key=len) for group in groups}
    return Grid(block, captions, names, rows)


def _label_column(body: list[Record]) -> int:
    words = {(at, x.text) for row in body for at, x in row.items.items() if not x.is_figure}
    counts = Counter(at for at, _ in words)
    return max(sorted(counts), key=counts.__getitem__, default=-1)


def _figure_columns(body: list[Record], label_column: int) -> list[int]:
    figures: Counter[int] = Counter()
    others: Counter[int] = Counter()
    for row in body:
        for at, item in row.items.items() if row.has_figures else ():
            (figures if item.is_figure else others)[at] += not _NOT_GIVEN.fullmatch(item.text)
    found = sorted(at for at in figures if figures[at] >= others[at] and at != label_column)
    # Numbers to the left of the labels are account codes, unless there are no others.
    return [at for at in found if at > label_column] or found


def _unfolded(body: list[Record]) -> list[Record]:
    """A balance sheet with its claims beside its assets, with the claims moved below them."""
    totals = sorted(
        {
            at
            for row in body
            for at, item in row.items.items()
            if labels.totalled(labels.plain(item.text)) is not None
        }
    )
    numeric = {at for row in body for at, item in row.items.items() if item.number}
    for left, right in pairwise(totals):
        if any(left < at < right for at in numeric) and max(numeric) > right:
            return [
                Record(row.number, items, row.after_gap)
                for start, stop, shift in ((0, right, 0), (right, 2**20, right - left))
                for row in body
                if (items := {at - shift: x for at, x in row.items.items() if start <= at < stop})
            ]
    return body


def _move_headers_over_figures(block: Block, columns: list[int], label_column: int) -> None:
    """A merged header starts over the column of currency signs, left of its figures."""
    filled = {at for row in block.body for at in row.items}
    for row in block.top:
        moved = {
            at - 1
            for at in columns
            if at - 1 > label_column and at - 1 not in filled and at not in row.items
        }
        if row.is_header or read_period(" ".join(row.words)).month:
            row.items = {at + (at in moved): item for at, item in row.items.items()}


def _header_rows(block: Block, columns: list[int], label_column: int) -> list[Record]:
    found: list[Record] = []
    for row in block.top:
        over = [item for at, item in row.items.items() if at in columns]
        is_labelled = any(at not in columns and at <= label_column for at in row.items)
        if not over or (row is block.title_row and len(row.items) == 1):
            continue
        if (
            not found
            or not is_labelled
            or row.is_header
            or all(_is_unit(x.text) for x in over)
            or (len(found) == 1 and not found[0].is_header and len(over) == len(columns))
        ):
            found.append(row)
    # A centred title may stand over a column, but a header has something below it in the table.
    if block.title_row in block.top:
        below_title = block.top.index(block.title_row)
        own = [row for row in found if block.top.index(row) >= below_title]
        return own or [row for row in found if row.is_header]
    return found


def _headers(rows: list[Record], columns: list[int]) -> dict[int, str]:
    parts: dict[int, list[str]] = {at: [] for at in columns}
    for row in rows:
        spanning = ""
        for at in columns:
            text = row.items[at].text if at in row.items else ""
            wording = read_period(text)
            # "Year ended 31 March" is written once over the years below it.
            if text:
                spanning = text if row is not rows[-1] and (wording.months or wording.month) else ""
                spanning = spanning if not wording.year else ""
            if (text or spanning) not in ("", "-"):
                parts[at].append(" ".join((text or spanning).split()))
    return {at: re.sub(r"\b(\d{4})\.0$", r"\1", " ".join(texts)) for at, texts in parts.items()}


def _is_unit(text: str) -> bool:
    return bool(UNIT.fullmatch(text) or _BELOW_HEADER.fullmatch(text))


def reads_as_caption(text: str) -> bool:
    wording = read_period(text)
    is_units = re.search(
        r"thousand|million|000|dollars|euros|pounds|\b(are|is|basis|unaudited)\b",
        text,
        re.IGNORECASE,
    )
    return bool(wording.year or wording.months or is_units)


def _is_no_figure_column(
    column: int, headers: dict[int, str], body: list[Record], mapping: Mapping
) -> bool:
    header = headers[column]
    if mapping.look_up("columns", header) == IGNORE:
        return True
    if header:
        key = labels.plain(header)
        return bool(_NO_FIGURES.fullmatch(key)) or key.endswith((" note", " notes"))
    # Note numbers with no header: a few small numbers, before the first column that has one.
    texts = [row.items[column].text for row in body if column in row.items]
    is_small = all(re.fullmatch(r"\d\d?(\.\d)?", text) for text in texts)
    return is_small and column == min(headers) and any(headers.values())


def _with_carried_totals(
    columns: list[int], headers: dict[int, str], body: list[Record]
) -> list[Record]:
    """The last item of an inner column may have the total beside it. That gets a row of its own."""
    rows = [row for row in body if row.has_figures]
    carried: dict[Record, set[int]] = {}
    firsts = set()
    for inner, outer in pairwise(columns):
        if len({headers[at] for at in (inner, outer) if not _is_unit(headers[at])}) > 1:
            continue
        # A letter for each row: it has the inner figure, the outer one, both or neither.
        shape = "".join("-iob"[(inner in x.items) + 2 * (outer in x.items)] for x in rows)
        runs = list(re.finditer("i+b", shape))
        if "o" in shape and len(runs) == shape.count("b"):
            for run in runs:
                firsts.add(rows[run.start()])
                carried.setdefault(rows[run.end() - 1], set()).add(outer)
    found = []
    for row in body:
        totals = {at: row.items[at] for at in sorted(carried.get(row, ()))}
        items = {at: item for at, item in row.items.items() if at not in totals}
        found.append(Record(row.number, items, row.after_gap or row in firsts, row.is_header))
        found += [Record(row.number, totals)] if totals else []
    return found


def _merged(columns: list[int], headers: dict[int, str], body: list[Record]) -> list[list[int]]:
    """Accountants put items in an inner column and totals in an outer one, for one period."""
    groups: list[list[int]] = []
    for column in columns:
        if groups and len(groups[-1]) < 3:
            names = {headers[at] for at in (*groups[-1], column) if not _is_unit(headers[at])}
            shared = any(column in row.items and row.items.keys() & groups[-1] for row in body)
            if len(names) <= 1 and not shared:
                groups[-1].append(column)
                continue
        groups.append([column])
    return groups


def _cell(
    block: Block,
    record: Record,
    group: list[int],
    headers: dict[int, str],
    styles: dict[tuple[int, int], Style],
) -> Placed | None:
    for at in group:
        item = record.items.get(at)
        if item is None or _NOT_GIVEN.fullmatch(item.text):
            continue
        if item.number is None and (not item.is_figure or item.text.startswith("#")):
            if len(record.items) == 1 and len(item.text) > 20:
                # A sentence, such as a footer, that starts in this column.
                return None
            place = block.sheet.place(record.number, at, headers[at])
            raise InputError(f"{place}: {why_no_number(item.raw)}")
        return Placed(item, at, styles.get((record.number, at), Style()))
    return None


def _refuse_cut_numbers(block: Block, headers: dict[int, str]) -> None:
    """1,234,567 without quotes is three cells, and pushes the rest of its row along."""
    if block.sheet.separator != ",":
        return
    last = max((at for at, name in headers.items() if name), default=None)
    for row in block.body:
        for (before, left), (at, right) in pairwise(row.items.items()):
            is_cut = (
                at == before + 1
                and re.fullmatch(r"[-($€£ ]*\d{1,3}", left.text)
                and re.fullmatch(r"\d{3}(\.\d+)?\)?", right.text)
            )
            spills = last is not None and any(x > last for x in row.items if x in headers)
            if is_cut and (spills or right.text[0] == "0" or not (left.number and right.number)):
                raise InputError(
                    f"{block.sheet.place(row.number, before)}:"
                    f" {shown(f'{left.text},{right.text}')} looks like one number cut at its comma;"
                    " put it in quotes"
                )
