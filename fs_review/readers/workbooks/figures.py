"""From a table's cells to its figures: decimal marks, units and rounding."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import partial
from typing import NamedTuple

from fs_review.core.errors import InputError, shown
from fs_review.readers.tables.numbers import MARKS, Mark, decide_mark
from fs_review.readers.workbooks.dates import read_caption
from fs_review.readers.workbooks.draft import Draft, Entry
from fs_review.readers.workbooks.grid import Grid, GridRow, Placed
from fs_review.readers.workbooks.labels import Kind, plain
from fs_review.readers.workbooks.mapping import IGNORE, Mapping
from fs_review.tieout.model import Column, Figure, Line, Number, Table, size

_SIGN = r"(?:[$€£¥₹]|\b(?:usd|eur|gbp|cad|aud|nzd|chf|sek|nok|dkk|jpy|inr|zar))"
_SCALES = {
    10**9: rf"\bbillions?\b|{_SIGN} ?bn?\b",
    10**6: rf"\bmillions?\b|{_SIGN} ?m[mn]?\b|\bm(eur|usd|sek)\b",
    10**3: rf"\bthousands?\b|(?<![\d,.])000s?\b|{_SIGN} ?k\b|\b[kt](eur|usd|sek)\b",
    1: r"\bin (whole )?(\w+ )?(dollars|euros|pounds|units)\b",
}
_SCALE_NAMES = {1: "units", 10**3: "thousands", 10**6: "millions", 10**9: "billions"}
_NO_MONEY = re.compile(
    r"per (\w+ )?share|\beps\b|\bdps\b|weighted average|number of|shares outstanding|headcount"
    r"|\b(ratio|growth|rate)$|^(basic|diluted)( and diluted)?( shares)?$"
)
_MEMO = re.compile(r"(of which|thereof|memo|check|difference|free cash ?flow)\b.*|.* check")
# Past this, a figure is the unrounded result of a formula.
_MOST_DECIMALS = 4


class Units(NamedTuple):
    # What one printed unit of the table stands for, and of the figures made from it.
    printed: int
    common: int
    rounded: bool


def scale_in(text: str) -> int | None:
    text = re.split(r"\bexcept\b", text.casefold())[0]
    return next((scale for scale, words in _SCALES.items() if re.search(words, text)), None)


def find_units(grids: Sequence[Grid], mapping: Mapping) -> list[Units]:
    """A table that states no unit has the first that is stated. The smallest is used for all."""
    texts = [[*grid.captions, *grid.headers.values()] for grid in grids]
    stated = [next(filter(None, map(scale_in, lines)), None) for lines in texts]
    usual = next(filter(None, stated), 1)
    scales = [scale or usual for scale in stated]
    says_rounded = any(re.search(r"\b(rounded|nearest)\b", " ".join(x).lower()) for x in texts)
    rounded = says_rounded or max(scales) > 1 if mapping.rounded is None else mapping.rounded
    return [Units(scale, min(scales), rounded) for scale in scales]


def find_marks(grids: Sequence[Grid], decimal: str | None) -> list[dict[int, Mark]]:
    """By table and column. A column that does not decide follows the rest of the file."""
    cells = [
        [(row.number, cell) for row in grid.rows for cell in row.cells if cell] for grid in grids
    ]
    numbers = [cell.item for table in cells for _, cell in table if cell.item.number]
    seen = {item.number.only_mark for item in numbers if item.number} - {None}
    doubtful = [item.text for item in numbers if item.number and item.number.is_ambiguous]
    otherwise: Mark | None = next(iter(seen)) if len(seen) == 1 else None
    if not seen and not any("." in text for text in doubtful):
        # No statement in English prints three decimals after a comma.
        otherwise = "."
    marks: list[dict[int, Mark]] = []
    for grid, table in zip(grids, cells, strict=True):
        marks.append({})
        for column in {cell.column for _, cell in table}:
            evidence = (
                (line, cell.item.raw, cell.item.number)
                for line, cell in table
                if cell.column == column and cell.item.number
            )
            place = partial(
                grid.block.sheet.place, column=column, header=grid.headers.get(column, "")
            )
            given = MARKS[decimal] if decimal else None
            marks[-1][column] = given or decide_mark(evidence, place, "--decimal", otherwise) or "."
    return marks


def draft_table(
    grid: Grid, kind: Kind, marks: dict[int, Mark], units: Units, mapping: Mapping
) -> Draft:
    headers = list(grid.headers.values())
    kept = [at for at in range(len(headers)) if not _holds_percentages(grid, at, headers[at])]
    table = Table(grid.block.title, [Column(headers[at] or "Amount") for at in kept], [])
    read_as = [mapping.look_up("columns", headers[at]) or headers[at] for at in kept]
    draft = Draft(kind, table, [], read_caption(grid.captions), read_as)
    for at in sorted(set(range(len(headers))) - set(kept)):
        draft.note(f"the column “{headers[at]}” holds percentages, which are not recomputed")
    indents = sorted({row.indent for row in grid.rows})
    heading = ""
    for row in grid.rows:
        cells = [row.cells[at] for at in kept] if row.cells else []
        values = [cell and _value(grid, row, cell, marks[cell.column]) for cell in cells]
        line = Line(row.label, indent=min(indents.index(row.indent), 8))
        entry = Entry(
            line, len(draft.entries), row.number, plain(row.label), heading, row.after_gap
        )
        mapped = mapping.look_up("lines", entry.name, row.label)
        entry.key = plain(mapped) if mapped and mapped != IGNORE else entry.key
        entry.is_memo = mapped == IGNORE or (not mapped and bool(_MEMO.fullmatch(entry.key)))
        if any(cells):
            line.figures = [None if value is None else Figure(value) for value in values]
            line.monetary = _is_money(entry, [cell for cell in cells if cell], kind)
            if not line.monetary:
                shown_decimals = [cell.style.decimals or 0 for cell in cells if cell]
                _round([line], rounded=True, least=max(shown_decimals))
        else:
            heading = entry.key
        draft.entries.append(entry)
        table.lines.append(line)
    money = [line for line in table.lines if line.monetary]
    _round(money, rounded=units.rounded)
    _rescale(money, units)
    if units.printed != units.common:
        printed, common = _SCALE_NAMES[units.printed], _SCALE_NAMES[units.common]
        table.caption = f"Converted from {printed}: amounts here are in {common}."
    return draft


def _holds_percentages(grid: Grid, at: int, header: str) -> bool:
    cells = [cell for row in grid.rows if row.cells and (cell := row.cells[at])]
    return "%" in header or (len(grid.headers) > 1 and all(map(_is_percentage, cells)))


def _is_percentage(cell: Placed) -> bool:
    return cell.style.percent or cell.item.text.rstrip(") ").endswith("%")


def _is_money(entry: Entry, cells: list[Placed], kind: Kind) -> bool:
    label = entry.line.label.lower()
    if any(map(_is_percentage, cells)) or re.search(r"(?<![\d ])\s*%|^%", label):
        return False
    if entry.key.endswith("margin") and all(-1 <= value <= 1 for value in entry.values):
        return False
    # "Dividends ($0.50 per share)" and "Common stock, $1 par value per share" are amounts.
    if re.search(r"\d.* per (\w+ )?share|per (\w+ )?share.*\d\.\d|par value", label):
        return True
    if kind != "income" and "dividend" in label and any(size(x) >= 100 for x in entry.values):
        return True
    is_under = re.search(r"per (\w+ )?share|weighted average", entry.heading)
    return not (
        _NO_MONEY.search(entry.key)
        or (
            is_under
            and len(entry.key.split()) <= 3
            and not entry.is_total
            and not entry.means("net_income")
        )
    )


def _value(grid: Grid, row: GridRow, cell: Placed, mark: Mark) -> Decimal:
    if cell.item.number is None:
        return Decimal(0)
    value = cell.item.number.value(mark)
    if value is None:
        name = "point" if mark == "." else "comma"
        place = grid.block.sheet.place(row.number, cell.column)
        raise InputError(f"{place}: {shown(cell.item.text)} is no number with a decimal {name}")
    is_fraction = cell.style.percent and not isinstance(cell.item.raw, str)
    return value.scaleb(2) if is_fraction else value


def _round(lines: list[Line], *, rounded: bool, least: int = 0) -> None:
    """Give the figures one number of decimals, and the step that goes with it."""
    figures = [figure for line in lines for figure in line.figures if figure]
    exponents = (Decimal(figure.value).as_tuple().exponent for figure in figures)
    decimals = max([least, *(-exponent for exponent in exponents if isinstance(exponent, int))])
    is_whole = all(figure.value == int(figure.value) for figure in figures)
    if is_whole and lines and lines[0].monetary:
        decimals = 0
    step: Number = Decimal(1).scaleb(-min(decimals, _MOST_DECIMALS)) if decimals else 1
    for figure in figures:
        figure.value = Decimal(figure.value).quantize(step) if decimals else int(figure.value)
        figure.step = step if rounded or decimals > _MOST_DECIMALS else 0


def _rescale(lines: list[Line], units: Units) -> None:
    factor = units.printed // units.common
    for figure in (figure for line in lines for figure in line.figures if figure):
        figure.value *= factor
        figure.step *= factor
        figure.scale = units.common
