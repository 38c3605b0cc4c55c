"""Cutting a sheet into its tables, at titles and header rows."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from fs_review.readers.dates import read_period
from fs_review.readers.engine import labels
from fs_review.readers.engine.labels import Kind, plain
from fs_review.readers.workbooks.cells import Record
from fs_review.readers.workbooks.mapping import IGNORE, Mapping, statement_kind

UNIT = re.compile(
    r"\(?(in )?([a-z]{0,2}[$€£¥₹]|[a-z]{3})? ?(['’]?000s?|k|mn?|mm|bn|thousands|millions)?\)?",
    re.IGNORECASE,
)
_LAST_COLUMN = 2**20
_HEADER_WORDS = re.compile(
    r"|items?|lines?( items?)?|accounts?( name)?|description|particulars|labels?|notes?|details"
    r"|(fiscal |financial )?years?|period|(.* )?(ended|ending|as (of|at))( .*)?"
    r"|.*(thousand|million).*"
)
_ROLLED = re.compile(r"retained|accumulated (deficit|loss|profit)|net assets|^balance\b")
_APPROPRIATION = re.compile(
    r"\b(dividends?|distributions?|drawings|transfers?|retained)\b(?!.* per )"
)


@dataclass(eq=False)
class Block:
    # The rows above the first figures, then the rest.
    top: list[Record] = field(default_factory=list)
    body: list[Record] = field(default_factory=list)
    title: str = ""
    title_row: Record | None = None
    kind: Kind | None = None
    is_ignored: bool = False
    # The words at the top of its sheet, which may give the units.
    above: list[str] = field(default_factory=list)

    def has(self, *names: str) -> bool:
        rows = (row for row in self.body if row.has_figures)
        return any(labels.means(plain(word), *names) for row in rows for word in row.words[:3])


def find_blocks(rows: list[Record], name: str | None, mapping: Mapping, whole: bool) -> list[Block]:
    """With `whole`, the sheet is known to be one table."""
    bands = [rows] if whole else _side_by_side(_with_years_across(rows))
    blocks = [block for band in bands for block in _stacked(band, mapping, whole)]
    mapped = name and mapping.look_up("statements", name)
    for first in blocks[:1] if name else ():
        if mapped or (first.kind is None and not first.is_ignored):
            if (kind := statement_kind(str(mapped or name))) and first.kind is None:
                first.title, first.title_row = str(name), None
            first.kind, first.title = kind, first.title or str(name)
    # Models print their years once, at the top of the sheet.
    for above, block in pairwise(blocks):
        block.above = [word for row in rows[:6] for word in row.words if len(word) < 60]
        columns = {at for at, item in block.body[0].items.items() if item.number}
        if not any(row.is_header or (row.items.keys() & columns) for row in block.top):
            block.top = [*(row for row in above.top if row.is_header), *block.top]
    return [part for block in blocks for one in _untitled_apart(block) for part in _roll_apart(one)]


def _stacked(rows: list[Record], mapping: Mapping, whole: bool) -> list[Block]:
    blocks = [Block()]
    # The rows since the last figures. They start the next table if a title is among them.
    waiting: list[Record] = []
    for record in _with_titles_as_rows(rows):
        block = blocks[-1]
        record.is_header = record.is_header or _is_header(record, block, waiting)
        if not record.has_figures:
            waiting.append(record)
            continue
        if not block.body:
            blocks[-1] = _titled(waiting[: 1 if whole else None], record, block, mapping) or block
            blocks[-1].top = waiting
        elif waiting and not whole and (fresh := _titled(waiting, record, block, mapping)):
            blocks.append(fresh)
        else:
            block.body += [row for row in waiting if not row.is_header or len(row.words) == 1]
        blocks[-1].body.append(record)
        waiting = []
    # A last row whose figures are mistyped must not pass for a footer.
    blocks[-1].body += [row for row in waiting[:1] if blocks[-1].body and not row.after_gap]
    return [block for block in blocks if block.body]


def _with_years_across(rows: list[Record]) -> list[Record]:
    """A data feed has a row for each period, and a column for each line."""
    dated = [row for row in rows[1:] if any(x.is_period for x in [*row.items.values()][:2])]
    known = sum(
        labels.means(plain(x), "total_assets", "net_income") for row in rows[:1] for x in row.words
    )
    if not known or len(rows[0].words) < 5 or not dated or len(dated) < len(rows) - 1:
        return rows
    first = next(at for at, item in dated[0].items.items() if item.is_period)
    turned = (
        Record(at + 1, {n: row.items[at] for n, row in enumerate(rows) if at in row.items})
        for at in sorted({*rows[0].items, first})
        if at == first or any(row.items[at].number for row in dated if at in row.items)
    )
    return sorted(turned, key=lambda row: row.number != first + 1)


def _side_by_side(rows: list[Record]) -> list[list[Record]]:
    """A column of labels, to the right of a table, starts another. Claims beside assets do not."""
    known = Counter[int]()
    for at, item in (pair for row in rows for pair in row.items.items() if not pair[1].is_figure):
        known[at] += 3 * (labels.title_kind(item.text) in labels.PRIMARY) + labels.is_known(
            item.text
        )
    starts = [0]
    for column in sorted(at for at in known if known[at] > 2):
        if not any(row.items[column].number for row in rows if column in row.items):
            left, right = (Block([], band(rows, *x)) for x in ((starts[-1], column), (column,)))
            lines = (sum(bool(row.figures and row.key) for row in x.body) for x in (left, right))
            has_claims = [
                x.has("total_equity", "total_liabilities_and_equity") for x in (left, right)
            ]
            is_folded = has_claims == [False, True] and not right.has("total_assets")
            starts += [column] * (min(lines) > 1 and not is_folded)
    return [band(rows, *side) for side in pairwise([*starts, _LAST_COLUMN])]


def band(rows: list[Record], start: int, stop: int = _LAST_COLUMN, shift: int = 0) -> list[Record]:
    found: list[Record] = []
    for row in rows:
        if items := {at - shift: item for at, item in row.items.items() if start <= at < stop}:
            after_gap = row.after_gap or (bool(found) and found[-1].number < row.number - 1)
            found.append(Record(row.number, items, after_gap))
    return found


def _with_titles_as_rows(rows: list[Record]) -> Iterator[Record]:
    """A list may name the statement on each of its rows. That becomes a title above them."""
    lines = [row for row in rows if row.figures]
    texts = Counter((at, x.text) for row in lines for at, x in row.items.items() if not x.number)
    named = Counter[int]()
    for (at, text), count in texts.items():
        named[at] += count if count > 1 and statement_kind(text) else 0
    column = next((at for at in named if len(lines) > 3 and 4 * named[at] >= 3 * len(lines)), -1)
    title = ""
    for row in rows:
        if (item := row.items.get(column)) and len(row.items) > 1:
            if item.text != title and statement_kind(item.text):
                title = item.text
                yield Record(row.number, {column: item}, after_gap=True)
            row = replace(row, items={at: x for at, x in row.items.items() if at != column})
        yield row


def _is_header(record: Record, block: Block, waiting: list[Record]) -> bool:
    items = list(record.items.values())
    if not record.figures:
        starts_later = bool(block.body) and min(record.items) > min(block.body[-1].items)
        is_apart = starts_later and len(items) > 1 and (record.after_gap or bool(waiting))
        return is_apart or any(x.is_period for x in items[0 if starts_later else 1 :])
    if not all(item.is_year for item in record.figures):
        return False
    years = sorted({int(item.text[:4]) for item in record.figures})
    is_run = len(years) > 1 and years[-1] - years[0] == len(years) - 1
    titled = any(labels.title_kind(row.key) for row in (*waiting, record))
    if (titled or not block.body) and not any(row.is_header for row in waiting):
        return is_run or record.key in ("assets", "income") or not labels.is_known(record.key)
    named = bool(_HEADER_WORDS.fullmatch(record.key) or UNIT.fullmatch(record.words[0]))
    texts = [item.text for item in record.figures]
    repeats = any([item.text for item in row.figures] == texts for row in block.top)
    is_apart = bool(waiting) or record.after_gap
    return repeats or (is_run and len(years) > 2) or (named and (is_run or is_apart))


def _titled(waiting: list[Record], first: Record, block: Block, mapping: Mapping) -> Block | None:
    """The table that these rows start, if they start one."""
    header = next((at for at, row in enumerate(waiting) if row.is_header), None)
    # A header may be printed again in the middle of a statement.
    goes_on = header is not None and _is_unfinished(block)
    opens_roll = labels.means(first.key, "opening") and not _is_unfinished(block)
    found: Block | None = None
    is_sure = False
    for at, row in enumerate(waiting):
        for text in _possible_titles(row, first):
            mapped = mapping.look_up("statements", text)
            if kind := statement_kind(mapped or "") or mapped == IGNORE or labels.title_kind(text):
                if not (is_sure and found and found.kind in labels.PRIMARY and kind == "note"):
                    named = None if kind is True else kind
                    found, is_sure = Block(waiting, [], text, row, named, kind is True), True
                break
            is_above = (header is not None and at <= header and not goes_on) or opens_roll
            short = labels.short_title_kind(text) if is_above and not is_sure else None
            if short and not (short == block.kind or (block.kind == "equity" and header is None)):
                found = Block(waiting, [], text, row, short)
    if found:
        is_rest = found.kind == block.kind and "continued" in found.title.casefold()
        return None if block.body and is_rest else found
    if header is None or goes_on:
        return None
    above = [row for row in waiting[:header] if len(row.words) == 1]
    for row in [row for row in above if row.after_gap][-1:] or above[:1]:
        return Block(waiting, [], row.words[0], row)
    # A note may hold a second table.
    is_note = block.body and block.kind not in labels.PRIMARY
    return Block(waiting, [], block.title, None, block.kind) if is_note else Block(waiting)


def _possible_titles(row: Record, first: Record) -> list[str]:
    """A column's header is no title, though it may read "Retained earnings"."""
    if len(row.words) == 1 or (re.fullmatch(r"note \d+", row.key) and not row.is_header):
        return [" ".join(row.words[:2])]
    labelled = max((at for at, item in first.items.items() if not item.is_figure), default=0)
    return [x.text for at, x in row.items.items() if at <= labelled and not x.is_figure]


