"""From a spreadsheet to statements that the checks can run on."""

import os
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from fs_review.core.errors import InputError
from fs_review.readers.dates import STAMP, read_caption
from fs_review.readers.engine import labels
from fs_review.readers.engine.grid import Draft, Entry, Source
from fs_review.readers.engine.statements import infer, link
from fs_review.readers.tables import Sheet, open_sheets
from fs_review.readers.tables.sheet import column_letters, one_line
from fs_review.readers.workbooks.blocks import find_blocks
from fs_review.readers.workbooks.cells import records
from fs_review.readers.workbooks.figures import draft_table, find_forms, scale_in
from fs_review.readers.workbooks.formulas import Book
from fs_review.readers.workbooks.layout import Layout, lay_out, reads_as_caption
from fs_review.readers.workbooks.mapping import IGNORE, Mapping
from fs_review.readers.workbooks.periods import Calendar
from fs_review.tieout import roles
from fs_review.tieout.model import Statements

# A longer sheet is a ledger or a data dump.
MOST_SHEET_ROWS = 5_000
MOST_COLUMNS = 200
# How EDGAR titles each sheet that it makes from a filing, and those that are only extracts.
_RENDERED = re.compile(r"(?i)( - |\d{4}\s)[A-Z]{3} \(\W+\)|\([A-Z]{3} [^\w\s]+\)($| \|)")
_TEXT = re.compile(r"(?i)^[^|]* \| \d+ months ended$")
_EXTRACT = re.compile(r"(?i)\([^()]*\b(details?|parentheticals?|tables|policies)\b[^()]*\)")


class NoStatements(InputError):
    """The file was read, and is something else, such as a ledger."""


