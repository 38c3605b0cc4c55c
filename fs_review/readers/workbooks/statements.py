"""From a spreadsheet to statements that the checks can run on."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from fs_review.core.errors import InputError
from fs_review.readers.tables import Sheet, open_sheets
from fs_review.readers.tables.sheet import one_line
from fs_review.readers.workbooks import labels
from fs_review.readers.workbooks.across import cross_cast, link_statements
from fs_review.readers.workbooks.balance import read_balance_sheet
from fs_review.readers.workbooks.blocks import Block, find_blocks
from fs_review.readers.workbooks.cash_flows import read_cash_flows
from fs_review.readers.workbooks.combined import with_rolls_apart
from fs_review.readers.workbooks.credits import reverse_credits
from fs_review.readers.workbooks.dates import STAMP
from fs_review.readers.workbooks.draft import Draft
from fs_review.readers.workbooks.equity import read_equity
from fs_review.readers.workbooks.figures import draft_table, find_marks, find_units, scale_in
from fs_review.readers.workbooks.grid import Grid, read_grid, reads_as_caption
from fs_review.readers.workbooks.income import read_income
from fs_review.readers.workbooks.labels import Kind
from fs_review.readers.workbooks.mapping import IGNORE, Mapping, read_mapping
from fs_review.readers.workbooks.notes import read_note
from fs_review.readers.workbooks.periods import Calendar, date_columns, keep_first_of_each_period
from fs_review.readers.workbooks.unprovable import withhold_unprovable
from fs_review.tieout.model import Statements

# A longer sheet is a ledger or a data dump.
MOST_SHEET_ROWS = 5_000
MOST_COLUMNS = 100


class NoStatements(InputError):
    """The file was read, and is something else, such as a ledger."""


def read_spreadsheet(
    path: str | os.PathLike[str],
    *,
    mapping_file: Path | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Statements:
    mapping = read_mapping(mapping_file) if mapping_file else Mapping()
    unplaced: list[str] = []
    grids = [
        grid for sheet in open_sheets(path, encoding) for grid in _grids(sheet, mapping, unplaced)
    ]
    if not any(grid.block.kind in labels.PRIMARY for grid in grids):
        why = "".join(f". {one_line(note, 300)}" for note in unplaced[:1])
        raise NoStatements(f"{path} holds no financial statement that was recognised{why}")
    settings = zip(grids, find_marks(grids, decimal), find_units(grids, mapping), strict=True)
    drafts = [
        draft_table(grid, grid.block.kind or "note", marks, units, mapping)
        for grid, marks, units in settings
    ]
    entity, caption = _heading(grids, drafts)
    statements = Statements(entity or Path(path).stem, [draft.table for draft in drafts], caption)
    reverse_credits(drafts)
    calendar = Calendar(drafts)
    if calendar.is_nominal:
        statements.caption += (
            f" With no dates given, the year is taken to be {calendar.latest.year}."
        )
        statements.caption = statements.caption.strip()
    for draft in drafts:
        _read(draft, mapping, calendar)
    keep_first_of_each_period(drafts)
    link_statements(statements, drafts)
    mapping.require_all_used(os.fspath(path))
    for entry in (entry for draft in drafts for entry in draft.entries):
        entry.line.label = entry.line.label or entry.name
    withhold_unprovable(statements, drafts)
    statements.unplaced += [*unplaced, *(note for draft in drafts for note in draft.notes)]
    return statements


def _grids(sheet: Sheet, mapping: Mapping, unplaced: list[str]) -> Iterator[Grid]:
    where = "The file" if sheet.name is None else f"The sheet “{sheet.name}”"
    mapped = sheet.name and mapping.look_up("statements", sheet.name)
    if mapped == IGNORE:
        return
    if sheet.hidden and not mapped:
        unplaced.append(f"{where} is hidden; name it under [statements] to have it read")
        return
    if sheet.size > MOST_SHEET_ROWS and _rows_in_use(sheet) > MOST_SHEET_ROWS:
        unplaced.append(f"{where} is past the limit of {MOST_SHEET_ROWS:,} rows for statements")
        return
    styles = sheet.styles()
    above = None
    blocks = [part for block in find_blocks(sheet, mapping) for part in _untitled_apart(block)]
    for block in with_rolls_apart(blocks):
        rows = f"rows {block.body[0].number}-{block.body[-1].number}"
        if block.is_ignored:
            continue
        if block.kind is None and (kind := _kind_by_content(block)):
            block.kind, block.title, block.title_row = kind, labels.PRIMARY[kind].capitalize(), None
        titles = [row.words[0] for row in block.top if len(row.items) == len(row.words) == 1]
        title = block.title or next((x for x in reversed(titles) if not reads_as_caption(x)), "")
        name = f"“{title}” ({rows})" if title else f"The table in {rows}"
        name += f" of the sheet “{sheet.name}”" if sheet.name not in (None, title) else ""
        if max(len(row.figures) for row in block.body) > MOST_COLUMNS:
            unplaced.append(f"{name} is past the limit of {MOST_COLUMNS} columns for statements")
        elif block.kind is None:
            unplaced.append(
                f"{name} is no statement that was recognised; name its title or sheet under"
                " [statements] in a --mapping file"
            )
        elif 2 * sum(bool(row.words) for row in block.body) < len(block.body):
            unplaced.append(f"{name} has no labels beside most of its figures")
        elif (above := read_grid(block, styles, above, mapping)).rows:
            yield above


def _rows_in_use(sheet: Sheet) -> int:
    used = (1 for _, cells in sheet.rows() if any(cells))
    return sum(count for count, _ in zip(used, range(MOST_SHEET_ROWS + 1), strict=False))


def _untitled_apart(block: Block) -> list[Block]:
    """A whole set of statements may have only blank rows between them."""
    if block.kind or block.is_ignored or _kind_by_content(block):
        return [block]
    parts = [replace(block, body=[])]
    for row in block.body:
        is_total = labels.totalled(labels.plain("".join(row.words[:1]))) is not None
        if row.after_gap and not is_total and _kind_by_content(parts[-1]):
            # Each part has the header, but not the heading of the first one's lines.
            parts.append(replace(block, top=[x for x in block.top if x.is_header], body=[]))
        parts[-1].body.append(row)
    kinds = {_kind_by_content(part) for part in parts}
    # A page of key figures has no opening balance.
    rolls = any(labels.means(labels.plain("".join(x.words[:1])), "opening") for x in block.body)
    return parts if rolls and None not in kinds and len(kinds) == len(parts) else [block]


def _kind_by_content(block: Block) -> Kind | None:
    keys = [labels.plain(word) for row in block.body if row.has_figures for word in row.words[:2]]

    def has(*names: str) -> bool:
        return any(labels.means(key, *names) for key in keys)

    is_balance = has("total_assets", "net_assets") and has(
        "total_equity", "total_liabilities_and_equity"
    )
    is_flows = has("operating") and has("closing", "net_change")
    is_roll = has("opening") and has("closing") and has("net_income") and not is_flows
    is_income = has("revenue") and has("net_income")
    kinds: dict[Kind, bool] = {
        "balance": is_balance,
        "cash_flow": is_flows,
        "equity": is_roll,
        "income": is_income,
    }
    # Lines of several statements together are a summary, or statements without titles.
    found = [kind for kind, is_so in kinds.items() if is_so]
    return found[0] if len(found) == 1 else None


def _heading(grids: list[Grid], drafts: list[Draft]) -> tuple[str, str]:
    """The entity's name and the file's unit. The rest of each table's titles is its caption."""
    alone = {row.words[0] for row in grids[0].block.top if len(row.items) == len(row.words) == 1}
    names = (x for x in grids[0].captions if x in alone and x != grids[0].block.title)
    entity = next((text for text in names if not reads_as_caption(text)), "")
    entity = "" if STAMP.search(entity.lower()) else entity
    is_one_unit = not any(draft.table.caption for draft in drafts)
    unit = next(filter(scale_in, grids[0].captions), "") if is_one_unit else ""
    for grid, draft in zip(grids, drafts, strict=True):
        own = [
            text
            for text in grid.captions
            if text not in (entity, unit, grid.block.title)
            and (" " in text or scale_in(text))
            and not STAMP.search(text.lower())
        ]
        draft.table.caption = draft.table.caption or " ".join(" ".join(own).split())
    return " ".join(entity.split()), " ".join(unit.split())


def _read(draft: Draft, mapping: Mapping, calendar: Calendar) -> None:
    if not draft.amounts:
        draft.note("it holds no amounts")
        return
    if draft.kind == "equity":
        read_equity(draft, mapping, calendar)
    elif draft.kind in ("balance", "income", "comprehensive", "cash_flow"):
        date_columns(draft, calendar)
        readers = {"balance": read_balance_sheet, "cash_flow": read_cash_flows}
        readers.get(draft.kind, read_income)(draft, mapping)
    else:
        read_note(draft, mapping, calendar)
    cross_cast(draft)