def _is_unfinished(block: Block) -> bool:
    if block.kind == "balance" or (block.kind is None and block.has("total_assets")):
        has_claims = block.has("total_equity") and block.has("total_liabilities", "net_assets")
        return bool(block.body) and not (has_claims or block.has("total_liabilities_and_equity"))
    return block.kind == "cash_flow" and bool(block.body) and not block.has("closing", "net_change")


def _kind_by_content(block: Block) -> Kind | None:
    has = block.has
    is_flows = has("operating") and has("closing", "net_change")
    has_claims = has("total_equity", "total_liabilities_and_equity")
    kinds: dict[Kind, bool] = {
        "balance": has("total_assets", "net_assets") and has_claims,
        "cash_flow": is_flows,
        "equity": has("opening") and has("closing") and has("net_income") and not is_flows,
        "income": has("revenue") and has("net_income"),
    }
    # Lines of several statements together are a summary, or statements without titles.
    found = [kind for kind, is_so in kinds.items() if is_so]
    return found[0] if len(found) == 1 else None


def _untitled_apart(block: Block) -> list[Block]:
    """Untitled statements are known by their lines, and may have only blank rows between them."""
    parts = [block]
    if block.kind or block.is_ignored:
        return parts
    if not _kind_by_content(block) and block.has("opening") and len(block.body) < 400:
        parts = [replace(block, body=[])]
        for row in block.body:
            if row.after_gap and labels.totalled(row.key) is None and _kind_by_content(parts[-1]):
                # Each part has the header, but not the heading of the first one's lines.
                parts.append(replace(block, top=[x for x in block.top if x.is_header], body=[]))
            parts[-1].body.append(row)
    kinds = [_kind_by_content(part) for part in parts]
    if None in kinds or len(set(kinds)) < len(kinds):
        return [block]
    return [
        replace(part, kind=kind, title=labels.STATEMENTS[str(kind)].capitalize(), title_row=None)
        for part, kind in zip(parts, kinds, strict=True)
    ]


def _roll_apart(block: Block) -> list[Block]:
    """An income statement may go on to roll retained earnings. Its profit is a line of both."""
    lines = [row for row in block.body if row.has_figures and block.kind == "income"]
    balances = [
        row
        for row in lines
        if _ROLLED.search(row.key)
        and (labels.means(row.key, "opening", "closing") or read_period(row.words[0]).month)
    ]
    above = lines[: lines.index(balances[0])] if len(balances) == 2 else []
    profits = [row for row in above if labels.means(row.key, "net_income", "parent_income")]
    if not profits:
        return [block]
    opening, closing = balances
    moved = [row for row in above[above.index(profits[-1]) + 1 :] if _APPROPRIATION.search(row.key)]
    moved += lines[len(above) + 1 : lines.index(closing) + 1]
    is_repeated = any(labels.means(row.key, "net_income") for row in moved)
    top = [row for row in block.top if row.is_header or read_period(" ".join(row.words)).year]
    name = "changes in net assets" if "net assets" in closing.key else "retained earnings"
    return [
        replace(block, body=[row for row in block.body if row not in (opening, *moved)]),
        Block(
            top,
            [opening, *profits[-1:][is_repeated:], *moved],
            f"Statement of {name}",
            None,
            "equity",
        ),
    ]