def read_spreadsheet(
    path: str | os.PathLike[str],
    *,
    mapping_file: Path | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Statements:
    mapping, statements = Mapping(mapping_file), Statements("", [])
    sheets = open_sheets(path, encoding)
    book = Book(sheets)
    sheets = [*_wanted(sheets, mapping, statements.unplaced)]
    layouts = [x for sheet in sheets for x in _layouts(sheet, book, mapping, statements.unplaced)]
    if not any(layout.block.kind in labels.PRIMARY for layout in layouts):
        why = "".join(f". {one_line(note, 300)}" for note in statements.unplaced[:1])
        raise NoStatements(f"{path} holds no financial statement that was recognised{why}")
    drafts = _drafts(layouts, mapping, decimal, statements)
    statements.tables = [draft.table for draft in drafts]
    _head(statements, drafts, Path(path).stem)
    _reverse_credits(list(drafts))
    headers = {
        draft: [mapping.look_up("columns", text) or text for text in layout.headers.values()]
        for draft, layout in drafts.items()
    }
    captions = [read_caption(layout.captions) for layout in drafts.values()]
    balances = [entry.line.label for x in drafts if x.kind == "equity" for entry in x.amounts]
    calendar = Calendar([text for texts in headers.values() for text in texts], captions, balances)
    if calendar.is_nominal:
        said = f"With no dates given, the year is taken to be {calendar.latest.year}."
        statements.caption = f"{statements.caption} {said}".strip()
    for draft, caption in zip(drafts, captions, strict=True):
        calendar.date_table(draft, headers[draft], caption)
        infer(draft)
    mapping.require_all_used(os.fspath(path))
    link(statements, list(drafts))
    for draft, layout in drafts.items():
        _name_lines(draft, layout)
    return statements


def _wanted(sheets: list[Sheet], mapping: Mapping, unplaced: list[str]) -> Iterator[Sheet]:
    is_rendered = False
    for sheet in sheets:
        mapped = sheet.name and mapping.look_up("statements", sheet.name)
        if mapped == IGNORE:
            continue
        if sheet.hidden and not mapped:
            unplaced.append(f"{_named(sheet)} is hidden; name it under [statements] to read it")
            continue
        top, used = _first_row(sheet), (1 for _, cells in sheet.rows() if any(cells))
        is_rendered |= bool(_RENDERED.search(top))
        is_extract = _EXTRACT.search(top) or (_TEXT.search(top) and not labels.title_kind(top))
        if is_rendered and is_extract and not mapped:
            unplaced.append("The sheets that hold a filing's notes, details and parentheticals")
        elif sheet.size > MOST_SHEET_ROWS and any(islice(used, MOST_SHEET_ROWS, None)):
            limit = f"the limit of {MOST_SHEET_ROWS:,} rows for statements"
            unplaced.append(f"{_named(sheet)} is past {limit}")
        else:
            yield sheet


def _named(sheet: Sheet) -> str:
    return "The file" if sheet.name is None else f"The sheet “{sheet.name}”"


def _first_row(sheet: Sheet) -> str:
    cells = next((cells for _, cells in sheet.rows() if any(cells)), [])
    return " | ".join(str(cell).strip() for cell in cells if cell != "")


def _layouts(sheet: Sheet, book: Book, mapping: Mapping, unplaced: list[str]) -> Iterator[Layout]:
    rows = records(book.values(sheet), sheet.looks)
    if book.stale(sheet):
        unplaced.append(
            f"{_named(sheet)}: every formula's saved value is 0 or missing, so they were worked out"
            " here; recalculate the workbook in a spreadsheet and save it"
        )
    for block in find_blocks(rows, sheet.name, mapping, bool(_RENDERED.search(_first_row(sheet)))):
        span = f"rows {block.body[0].number}-{block.body[-1].number}"
        titles = [row.words[0] for row in block.top if len(row.items) == len(row.words) == 1]
        title = block.title or next((x for x in reversed(titles) if not reads_as_caption(x)), "")
        name = f"“{title}” ({span})" if title else f"The table in {span}"
        name += f" of the sheet “{sheet.name}”" if sheet.name not in (None, title) else ""
        if block.is_ignored:
            continue
        if max(len(row.figures) for row in block.body) > MOST_COLUMNS:
            unplaced.append(f"{name} is past the limit of {MOST_COLUMNS} columns for statements")
        elif block.kind is None:
            unplaced.append(
                f"{name} is no statement that was recognised; name its title or sheet under"
                " [statements] in a --mapping file"
            )
        elif 2 * sum(bool(row.words) for row in block.body) < len(block.body):
            unplaced.append(f"{name} has no labels beside most of its figures")
        elif (layout := lay_out(sheet, block, mapping)).rows:
            yield layout


def _drafts(
    layouts: list[Layout], mapping: Mapping, decimal: str | None, statements: Statements
) -> dict[Draft, Layout]:
    drafts, all_faults = {}, []
    is_digest = any(map(_is_digest, layouts))
    for layout, form in zip(layouts, find_forms(layouts, mapping, decimal), strict=True):
        source = Source.DIGEST if is_digest else Source.TYPED
        source = (
            Source.RENDERED
            if _RENDERED.search(" | ".join([*layout.captions, *layout.headers.values()]))
            else source
        )
        draft, faults = draft_table(layout, source, form, mapping)
        left_out = statements.unbalanced if draft.kind == "balance" else statements.unplaced
        left_out += [f"A column of {draft.table.title} is left out. {fault}" for fault in faults]
        all_faults += faults
        if draft.table.columns:
            drafts[draft] = layout
    if not drafts:
        raise InputError(next(iter(all_faults), f"{layouts[0].sheet.source} holds no amounts"))
    return drafts


def _is_digest(layout: Layout) -> bool:
    """A data vendor mixes its own measures in with a statement's lines, and has no formulas."""
    keys = [labels.plain(row.label.text) for row in layout.rows if row.label and row.cells]
    ends = [at for at, key in enumerate(keys) if labels.means(key, "total_equity", "total_assets")]
    measures = [at for at, key in enumerate(keys) if labels.means(key, "analysis")]
    is_mixed = len(measures) > 2 or any(at < max(ends, default=0) for at in measures)
    is_typed = not any(x and x.look.formula for row in layout.rows for x in row.cells)
    return layout.block.kind == "balance" and is_mixed and is_typed


def _head(statements: Statements, drafts: dict[Draft, Layout], stem: str) -> None:
    """The entity's name and the file's unit. The rest of each table's titles is its caption."""
    first = next(iter(drafts.values()))
    alone = {row.words[0] for row in first.block.top if len(row.items) == len(row.words) == 1}
    names = (text for text in first.captions if text in alone and text != first.block.title)
    entity = next((x for x in names if not reads_as_caption(x) and not STAMP.search(x.lower())), "")
    is_one_unit = not any(draft.table.caption for draft in drafts)
    unit = next(filter(scale_in, first.captions), "") if is_one_unit else ""
    for draft, layout in drafts.items():
        own = (x for x in layout.captions if x not in (entity, unit, layout.block.title))
        own = (x for x in own if (" " in x or scale_in(x)) and not STAMP.search(x.lower()))
        draft.table.caption = draft.table.caption or " ".join(" ".join(own).split())
    statements.entity, statements.caption = " ".join(entity.split()) or stem, " ".join(unit.split())


def _reverse_credits(drafts: list[Draft]) -> None:
    """Statements drawn straight from a ledger give every credit balance a minus sign."""
    claims: dict[Draft, list[Entry]] = {}
    for draft in (draft for draft in drafts if not draft.having("net_assets")):
        for assets in draft.having("total_assets")[-1:]:
            below = [entry for entry in draft.amounts if entry.place > assets.place]
            totals = [
                x for x in below if x.means("total_liabilities", "total_liabilities_and_equity")
            ]
            # One total with a minus may be a slip, so its lines must have it too.
            is_usual = 2 * sum(entry.is_negative for entry in below) > len(below)
            if assets.is_positive and is_usual and totals and all(x.is_negative for x in totals):
                claims[draft] = below
    printed = {value for entries in claims.values() for x in entries for value in x.values}
    for draft in drafts if claims else ():
        is_rolled = draft.kind == "equity" and any(
            printed & {*x.values} for x in draft.amounts[-1:]
        )
        if is_rolled or any(entry.is_negative for entry in draft.having("revenue")[:1]):
            claims[draft] = draft.amounts
    for draft, entries in claims.items():
        for figure in (figure for entry in entries for figure in entry.line.figures if figure):
            figure.value = -figure.value
        said = "The file prints credits with a minus: they are positive here."
        draft.table.caption = f"{draft.table.caption} {said}".strip()


def _name_lines(draft: Draft, layout: Layout) -> None:
    """What the owner hid counts in the sums, but its words go no further."""
    for line, row in zip(draft.table.lines, layout.rows, strict=True):
        line.label = line.label or f"(row {row.number})"
        if row.label and row.label.look.is_hidden:
            role = roles.line_in(line.role or "").replace("_", " ").capitalize()
            line.label = f"{role} (hidden row {row.number})".strip()
    for column, at in zip(draft.table.columns, layout.headers, strict=True):
        if any(x.items[at].look.is_hidden for x in layout.block.top if at in x.items):
            dated = f"{column.period.end} " if column.period and not column.component else ""
            column.label = f"{dated}(hidden heading of column {column_letters(at)})"
    if (top := layout.block.title_row) and all(x.look.is_hidden for x in top.items.values()):
        draft.table.title = labels.STATEMENTS.get(draft.kind, "note").capitalize()
