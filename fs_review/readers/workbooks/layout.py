"""Which columns of a table hold its labels, its figures, and things that are neither."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from fs_review.core.errors import InputError, shown
from fs_review.readers.dates import read_period
from fs_review.readers.engine import labels
from fs_review.readers.tables import Sheet
from fs_review.readers.workbooks.blocks import UNIT, Block, band
from fs_review.readers.workbooks.cells import Item, Record
from fs_review.readers.workbooks.mapping import IGNORE, Mapping

_NO_FIGURES = re.compile(
    r"(.* )?notes?( no| ref)?|refs?|references?|(account |acct |gl )?(code|no|number)|sch(edule)?"
    r"|line|row|page|comments?|remarks?|level|indent|(.* )?var(iance)?"
)
_NOT_GIVEN = re.compile(r"n[/.]?[am]\.?|none|nan|null", re.IGNORECASE)
_STATUS = re.compile(r"\W*(un)?(audited|actuals?|restated|budget|forecast)\W*|-", re.IGNORECASE)


class Row(NamedTuple):
    number: int
    label: Item | None
    # Only its order among the table's indents means anything.
    indent: int
    after_gap: bool
    # Empty for a heading.
    cells: list[Item | None]


@dataclass(eq=False)
class Layout:
    sheet: Sheet
    block: Block
    # The text above the table, other than the headers of its columns.
    captions: list[str]
    # One for each column of figures, by the sheet's column index.
    headers: dict[int, str]
    rows: list[Row]


def lay_out(sheet: Sheet, block: Block, mapping: Mapping) -> Layout:
    top, body = block.top, _unfolded(block.body)
    named = _label_column(body)
    columns = _figure_columns(body, named)
    header_rows = _header_rows(block, columns, named)
    headers = _headers(header_rows, columns, {at for row in body for at in row.items} | {named})
    _refuse_cut_numbers(sheet, block, headers)
    # Text below the header and the title is a heading, unless it reads like a caption.
    last = max(
        (top.index(x) for x in (*header_rows, block.title_row) if x in top and x), default=-1
    )
    headings = [row for row in top[last : last + 1] if row.key == "assets"]
    below = top[last + 1 :][0 if header_rows else -1 :]
    headings += [row for row in below if not reads_as_caption(" ".join(row.words))]
    captions = [
        item.text
        for row in top
        for at, item in row.items.items()
        if row not in headings
        and not item.look.is_hidden
        and (row not in header_rows or at <= named)
    ]
    kept = [at for at in columns if _holds_amounts(at, headers, body, mapping)]
    body = _with_carried_totals(kept, headers, body)
    groups = _merged(kept, headers, body)
    names = {group[0]: max((headers[at] for at in group), key=len) for group in groups}
    if sum(bool(read_period(name).year) for name in names.values()) > 1:
        # Beside dated columns, one with no header is a working.
        groups = [group for group in groups if names[group[0]]]
    edge = min((at for at in columns if at > named), default=named + 1)
    rows = []
    for record in (*headings, *body):
        texts = {at: x for at, x in record.items.items() if not x.is_figure and at < edge}
        at = named if named in texts else min(texts.keys() - columns, default=named)
        raw = str(texts[at].raw).expandtabs(4) if at in texts else ""
        depth = 3 * texts[at].look.indent if at in texts else 0
        given = {at: x for at, x in record.items.items() if x.is_numeric}
        cells = [next(filter(None, map(given.get, group)), None) for group in groups]
        cells = [] if record.is_header or record in header_rows or not any(cells) else cells
        # A stray number among headers is no line.
        if at in texts or (cells and all(x in given for x in columns if x in record.items)):
            indent = 100 * at + depth + len(raw) - len(raw.lstrip())
            rows.append(Row(record.number, texts.get(at), indent, record.after_gap, cells))
    while rows and not rows[-1].cells:
        mapping.look_up("lines", label.text if (label := rows.pop().label) else "")
    return Layout(sheet, block, captions, {x[0]: names[x[0]] for x in groups}, rows)


def _label_column(body: list[Record]) -> int:
    """Of two languages, or of labels beside tags, it is the one with the most known labels."""
    words = {(at, x.text) for row in body for at, x in row.items.items() if not x.is_figure}
    counts = Counter[int]()
    for at, text in words:
        counts[at] += 1 + 4 * labels.is_known(text)
    return max(sorted(counts), key=counts.__getitem__, default=-1)


def _figure_columns(body: list[Record], named: int) -> list[int]:
    figures, others = Counter[int](), Counter[int]()
    for row in body:
        for at, item in row.items.items() if row.has_figures else ():
            (figures if item.is_figure else others)[at] += not _NOT_GIVEN.fullmatch(item.text)
    found = sorted(at for at in figures if figures[at] >= others[at] and at != named)
    # Numbers to the left of the labels are account codes, unless there are no others.
    return [at for at in found if at > named] or found


def _unfolded(body: list[Record]) -> list[Record]:
    """A balance sheet with its claims beside its assets, with the claims moved below them."""
    texts = {
        (at, labels.plain(x.text)) for row in body for at, x in row.items.items() if not x.number
    }
    totals = sorted({at for at, key in texts if labels.totalled(key) is not None})
    numeric = {at for row in body for at, item in row.items.items() if item.number}
    for left, right in pairwise(totals):
        if any(left < at < right for at in numeric) and max(numeric) > right:
            return band(body, 0, right) + band(body, right, shift=right - left)
    return body


def _header_rows(block: Block, columns: list[int], named: int) -> list[Record]:
    found: list[Record] = []
    for row in block.top:
        over = [
            x.text
            for at, x in row.items.items()
            if at in columns or named < at < max(columns, default=0)
        ]
        is_labelled = any(at not in columns and at <= named for at in row.items)
        is_second = not any(x.is_header for x in found) and 2 * len(over) > len(columns)
        is_more = not is_labelled or row.is_header or is_second or all(map(_is_unit, over))
        if over and (is_more or not found) and not (row is block.title_row and len(row.items) == 1):
            found.append(row)
    # A centred title may stand over a column, but a header has something below it in the table.
    if block.title_row in block.top and block.title_row:
        own = [row for row in found if row.number >= block.title_row.number]
        return own or [row for row in found if row.is_header]
    return found


def _headers(rows: list[Record], columns: list[int], filled: set[int]) -> dict[int, str]:
    parts: dict[int, list[str]] = {at: [] for at in columns}
    for row in rows:
        spanning = ""
        for at in columns:
            # A merged header starts over the column of currency signs, left of its figures.
            item = row.items.get(at) or (None if at - 1 in filled else row.items.get(at - 1))
            if item:
                # "Year ended 31 March" is written once over the years below it.
                wording = read_period(item.text)
                spans = (
                    row is not rows[-1] and (wording.months or wording.month) and not wording.year
                )
                spanning = item.text if spans else ""
            parts[at] += (item.text if item and item.text != "-" else spanning).split()
    return {at: re.sub(r"\b(\d{4})\.0$", r"\1", " ".join(words)) for at, words in parts.items()}


def _is_unit(text: str) -> bool:
    return bool(UNIT.fullmatch(text) or _STATUS.fullmatch(text))


def reads_as_caption(text: str) -> bool:
    words = r"(?i)thousand|million|000|dollars|euros|pounds|\b(are|is|basis|unaudited)\b"
    return bool((wording := read_period(text)).year or wording.months or re.search(words, text))


def _holds_amounts(at: int, headers: dict[int, str], body: list[Record], mapping: Mapping) -> bool:
    if header := headers[at]:
        is_ignored = mapping.look_up("columns", header) == IGNORE
        return not is_ignored and not _NO_FIGURES.fullmatch(labels.plain(header))
    # Note numbers with no header: a few small numbers, before the first column that has one.
    is_small = all(re.fullmatch(r"\d\d?(\.\d)?", x.items[at].text) for x in body if at in x.items)
    # Shares of revenue with no % sign: revenue itself is 100.00, beside its amount.
    beside = (row.items[at].text for row in body if {at - 1, at} <= row.items.keys())
    is_share = headers.get(at - 1) and any(re.fullmatch(r"100[.,]0+", text) for text in beside)
    return not (is_share or (is_small and at == min(headers) and any(headers.values())))


def _share_a_period(headers: dict[int, str], *columns: int) -> bool:
    return len({headers[at] for at in columns if not _is_unit(headers[at])}) <= 1


def _with_carried_totals(
    columns: list[int], headers: dict[int, str], body: list[Record]
) -> list[Record]:
    """The last item of an inner column may have the total beside it. That gets a row of its own."""
    rows = [row for row in body if row.has_figures]
    carried: set[tuple[Record, int]] = set()
    for inner, outer in (pair for pair in pairwise(columns) if _share_a_period(headers, *pair)):
        # A letter for each row: it has the inner figure, the outer one, both or neither.
        shape = "".join("-iob"[(inner in x.items) + 2 * (outer in x.items)] for x in rows)
        runs = list(re.finditer("i+b", shape))
        for run in runs if "o" in shape and len(runs) == shape.count("b") else ():
            rows[run.start()].after_gap = True
            carried.add((rows[run.end() - 1], outer))
    found = []
    for row in body:
        totals = {at: row.items[at] for at in columns if (row, at) in carried}
        items = {at: item for at, item in row.items.items() if at not in totals}
        found += (
            [Record(row.number, items, row.after_gap), Record(row.number, totals)]
            if totals
            else [row]
        )
    return found


def _merged(columns: list[int], headers: dict[int, str], body: list[Record]) -> list[list[int]]:
    """Accountants put items in an inner column and totals in an outer one, for one period."""
    groups: list[list[int]] = []
    for at in columns:
        may_join = groups and len(groups[-1]) < 3 and _share_a_period(headers, *groups[-1], at)
        if may_join and not any(at in row.items and row.items.keys() & groups[-1] for row in body):
            groups[-1].append(at)
        else:
            groups.append([at])
    return groups


def _refuse_cut_numbers(sheet: Sheet, block: Block, headers: dict[int, str]) -> None:
    """1,234,567 without quotes is three cells, and pushes the rest of its row along."""
    last = max((at for at, name in headers.items() if name), default=max(headers, default=0))
    for row in block.body if sheet.separator == "," else ():
        spills = any(at > last for at in row.items if at in headers)
        for left, right in pairwise(row.items.values()):
            whole = f"{left.text},{right.text}"
            is_cut = re.fullmatch(r"[-($€£ ]*\d{1,3},\d{3}(\.\d+)?\)?", whole)
            is_odd = spills or right.text[0] == "0" or not (left.number and right.number)
            if is_cut and is_odd and right.column == left.column + 1:
                raise InputError(
                    f"{sheet.place(row.number, left.column)}: {shown(whole)} looks like one number"
                    " cut at its comma; put it in quotes"
                )
